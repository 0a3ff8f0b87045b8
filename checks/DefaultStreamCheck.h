#pragma once

#include "checks/Check.h"

namespace streamtidy {

/// Finds launches, copies and calls that go to the default stream for want of another.
class DefaultStreamCheck : public Check {
public:
  using Check::Check;
  void inspectHost(const HostFunction &Function) override;
  void inspectBody(const Body &In) override;

private:
  void inspect(const HostFunction &Function, const Step &Work);
  void inspectArgument(const HostFunction &Function, const Step &Work);
  void offerScopes(const HostFunction &Function);
};

} // namespace streamtidy
