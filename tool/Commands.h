#pragma once

#include "tool/engine/Project.h"
#include "tool/report/Report.h"

namespace streamtidy::tool {

enum class Exit { Clean = 0, Findings = 1, Trouble = 2 };

struct FixMode {
  bool Diff = false;
  bool IncludeUnsafe = false;
};

llvm::Expected<Exit> runCheck(const Request &Asked, Format Style);
llvm::Expected<Exit> runFix(Request Asked, FixMode Mode, Format Style);
llvm::Expected<Exit> runCompdb(llvm::StringRef Build, llvm::StringRef Output);
llvm::Expected<Exit> runExplain(llvm::StringRef Check);
llvm::Expected<Exit> runAudit(llvm::ArrayRef<std::string> Command, Format Style);

inline Exit exitFor(const Report &Result) {
  if (!Result.Failures.empty())
    return Exit::Trouble;
  return Result.Planned.Findings.empty() ? Exit::Clean : Exit::Findings;
}

} // namespace streamtidy::tool
