#include "checks/analysis/Unit.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace clang;

namespace streamtidy {

Unit::Unit(ASTContext &Context, Options Idiom, StringRef Root)
    : Context(Context), Idiom(std::move(Idiom)), Root(Root.str() + "/") {
  const SourceManager &Sources = sources();
  const auto FilesDeclaring = [&](StringRef Name) {
    SmallVector<FileID> Found;
    for (const Decl *Result : Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name)))
      for (const Decl *Declaration : Result->redecls())
        Found.push_back(Sources.getFileID(Sources.getExpansionLoc(Declaration->getLocation())));
    llvm::erase(Found, Sources.getMainFileID());
    return Found;
  };
  // A build may name the toolkit and the shim with -I, so Clang does not know them as libraries.
  for (const StringRef Landmark : {"cudaError", "cudaError_enum"})
    for (const FileID ID : FilesDeclaring(Landmark))
      ToolkitFolder = llvm::sys::path::parent_path(file(ID).Path).str() + "/";
  Files.clear();
  for (const FileID ID : FilesDeclaring("onstream"))
    file(ID).InShim = true;
}

Unit::File &Unit::file(FileID ID) const {
  const auto [Entry, IsNew] = Files.try_emplace(ID);
  File &Result = Entry->second;
  if (IsNew)
    if (const OptionalFileEntryRef Reference = sources().getFileEntryRefForID(ID)) {
      Result.Path = sources().getFileManager().getCanonicalName(*Reference).str();
      Result.InToolkit = !ToolkitFolder.empty() && Result.Path.starts_with(ToolkitFolder);
    }
  return Result;
}

bool Unit::isUsers(SourceLocation Location) const {
  if (Location.isInvalid() || sources().isInSystemHeader(Location))
    return false;
  const File &Home = file(sources().getFileID(sources().getExpansionLoc(Location)));
  return !Home.Path.empty() && !Home.InToolkit && !Home.InShim;
}

bool Unit::isToolkits(const Decl &Declaration) const {
  const SourceLocation Location = sources().getExpansionLoc(Declaration.getLocation());
  return Location.isValid() && file(sources().getFileID(Location)).InToolkit;
}

bool Unit::isInHeader(SourceLocation Location) const {
  return !sources().isWrittenInMainFile(sources().getExpansionLoc(Location));
}

Place Unit::place(SourceLocation Location) const {
  if (Location.isInvalid())
    return {};
  const auto [ID, Offset] = sources().getDecomposedLoc(sources().getFileLoc(Location));
  return placeIn(file(ID).Path, ID, Offset, sources());
}

Place Unit::spelling(SourceLocation Location) const {
  return place(sources().getSpellingLoc(Location));
}

Key Unit::key(const Decl &Declaration) const {
  const Decl *Canonical = Declaration.getCanonicalDecl();
  if (const auto Known = Keys.find(Canonical); Known != Keys.end())
    return Known->second;
  SmallString<256> Name;
  index::generateUSRForDecl(Canonical, Name);
  // A USR holds only the last part of a file's path, and one macro may declare many things.
  const auto *Named = dyn_cast<NamedDecl>(Canonical);
  const bool IsLinked =
      Named && Named->isExternallyVisible() && !Canonical->getParentFunctionOrMethod();
  return Keys[Canonical] = IsLinked ? keyOf(Name) : key(Name, Canonical->getLocation());
}

Key Unit::key(StringRef Name, SourceLocation Location) const {
  const Place Where = place(Location);
  StringRef Path = Where.File;
  Path.consume_front(Root);
  return keyOf(
      (Name + ":" + Path + ":" + Twine(Where.Offset) + ":" + Twine(spelling(Location).Offset))
          .str());
}

std::vector<const Decl *> parsedDeclarations(const ASTContext &Context) {
  // clangd chooses them itself.
  if (const auto Scope = Context.getTraversalScope();
      !llvm::is_contained(Scope, Context.getTranslationUnitDecl()))
    return {Scope.begin(), Scope.end()};
  std::vector<const Decl *> Found;
  for (const Decl *Next : Context.getTranslationUnitDecl()->noload_decls())
    if (const auto *Class = dyn_cast<CXXRecordDecl>(Next); !Class || !Class->isLambda())
      Found.push_back(Next);
  return Found;
}

Place placeIn(std::string Path, FileID ID, unsigned Offset, const SourceManager &Sources) {
  Place Result{std::move(Path), Offset, Sources.getLineNumber(ID, Offset),
               Sources.getColumnNumber(ID, Offset)};
  const StringRef ByteOrderMark = "\xEF\xBB\xBF";
  if (Result.Line == 1 && Sources.getBufferData(ID).starts_with(ByteOrderMark))
    Result.Column -= ByteOrderMark.size();
  return Result;
}

Key keyOf(StringRef Text) {
  // The top bit is dropped because DenseMap reserves the largest values.
  return llvm::xxh3_64bits(Text) >> 1;
}

StringRef nameOf(const NamedDecl *Declaration) {
  return Declaration && Declaration->getIdentifier() ? Declaration->getName() : "";
}

StringRef libraryOf(const Decl *Declaration) {
  StringRef Outermost;
  for (const DeclContext *Scope = Declaration ? Declaration->getDeclContext() : nullptr; Scope;
       Scope = Scope->getParent())
    if (const auto *Namespace = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Namespace->getName();
  return Outermost;
}

bool isNamed(const NamedDecl *Declaration, StringRef Library, StringRef Name) {
  return nameOf(Declaration) == Name && libraryOf(Declaration) == Library;
}

const CXXRecordDecl *classOf(QualType Type) {
  if (Type.isNull())
    return nullptr;
  Type = Type.getNonReferenceType().getCanonicalType();
  if (const CXXRecordDecl *Class = Type->getAsCXXRecordDecl())
    return Class;
  if (const auto *Specialisation = Type->getAs<TemplateSpecializationType>())
    if (const auto *Template = dyn_cast_or_null<ClassTemplateDecl>(
            Specialisation->getTemplateName().getAsTemplateDecl()))
      return Template->getTemplatedDecl();
  return nullptr;
}

const CXXRecordDecl *findClass(const CXXRecordDecl *Class, StringRef Library, StringRef Name) {
  if (!Class || isNamed(Class, Library, Name))
    return Class;
  if (Class->hasDefinition() && !Class->isDependentContext())
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const CXXRecordDecl *Found = findClass(classOf(Base.getType()), Library, Name))
        return Found;
  return nullptr;
}

} // namespace streamtidy
