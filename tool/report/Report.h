#pragma once

#include "checks/rewrite/Plan.h"
#include "tool/engine/Failure.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

namespace streamtidy::tool {

enum class Format { Text, Json };

/// What a run of `check` or `fix` has to say.
struct Report {
  size_t Files = 0;
  Plan Planned;
  std::vector<Failure> Failures;

  /// Whether the fix of a finding is safe. Nothing if it has none.
  std::optional<bool> isSafe(const Finding &Found) const {
    return Found.FixIndex ? std::optional(Planned.Fixes[*Found.FixIndex].Safe) : std::nullopt;
  }
};

using TextOfFile = llvm::function_ref<llvm::StringRef(llvm::StringRef File)>;

/// The findings, as Clang prints warnings.
void printFindings(const Report &Result, TextOfFile TextOf, llvm::raw_ostream &Out);
void printFailures(llvm::ArrayRef<Failure> Failures, llvm::raw_ostream &Out);
void printUnlisted(llvm::ArrayRef<std::string> Files, llvm::raw_ostream &Out);
void printJson(const Report &Result, llvm::raw_ostream &Out);

/// How many findings there are, then `Where`, then what to run next.
std::string summaryOf(const Report &Result, llvm::StringRef Where);

/// "1 file", "2 files".
std::string counted(size_t Count, llvm::StringRef Noun);

/// Relative to the working directory, where it lies under that.
std::string displayPath(llvm::StringRef Path);

/// With control characters and broken UTF-8 spelled out, so that a terminal or a log shows them.
std::string printable(llvm::StringRef Text);

/// File names and source text need not be UTF-8, and JSON must be.
llvm::json::Value jsonString(llvm::StringRef Text);
llvm::json::Value toJSON(const Failure &Failed);

} // namespace streamtidy::tool
