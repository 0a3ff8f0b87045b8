#include "tool/Command.h"
#include "tool/engine/Planning.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

Expected<Exit> runCheck(const Request &Asked, Format Style) {
  Project Subject;
  if (Error Failed = load(Asked, Subject))
    return Failed;
  const Report Result{analysedFiles(Subject), planFor(Subject, Subject.OnDisk),
                      failuresOf(Subject)};

  if (Style == Format::Json)
    printJson(Result, outs());
  else
    printFindings(Result, [&](StringRef File) { return Subject.Files.text(File, {}); }, outs());
  printUnlisted(Subject.Unlisted, errs());
  printFailures(Result.Failures, errs());
  (Style == Format::Text ? outs() : errs())
      << summaryOf(Result, "in " + counted(Result.Files, "file")) << '\n';
  return exitFor(Result);
}

struct CheckCommand : ProjectCommand {
  CheckCommand() : ProjectCommand("check", "Report findings") {}

  Expected<Exit> run(const AfterDashes &Flags) override { return runCheck(request(Flags), Style); }

  void reportFatal(const Report &Result) const override {
    if (Style == Format::Json)
      printJson(Result, outs());
  }

  Option<Format> Style{*this, "format", cl::desc("The form of the report"), cl::init(Format::Text),
                       cl::values(clEnumValN(Format::Text, "text", "For people (default)"),
                                  clEnumValN(Format::Json, "json", "For programs"))};
} Instance;

} // namespace
} // namespace streamtidy::tool
