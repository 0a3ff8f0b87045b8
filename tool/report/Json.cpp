#include "tool/report/Report.h"

using namespace llvm;

namespace streamtidy::tool {

std::string validUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

json::Value jsonString(StringRef Text) { return validUtf8(Text); }

json::Value toJSON(const Failure &Failed) {
  return json::Object{{"file", jsonString(Failed.File)}, {"message", jsonString(Failed.Message)}};
}

void printJson(const Report &Result, raw_ostream &Out) {
  json::OStream Json(Out, 2);
  const auto PrintFinding = [&](const Finding &Found) {
    const std::optional<bool> Safe = Result.isSafe(Found);
    Json.attribute("file", jsonString(Found.Where.File));
    Json.attribute("line", Found.Where.Line);
    Json.attribute("column", Found.Where.Column);
    Json.attribute("check", Found.Check);
    Json.attribute("message", jsonString(Found.Message));
    Json.attribute("fix", Safe ? json::Value(*Safe ? "safe" : "unsafe") : nullptr);
  };
  Json.object([&] {
    Json.attribute("files", Result.Files);
    Json.attributeArray("findings", [&] {
      for (const Finding &Found : Result.Planned.Findings)
        Json.object([&] { PrintFinding(Found); });
    });
    Json.attribute("errors", json::Array(Result.Failures));
  });
  Out << '\n';
}

} // namespace streamtidy::tool
