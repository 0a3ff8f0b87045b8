#pragma once

#include "checks/Check.h"
#include "checks/rewrite/Widening.h"

namespace streamtidy {

/// Finds 32-bit index arithmetic where the code around it shows that 64 bits are needed.
class IndexOverflowCheck : public Check {
public:
  using Check::Check;
  void inspectBody(const Body &In) override;

private:
  Variables inspectVariables(Indices &Facts);
  void inspectConversion(const clang::ImplicitCastExpr &Conversion, Indices &Facts);
};

} // namespace streamtidy
