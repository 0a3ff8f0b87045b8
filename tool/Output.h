#pragma once

#include "tool/Command.h"

namespace streamtidy::tool {

/// The `--format` of a command that reports findings.
struct FormatOption : Option<Format> {
  explicit FormatOption(Command &Owner);
};

/// Prints to stdout. `Edited` is the text that the findings' places refer to.
void printReport(const Report &Result, Format Style, Project &Subject, const Drafts &Edited);

/// The same for a run that could not start.
void printFatal(const Report &Result, Format Style);

} // namespace streamtidy::tool
