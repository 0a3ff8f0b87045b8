#include "tool/Command.h"
#include "tool/engine/FixLoop.h"
#include "tool/engine/Planning.h"
#include "tool/engine/Write.h"
#include "tool/nvcc/Installation.h"
#include "tool/nvcc/Paths.h"
#include "tool/report/Diff.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

void printDiffs(const Drafts &Edited, Sources &Files) {
  // A patch parts hard links, so each needs its own.
  std::map<StringRef, StringRef> NewTexts;
  for (const auto &[Path, Text] : Edited)
    for (const std::string &Link : Files.read(Path)->Links)
      NewTexts[Link] = Text;

  // `git apply` refuses paths that climb out of the working directory.
  const std::string Here = currentDirectory();
  StringRef Root = Here;
  for (const auto &[Path, Text] : NewTexts)
    while (!isWithin(Path, Root))
      Root = sys::path::parent_path(Root);
  for (const auto &[Path, Text] : NewTexts)
    printDiff(Path.drop_front(Root.size()).ltrim('/'), Files.text(Path, {}), Text, outs());
  if (Root != Here)
    errs() << "Apply the diff in " << printable(Root) << ".\n";
}

struct FixMode {
  bool Diff = false;
  bool IncludeUnsafe = false;
};

Expected<Exit> runFix(Request Asked, FixMode Mode, Format Style) {
  if (Mode.Diff && Style != Format::Text)
    return createStringError("--diff prints a diff, so it takes no --format");
  Asked.WeighEverything = true;
  Project Subject;
  if (Error Failed = load(Asked, Subject))
    return Failed;
  Expected<Fixed> Done = fixAll(Subject, Mode.IncludeUnsafe);
  if (!Done)
    return createStringError(toString(Done.takeError()) + "; no file was changed");

  Report Result{analysedFiles(Subject), std::move(Done->Remaining), failuresOf(Subject)};
  std::string Outcome = (Mode.Diff ? "Would fix " : "Fixed ") + counted(Done->Resolved, "finding") +
                        " in " + counted(Done->Edited.size(), "file") + ". ";
  if (Mode.Diff) {
    printDiffs(Done->Edited, Subject.Files);
  } else if (const auto Failures = writeAll(Done->Edited, Subject.Files); !Failures.empty()) {
    append_range(Result.Failures, Failures);
    Result.Planned = planFor(Subject, Subject.OnDisk);
    *Done = {};
  }
  if (Done->Edited.empty())
    Outcome = "No file was changed. ";

  const bool ListsFindings = Style == Format::Text && !Mode.Diff;
  if (Style == Format::Json)
    printJson(Result, outs());
  if (ListsFindings)
    printFindings(
        Result, [&](StringRef File) { return Subject.Files.text(File, Done->Edited); }, outs());
  printUnlisted(Subject.Unlisted, errs());
  printFailures(Result.Failures, errs());
  raw_ostream &Out = ListsFindings ? outs() : errs();
  if (Done->NeedsShimOnPath)
    Out << "The fixed code needs onstream. Add to your compiler flags: -isystem "
        << printable(installation().Shim) << '\n';
  Out << Outcome << summaryOf(Result, "left") << '\n';
  return std::max(exitFor(Result),
                  Mode.Diff && !Done->Edited.empty() ? Exit::Findings : Exit::Clean);
}

struct FixCommand : ProjectCommand {
  FixCommand() : ProjectCommand("fix", "Apply fixes, and report what is left") {}

  Expected<Exit> run(const AfterDashes &Flags) override {
    return runFix(request(Flags), {.Diff = Diff, .IncludeUnsafe = UnsafeFixes}, Style);
  }

  void reportFatal(const Report &Result) const override {
    if (Style == Format::Json)
      printJson(Result, outs());
  }

  Option<Format> Style{*this, "format", cl::desc("The form of the report"), cl::init(Format::Text),
                       cl::values(clEnumValN(Format::Text, "text", "For people (default)"),
                                  clEnumValN(Format::Json, "json", "For programs"))};
  Option<bool> Diff{*this, "diff", cl::desc("Print a unified diff and write nothing")};
  Option<bool> UnsafeFixes{*this, "unsafe-fixes",
                           cl::desc("Also apply fixes that cannot be shown safe")};
} Instance;

} // namespace
} // namespace streamtidy::tool
