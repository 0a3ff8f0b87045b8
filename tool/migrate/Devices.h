#pragma once

#include "tool/migrate/Graph.h"

#include <array>

namespace streamtidy::tool {

/// Where work follows a change of device. The default stream follows the device, and no other does.
class Devices {
public:
  explicit Devices(const Graph &Calls);

  struct Course {
    /// The change of device that work follows, if there is one.
    const Event *Tears = nullptr;
    bool EndsElsewhere = false;
  };
  /// What becomes of a stream that a function makes at the start of `Reach`.
  Course ofStream(unsigned Function, Span Reach = {0, ~0U}) const;
  /// Whether a function may work on one device, and then on another.
  bool usesSeveral(unsigned Function) const { return Passages[Function][Idle].Tears; }

private:
  /// How much of "work, a change of device, work" has been seen.
  enum Stage : uint8_t { Idle, Worked, Switched };
  struct Passage {
    Stage Reached = Idle;
    const Event *Switch = nullptr;
    const Event *Tears = nullptr;

    bool merge(const Passage &Other);
  };
  Passage follow(unsigned Function, Stage Initial, Span Reach) const;

  const Graph &Calls;
  /// For each function, what a call makes of each stage.
  std::vector<std::array<Passage, 3>> Passages;
};

} // namespace streamtidy::tool
