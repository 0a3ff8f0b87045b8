#pragma once

#include "tool/nvcc/Compilation.h"

namespace streamtidy::tool {

/// The device passes that show all of `Sources` which the build compiles: none if they never
/// mention
/// `__CUDA_ARCH__`, else one for each group of architectures that they do not tell apart.
std::vector<unsigned> architecturesToParse(const Compilation &Unit,
                                           llvm::ArrayRef<llvm::StringRef> Sources);

} // namespace streamtidy::tool
