#include "tool/nvcc/Installation.h"

#include "tool/nvcc/Paths.h"

#include "clang/Basic/Version.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <dlfcn.h>

using llvm::sys::path::parent_path;

namespace streamtidy::tool {

static std::string clangResources() {
  Dl_info Library;
  dladdr(reinterpret_cast<void *>(&clang::getClangFullVersion), &Library);
  const std::string Beside =
      realPath((parent_path(Library.dli_fname) + "/clang/" CLANG_VERSION_MAJOR_STRING).str());
  // Debian also has the library among the system's, away from the rest of LLVM.
  return llvm::sys::fs::exists(Beside + "/include") ? Beside : STREAMTIDY_CLANG_RESOURCES;
}

const Installation &installation() {
  static const Installation Found = [] {
    const std::string Program =
        llvm::sys::fs::getMainExecutable("streamtidy", reinterpret_cast<void *>(&installation));
    const std::string Prefix = parent_path(parent_path(Program)).str();
    return Installation{.Shim = parent_path(realPath(Prefix + "/include/onstream")).str(),
                        .Headers = Prefix + "/share/streamtidy/include",
                        .AuditLibrary = Prefix + "/lib/libstreamtidy-audit.so",
                        .Licence = Prefix + "/share/streamtidy/LICENSE",
                        .ClangResources = clangResources()};
  }();
  return Found;
}

llvm::Error checkInstallation() {
  const Installation &Files = installation();
  if (!llvm::sys::fs::exists(Files.Headers))
    return llvm::createStringError(Files.Headers + " is missing; keep streamtidy's bin, include "
                                                   "and share folders together, and link to it");
  if (!llvm::sys::fs::exists(Files.ClangResources + "/include/stddef.h"))
    return llvm::createStringError("Clang's headers are not in " + Files.ClangResources +
                                   "; install libclang-common-22-dev, or conda-forge's clang-22");
  return llvm::Error::success();
}

} // namespace streamtidy::tool
