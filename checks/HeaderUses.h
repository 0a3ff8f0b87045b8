#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace clang {
class Decl;
} // namespace clang

namespace streamtidy {

class Unit;

/// The declarations in the project's headers that `Roots` use, directly or through one another.
/// Classes come whole. Nothing else is loaded from a preamble.
std::vector<clang::Decl *> usedInHeaders(const Unit &Home, llvm::ArrayRef<clang::Decl *> Roots);

} // namespace streamtidy
