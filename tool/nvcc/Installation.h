#pragma once

#include "llvm/Support/Error.h"

#include <string>

namespace streamtidy::tool {

/// The files that come with the program. The build folder has the layout of an installation.
struct Installation {
  std::string Shim;    ///< The folder that holds `onstream/`.
  std::string Headers; ///< The folder of those that teach Clang nvcc's dialect.
  std::string AuditLibrary;
  std::string Licence;
  std::string ClangResources; ///< Those of the Clang library that was loaded.
};

const Installation &installation();

/// Says what is missing, if a parse would lack headers of ours or of Clang's.
llvm::Error checkInstallation();

} // namespace streamtidy::tool
