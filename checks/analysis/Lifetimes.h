#pragma once

#include "checks/analysis/HostFunction.h"

namespace streamtidy {

/// Works out where each of a function's streams exists, and so which are at hand at each step.
void trackLifetimes(HostFunction &Function, FunctionSummary &Summary, UnitFacts &Facts);

} // namespace streamtidy
