"""As much of a Language Server Protocol client as the tests and benchmarks of clangd need."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ERROR = 1
CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}
# Indexing takes seconds, and has no bearing on diagnostics.
USER_CONFIG = "Index: {Background: Skip, StandardLibrary: No}\n"


@dataclass
class Document:
    uri: str
    text: str
    version: int = 0
    diagnostics: list[Json] = field(default_factory=list)

    def findings(self) -> list[Json]:
        return [found for found in self.diagnostics if found.get("code", "").startswith("cuda-")]

    def errors(self) -> list[Json]:
        return [found for found in self.diagnostics if found["severity"] == ERROR]

    def offset(self, position: Json) -> int:
        """The protocol counts columns in UTF-16 code units."""
        start = [0, *(end.end() for end in re.finditer("\n", self.text))][position["line"]]
        before = self.text[start:].encode("utf-16-le")[: 2 * position["character"]]
        return start + len(before.decode("utf-16-le"))

    def after(self, change: Json) -> str:
        text = self.text
        [(uri, edits)] = change["changes"].items()
        assert uri == self.uri, f"the change is to {uri}"
        for edit in reversed(sorted(edits, key=lambda edit: self.offset(edit["range"]["start"]))):
            start, end = (self.offset(edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        return text


def line_of(diagnostic: Json) -> int:
    return diagnostic["range"]["start"]["line"] + 1


class Client:
    def __init__(self, server: subprocess.Popen[bytes]) -> None:
        assert server.stdin and server.stdout
        self.requests, self.replies = server.stdin, server.stdout
        self.last_id = 0

    def send(self, **message: Any) -> None:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.requests.flush()

    def receive(self, is_wanted: Callable[[Json], bool]) -> Json:
        while header := self.replies.readline():
            self.replies.readline()
            message = json.loads(self.replies.read(int(header.removeprefix(b"Content-Length:"))))
            if is_wanted(message):
                return message
        raise EOFError("the server has stopped")

    def request(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params)
        reply = self.receive(lambda reply: "method" not in reply and reply["id"] == self.last_id)
        if "error" in reply:
            raise RuntimeError(f"{method}: {reply['error']['message']}")
        return reply["result"]

    def update(self, document: Document, method: str, **params: Any) -> None:
        """Sends a new text, and waits for its diagnostics."""
        self.send(method=f"textDocument/{method}", params=params)
        published = self.receive(
            lambda message: (
                message.get("method") == "textDocument/publishDiagnostics"
                and message["params"]["uri"] == document.uri
                and message["params"].get("version") == document.version
            )
        )
        document.diagnostics = sorted(published["params"]["diagnostics"], key=line_of)

    def open(self, path: Path) -> Document:
        text = path.read_bytes().decode("utf-8-sig", errors="replace")
        document = Document(path.absolute().as_uri(), text)
        item = {"uri": document.uri, "languageId": "cuda", "version": 0, "text": text}
        self.update(document, "didOpen", textDocument=item)
        return document

    def change(self, document: Document, text: str, **extensions: Any) -> None:
        document.text = text
        document.version += 1
        item = {"uri": document.uri, "version": document.version}
        changes = [{"text": text}]
        self.update(document, "didChange", textDocument=item, contentChanges=changes, **extensions)

    def close(self, document: Document) -> None:
        self.send(method="textDocument/didClose", params={"textDocument": {"uri": document.uri}})

    def actions(self, document: Document, diagnostic: Json) -> list[Json]:
        return self.request(
            "textDocument/codeAction",
            textDocument={"uri": document.uri},
            range=diagnostic["range"],
            context={"diagnostics": [diagnostic], "only": ["quickfix"]},
        )


@contextmanager
def serve(command: Sequence[str | Path]) -> Iterator[Client]:
    """Runs a clangd that reads none of the user's settings. It must end cleanly."""
    with tempfile.TemporaryDirectory() as home:
        Path(home, "clangd").mkdir()
        Path(home, "clangd/config.yaml").write_text(USER_CONFIG)
        with subprocess.Popen(
            [*command, "--log=error"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "XDG_CONFIG_HOME": home, "CLANGD_FLAGS": ""},
        ) as server:
            client = Client(server)
            client.request("initialize", rootUri=None, capabilities=CAPABILITIES)
            yield client
            client.request("shutdown")
            client.send(method="exit")
            if server.wait():
                raise subprocess.CalledProcessError(server.returncode, command)
