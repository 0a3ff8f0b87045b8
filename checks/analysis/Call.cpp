#include "checks/analysis/Call.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace streamtidy {

static const FunctionDecl *fittingOverload(const OverloadExpr &Overloads, unsigned Count) {
  for (const NamedDecl *Candidate : Overloads.decls())
    if (const FunctionDecl *Function = Candidate->getUnderlyingDecl()->getAsFunction();
        Function && Function->getMinRequiredArguments() <= Count &&
        (Count <= Function->getNumParams() || Function->isVariadic()))
      return Function;
  return nullptr;
}

std::optional<Call> Call::of(const Stmt *Node) {
  if (const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(Node))
    return Call{.Whole = Construction,
                .Callee = Construction->getConstructor(),
                .Arguments = {Construction->getArgs(), Construction->getNumArgs()},
                .Close = Construction->getParenOrBraceRange().getEnd()};
  const auto *Plain = dyn_cast_or_null<CallExpr>(Node);
  if (!Plain)
    return std::nullopt;

  Call Result{.Whole = Plain,
              .Callee = Plain->getDirectCallee(),
              .Name = Plain->getCallee()->IgnoreParenImpCasts(),
              .Arguments = {Plain->getArgs(), Plain->getNumArgs()},
              .Close = Plain->getRParenLoc()};
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Result.Name))
    Result.Callee = fittingOverload(*Overloads, Plain->getNumArgs());
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(Plain))
    Result.Object = Method->getImplicitObjectArgument();
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Plain)) {
    if (isa<OverloadExpr>(Result.Name))
      Result.Callee = nullptr;
    if (isa_and_nonnull<CXXMethodDecl>(Result.Callee)) {
      Result.Object = Result.Arguments.front();
      Result.Arguments = Result.Arguments.drop_front();
    }
    if (Operator->getOperator() != OO_Call)
      Result.Close = {};
  }
  return Result;
}

unsigned Call::writtenCount() const {
  return llvm::count_if(Arguments, [](const Expr *Given) { return !Given->isDefaultArgument(); });
}

QualType Call::declaredType(unsigned Index) const {
  const FunctionDecl *Pattern = Callee->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  if (!Pattern)
    Pattern = Callee;
  if (Pattern->param_empty())
    return {};
  // Arguments past the last parameter belong to its pack.
  return Pattern->getParamDecl(std::min(Index, Pattern->getNumParams() - 1))->getType();
}

} // namespace streamtidy
