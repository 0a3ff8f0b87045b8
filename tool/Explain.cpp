#include "checks/Checks.h"
#include "tool/Commands.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace streamtidy::tool {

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

} // namespace streamtidy::tool
