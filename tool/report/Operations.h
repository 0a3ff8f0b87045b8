#pragma once

#include "tool/report/Report.h"

namespace streamtidy::tool {

/// Default-stream work that a running program issued from one place.
struct Operation {
  std::optional<std::string> File;
  std::optional<int> Line;
  std::optional<std::string> Function;
  std::string Module;
  std::string Name;
  uint64_t Count = 0;
};

/// Reads the JSON lines of the audit library, summing those of one place. Sorted by place.
llvm::Expected<std::vector<Operation>> readOperations(llvm::StringRef Log);

void printOperations(llvm::ArrayRef<Operation> Seen, llvm::ArrayRef<Failure> Failures, Format Style,
                     llvm::raw_ostream &Out);

} // namespace streamtidy::tool
