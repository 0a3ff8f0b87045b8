#pragma once

#include "checks/analysis/HostFunction.h"

// Which of Thrust's waits and fills nothing can notice. Each answer lists the events that it
// counts on being on one stream.

namespace streamtidy {

/// Whether only work on the same stream follows a step, until the host waits for that stream.
std::optional<std::vector<unsigned>> unobservedUntilWait(const HostFunction &Function,
                                                         const Step &Work);

/// Whether an iterator or pointer goes straight into an operation that keeps none.
bool isUsedInPlace(const HostFunction &Function, const clang::Expr *Address);

/// Whether a local vector stays on one stream, and nothing relies on the waits at its two ends.
std::optional<std::vector<unsigned>> needsNoWaits(const HostFunction &Function,
                                                  const clang::VarDecl &Vector);

/// Whether a vector can be given the stream: nothing takes the stream along to where it is gone.
bool staysWithStream(const HostFunction &Function, const Step &Made, const clang::VarDecl &Local);

/// Whether the first use of a local vector writes every element without reading any.
bool isOverwritten(const HostFunction &Function, const clang::VarDecl &Vector);

} // namespace streamtidy
