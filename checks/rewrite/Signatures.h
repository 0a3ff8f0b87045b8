#pragma once

#include "checks/analysis/Holdings.h"
#include "checks/rewrite/Includes.h"
#include "checks/rewrite/Threading.h"

#include "llvm/ADT/DenseSet.h"

namespace streamtidy {

/// The names in those calls that could be given one more argument, and such constructions.
using Callers = llvm::DenseSet<const clang::Expr *>;

Key signatureOf(const clang::FunctionDecl &Function, const Unit &Home);

StreamText textOf(const Holding &Stream);

/// Whether a function is of a kind that could be given a stream parameter.
bool couldTakeStream(const clang::FunctionDecl &Function, const Unit &Home);

/// The edit that adds a parameter to a declaration or a lambda.
Prototype prototypeOf(const clang::FunctionDecl &Function, const clang::LambdaExpr *Lambda,
                      const Unit &Home, IncludePoints &Includes);

/// Records the unit's declarations, and all that keeps one of them from changing.
void readSignatures(const std::deque<Body> &Bodies, const Callers &Called, const Unit &Home,
                    IncludePoints &Includes, ThreadingFacts &Facts);

} // namespace streamtidy
