#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <memory>
#include <string>
#include <vector>

namespace clang::tidy {
struct ClangTidyOptions;
} // namespace clang::tidy

namespace streamtidy::tool {

struct Config {
  /// Its `Checks` names exactly the checks that are on.
  std::shared_ptr<const clang::tidy::ClangTidyOptions> Options;
  std::vector<std::string> ExtraFlags;
};

/// The .clang-tidy files that govern `File`, overridden by the globs of `--checks`.
llvm::Expected<Config> configFor(llvm::StringRef File, llvm::StringRef Checks);

} // namespace streamtidy::tool
