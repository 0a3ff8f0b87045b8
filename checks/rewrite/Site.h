#pragma once

#include "checks/analysis/Summary.h"
#include "checks/rewrite/Threading.h"

namespace streamtidy {

/// A place that a check looked at, in one unit and one instantiation.
struct Site {
  enum Roles : uint8_t {
    Finding,
    Suppressed, ///< Under NOLINT, or of a check that is off.
    Silent,     ///< Not a finding, but it has a say in the fix of one.
  };
  Roles Role = Finding;
  std::string Check;
  Place Where;
  std::string Message;
  std::vector<Note> Notes;

  /// Sites of one check with the same anchor edit the same bytes, and must agree.
  Place Anchor;
  Rewrite Change;
  std::vector<Rewrite> Alternatives;
  /// A form that does less, which is right once the events in `Needs` are fixed too.
  std::optional<Rewrite> Faster;
  std::vector<unsigned> Needs;

  /// Index into the unit's functions.
  unsigned Function = 0;
  /// Index into that function's streams: the group that it moves with.
  std::optional<unsigned> Stream;
  /// The `device_vector` whose type it changes with.
  Key Vector = 0;
  /// Another site, as an index into the unit's, whose edits are one change with its own.
  std::optional<unsigned> Joins;
  /// It counts only if the function turns out to reach `current()`.
  bool IsTentative = false;
  /// It comes from a template as written; an instantiation knows better.
  bool IsPattern = false;
  /// Other units may use the same text in another way.
  bool NeedsAllUnits = false;
};

/// How `thrust::device_vector` types flow through a unit.
struct VectorFacts {
  struct Obstacle {
    Key Vector = 0;
    Verdict Standing = Verdict::Withheld;
    Note Why;
  };
  struct Signature {
    Key Function = 0;
    Place Where;
    bool IsDefined = false;
    bool IsCalled = false;
    /// Declared where another project could see it.
    bool IsPublic = false;
  };
  /// Declarations and expressions that must keep one type.
  std::vector<std::pair<Key, Key>> Links;
  std::vector<Obstacle> Obstacles;
  /// Those that apply only where other units are out of sight.
  std::vector<Obstacle> Exported;
  std::vector<Signature> Signatures;
  /// Where a vector's address goes anywhere but straight into work on the GPU.
  std::vector<std::pair<Key, Place>> Exposures;
};

/// All that the planner needs of a unit.
struct UnitSummary {
  UnitFacts Facts;
  VectorFacts Vectors;
  std::vector<Site> Sites;
  ThreadingFacts Threading;
};

} // namespace streamtidy
