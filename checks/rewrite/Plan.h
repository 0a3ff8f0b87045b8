#pragma once

#include "checks/analysis/Place.h"
#include "checks/rewrite/Edit.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <functional>
#include <optional>
#include <set>
#include <vector>

namespace streamtidy {

struct UnitSummary;

/// Edits that are applied whole or not at all.
struct Fix {
  bool Safe = false;
  std::string Title;
  /// Sorted, and free of overlaps. Those of two fixes may overlap.
  std::vector<Edit> Edits;
  /// Lines to insert. Several fixes may ask for the same one, which is then inserted once.
  std::vector<Edit> Includes;
  /// What identifies this fix to `PlanOptions::Rejected`.
  std::vector<Place> Anchors;
  /// Its planner can do without any one anchor, so a failure need not reject them all.
  bool IsDivisible = false;
};

/// Sorts a fix, and makes one edit of those that start together. False if two overlap.
bool tidyUp(Fix &Whole);

struct Note {
  Place Where;
  std::string Message;

  friend auto operator<=>(const Note &, const Note &) = default;
};

struct Finding {
  Place Where;
  std::string Check;
  std::string Message;
  /// Where the fix is unsafe or missing, one of these says why.
  std::vector<Note> Notes;
  /// Index into `Plan::Fixes`. The members of a group share one.
  std::optional<size_t> FixIndex;
  /// Choices for an editor to offer, where several streams are at hand.
  std::vector<Fix> Alternatives;
};

struct Plan {
  /// Sorted by place, each once, however many units or instantiations reach it.
  std::vector<Finding> Findings;
  std::vector<Fix> Fixes;
};

struct PlanOptions {
  /// False where the summaries are those of one unit, and others may call into it.
  bool WholeProject = true;
  /// Files outside the selection are weighed, but neither reported nor edited.
  std::function<bool(llvm::StringRef File)> IsSelected = [](llvm::StringRef) { return true; };
  /// Anchors of fixes that did not compile, each with the compiler's message.
  std::set<Note> Rejected;
};

/// Decides what is reported, and which fixes are safe. The order of `Units` must be deterministic.
Plan plan(llvm::ArrayRef<const UnitSummary *> Units, const PlanOptions &Options);

} // namespace streamtidy
