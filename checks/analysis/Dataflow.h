#pragma once

#include "checks/analysis/Summary.h"

#include "llvm/ADT/ArrayRef.h"

#include <set>

namespace streamtidy {

/// Solves a forward problem, and gives the state on entry to each block that can be reached.
/// `State::merge` joins another state into its own, and says whether that changed it.
template <typename State, typename Transfer>
std::vector<std::optional<State>> solveForward(llvm::ArrayRef<Block> Blocks, State Initial,
                                               Transfer Apply) {
  std::vector<std::optional<State>> Entering(Blocks.size());
  Entering[FunctionSummary::Entry] = std::move(Initial);
  // Blocks are numbered from the function's end, so the highest goes first.
  std::set<unsigned, std::greater<>> Waiting = {FunctionSummary::Entry};
  while (!Waiting.empty()) {
    const unsigned Index = Waiting.extract(Waiting.begin()).value();
    State Leaving = *Entering[Index];
    Apply(Index, Leaving);
    for (const unsigned Next : Blocks[Index].Successors) {
      if (!Entering[Next])
        Entering[Next] = Leaving;
      else if (!Entering[Next]->merge(Leaving))
        continue;
      Waiting.insert(Next);
    }
  }
  return Entering;
}

} // namespace streamtidy
