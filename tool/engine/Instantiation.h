#pragma once

namespace clang {
class Sema;
} // namespace clang

namespace streamtidy::tool {

/// Makes Clang instantiate the body of a library's template only where the checks could tell. The
/// user's templates are instantiated as ever, including those that only a library calls.
void instantiateSparingly(clang::Sema &Analysis);

} // namespace streamtidy::tool
