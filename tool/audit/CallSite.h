// Which frame of a call stack is the user's.
#pragma once

#include "Symbols.h"

#include <string>
#include <vector>

namespace streamtidy::audit {

/// What is not known is empty, or 0.
struct CallSite {
  std::string File;
  unsigned Line = 0;
  std::string Function;
  /// The program or library that called CUDA. The other members may describe one of its callers.
  std::string Module;
};

/// Leaves out the driver, the runtime's shared library, CUPTI, the system's libraries and this one.
std::vector<CodeAddress> withoutPlumbing(std::vector<CodeAddress> Stack);

/// The innermost frame with a line in the user's code; failing that, with a name of the user's.
CallSite callSiteOf(const std::vector<CodeAddress> &Stack, const SourceMap &Sources);

} // namespace streamtidy::audit
