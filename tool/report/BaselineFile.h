#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <compare>
#include <vector>

namespace streamtidy::tool {

/// An accepted finding. It has no line number and no message, which both change too easily.
struct BaselineEntry {
  std::string File;
  std::string Check;
  std::string Code;
  /// Hashes of the neighbouring lines. They tell equal findings apart.
  std::string Above;
  std::string Below;

  friend auto operator<=>(const BaselineEntry &, const BaselineEntry &) = default;
};

llvm::Expected<std::vector<BaselineEntry>> readBaseline(llvm::StringRef Path);

/// Sorted, one entry to a line. If it fails, the old file stays.
llvm::Error writeBaseline(llvm::StringRef Path, std::vector<BaselineEntry> Entries);

} // namespace streamtidy::tool
