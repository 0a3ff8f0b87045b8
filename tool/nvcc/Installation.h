#pragma once

#include <string>

namespace streamtidy::tool {

/// The files that come with the program. The build folder has the layout of an installation.
struct Installation {
  std::string Shim;    ///< The folder that holds `onstream/`.
  std::string Headers; ///< The folder of those that teach Clang nvcc's dialect.
  std::string AuditLibrary;
  std::string ClangResources;
};

const Installation &installation();

} // namespace streamtidy::tool
