#pragma once

#include "checks/analysis/Place.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Error.h"

#include <vector>

namespace streamtidy::tool {

/// The lines of a git checkout that were added or changed, committed or not.
class Changes {
public:
  /// Counts from where HEAD parted from `Revision`.
  static llvm::Expected<Changes> since(llvm::StringRef Revision, llvm::StringRef Checkout);

  bool contains(const Place &Where) const;

private:
  void readPatch(llvm::StringRef Patch);

  std::string Checkout;
  /// Sorted, by path in the checkout.
  llvm::StringMap<std::vector<unsigned>> Lines;
  llvm::StringSet<> Untracked;
};

} // namespace streamtidy::tool
