// The list of default-stream operations, as text and as JSON lines.
#pragma once

#include "CallSite.h"

#include <cstdint>
#include <string>
#include <vector>

namespace streamtidy::audit {

/// How often one call stack made one operation.
struct Sighting {
  std::string Operation;
  std::vector<CodeAddress> Stack;
  std::uint64_t Count = 0;
};

struct Finding {
  std::string Operation;
  CallSite Site;
  std::uint64_t Count = 0;
};

/// One finding for each operation and call site, in the order of the source.
std::vector<Finding> summarize(std::vector<Sighting> Sightings);

std::string asText(const std::vector<Finding> &Findings);
std::string asJsonLines(const std::vector<Finding> &Findings);

} // namespace streamtidy::audit
