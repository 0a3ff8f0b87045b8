#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

#include <string>
#include <vector>

namespace streamtidy::tool {

/// Splits a command line as a shell would, expanding nothing.
inline std::vector<std::string> splitWords(llvm::StringRef Line) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return {Words.begin(), Words.end()};
}

/// Views that last as long as `Words`.
inline llvm::SmallVector<const char *> cStrings(llvm::ArrayRef<std::string> Words) {
  llvm::SmallVector<const char *> Views;
  for (const std::string &Word : Words)
    Views.push_back(Word.c_str());
  return Views;
}

} // namespace streamtidy::tool
