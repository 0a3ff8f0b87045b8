#include "checks/analysis/Lending.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace streamtidy {

/// What the standard library and Thrust call by name.
static bool isNamedRequirement(const FunctionDecl &Function) {
  static constexpr StringRef Names[] = {
      "allocate",  "deallocate",  "allocate_async", "deallocate_async",
      "construct", "destroy",     "lock",           "unlock",
      "try_lock",  "lock_shared", "unlock_shared",  "swap",
      "begin",     "end",         "size",           "data",
      "insert",    "push_back",   "push_front",     "pop_back",
      "pop_front"};
  return llvm::is_contained(Names, nameOf(&Function));
}

void Lending::record(const Call &Parts) {
  const FunctionDecl *Callee = Parts.Callee;
  if (!Callee || Home.isUsers(*Callee) || Callee->getBuiltinID() || !Seen.insert(Callee).second)
    return;
  const bool IsKnown = llvm::is_contained({"std", "__gnu_cxx", "thrust", "cub", "cuda", "onstream"},
                                          libraryOf(Callee));
  const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Callee->getParent());
  const TemplateArgumentList *Own = Callee->getTemplateSpecializationArgs();
  // Only a function template can forward a constructor's arguments.
  const bool Constructs = Own && !nameOf(Class).ends_with("_ptr");
  const Reach Extent = !IsKnown ? Everything : Constructs ? Constructors : NamedRequirements;
  if (Own)
    lend(Own->asArray(), Extent);
  if (Class)
    lend(Class->getTemplateArgs().asArray(), Extent);
}

void Lending::lend(ArrayRef<TemplateArgument> Arguments, Reach Extent) {
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() == TemplateArgument::Pack)
      lend(Argument.pack_elements(), Extent);
    else if (Argument.getKind() == TemplateArgument::Type)
      lend(Argument.getAsType()
               .getNonReferenceType()
               ->getPointeeOrArrayElementType()
               ->getAsCXXRecordDecl(),
           Extent);
}

void Lending::lend(const CXXRecordDecl *Class, Reach Extent) {
  if (!Class)
    return;
  Class = Class->getDefinitionOrSelf();
  const bool IsOwn = Home.isUsers(*Class) && Class->hasDefinition();
  // A base from a library says that the class follows that library's own protocol.
  if (IsOwn && llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &Base) {
        const CXXRecordDecl *Parent = classOf(Base.getType());
        return Parent && !Home.isUsers(*Parent) && libraryOf(Parent) != "std";
      }))
    Extent = Everything;
  const auto [Known, IsNew] = Classes.try_emplace(Class, Extent);
  if (!IsNew && Known->second >= Extent)
    return;
  Known->second = Extent;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Class))
    lend(Instance->getTemplateArgs().asArray(), Extent);
  if (IsOwn)
    for (const CXXBaseSpecifier &Base : Class->bases())
      lend(classOf(Base.getType()), Extent);
}

std::vector<const FunctionDecl *> Lending::callable(ArrayRef<const FunctionDecl *> Declared) const {
  std::vector<const FunctionDecl *> Found;
  const auto Weigh = [&](const FunctionDecl &Function, Reach Extent) {
    if (Extent == Everything || isNamedRequirement(Function) ||
        Function.getOverloadedOperator() == OO_Call ||
        (Extent == Constructors && isa<CXXConstructorDecl>(Function)))
      Found.push_back(&Function);
  };
  for (const auto &[Class, Extent] : Classes)
    if (Home.isUsers(*Class))
      for (const Decl *Member : Class->decls())
        if (const FunctionDecl *Method = Member->getAsFunction();
            Method && Method->getAccess() != AS_private)
          Weigh(*Method, Extent);
  for (const FunctionDecl *Function : Declared)
    for (const ParmVarDecl *Parameter : Function->parameters())
      if (const CXXRecordDecl *Class = classOf(Parameter->getType());
          Class && Home.isUsers(*Class) && !isa<CXXMethodDecl>(Function))
        if (const auto *Lent = Classes.find(Class->getDefinitionOrSelf()); Lent != Classes.end())
          Weigh(*Function, Lent->second);
  return Found;
}

} // namespace streamtidy
