#pragma once

#include "checks/analysis/Lanes.h"
#include "tool/migrate/Devices.h"

namespace streamtidy::tool {

/// What stands in the way of giving the work on `current()` another stream. All such streams are
/// blocking ones, which in a legacy build stay ordered with whatever is left on the default stream.
class Obstacles {
public:
  Obstacles(const Graph &Calls, const Bounds &Limits);

  const Devices &devices() const { return Switches; }

  /// To moving all that a `main` reaches to one stream for each device.
  std::optional<Note> toProgram(unsigned Main) const;
  /// To letting callers out of sight choose a stream of any kind.
  std::optional<Note> toOffering(unsigned Function) const;
  /// To giving a function a stream, whoever owns it.
  std::optional<Note> toSecondStream(unsigned Function) const { return Holds[Function]; }

  /// Whether a thread that runs this shares no memory with another, and leaves no work unfinished.
  bool isIsolated(unsigned Function) const;
  /// Whether a stream could be wanted once the block of `main` that holds it has ended.
  bool isOutlived(unsigned Main, bool IsOutermost) const;
  /// Whether nothing in a build works on any stream but `current()`.
  bool hasOneStream(unsigned Build) const { return !Builds[Build].HasOtherStreams; }
  /// Whether the libraries' handles in a build may be bound where they are created.
  bool bindsHandles(unsigned Build) const { return !Builds[Build].ChoosesStreams; }

private:
  using Marks = std::vector<std::optional<Note>>;
  struct Build {
    bool UsesDriver = false;
    bool ChoosesStreams = false;
    bool MayCopyBetweenDevices = false;
    bool SwitchesDevice = false;
    bool HasSharedMemory = false;
    bool HasOtherStreams = false;
    bool InitialisesOnGpu = false;
    /// Work where the graph may show no call, such as a static object's destructor.
    bool HasHiddenWork = false;
    std::optional<Note> HiddenReliance;
  };

  void describeUnits();
  void mark(unsigned Index);
  void describeBuild(unsigned Index);
  std::optional<Note> toAnyStream(unsigned Function) const;
  std::optional<Note> relianceOf(unsigned Function) const;
  const Event *findLane(unsigned Function, llvm::function_ref<bool(const Lane &)> Test) const;
  const Event *findWork(unsigned Function) const;
  const Event *findStray(unsigned Function) const;

  const Graph &Calls;
  const Bounds &Limits;
  Devices Switches;
  std::vector<Build> Builds;
  std::vector<Effect> Effects;
  Marks Holds;
  // These are true of a function if they are of one that it calls.
  Marks Keeps;
  Marks Threads;
  Marks Handles;
  Marks Shares;
};

} // namespace streamtidy::tool
