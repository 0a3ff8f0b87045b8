#pragma once

#include "checks/analysis/Call.h"
#include "checks/rewrite/Includes.h"
#include "checks/rewrite/Site.h"

namespace streamtidy {

/// Collects the edits for one site. They may lie in a file, or in the body of the one macro that
/// the anchor comes from; anywhere else the whole rewrite is withheld.
class Editor {
public:
  Editor(const Unit &Home, IncludePoints &Includes, clang::SourceLocation Anchor);

  void replace(clang::SourceRange Tokens, llvm::StringRef Text);
  /// Takes in the first and last token, so that insertions beside them keep their order.
  void wrap(clang::SourceRange Tokens, llvm::StringRef Before, llvm::StringRef After);
  void insertAfter(clang::SourceLocation Token, llvm::StringRef Text);
  void insertBefore(clang::SourceLocation Token, llvm::StringRef Text);
  void prependArgument(const Call &Parts, llvm::StringRef Text);
  void appendArgument(const Call &Parts, llvm::StringRef Text);
  /// Adds a line after a statement, or at the start of a block.
  void addStatement(const clang::Stmt &After, llvm::StringRef Text, bool AtStart = false);
  /// With the white space before it, and so with its line if it has one to itself.
  void removeStatement(const clang::DeclStmt &Statement);
  /// One of the shim's headers, such as `memory`.
  void include(llvm::StringRef Part);
  /// A header from the options, with or without its brackets or quotes; it may be empty.
  void includeHeader(llvm::StringRef Header);

  void doubt(const llvm::Twine &Reason) { lower(Verdict::Unsafe, Reason); }
  void withhold(const llvm::Twine &Reason) { lower(Verdict::Withheld, Reason); }

  Rewrite finish(const llvm::Twine &Title);

private:
  struct Span {
    clang::SourceLocation Begin;
    unsigned Length = 0;
    bool InMacro = false;
  };
  std::optional<Span> locate(clang::SourceRange Tokens);
  void add(Span Where, llvm::StringRef Text);
  void lower(Verdict Standing, const llvm::Twine &Reason);
  llvm::StringRef textOf(const Span &Where) const;

  const Unit &Home;
  const clang::SourceManager &Sources;
  IncludePoints &Includes;
  clang::SourceLocation Anchor;
  std::vector<Span> Edited;
  std::set<std::string> Headers;
  Rewrite Result;
};

/// Out of any macro arguments: in a file, or in the body of the macro that wrote the token.
clang::SourceLocation homeOf(clang::SourceLocation Token, const clang::SourceManager &Sources);

} // namespace streamtidy
