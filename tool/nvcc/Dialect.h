#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace clang {
class Diagnostic;
} // namespace clang

namespace streamtidy::tool {

/// The text in which Clang reads a file as nvcc does, with every offset and line kept. Nothing if
/// that is the file's own text.
std::optional<std::string> respell(llvm::StringRef Path, llvm::StringRef Text);

/// What to make of an error of Clang's.
enum class Verdict {
  Error,
  Harmless,         ///< nvcc at most warns, and the AST lacks nothing that could run.
  NeedsPlainShared, ///< nvcc accepts it, and so does Clang when given `PlainSharedFlag`.
};
Verdict judge(const clang::Diagnostic &Error);

/// Makes `__shared__` variables ordinary ones.
constexpr llvm::StringRef PlainSharedFlag = "-D__STREAMTIDY_PLAIN_SHARED__";

} // namespace streamtidy::tool
