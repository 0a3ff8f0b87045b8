#pragma once

#include "checks/rewrite/Plan.h"
#include "tool/engine/Config.h"
#include "tool/engine/Sources.h"
#include "tool/nvcc/Compilation.h"

namespace streamtidy::tool {

struct Unit {
  Compilation Command;
  Config Settings;
};

/// What is kept of a unit once its AST is gone.
struct Parsed {
  /// The host pass, then any device passes. Empty if one of them failed.
  std::vector<std::shared_ptr<const UnitSummary>> Summaries;
  /// The source file and the project's headers that it includes, by `SourceFile::Path`.
  std::set<std::string> ProjectFiles;
  /// Every file read. A header of the project may be a system header to some units.
  std::set<const SourceFile *> Inputs;
  /// The compiler's first errors, each followed by its notes.
  std::vector<Note> Errors;

  bool failed() const { return !Errors.empty(); }
};

/// Parses a unit in full and runs the checks over it. A crash is one more error.
Parsed parse(const Unit &Input, Sources &Files, const Drafts &Edited);

} // namespace streamtidy::tool
