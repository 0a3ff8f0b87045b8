#pragma once

#include "tool/engine/Project.h"

namespace streamtidy::tool {

/// The findings in the selected files, and their fixes. No fix edits a file that a failed unit
/// reads, and none has an anchor in `Rejected`.
Plan planFor(Project &Subject, const Revision &State, std::set<Note> Rejected = {});

/// What kept units from being analysed, sorted.
std::vector<Failure> failuresOf(const Project &Subject);

/// The number of source files that were analysed.
size_t analysedFiles(const Project &Subject);

} // namespace streamtidy::tool
