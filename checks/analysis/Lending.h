#pragma once

#include "checks/analysis/Call.h"
#include "checks/analysis/Unit.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace streamtidy {

/// The user's classes that a library's templates are instantiated with. The bodies of those
/// templates are not read, so whatever they could call is taken to be called.
class Lending {
public:
  explicit Lending(const Unit &Home) : Home(Home) {}

  void record(const Call &Parts);
  /// The members of lent classes, and those of `Declared` that lookup finds through an argument.
  std::vector<const clang::FunctionDecl *>
  callable(llvm::ArrayRef<const clang::FunctionDecl *> Declared) const;

private:
  /// Each includes the ones before it.
  enum Reach : uint8_t { NamedRequirements, Constructors, Everything };
  void lend(llvm::ArrayRef<clang::TemplateArgument> Arguments, Reach Extent);
  void lend(const clang::CXXRecordDecl *Class, Reach Extent);

  const Unit &Home;
  llvm::DenseSet<const clang::FunctionDecl *> Seen;
  llvm::MapVector<const clang::CXXRecordDecl *, Reach> Classes;
};

} // namespace streamtidy
