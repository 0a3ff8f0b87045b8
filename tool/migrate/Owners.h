#pragma once

#include "tool/migrate/Obstacles.h"

namespace streamtidy::tool {

/// A function that declares the stream for all that it calls.
struct Owner {
  const Opening *At = nullptr;
  /// It takes the device's shared stream, which lasts, and which all such owners have in common.
  bool IsShared = false;
};

/// Decides where streams come from, and which functions they reach.
class Owners {
public:
  Owners(const Graph &Calls, const Obstacles &Safety, const Bounds &Limits);

  const std::optional<Owner> &owner(unsigned Function) const { return Chosen[Function]; }
  /// Whether a function's work goes to the `current()` that it is entered with.
  bool needsStream(unsigned Function) const { return Needs[Function].has_value(); }
  /// Whether a stream other than the default one may reach a function.
  bool isReached(unsigned Function) const {
    return Sources[Function] & (Private | Shared | Alone | Given);
  }
  bool isCalled(unsigned Function) const { return Sources[Function] || Chosen[Function]; }
  /// Whether callers that cannot be changed may want to give it a stream.
  bool isEntry(unsigned Function) const { return Entries.contains(Function); }
  /// Whether the function's stream has all the work that a wait in it could be for.
  bool holdsAllWork(unsigned Function) const;
  bool bindsHandle(unsigned Function, const Slot &Creation) const;
  /// The functions whose work stays on the default stream, each with the reason.
  const std::map<unsigned, Note> &leftBehind() const { return Left; }

private:
  /// Where a function's `current()` comes from. It may be several of these.
  enum Source : uint8_t {
    Open = 1,    ///< The default stream, which the shared one can replace.
    Stuck = 2,   ///< The default stream, or one that is not known.
    Private = 4, ///< The stream of `main`.
    Shared = 8,
    Alone = 16, ///< The stream of a thread that shares nothing.
    Given = 32, ///< A `scope`, or a caller out of sight.
  };

  void findNeeds();
  void assign();
  void seed(unsigned Function);
  void isolate(unsigned Function);
  void offer(unsigned Function);
  void claim(unsigned Function);
  bool passDown(unsigned Function);
  bool barDisagreements();
  std::optional<Span> workOf(unsigned Function) const;
  const Opening *findOpening(unsigned Function, Note &Why) const;

  const Graph &Calls;
  const Obstacles &Safety;
  const Bounds &Limits;
  std::vector<std::optional<Place>> Needs;
  std::vector<uint8_t> Sources;
  std::vector<std::optional<Owner>> Chosen;
  std::map<unsigned, Note> Left;
  llvm::DenseSet<unsigned> Entries;
  /// Families whose members would not all declare the stream alike.
  llvm::DenseSet<unsigned> Barred;
  /// Builds in which a thread would take the shared stream.
  llvm::DenseSet<unsigned> Sharing;
  /// Builds in which some work on `current()` has no owner.
  llvm::DenseSet<unsigned> Unowned;
};

} // namespace streamtidy::tool
