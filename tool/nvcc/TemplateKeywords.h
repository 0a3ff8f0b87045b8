#pragma once

#include "clang/Basic/SourceLocation.h"

#include <set>

namespace clang {
class Diagnostic;
class Preprocessor;
} // namespace clang

namespace streamtidy::tool {

/// nvcc reads `A<T>::f<N>(x)` as a call where the standard wants `A<T>::template f<N>(x)`. This
/// learns such places from the errors of one parse, and supplies the keyword in the next. The text
/// stays as it is, and so do locations, as long as both parses have the same command.
class TemplateKeywords {
public:
  /// Returns whether a missing keyword explains the error.
  bool learnFrom(const clang::Diagnostic &Error);
  void supplyTo(clang::Preprocessor &Tokens) const;
  size_t size() const { return Accessors.size(); }

private:
  /// Where each `::`, `.` or `->` that lacks the keyword is spelled.
  std::set<clang::SourceLocation> Accessors;
};

} // namespace streamtidy::tool
