#pragma once

#include "tool/engine/Sources.h"
#include "tool/nvcc/Compilation.h"

namespace streamtidy::tool {

/// The project's headers that `Unit` may include, found without preprocessing: conditions are
/// ignored, and so are includes that a macro names.
std::set<std::string> likelyHeaders(const Compilation &Unit, Sources &Files);

} // namespace streamtidy::tool
