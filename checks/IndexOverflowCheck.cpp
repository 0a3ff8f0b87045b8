#include "checks/IndexOverflowCheck.h"

using namespace clang;

namespace streamtidy {
namespace {

/// The outermost arithmetic or conversion that carries a value on without bounding it.
const Expr *carried(const Expr *Value, const Body &In) {
  while (true) {
    const Stmt *User = In.writtenParent(Value);
    const BinaryOperator *Operator = asArithmetic(User);
    if (!(Operator && widthOf(Operator->getType(), In.context()) == 32) &&
        !(isa_and_nonnull<ExplicitCastExpr>(User) &&
          widthOf(cast<Expr>(User)->getType(), In.context()) == 64))
      return Value;
    Value = cast<Expr>(User);
  }
}

/// What the uses of a variable show of the values that it has to hold.
struct Demands {
  bool HasWideBound = false;
  bool HasLargeBound = false;
  bool HasNarrowBound = false;
  bool FeedsWide = false;
};

Demands demandsOn(const VarDecl &Variable, Indices &Facts, unsigned Depth = 0) {
  const Body &In = Facts.body();
  Demands Found;
  for (const Expr *Use : In.uses(&Variable)) {
    const Expr *Value = carried(Use, In);
    const auto *Test = dyn_cast_or_null<BinaryOperator>(In.writtenParent(Value));
    if (Test && Test->isRelationalOp()) {
      const Expr *Bound = In.contains(Test->getLHS(), Value) ? Test->getRHS() : Test->getLHS();
      if (!Bound->getType()->isIntegerType())
        continue;
      const Range::Number Most = Facts.ranges().of(written(Bound)).High;
      const bool IsWide = Facts.isWide(written(Bound)->getType()) && Most > Range::Modest &&
                          Most > Range::of(Variable.getType(), In.context()).High;
      Found.HasWideBound |= IsWide && !Facts.ranges().isGuarded(Use);
      Found.HasNarrowBound |= !IsWide && Most > 0;
      Found.HasLargeBound |= Most > Range::Modest;
    } else if (const VarDecl *Receiver = Facts.receiverOf(Value);
               Receiver && !Facts.ranges().isGuarded(Use)) {
      if (Facts.isWide(Receiver->getType()))
        Found.FeedsWide |= Value->IgnoreParenCasts() == Use;
      else if (Receiver != &Variable && Depth < 3 && Facts.isNarrowLocal(Receiver) &&
               !Facts.isHash(Value))
        Found.HasWideBound |= demandsOn(*Receiver, Facts, Depth + 1).HasWideBound;
    }
  }
  return Found;
}

bool anyWraps(ArrayRef<const Expr *> Values, Indices &Facts) {
  return llvm::any_of(Values, [&](const Expr *Value) { return Facts.wraps(Value); });
}

/// Whether a step is the size of the grid, computed in place or in a variable.
bool isGridStride(const Expr *Step, Indices &Facts) {
  return Facts.comesFrom(Step, 1 << Coordinate::GridDim) &&
         (Facts.wraps(Step) || llvm::any_of(Facts.variablesIn(Step),
                                            [&](const VarDecl *Stride) {
                                              return Facts.body().declaration(Stride) &&
                                                     anyWraps(Facts.definitionsOf(*Stride).Values,
                                                              Facts);
                                            })) &&
         Facts.ranges().of(Step).High > Range::Modest;
}

/// Why a loop's counter, or else a variable that is computed once, is too narrow.
StringRef faultOf(const VarDecl &Variable, bool AsCounter, Indices &Facts) {
  const Indices::Definitions Defined = Facts.definitionsOf(Variable);
  if (AsCounter
          ? llvm::none_of(Defined.Steps,
                          [&](const Expr *Step) { return Facts.comesFrom(Step, Indices::FromAny); })
          : !anyWraps(Defined.Values, Facts))
    return "";
  const Demands Needs = demandsOn(Variable, Facts);
  if (Needs.HasWideBound)
    return "has 32 bits, but is compared with a 64-bit bound";
  if (AsCounter && Needs.HasLargeBound &&
      llvm::any_of(Defined.Steps, [&](const Expr *Step) { return isGridStride(Step, Facts); }))
    return "has 32 bits, and the last step of its grid-stride loop can wrap";
  if (!AsCounter && Needs.FeedsWide && !Needs.HasNarrowBound)
    return "wraps at 32 bits before it is widened";
  return "";
}

} // namespace

Variables IndexOverflowCheck::inspectVariables(Indices &Facts) {
  const Body &In = Facts.body();
  SmallVector<const VarDecl *> Locals;
  for (const Stmt *Node : In.nodes())
    if (const auto *Statement = dyn_cast<DeclStmt>(Node))
      for (const Decl *Declaration : Statement->decls())
        if (Facts.isNarrowLocal(dyn_cast<VarDecl>(Declaration)))
          Locals.push_back(cast<VarDecl>(Declaration));

  // Variables that feed one another are widened by one fix, which the first finding holds.
  struct Cluster {
    Variables Wide;
    SmallVector<std::pair<const VarDecl *, StringRef>> Faults;
  };
  std::vector<Cluster> Clusters;
  Variables Covered;
  for (const bool AsCounter : {true, false})
    for (const VarDecl *Local : Locals) {
      const StringRef Fault =
          !AsCounter && Covered.contains(Local) ? "" : faultOf(*Local, AsCounter, Facts);
      if (Fault.empty())
        continue;
      Cluster Next{widenedWith(*Local, Facts), {{Local, Fault}}};
      Covered.insert_range(Next.Wide);
      std::erase_if(Clusters, [&](const Cluster &Old) {
        const bool Overlaps = llvm::any_of(Old.Wide, [&](const VarDecl *Shared) {
          return llvm::any_of(Next.Wide, [&](const VarDecl *Own) {
            return In.declaration(Own) == In.declaration(Shared);
          });
        });
        if (Overlaps) {
          Next.Wide.insert_range(Old.Wide);
          Next.Faults.append(Old.Faults);
        }
        return Overlaps;
      });
      Clusters.push_back(std::move(Next));
    }

  const auto Widen = [&](const VarDecl &Local, const Variables &Wide) {
    Editor Change = Out.editor(Local.getTypeSpecStartLoc());
    widenVariables(Change, Wide, Facts);
    return Change.finish("make it an 'onstream::index_t'");
  };
  for (const Cluster &Next : Clusters) {
    const size_t First = Out.summary().Sites.size();
    for (const auto &[Local, Fault] : Next.Faults)
      Out.site(Out.report(&In, Local->getLocation(), Local->getTypeSpecStartLoc(),
                          "'" + Local->getName() + "' " + Fault + "; make it 64-bit",
                          Widen(*Local, Next.Wide)))
          .Joins = First;
  }
  // Another use of the same text may be at fault, and widening it there would widen it here.
  for (const VarDecl *Local : Locals)
    if ((In.isInstantiation() || Local->getTypeSpecStartLoc().isMacroID()) &&
        !Covered.contains(Local) &&
        llvm::any_of(Facts.definitionsOf(*Local).Values,
                     [&](const Expr *Value) { return Facts.comesFrom(Value, Indices::FromAny); }))
      Out.consent(&In, Local->getLocation(), Local->getTypeSpecStartLoc(),
                  Widen(*Local, widenedWith(*Local, Facts)));
  return Covered;
}

/// Whether a conversion to 64 bits only follows from a `sizeof`, a small bound or a library's type.
static bool isIncidental(const Expr *Conversion, Indices &Facts) {
  const Body &In = Facts.body();
  const Stmt *User = In.writtenParent(Conversion);
  if (const std::optional<Call> Receiver = Call::of(User))
    return !Receiver->Callee || !In.unit().isUsers(*Receiver->Callee) ||
           Receiver->Callee->isOverloadedOperator();
  const auto *Operator = dyn_cast_or_null<BinaryOperator>(User);
  if (!Operator || Operator->isAssignmentOp())
    return Facts.isHash(User);
  const Expr *Other =
      In.contains(Operator->getLHS(), Conversion) ? Operator->getRHS() : Operator->getLHS();
  return Facts.isHash(Operator) || Operator->isBitwiseOp() || Operator->getOpcode() == BO_Rem ||
         Facts.ranges().of(Other).High <= INT32_MAX;
}

void IndexOverflowCheck::inspectConversion(const ImplicitCastExpr &Conversion, Indices &Facts) {
  const Body &In = Facts.body();
  const Expr *Value = written(&Conversion);
  const auto *Late = Conversion.isPartOfExplicitCast()
                         ? dyn_cast<ExplicitCastExpr>(In.writtenParent(&Conversion))
                         : nullptr;
  Editor Change = Out.editor(Value->getExprLoc());
  const StringRef Helper = helperFor(Value);
  if (Late && !Helper.empty() && !In.isInstantiation() &&
      In.context().hasSameType(Late->getType(),
                               In.context().getIntTypeForBitwidth(64, /*Signed=*/true))) {
    Change.include("index");
    Change.replace(Late->getSourceRange(), ("onstream::" + Helper + "()").str());
  } else {
    widenValue(Change, Value, Conversion.getType(), Facts);
  }
  if (const Stmt *User = In.writtenParent(&Conversion);
      isa_and_nonnull<InitListExpr>(User)
          ? Conversion.getType()->isUnsignedIntegerType()
          : Call::of(User) && cast<Expr>(User)->getExprLoc().isValid() &&
                Call::of(User)->Callee->isTemplateInstantiation())
    Change.withhold(
        "a signed value would change what this means; cast an operand of the product by hand");
  Out.report(&In, Value->getBeginLoc(), Value->getExprLoc(),
             "this index is computed in 32 bits, and can wrap before it is widened; widen it first",
             Change.finish("compute it in 64 bits"));
}

void IndexOverflowCheck::inspectBody(const Body &In) {
  if (In.side() == Side::Host)
    return;
  Indices Facts(In);
  const Variables Covered = inspectVariables(Facts);
  for (const Stmt *Node : In.nodes())
    if (const auto *Conversion = dyn_cast<ImplicitCastExpr>(Node);
        Conversion && Conversion->getCastKind() == CK_IntegralCast &&
        Facts.isWide(Conversion->getType()) && Facts.wraps(Conversion) &&
        !isIncidental(Conversion, Facts) &&
        llvm::none_of(Facts.variablesIn(Conversion),
                      [&](const VarDecl *Part) { return Covered.contains(Part); }))
      inspectConversion(*Conversion, Facts);
}

} // namespace streamtidy
