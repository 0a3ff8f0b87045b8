#include "tool/Apply.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

struct FixCommand : ApplyCommand {
  FixCommand() : ApplyCommand("fix", "Apply fixes, and report what is left") {}

  Expected<Exit> run(const AfterDashes &Flags) override {
    if (Error Failed = checkOptions())
      return Failed;
    Request Asked = request(Flags);
    Asked.WeighEverything = true;
    Project Subject;
    if (Error Failed = load(Asked, Subject))
      return Failed;
    Expected<Fixed> Done = fixAll(Subject, UnsafeFixes);
    if (!Done)
      return createStringError(toString(Done.takeError()) + "; no file was changed");

    const std::string Outcome = (Diff ? "Would fix " : "Fixed ") +
                                counted(Done->Resolved, "finding") + " in " +
                                counted(Done->Edited.size(), "file") + '.';
    return apply(Subject, std::move(*Done), Outcome);
  }

  Option<bool> UnsafeFixes{*this, "unsafe-fixes",
                           cl::desc("Also apply fixes that cannot be shown safe")};
} Instance;

} // namespace
} // namespace streamtidy::tool
