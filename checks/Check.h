#pragma once

#include "checks/Reporter.h"

namespace streamtidy {

/// Looks at one unit and records sites. What becomes of them is for the planner to decide.
class Check {
public:
  explicit Check(Reporter Out) : Out(std::move(Out)) {}
  virtual ~Check() = default;

  virtual void inspectUnit() {}
  /// Any code, on the host or the device.
  virtual void inspectBody(const Body &) {}
  virtual void inspectHost(const HostFunction &) {}
  virtual void finishUnit() {}

protected:
  Reporter Out;
};

} // namespace streamtidy
