#pragma once

#include "checks/analysis/Call.h"
#include "checks/analysis/Streams.h"

namespace streamtidy {

/// What a function shows of the handle that a library call works on.
struct Handle {
  /// `Null` for a local handle that is never bound; `Unknown` for a borrowed one.
  Destination To;
  const clang::VarDecl *Variable = nullptr;
  /// For `Null`: the calls that make it.
  llvm::SmallVector<const clang::Expr *, 1> Creations;
};

Handle readHandle(const Call &Use, const Body &In);

} // namespace streamtidy
