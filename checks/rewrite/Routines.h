#pragma once

#include "checks/analysis/HostFunction.h"
#include "checks/rewrite/Signatures.h"
#include "checks/rewrite/Site.h"

namespace streamtidy {

/// Gathers a unit's `ThreadingFacts`.
class ThreadingReader {
public:
  ThreadingReader(const Unit &Home, IncludePoints &Includes, UnitSummary &Summary);

  /// Call it for each host function, in the order of their summaries.
  void read(const HostFunction &Function);
  void finish(const std::deque<Body> &Bodies);

private:
  friend class RoutineReader;

  const Unit &Home;
  IncludePoints &Includes;
  UnitSummary &Summary;
  Callers Called;
};

} // namespace streamtidy
