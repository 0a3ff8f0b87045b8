#pragma once

#include "checks/analysis/Indices.h"
#include "checks/rewrite/Editor.h"

#include "llvm/ADT/SetVector.h"

namespace streamtidy {

using Variables = llvm::SmallSetVector<const clang::VarDecl *, 4>;

/// A variable, the variables that wrap on their way to it, and the subscripts made from them.
Variables widenedWith(const clang::VarDecl &Variable, Indices &Facts);

/// Makes variables 64-bit, and keeps the old type for each use that could tell the difference.
void widenVariables(Editor &Change, const Variables &Wide, Indices &Facts);

/// A factor of a product that can be made 64-bit in place of a cast, with no cast anywhere else.
const clang::VarDecl *variableToWiden(const clang::Expr *Value, Indices &Facts);

/// Makes 32-bit arithmetic 64-bit from its first operation on. `Target` is what it is stored as,
/// and `Wide` are the variables that are widened with it.
void widenValue(Editor &Change, const clang::Expr *Value, clang::QualType Target,
                const Variables &Wide, Indices &Facts);

/// `int` or `unsigned`, whatever aliases the type has.
llvm::StringRef spellNarrow(clang::QualType Type);

} // namespace streamtidy
