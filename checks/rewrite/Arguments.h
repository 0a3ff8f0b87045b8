#pragma once

#include "checks/analysis/Operation.h"
#include "checks/rewrite/Editor.h"

namespace streamtidy {

/// The token whose bytes change when an operation's stream argument is set.
clang::SourceLocation streamAnchor(const Operation &Does, const Body &In);

/// Replaces a null stream, or writes out the defaults before a missing one and adds it.
void setStreamArgument(Editor &Change, const Operation &Does, const Body &In,
                       llvm::StringRef Stream);

/// Adds the argument for parameter `Index`, with the defaults before it written out.
void appendAfterDefaults(Editor &Change, const Call &Parts, unsigned Index, llvm::StringRef Stream,
                         const Body &In);

/// Whether a variable is made as `v(…)` or as `v`, so that arguments can be added.
bool takesMoreArguments(const Call &Construction, const clang::VarDecl &Local);
void appendToConstruction(Editor &Change, const Call &Construction, const clang::VarDecl &Local,
                          llvm::StringRef Arguments);

/// Gives a local variable that only ever holds null a stream instead.
void setStreamVariable(Editor &Change, const clang::VarDecl &Null, const Body &In,
                       llvm::StringRef Stream);

/// Without the shim: calls the toolkit's asynchronous form, then repeats the statement as a wait.
void callAsyncForm(Editor &Change, const Operation &Does, const Body &In, llvm::StringRef Stream);

/// Calls one of the shim's functions instead, with a stream after the arguments.
void callTwin(Editor &Change, const Call &Parts, llvm::StringRef Twin, llvm::StringRef Stream);

} // namespace streamtidy
