#pragma once

#include "checks/analysis/Lanes.h"

namespace streamtidy {

/// The fixes under consideration. Answers may turn from yes to no as objections are raised.
class Proposal {
public:
  virtual ~Proposal() = default;

  virtual bool fixes(unsigned Unit, unsigned Site) = 0;
  virtual bool allows(Move Candidate) = 0;
  virtual bool replaces(Key Vector) = 0;

  /// `Candidate` would lose something, for the reason given at `Where`.
  virtual void object(Move Candidate, const Place &Where, llvm::StringRef Reason) = 0;
};

/// What the moves that are left need.
struct Requirements {
  /// Moves that have to open a `scope`, whether or not they are safe.
  std::set<Move> Scopes;
  /// Moves that are only safe together.
  std::set<std::pair<Move, Move>> Together;
  /// For a safe `scope`: the events under it, as a function's index and one of its events.
  std::set<std::pair<Move, unsigned>> Covers;
  /// Events that reach a written `current()` with a stream at hand and no `scope`.
  std::set<std::pair<unsigned, unsigned>> Unscoped;
};

/// Objects to moves until those that are left lose no ordering.
Requirements checkOrdering(const Program &Whole, Proposal &Fixes);

/// What each function does once `current()` is a blocking stream other than the default one. In the
/// units for which `HandlesFollow` holds, the libraries' handles are taken to be on it too.
std::vector<Effect> effectsOffDefault(const Program &Whole,
                                      llvm::function_ref<bool(unsigned Unit)> HandlesFollow);

} // namespace streamtidy
