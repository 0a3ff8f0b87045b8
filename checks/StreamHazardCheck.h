#pragma once

#include "checks/Check.h"
#include "checks/analysis/Hazards.h"

namespace streamtidy {

/// Finds memory that is read, released or used on another stream while work on it is queued.
class StreamHazardCheck : public Check {
public:
  using Check::Check;
  void inspectHost(const HostFunction &Function) override;
  void finishUnit() override;

private:
  void report(const Hazard &Found);
  Rewrite addWait(const Hazard &Found) const;

  Hazards Analysis;
};

} // namespace streamtidy
