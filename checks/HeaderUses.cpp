#include "checks/HeaderUses.h"

#include "checks/analysis/Unit.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace streamtidy {
namespace {

class Follower : public DynamicRecursiveASTVisitor {
public:
  explicit Follower(const Unit &Home) : Home(Home) {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
  }

  bool VisitDeclRefExpr(DeclRefExpr *Name) override { return use(Name->getDecl()); }
  bool VisitMemberExpr(MemberExpr *Member) override { return use(Member->getMemberDecl()); }
  bool VisitCXXConstructExpr(CXXConstructExpr *Call) override {
    return use(Call->getConstructor());
  }
  bool VisitOverloadExpr(OverloadExpr *Name) override {
    return llvm::all_of(Name->decls(), [&](NamedDecl *Next) { return use(Next); });
  }

  bool VisitTagType(TagType *Type) override { return use(Type->getDecl()); }
  bool VisitTypedefType(TypedefType *Type) override { return use(Type->getDecl()); }
  bool VisitTemplateSpecializationType(TemplateSpecializationType *Type) override {
    if (CXXRecordDecl *Class = Type->getAsCXXRecordDecl(); Class && !Type->isTypeAlias())
      return use(Class);
    return use(Type->getTemplateName().getAsTemplateDecl());
  }

  // A header may declare what the main file defines, or define a member outside its class.
  bool VisitFunctionDecl(FunctionDecl *Function) override { return use(Function); }
  bool VisitVarDecl(VarDecl *Variable) override { return use(Variable); }

  llvm::SetVector<Decl *> Found;

private:
  bool use(NamedDecl *Used) {
    if (!Used || !Seen.insert(Used).second || !Home.isUsers(*Used))
      return true;
    for (Decl *Declaration : Used->getUnderlyingDecl()->redecls())
      add(outermost(Declaration));
    return true;
  }

  void add(Decl *Declaration) {
    if (!Home.isUsers(*Declaration) || !Home.isInHeader(Declaration->getLocation()) ||
        !Found.insert(Declaration))
      return;
    // Which specialisation applies may change with a fix.
    if (auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Declaration))
      addSpecialisations<ClassTemplatePartialSpecializationDecl>(*Class->getSpecializedTemplate());
    if (auto *Variable = dyn_cast<VarTemplateSpecializationDecl>(Declaration))
      addSpecialisations<VarTemplatePartialSpecializationDecl>(*Variable->getSpecializedTemplate());
  }

  template <typename Partial> void addSpecialisations(auto &Template) {
    SmallVector<Partial *> Partials;
    Template.getPartialSpecializations(Partials);
    for (Partial *Next : Partials)
      add(Next);
  }

  /// The class or function at namespace scope in whose text a declaration stands.
  static Decl *outermost(Decl *Declaration) {
    while (!Declaration->getLexicalDeclContext()->isFileContext() &&
           !isa<LinkageSpecDecl>(Declaration->getLexicalDeclContext()))
      Declaration = cast<Decl>(Declaration->getLexicalDeclContext());
    return Declaration;
  }

  const Unit &Home;
  llvm::DenseSet<const Decl *> Seen;
};

} // namespace

std::vector<Decl *> usedInHeaders(const Unit &Home, ArrayRef<Decl *> Roots) {
  Follower Uses(Home);
  for (Decl *Root : Roots)
    Uses.TraverseDecl(Root);
  for (size_t Index = 0; Index < Uses.Found.size(); ++Index)
    Uses.TraverseDecl(Uses.Found[Index]);
  return {Uses.Found.begin(), Uses.Found.end()};
}

} // namespace streamtidy
