#pragma once

#include "checks/rewrite/Plan.h"
#include "tool/report/Lines.h"

namespace streamtidy::tool {

/// What a fix makes of the lines from `First` to `Last`.
struct NewLines {
  llvm::StringRef File;
  unsigned First = 0;
  unsigned Last = 0;
  std::string Text;
};

/// The number of places of one fix that are shown under one finding.
constexpr size_t PreviewLength = 4;

/// Deals the changed lines of each fix out among the findings that share it.
class Previews {
public:
  Previews(const Plan &Planned, LineTables &Sources);

  /// Those from its own line up to the next finding of the same fix. The first finding also gets
  /// the lines above it.
  llvm::ArrayRef<NewLines> of(const Finding &Found) const;

private:
  using Line = std::pair<llvm::StringRef, unsigned>;

  struct Group {
    std::vector<NewLines> Changes;
    std::vector<Line> Members;
  };
  std::vector<Group> Groups; ///< In the order of `Plan::Fixes`.
};

} // namespace streamtidy::tool
