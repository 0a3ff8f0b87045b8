#include "checks/Checks.h"
#include "tool/Command.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

Expected<Exit> runExplain(StringRef Check) {
  const std::map<StringRef, StringRef> Pages = {
#include "CheckPages.inc"
  };
  const auto Page = Pages.find(Check);
  if (Page == Pages.end())
    return createStringError(
        (Check.empty() ? "explain needs a check" : "unknown check '" + Check.str() + "'") +
        "; the checks are " + join(checkNames(), ", "));
  outs() << Page->second;
  return Exit::Clean;
}

struct ExplainCommand : Command {
  ExplainCommand() : Command("explain", "Print the manual page of a check") {}

  Expected<Exit> run(const AfterDashes &) override { return runExplain(Check); }

  Option<std::string> Check{*this, cl::Positional, cl::desc("CHECK")};
} Instance;

} // namespace
} // namespace streamtidy::tool
