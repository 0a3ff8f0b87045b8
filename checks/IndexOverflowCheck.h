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
  void consentToOthers(const Variables &Widened, Indices &Facts);
};

} // namespace streamtidy
