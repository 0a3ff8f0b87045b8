#pragma once

#include "tool/report/Report.h"

#include <map>

namespace streamtidy::tool {

/// The manual's page of each check, by the check's name.
using Manual = std::map<llvm::StringRef, llvm::StringRef>;

/// A SARIF 2.1.0 log, with files named from `Root`. Without `TextOf` it is the log of a run that
/// could not start, which has no results rather than an empty list of them.
void printSarif(const Report &Result, const Manual &Pages, llvm::StringRef Root, TextOfFile TextOf,
                llvm::raw_ostream &Out);

} // namespace streamtidy::tool
