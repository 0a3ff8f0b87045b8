#pragma once

#include "checks/analysis/Operation.h"
#include "checks/rewrite/Editor.h"

namespace streamtidy {

/// The token whose bytes change when an operation's stream argument is set.
clang::SourceLocation streamAnchor(const Operation &Does, const Body &In);

/// Replaces a null stream, or writes out the defaults before a missing one and adds it.
void setStreamArgument(Editor &Change, const Operation &Does, const Body &In,
                       llvm::StringRef Stream);

/// Calls one of the shim's functions instead, with a stream after the arguments.
void callTwin(Editor &Change, const Call &Parts, llvm::StringRef Twin, llvm::StringRef Stream);

} // namespace streamtidy
