#include "checks/analysis/Ranges.h"

#include "checks/analysis/Call.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace streamtidy {

using Number = Range::Number;

std::optional<Coordinate> Coordinate::of(const Expr *Value) {
  Value = written(Value);
  if (const auto *Access = dyn_cast<PseudoObjectExpr>(Value))
    Value = Access->getSyntacticForm()->IgnoreParens();
  const auto *Property = dyn_cast<MSPropertyRefExpr>(Value);
  if (!Property)
    return std::nullopt;
  const auto Kind =
      llvm::StringSwitch<std::optional<Kinds>>(nameOf(classOf(Property->getBaseExpr()->getType())))
          .Case("__cuda_builtin_threadIdx_t", ThreadIdx)
          .Case("__cuda_builtin_blockIdx_t", BlockIdx)
          .Case("__cuda_builtin_blockDim_t", BlockDim)
          .Case("__cuda_builtin_gridDim_t", GridDim)
          .Default(std::nullopt);
  return Kind ? std::optional(Coordinate{*Kind, nameOf(Property->getPropertyDecl()).front()})
              : std::nullopt;
}

/// From the Programming Guide's table of compute capabilities.
static Range limitsOf(Coordinate Variable) {
  const bool InBlock =
      Variable.Kind == Coordinate::ThreadIdx || Variable.Kind == Coordinate::BlockDim;
  const Number Most =
      InBlock ? (Variable.Axis == 'z' ? 64 : 1024) : (Variable.Axis == 'x' ? INT32_MAX : 65535);
  return Variable.Kind >= Coordinate::BlockDim ? Range{1, Most} : Range{0, Most - 1};
}

unsigned widthOf(QualType Type, const ASTContext &Context) {
  return !Type.isNull() && Type->isBuiltinType() && Type->isIntegerType()
             ? Context.getIntWidth(Type)
             : 0;
}

Range Range::of(QualType Type, const ASTContext &Context) {
  const unsigned Width =
      Type->isIntegralOrEnumerationType() ? std::min(Context.getIntWidth(Type), 64U) : 64;
  const Number Count = Number(1) << Width;
  return Type->isUnsignedIntegerOrEnumerationType() ? Range{0, Count - 1}
                                                    : Range{-Count / 2, Count / 2 - 1};
}

static Range join(const Range &A, const Range &B) {
  return {std::min(A.Low, B.Low), std::max(A.High, B.High)};
}

static Range times(const Range &A, const Range &B) {
  const auto Product = [](Number X, Number Y) {
    constexpr Number Far = Number(1) << 100;
    Number Result = 0;
    return __builtin_mul_overflow(X, Y, &Result) ? ((X < 0) == (Y < 0) ? Far : -Far)
                                                 : std::clamp(Result, -Far, Far);
  };
  const auto [Low, High] = std::minmax({Product(A.Low, B.Low), Product(A.Low, B.High),
                                        Product(A.High, B.Low), Product(A.High, B.High)});
  return {Low, High};
}

Range Ranges::ofOperator(const BinaryOperator &Operator, const Range &Any) {
  if (Operator.getOpcode() == BO_Comma || Operator.getOpcode() == BO_Assign)
    return of(Operator.getRHS());
  if (!Operator.getLHS()->getType()->isIntegerType())
    return Any;
  const Range A = of(Operator.getLHS());
  Range B = of(Operator.getRHS());
  if (Operator.isShiftOp())
    B = {Number(1) << std::clamp<Number>(B.Low, 0, 63), Number(1)
                                                            << std::clamp<Number>(B.High, 0, 63)};
  switch (Operator.getOpcode()) {
  case BO_Add:
    return {A.Low + B.Low, A.High + B.High};
  case BO_Sub:
    return {A.Low - B.High, A.High - B.Low};
  case BO_Mul:
  case BO_Shl:
    return times(A, B);
  case BO_Div:
  case BO_Shr: {
    const Number Least = std::max<Number>(B.Low, 1);
    const Range Quotient{A.Low < 0 ? A.Low / Least : A.Low / std::max<Number>(B.High, 1),
                         std::max<Number>(A.High / Least, 0)};
    // Divided by a block's size, a count would need more elements than any GPU holds.
    const bool CountsBlocks = Any.High > UINT32_MAX && B.High >= 4 &&
                              !isa<UnaryExprOrTypeTraitExpr>(written(Operator.getRHS()));
    return CountsBlocks ? Range{Quotient.Low, std::min(Quotient.High, Range::Modest)} : Quotient;
  }
  case BO_Rem:
    return {std::min<Number>(A.Low, 0), std::max<Number>(std::min(A.High, B.High - 1), 0)};
  case BO_And:
    return A.Low < 0 && B.Low < 0
               ? Any
               : Range{0, std::min(A.Low < 0 ? B.High : A.High, B.Low < 0 ? A.High : B.High)};
  default:
    return Any;
  }
}

static void collectResults(const Stmt *Node, SmallVectorImpl<const Expr *> &Results) {
  if (const auto *Return = dyn_cast_or_null<ReturnStmt>(Node); Return && Return->getRetValue())
    Results.push_back(Return->getRetValue());
  else if (Node && !isa<Expr>(Node))
    for (const Stmt *Child : Node->children())
      collectResults(Child, Results);
}

Range Ranges::ofCall(const CallExpr &Call, const Range &Any) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const StringRef Name = nameOf(Callee);
  if ((Name == "min" || Name == "max") && Call.getNumArgs() == 2) {
    const Range A = of(Call.getArg(0));
    const Range B = of(Call.getArg(1));
    return {std::min(A.Low, B.Low),
            Name == "min" ? std::min(A.High, B.High) : std::max(A.High, B.High)};
  }
  if (Name == "clamp" && Call.getNumArgs() == 3)
    return join(of(Call.getArg(1)), of(Call.getArg(2)));
  if (isNamed(Callee, "onstream", "narrow"))
    return of(Call.getArg(0));
  if (isNamed(Callee, "cuda", "ceil_div") || isNamed(Callee, "onstream", "grid_for"))
    return {0, Range::Modest};
  if (libraryOf(Callee) == "onstream" &&
      (Name.starts_with("thread_index") || Name.starts_with("grid_stride")))
    return times(limitsOf({Coordinate::GridDim, Name.back()}),
                 limitsOf({Coordinate::BlockDim, Name.back()}));

  SmallVector<const Expr *> Results;
  if (Callee && CallDepth < 3 && In.unit().isUsers(*Callee) && !isa<CXXOperatorCallExpr>(Call))
    collectResults(Callee->getBody(Callee), Results);
  if (Results.empty() || Results.size() > 4)
    return Any;
  llvm::DenseMap<const VarDecl *, Range> Given;
  for (const auto &[Parameter, Argument] : llvm::zip(Callee->parameters(), Call.arguments()))
    Given[Parameter] = of(Argument);
  const llvm::SaveAndRestore Bound(Arguments, Given);
  const llvm::SaveAndRestore Fresh(Cache, decltype(Cache)());
  const llvm::SaveAndRestore Deeper(CallDepth, CallDepth + 1);
  Range Result = of(Results.front());
  for (const Expr *Other : Results)
    Result = join(Result, of(Other));
  return Result;
}

Range Ranges::inOther(const Body &Other, const Expr *Value) const {
  Ranges Theirs(Other);
  Theirs.CallerDepth = CallerDepth + 1;
  return Theirs.of(Value);
}

/// A plain struct that is private to the file holds what the file stores in it.
Range Ranges::ofField(const FieldDecl &Field, const Range &Any) {
  const auto Stores = In.assignmentsTo(&Field);
  const auto *Class = dyn_cast<CXXRecordDecl>(Field.getParent());
  if (Stores.empty() || Stores.size() > 8 || CallerDepth >= 2 || !Class || !Class->isAggregate() ||
      In.unit().isInHeader(Field.getLocation()))
    return Any;
  std::optional<Range> Result;
  for (const Body::Assignment &Next : Stores) {
    const Range Stored = Next.Value ? inOther(*Next.In, Next.Value) : Any;
    Result = join(Result.value_or(Stored), Stored);
  }
  return *Result;
}

Range Ranges::ofParameter(const ParmVarDecl &Parameter, const Range &Any) {
  std::optional<Range> Result;
  if (Parameter.getDeclContext() == In.function() && CallerDepth < 2)
    for (const Body::Caller &Next : In.allCallers()) {
      const Range Given = inOther(*Next.In, Next.Arguments[Parameter.getFunctionScopeIndex()]);
      Result = join(Result.value_or(Given), Given);
    }
  return Result.value_or(Any);
}

Range Ranges::ofVariable(const VarDecl &Variable, const Range &Any) {
  if (const auto Given = Arguments.find(&Variable); Given != Arguments.end())
    return Given->second;
  if (const auto Seen = Cache.find(&Variable); Seen != Cache.end())
    return Seen->second;
  if (!Variable.hasLocalStorage() && !Variable.getType().isConstQualified())
    return Any;

  Cache[&Variable] = Any;
  std::optional<Range> Result;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable))
    Result = ofParameter(*Parameter, Any);
  else if (const Expr *Initial = Variable.getAnyInitializer())
    Result = Variable.getType()->isArrayType() ? exact(Initial) : of(Initial);
  Cache[&Variable] = Result.value_or(Any);
  for (const Expr *Use : In.uses(&Variable)) {
    const auto *Element = dyn_cast_or_null<ArraySubscriptExpr>(In.writtenParent(Use));
    if (Variable.getType()->isArrayType() && !Element)
      return Cache[&Variable] = Any;
    if (Variable.getType()->isArrayType())
      Use = Element;
    if (!In.mayModify(Use) || In.isKernelArgument(Use))
      continue;
    const auto *Step = dyn_cast_or_null<UnaryOperator>(In.writtenParent(Use));
    const auto *Assignment = dyn_cast_or_null<BinaryOperator>(In.writtenParent(Use));
    const BinaryOperatorKind Kind = Assignment ? Assignment->getOpcode() : BO_Comma;
    Range Next = Any;
    if (Step && Step->isIncrementDecrementOp())
      Next = {0, Step->isIncrementOp() ? Range::Modest : 0};
    else if (const std::optional<Call> Setter = Call::of(Step ? In.writtenParent(Step) : nullptr);
             Setter && (nameOf(Setter->Callee) == "cudaMallocPitch" ||
                        nameOf(Setter->Callee).starts_with("cuMemAllocPitch")))
      Next = {1, Range::Modest};
    else if (Kind == BO_Assign)
      Next = of(Assignment->getRHS());
    else if (Kind == BO_DivAssign || Kind == BO_ShrAssign || Kind == BO_RemAssign ||
             Kind == BO_AndAssign)
      Next = {};
    Result = join(Result.value_or(Next), Next);
  }
  return Cache[&Variable] = Result.value_or(Any);
}

Range Ranges::exact(const Expr *Value) {
  const ASTContext &Context = In.context();
  const Range Any = Range::of(Value->getType(), Context);
  if (const auto *Chosen = dyn_cast<SubstNonTypeTemplateParmExpr>(Value->IgnoreImpCasts()))
    return AnyInstantiation ? join(of(Chosen->getReplacement()), {1, 1024})
                            : of(Chosen->getReplacement());
  Value = Value->IgnoreParens();
  if (const std::optional<Coordinate> Variable = Coordinate::of(Value))
    return limitsOf(*Variable);
  if (const auto *Operator = dyn_cast<BinaryOperator>(Value))
    return ofOperator(*Operator, Any);
  if (const auto *Cast = dyn_cast<CastExpr>(Value)) {
    // Block counts are often rounded up in floating point.
    if (Cast->getCastKind() == CK_FloatingToIntegral)
      return {0, Range::Modest};
    return Cast->getSubExpr()->getType()->isIntegralOrEnumerationType() ? of(Cast->getSubExpr())
                                                                        : Any;
  }
  if (const auto *List = dyn_cast<InitListExpr>(Value); List && List->getNumInits() > 0) {
    Range All = of(List->getInit(0));
    for (const Expr *Element : List->inits())
      All = join(All, of(Element));
    return List->hasArrayFiller() ? join(All, {}) : All;
  }
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Value))
    return join(of(Choice->getTrueExpr()), of(Choice->getFalseExpr()));
  if (written(Value) != Value)
    return of(written(Value));

  // A template's parameter is a size that someone chose.
  if (Value->isValueDependent())
    return {1, 1024};
  if (Expr::EvalResult Constant;
      Value->EvaluateAsInt(Constant, Context) && Constant.Val.getInt().getBitWidth() <= 64) {
    const llvm::APSInt &Exact = Constant.Val.getInt();
    const Number Only =
        Exact.isSigned() ? Number(Exact.getSExtValue()) : Number(Exact.getZExtValue());
    return {Only, Only};
  }
  if (const VarDecl *Variable = variableOf(Value))
    return ofVariable(*Variable, Any);
  if (const auto *Member = dyn_cast<MemberExpr>(Value);
      Member && isa<FieldDecl>(Member->getMemberDecl()) && In.side() == Side::Host)
    return ofField(*cast<FieldDecl>(Member->getMemberDecl()), Any);
  // The elements of a local array are taken together.
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Value))
    if (const VarDecl *Array = variableOf(Element->getBase());
        Array && Array->getType()->isArrayType() && In.declaration(Array))
      return ofVariable(*Array, Any);
  if (const auto *Call = dyn_cast<CallExpr>(Value))
    return ofCall(*Call, Any);
  return Any;
}

Range Ranges::of(const Expr *Value) {
  const Range Any = Range::of(Value->getType(), In.context());
  if (const auto [Seen, IsNew] = Cache.try_emplace(Value, Any); !IsNew)
    return Seen->second;
  Range Result = exact(Value);
  // A size that came from an `int` is taken not to be negative, and not to wrap to a huge one.
  Result = {std::clamp(Result.Low, Any.Low, Any.High), std::clamp(Result.High, Any.Low, Any.High)};
  if (CallDepth == 0 && !isa<CastExpr, ParenExpr>(Value))
    for (const Guards::Fact &Next : guards().on(Value)) {
      const Range Bound = of(Next.Bound);
      if (Next.Relation != BO_GT && Next.Relation != BO_GE)
        Result.High = std::min(Result.High, Bound.High - (Next.Relation == BO_LT));
      if (Next.Relation != BO_LT && Next.Relation != BO_LE)
        Result.Low = std::max(Result.Low, Bound.Low + (Next.Relation == BO_GT));
    }
  return Cache[Value] = Result;
}

bool Ranges::isGuarded(const Expr *Value) {
  return llvm::any_of(guards().on(Value), [](const Guards::Fact &Next) {
    return Next.Relation == BO_LT || Next.Relation == BO_LE;
  });
}

} // namespace streamtidy
