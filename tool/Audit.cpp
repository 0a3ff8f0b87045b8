#include "tool/Command.h"
#include "tool/nvcc/Installation.h"
#include "tool/nvcc/Paths.h"
#include "tool/report/Operations.h"

#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <cstdlib>
#include <unistd.h>

using namespace llvm;

namespace streamtidy::tool {
namespace {

/// Runs a program with its output on stderr, which leaves stdout to the report.
int runOnStderr(StringRef Program, ArrayRef<StringRef> Command, std::string &Problem) {
  const int Stdout = dup(STDOUT_FILENO);
  dup2(STDERR_FILENO, STDOUT_FILENO);
  const int Status = sys::ExecuteAndWait(Program, Command, std::nullopt, {}, 0, 0, &Problem);
  dup2(Stdout, STDOUT_FILENO);
  close(Stdout);
  return Status;
}

Expected<Exit> runAudit(ArrayRef<std::string> Command, Format Style) {
  if (Command.empty())
    return createStringError("audit needs a program: streamtidy audit -- PROGRAM [ARGS]");
  const std::string &Library = installation().AuditLibrary;
  if (!sys::fs::exists(Library))
    return createFileError(Library,
                           createStringError("is missing; audit needs a build with CUPTI"));
  const std::string Program = locateProgram(Command.front(), currentDirectory());
  if (!sys::fs::can_execute(Program))
    return createFileError(Command.front(), createStringError("is not a program that can be run"));

  SmallString<128> Log;
  if (const std::error_code Failed = sys::fs::createTemporaryFile("streamtidy-audit", "jsonl", Log))
    return createStringError("cannot create a temporary file: " + Failed.message());
  const FileRemover Remover(Log);
  setenv("CUDA_INJECTION64_PATH", Library.c_str(), 1);
  setenv("STREAMTIDY_AUDIT_REPORT", Log.c_str(), 1);

  const std::vector<StringRef> Words(Command.begin(), Command.end());
  std::string Problem;
  const int Status = Style == Format::Json
                         ? runOnStderr(Program, Words, Problem)
                         : sys::ExecuteAndWait(Program, Words, std::nullopt, {}, 0, 0, &Problem);
  std::vector<Failure> Failures;
  if (Status != 0)
    Failures.push_back({Program, Status > 0 ? "exited with status " + std::to_string(Status)
                                            : "failed: " + Problem});

  const auto Text = MemoryBuffer::getFile(Log);
  if (!Text)
    return createFileError(Log, Text.getError());
  Expected<std::vector<Operation>> Seen = readOperations((*Text)->getBuffer());
  if (!Seen)
    return Seen.takeError();
  printOperations(*Seen, Failures, Style, outs());
  printFailures(Failures, errs());
  if (!Failures.empty())
    return Exit::Trouble;
  return Seen->empty() ? Exit::Clean : Exit::Findings;
}

struct AuditCommand : Command {
  AuditCommand() : Command("audit", "Run `-- PROGRAM [ARGS]` and list its default-stream work") {}

  Expected<Exit> run(const AfterDashes &Words) override {
    return runAudit(Words.value_or(std::vector<std::string>()), Style);
  }

  bool takesDashes() const override { return true; }

  Option<Format> Style{*this, "format", cl::desc("The form of the report"), cl::init(Format::Text),
                       cl::values(clEnumValN(Format::Text, "text", "For people (default)"),
                                  clEnumValN(Format::Json, "json", "For programs"))};
} Instance;

} // namespace
} // namespace streamtidy::tool
