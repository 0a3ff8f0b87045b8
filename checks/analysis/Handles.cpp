#include "checks/analysis/Handles.h"

using namespace clang;

namespace streamtidy {

Handle readHandle(const Call &Use, const Body &In) {
  const HandleLibrary &Library = *findLibrary(*Use.Callee);
  if (Use.Arguments.empty() || Library.Setter.empty())
    return {};
  const auto *Alias = Use.declaredType(0)->getAs<TypedefType>();
  const VarDecl *Variable = variableOf(Use.Arguments[0]);
  if (!Alias || nameOf(Alias->getDecl()) != Library.HandleType || !Variable)
    return {};

  Handle Result{.Variable = Variable};
  SmallVector<Call, 1> Bindings;
  bool Escapes = !In.declaration(Variable);
  for (const Expr *Mention : In.uses(Variable)) {
    const Stmt *User = In.writtenParent(Mention);
    const bool ByAddress = isa_and_nonnull<UnaryOperator>(User);
    const std::optional<Call> Receiver = Call::of(ByAddress ? In.writtenParent(User) : User);
    if (!Receiver || !Receiver->Callee || findLibrary(*Receiver->Callee) != &Library ||
        In.unit().isUsers(*Receiver->Callee))
      Escapes = true;
    else if (apiName(*Receiver->Callee) == Library.Setter)
      Bindings.push_back(*Receiver);
    else if (ByAddress && llvm::any_of(Library.Creators, [&](StringRef Creator) {
               return apiName(*Receiver->Callee).starts_with(Creator) &&
                      !apiName(*Receiver->Callee).ends_with("Host");
             }))
      Result.Creations.push_back(Receiver->Whole);
  }

  if (Bindings.empty() && !Escapes && !Result.Creations.empty())
    Result.To = {Destination::Null};
  if (Bindings.size() == 1 && In.alwaysPrecedes(Bindings[0].Whole, Use.Whole))
    if (const Destination Bound = readStream(Bindings[0].Arguments[1], In).To;
        Bound.Kind == Destination::Named)
      Result.To = Bound;
  return Result;
}

} // namespace streamtidy
