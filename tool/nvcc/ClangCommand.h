#pragma once

#include "tool/nvcc/Compilation.h"

namespace streamtidy::tool {

/// The `__CUDA_ARCH__` of nvcc 13 when a command names no architecture.
constexpr unsigned DefaultArchitecture = 750;

/// The command on which Clang parses `Unit` as its own compiler would: the host pass, or the device
/// pass for `Architecture`. It needs nothing that stock Clang tools lack.
llvm::Expected<std::vector<std::string>>
clangCommand(const Compilation &Unit, std::optional<unsigned> Architecture = std::nullopt);

} // namespace streamtidy::tool
