#pragma once

#include "clang-tidy/ClangTidyOptions.h"
#include "llvm/Support/Error.h"

namespace streamtidy {

/// The `CheckOptions` that let a project keep its own idiom.
struct Options {
  /// Fails on an option of ours that is misspelt or has a bad value.
  static llvm::Expected<Options> read(const clang::tidy::ClangTidyOptions &From);
  static std::vector<llvm::StringRef> namesFor(llvm::StringRef Check);

  /// A project that names its own stream takes no dependency on the shim.
  bool usesShim() const { return StreamExpression.empty(); }

  std::string StreamExpression;
  std::string StreamHeader;
  std::string StreamTypes;
  std::string PolicyExpression;
  std::string PolicyHeader;
  std::string IndexType;
  std::string IndexHeader;
  std::string StrictMode;
  bool IsStrict = false;
};

} // namespace streamtidy
