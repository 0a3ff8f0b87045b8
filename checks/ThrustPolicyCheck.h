#pragma once

#include "checks/Check.h"

namespace streamtidy {

/// Finds Thrust algorithms that run on the device without a stream.
class ThrustPolicyCheck : public Check {
public:
  using Check::Check;
  void inspectHost(const HostFunction &Function) override;
  void inspectBody(const Body &In) override;

private:
  void inspect(const HostFunction &Function, const Step &Work);
};

} // namespace streamtidy
