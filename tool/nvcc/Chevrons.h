#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace streamtidy::tool {

/// Respells the launch `k << <1, 1 >> > ()`, which nvcc accepts, as `k <<< 1, 1 >>>  ()`. Every
/// other token keeps its offset and line. Returns nothing where there is nothing to respell.
std::optional<std::string> joinChevrons(llvm::StringRef Source);

} // namespace streamtidy::tool
