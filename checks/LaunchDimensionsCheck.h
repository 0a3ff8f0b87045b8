#pragma once

#include "checks/Check.h"
#include "checks/analysis/Kernels.h"

namespace streamtidy {

/// Finds launches whose grid or block the hardware refuses, or the kernel does not expect.
class LaunchDimensionsCheck : public Check {
public:
  using Check::Check;
  void inspectBody(const Body &In) override;

private:
  void inspect(const clang::CUDAKernelCallExpr &Launch, const Body &In, Ranges &Values);

  Kernels Device;
};

} // namespace streamtidy
