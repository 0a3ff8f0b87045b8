#pragma once

#include "checks/analysis/Accesses.h"

namespace streamtidy {

/// Queued work, and an access that no path waits for it before.
struct Hazard {
  const Body *In = nullptr;
  Access Queued;
  Access Next;
};

/// Follows memory through the host functions of one unit, and through the helpers that they call.
class Hazards {
public:
  void add(const HostFunction &Function, const FunctionSummary &Summary);
  std::vector<Hazard> find();

private:
  struct Trace {
    const Body *In = nullptr;
    std::vector<Block> Blocks;
    std::vector<std::vector<Access>> Accesses;
    /// Local streams that may be copies of others.
    std::vector<std::string> Borrowed;
    /// What a caller sees: first the accesses before any wait, then the waits, then what is left.
    std::optional<std::vector<Access>> Outline;
  };
  class Walk;
  llvm::ArrayRef<Access> outlineOf(Trace &Function, unsigned Depth);

  Kernels Device;
  std::deque<Trace> Traces;
  llvm::DenseMap<const clang::Decl *, Trace *> ByFunction;
  std::vector<Hazard> Found;
};

} // namespace streamtidy
