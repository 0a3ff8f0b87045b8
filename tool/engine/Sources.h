#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/ErrorOr.h"
#include "llvm/Support/FileSystem/UniqueID.h"

#include <map>
#include <mutex>
#include <set>
#include <string>

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace streamtidy::tool {

struct SourceFile {
  std::string Path; ///< Real. Of several hard links, the one that was read first.
  std::string Text;
  std::set<std::string> Links; ///< Every real path that it was read by.
};

/// Text that is not yet on disk, by `SourceFile::Path`.
using Drafts = std::map<std::string, std::string>;

/// Every file as it was when first read, so that all units and all edits see the same bytes.
class Sources {
public:
  /// `Path` is absolute. Safe to call from several threads.
  llvm::ErrorOr<const SourceFile &> read(llvm::StringRef Path);

  /// The draft of a file if it has one, else its own text. Empty if it cannot be read.
  llvm::StringRef text(llvm::StringRef Path, const Drafts &Edited);

  /// `SourceFile::Path` for any name of a file.
  std::string identify(llvm::StringRef Path);

  /// What one parse sees, with a working directory of its own. It borrows `Edited`.
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> view(const Drafts &Edited,
                                                       llvm::StringRef Directory);

private:
  std::mutex Lock;
  std::map<llvm::sys::fs::UniqueID, SourceFile> Files;
  llvm::StringMap<const SourceFile *> ByName;
};

} // namespace streamtidy::tool
