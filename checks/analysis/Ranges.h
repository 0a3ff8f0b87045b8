#pragma once

#include "checks/analysis/Guards.h"

namespace streamtidy {

/// `threadIdx.x` and its kin.
struct Coordinate {
  enum Kinds : uint8_t { ThreadIdx, BlockIdx, BlockDim, GridDim };
  Kinds Kind;
  char Axis;

  static std::optional<Coordinate> of(const clang::Expr *Value);
  friend bool operator==(const Coordinate &, const Coordinate &) = default;
};

/// 0 for a type that is not a plain integer.
unsigned widthOf(clang::QualType Type, const clang::ASTContext &Context);

struct Range {
  __extension__ using Number = __int128;
  /// What a count of blocks or of loop turns is taken to stay under.
  static constexpr Number Modest = 1 << 30;

  Number Low = 0;
  Number High = 0;

  static Range of(clang::QualType Type, const clang::ASTContext &Context);
  bool isWithin(const Range &Other) const { return Other.Low <= Low && High <= Other.High; }
};

/// The values that integer expressions can take, from constants, the hardware's limits and guards.
class Ranges {
public:
  /// `AnyInstantiation` takes a template's constant for what it could be in the others.
  explicit Ranges(const Body &In, bool AnyInstantiation = false)
      : In(In), AnyInstantiation(AnyInstantiation) {}

  Range of(const clang::Expr *Value);
  /// As if the outermost operation could not wrap.
  Range exact(const clang::Expr *Value);
  bool isGuarded(const clang::Expr *Value);

private:
  Range ofVariable(const clang::VarDecl &Variable, const Range &Any);
  Range ofCall(const clang::CallExpr &Call, const Range &Any);
  Range ofOperator(const clang::BinaryOperator &Operator, const Range &Any);

  Range ofField(const clang::FieldDecl &Field, const Range &Any);
  Range inOther(const Body &Other, const clang::Expr *Value) const;
  Range ofParameter(const clang::ParmVarDecl &Parameter, const Range &Any);
  const Guards &guards() { return Known ? *Known : Known.emplace(In); }

  const Body &In;
  bool AnyInstantiation;
  std::optional<Guards> Known;
  llvm::DenseMap<const void *, Range> Cache;
  /// The parameters of the helper that is being looked into.
  llvm::DenseMap<const clang::VarDecl *, Range> Arguments;
  unsigned CallDepth = 0;
  unsigned CallerDepth = 0;
};

} // namespace streamtidy
