#include "tool/nvcc/Installation.h"

#include "tool/nvcc/Paths.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::sys::path::parent_path;

namespace streamtidy::tool {

const Installation &installation() {
  static const Installation Found = [] {
    const std::string Program =
        llvm::sys::fs::getMainExecutable("streamtidy", reinterpret_cast<void *>(&installation));
    const std::string Prefix = parent_path(parent_path(Program)).str();
    return Installation{.Shim = parent_path(realPath(Prefix + "/include/onstream")).str(),
                        .Headers = Prefix + "/share/streamtidy/include",
                        .AuditLibrary = Prefix + "/lib/libstreamtidy-audit.so",
                        .ClangResources = STREAMTIDY_CLANG_RESOURCES};
  }();
  return Found;
}

} // namespace streamtidy::tool
