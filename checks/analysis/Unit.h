#pragma once

#include "checks/analysis/Options.h"
#include "checks/analysis/Place.h"

#include "clang/AST/ASTContext.h"
#include "llvm/ADT/DenseMap.h"

namespace streamtidy {

/// A parsed translation unit: which of its code is the user's, and where that code is.
class Unit {
public:
  /// Keys do not depend on where the folder `Root` is.
  Unit(clang::ASTContext &Context, Options Idiom, llvm::StringRef Root);

  const Options &options() const { return Idiom; }

  clang::ASTContext &context() const { return Context; }
  const clang::SourceManager &sources() const { return Context.getSourceManager(); }

  /// False in system headers, the toolkit and the shim.
  bool isUsers(clang::SourceLocation Location) const;
  bool isUsers(const clang::Decl &Declaration) const { return isUsers(Declaration.getLocation()); }
  bool isToolkits(const clang::Decl &Declaration) const;
  bool isInHeader(clang::SourceLocation Location) const;

  /// Where a reader sees the token: in a macro's argument, or else at the macro's use.
  Place place(clang::SourceLocation Location) const;
  /// Where the token's bytes are, which may be a macro's body.
  Place spelling(clang::SourceLocation Location) const;

  Key key(const clang::Decl &Declaration) const;
  /// Tells apart the things of one name that are written in different places.
  Key key(llvm::StringRef Name, clang::SourceLocation Location) const;

private:
  struct File {
    std::string Path;
    bool InToolkit = false;
    bool InShim = false;
  };
  File &file(clang::FileID ID) const;

  clang::ASTContext &Context;
  Options Idiom;
  std::string Root;
  std::string ToolkitFolder;
  mutable llvm::DenseMap<clang::FileID, File> Files;
  mutable llvm::DenseMap<const clang::Decl *, Key> Keys;
};

/// The outermost declarations, as a visitor of the whole unit would meet them, but for those of a
/// precompiled header, which it would have to load.
std::vector<const clang::Decl *> parsedDeclarations(const clang::ASTContext &Context);

Place placeIn(std::string Path, clang::FileID ID, unsigned Offset,
              const clang::SourceManager &Sources);
Key keyOf(llvm::StringRef Text);

/// Empty for operators, constructors and the like.
llvm::StringRef nameOf(const clang::NamedDecl *Declaration);
/// The outermost namespace; empty for the global one.
llvm::StringRef libraryOf(const clang::Decl *Declaration);
bool isNamed(const clang::NamedDecl *Declaration, llvm::StringRef Library, llvm::StringRef Name);

/// The class of a type or of a reference to it; for a dependent specialisation, its pattern.
const clang::CXXRecordDecl *classOf(clang::QualType Type);
/// The class itself or the base of it with this name.
const clang::CXXRecordDecl *findClass(const clang::CXXRecordDecl *Class, llvm::StringRef Library,
                                      llvm::StringRef Name);

} // namespace streamtidy
