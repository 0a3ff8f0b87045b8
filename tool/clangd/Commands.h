#pragma once

#include "clang/Tooling/CompilationDatabase.h"

namespace streamtidy::tool {

/// Makes the command for `File` one on which Clang parses the host pass and finds the shim. nvcc's
/// commands are replaced, and others keep their flags. A second call changes nothing.
void translate(clang::tooling::CompileCommand &Command, llvm::StringRef File);

/// A command that could not be translated defines this macro as the reason, in hexadecimal.
constexpr llvm::StringRef FaultMacro = "__STREAMTIDY_FAULT__";

/// Translates each entry, which has to happen before clangd lends its flags to other files.
std::unique_ptr<clang::tooling::CompilationDatabase>
translated(std::unique_ptr<clang::tooling::CompilationDatabase> Listed);

/// Gives a .cuh file, whose extension Clang does not know, the flags of the nearest .cu file.
std::unique_ptr<clang::tooling::CompilationDatabase>
withCudaHeaders(std::unique_ptr<clang::tooling::CompilationDatabase> Inferring);

} // namespace streamtidy::tool
