#pragma once

#include "tool/migrate/Owners.h"

namespace streamtidy::tool {

struct Passing {
  Fix Edits;
  /// The functions that a stream reaches only through a `scope`, each with the reason.
  std::map<unsigned, Note> Crossings;
};

/// Declares the owners' streams, and turns `current()` into a parameter. That changes no order: the
/// parameter is always the stream that `current()` would have been, and a function that still has
/// something below it on `current()` opens a `scope`.
Passing passStreams(const Graph &Calls, const Obstacles &Safety, const Owners &Origins,
                    const Bounds &Limits);

} // namespace streamtidy::tool
