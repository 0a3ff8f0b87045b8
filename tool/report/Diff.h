#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/raw_ostream.h"

namespace streamtidy::tool {

/// A unified diff of one file, for `git apply` and `patch -p1`. `Path` is relative.
void printDiff(llvm::StringRef Path, llvm::StringRef Old, llvm::StringRef New,
               llvm::raw_ostream &Out);

} // namespace streamtidy::tool
