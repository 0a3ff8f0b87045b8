#pragma once

#include "checks/analysis/Unit.h"
#include "checks/rewrite/Site.h"

#include "clang/AST/TypeLoc.h"

namespace streamtidy {

/// Everything in a unit whose type has `thrust::device_vector` in it. Each has a key; keys that
/// `VectorFacts` links change their type together or not at all.
struct VectorTypes {
  static VectorTypes trace(const Unit &Home, VectorFacts &Facts);

  std::vector<std::pair<clang::TemplateSpecializationTypeLoc, Key>> Spellings;
  /// Those that own their elements.
  std::vector<std::pair<const clang::DeclaratorDecl *, Key>> Variables;
  llvm::DenseMap<const clang::Expr *, Key> Values;
};

} // namespace streamtidy
