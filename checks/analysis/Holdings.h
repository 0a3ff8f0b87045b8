#pragma once

#include "checks/analysis/Streams.h"

namespace streamtidy {

/// A stream that a function can name.
struct Holding {
  Path Name;
  /// As the function would write it.
  std::string Spelling;
  clang::QualType Type;
  /// The variable that `Spelling` starts with; null for a member of `this`.
  const clang::VarDecl *Variable = nullptr;
  /// An array or container of streams.
  bool IsList = false;
  /// False for one inside a local object, if the function never mentions it.
  bool IsOffered = true;
  /// The project's own stream, which is at hand where no other is.
  bool IsFallback = false;
  /// Why naming it may be wrong.
  llvm::StringRef Doubt;

  /// An expression that converts to `cudaStream_t` by itself.
  std::string convertible() const;
  /// An expression of the type `cudaStream_t`.
  std::string handle() const;
};

/// Every stream that a function may hold at some point. `Outside` are those around a lambda.
std::vector<Holding> findHoldings(const Body &In, llvm::ArrayRef<const Holding *> Outside);

} // namespace streamtidy
