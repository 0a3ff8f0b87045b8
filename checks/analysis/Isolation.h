#pragma once

#include "checks/analysis/Body.h"

// The ways in which one thread could come by another's device memory.

namespace streamtidy {

/// Whether a function's parameters and captures are numbers, and host containers of numbers.
bool takesOnlyValues(const Body &In);

/// Whether code names a variable that is, or may point to, device memory, or makes a pointer out of
/// a number.
bool reachesSharedMemory(const Body &In);

} // namespace streamtidy
