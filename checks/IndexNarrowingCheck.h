#pragma once

#include "checks/Check.h"
#include "checks/analysis/Indices.h"

namespace streamtidy {

/// Finds 64-bit sizes and indices that are cut to 32 bits without a check.
class IndexNarrowingCheck : public Check {
public:
  using Check::Check;
  void inspectBody(const Body &In) override;

private:
  void inspectArgument(const clang::Expr &Argument, bool IsExtent, Indices &Facts);
  void inspectCast(const clang::ExplicitCastExpr &Cast, Indices &Facts);
};

} // namespace streamtidy
