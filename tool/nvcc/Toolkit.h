#pragma once

#include "tool/nvcc/Compilation.h"

#include "llvm/Support/VersionTuple.h"

namespace streamtidy::tool {

/// The folder whose `include` holds the CUDA headers: the command's own, else the one that
/// CUDA_PATH or CUDA_HOME names, else that of the nvcc on PATH, else /usr/local/cuda.
std::optional<std::string> findToolkit(const Compilation &Unit);

constexpr llvm::StringRef NoToolkit =
    "found no CUDA Toolkit; install version 12 or 13 (NVIDIA's cuda-toolkit package, or "
    "conda-forge's), then put its nvcc on PATH or set CUDA_PATH to its folder";

/// Such as 13.0, from the toolkit's own header.
llvm::VersionTuple toolkitVersion(llvm::StringRef Toolkit);

/// The folder of the GCC whose standard library `Unit` is built with.
std::optional<std::string> findGccInstallation(const Compilation &Unit);

} // namespace streamtidy::tool
