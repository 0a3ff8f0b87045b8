#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>

namespace clang {
class ASTContext;
namespace tidy {
struct ClangTidyOptions;
} // namespace tidy
} // namespace clang

namespace streamtidy {

struct UnitSummary;

/// The name of every check, in the order of the manual.
llvm::ArrayRef<llvm::StringRef> checkNames();

/// Runs the checks over a unit that parsed without errors. The summary outlives the AST.
/// `Options.Checks` and NOLINT comments decide which findings will be reported.
/// If the folder `Root` moves, only the summary's paths change.
std::shared_ptr<const UnitSummary> summarise(clang::ASTContext &Context,
                                             const clang::tidy::ClangTidyOptions &Options,
                                             llvm::StringRef Root = "");

} // namespace streamtidy
