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

bool isGlobalIndex(const VarDecl &Variable, Indices &Facts) {
  return llvm::any_of(Facts.definitionsOf(Variable).Values, [&](const Expr *Value) {
    return Facts.comesFrom(Value, 1 << Coordinate::BlockIdx);
  });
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
  if (!AsCounter && Facts.body().unit().options().IsStrict && isGlobalIndex(Variable, Facts))
    return "is a global index with 32 bits";
  if (!AsCounter && Needs.FeedsWide && !Needs.HasNarrowBound)
    return "wraps at 32 bits before it is widened";
  return "";
}

/// Whether a conversion to 64 bits only follows from a `sizeof`, a small bound or a library's type.
bool isIncidental(const Expr *Conversion, Indices &Facts) {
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

/// A variable that is too narrow, or else a value that is widened too late.
struct Fault {
  const VarDecl *Variable = nullptr;
  const ImplicitCastExpr *Conversion = nullptr;
  StringRef Why;

  SourceLocation anchor() const {
    return Variable ? Variable->getTypeSpecStartLoc() : written(Conversion)->getExprLoc();
  }
};

/// Faults that involve the same variables, and are mended by one fix.
struct Cluster {
  Variables Wide;
  SmallVector<Fault, 1> Faults;
};

class Clusters {
public:
  explicit Clusters(const Body &In) : In(In) {}

  void add(Cluster Next) {
    Widened.insert_range(Next.Wide);
    std::erase_if(All, [&](const Cluster &Old) {
      const bool Overlaps = llvm::any_of(Next.Wide, [&](const VarDecl *Own) {
        return llvm::any_of(Old.Wide, [&](const VarDecl *Other) {
          return In.declaration(Own) == In.declaration(Other);
        });
      });
      if (Overlaps) {
        Next.Wide.insert_range(Old.Wide);
        Next.Faults.append(Old.Faults);
      }
      return Overlaps;
    });
    All.push_back(std::move(Next));
  }

  std::vector<Cluster> All;
  Variables Widened;

private:
  const Body &In;
};

SmallVector<const VarDecl *> narrowLocals(Indices &Facts) {
  SmallVector<const VarDecl *> Locals;
  for (const Stmt *Node : Facts.body().nodes())
    if (const auto *Statement = dyn_cast<DeclStmt>(Node))
      for (const Decl *Declaration : Statement->decls())
        if (Facts.isNarrowLocal(dyn_cast<VarDecl>(Declaration)))
          Locals.push_back(cast<VarDecl>(Declaration));
  return Locals;
}

Clusters findFaults(Indices &Facts) {
  const Body &In = Facts.body();
  Clusters Found(In);
  for (const bool AsCounter : {true, false})
    for (const VarDecl *Local : narrowLocals(Facts))
      if (const StringRef Why = faultOf(*Local, AsCounter, Facts);
          !Why.empty() && (AsCounter || !Found.Widened.contains(Local)))
        Found.add({widenedWith(*Local, Facts), {{.Variable = Local, .Why = Why}}});

  for (const Stmt *Node : In.nodes()) {
    const auto *Conversion = dyn_cast<ImplicitCastExpr>(Node);
    if (!Conversion || Conversion->getCastKind() != CK_IntegralCast ||
        !Facts.isWide(Conversion->getType()) || !Facts.wraps(Conversion) ||
        isIncidental(Conversion, Facts))
      continue;
    Cluster Next{.Faults = {{.Conversion = Conversion}}};
    for (const VarDecl *Part : Facts.variablesIn(Conversion))
      if (Found.Widened.contains(Part))
        Next.Wide.insert(Part);
    if (const VarDecl *Factor = variableToWiden(Conversion, Facts))
      Next.Wide.insert(Factor);
    Found.add(std::move(Next));
  }
  return Found;
}

void widenConversion(Editor &Change, const ImplicitCastExpr &Conversion, const Variables &Wide,
                     Indices &Facts) {
  const Body &In = Facts.body();
  const Stmt *User = In.writtenParent(&Conversion);
  const StringRef Helper = In.unit().options().IndexType.empty() ? helperFor(&Conversion) : "";
  if (Conversion.isPartOfExplicitCast() && !Helper.empty() && !In.isInstantiation() &&
      (Conversion.getType()->isSpecificBuiltinType(BuiltinType::Long) ||
       (In.initialisedBy(cast<Expr>(User)) &&
        !In.initialisedBy(cast<Expr>(User))->getType()->getContainedAutoType()))) {
    Change.include("index");
    return Change.replace(User->getSourceRange(), ("onstream::" + Helper + "()").str());
  }
  widenValue(Change, &Conversion, Conversion.getType(), Wide, Facts);
  const std::optional<Call> Receiver = Call::of(User);
  if (Receiver
          ? Receiver->Callee->isTemplateInstantiation()
          : isa_and_nonnull<InitListExpr>(User) && Conversion.getType()->isUnsignedIntegerType())
    Change.withhold(
        "a signed value would change what this means; cast an operand of the product by hand");
}

} // namespace

/// Another use of the same text may be at fault, and widening it there would widen it here.
void IndexOverflowCheck::consentToOthers(const Variables &Widened, Indices &Facts) {
  const Body &In = Facts.body();
  for (const VarDecl *Local : narrowLocals(Facts)) {
    if ((!In.isInstantiation() && Local->getTypeSpecStartLoc().isFileID()) ||
        Widened.contains(Local) ||
        llvm::none_of(Facts.definitionsOf(*Local).Values,
                      [&](const Expr *Value) { return Facts.comesFrom(Value, Indices::FromAny); }))
      continue;
    Editor Change = Out.editor(Local->getTypeSpecStartLoc());
    widenVariables(Change, widenedWith(*Local, Facts), Facts);
    Out.consent(&In, Local->getLocation(), Local->getTypeSpecStartLoc(), Change.finish(""));
  }
}

void IndexOverflowCheck::inspectBody(const Body &In) {
  if (In.side() == Side::Host)
    return;
  Indices Facts(In);
  const Clusters Found = findFaults(Facts);
  for (const Cluster &Next : Found.All) {
    const size_t First = Out.summary().Sites.size();
    for (const Fault &Own : Next.Faults) {
      Editor Change = Out.editor(Own.anchor());
      widenVariables(Change, Next.Wide, Facts);
      if (Own.Conversion)
        widenConversion(Change, *Own.Conversion, Next.Wide, Facts);
      const std::string Message =
          Own.Variable ? ("'" + Own.Variable->getName() + "' " + Own.Why + "; make it 64-bit").str()
                       : "this index is computed in 32 bits, and can wrap before it is widened; "
                         "widen it first";
      const SourceLocation Where =
          Own.Variable ? Own.Variable->getLocation() : written(Own.Conversion)->getBeginLoc();
      Out.site(
             Out.report(&In, Where, Own.anchor(), Message, Change.finish("compute it in 64 bits")))
          .Joins = First;
    }
  }
  consentToOthers(Found.Widened, Facts);
}

} // namespace streamtidy
