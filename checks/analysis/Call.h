#pragma once

#include "clang/AST/ExprCXX.h"

#include <optional>

namespace streamtidy {

/// One view of a function call, a method call, an operator and a construction.
struct Call {
  static std::optional<Call> of(const clang::Stmt *Node);

  /// The arguments that are written out, and not left to their defaults.
  unsigned writtenCount() const;
  /// The type of a parameter as its author wrote it, before template arguments were put in.
  clang::QualType declaredType(unsigned Index) const;

  const clang::Expr *Whole = nullptr;
  /// Null for a call through a pointer. In a template as written, an overload that could fit.
  const clang::FunctionDecl *Callee = nullptr;
  /// The callee's name; null for a construction.
  const clang::Expr *Name = nullptr;
  const clang::Expr *Object = nullptr;
  /// One for each parameter. In a template as written, those left to defaults are missing.
  llvm::ArrayRef<const clang::Expr *> Arguments;
  /// The closing bracket of the arguments; invalid if there is none.
  clang::SourceLocation Close;
};

} // namespace streamtidy
