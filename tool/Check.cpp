#include "tool/Commands.h"
#include "tool/engine/Planning.h"

using namespace llvm;

namespace streamtidy::tool {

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

} // namespace streamtidy::tool
