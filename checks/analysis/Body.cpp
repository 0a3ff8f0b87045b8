#include "checks/analysis/Body.h"

#include "checks/analysis/Call.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace streamtidy {

struct Body::Index {
  struct Position {
    const Stmt *Parent = nullptr;
    unsigned Begin = 0;
    unsigned End = 0;
    const Body *Owner = nullptr;
  };
  std::vector<const Stmt *> Nodes;
  llvm::DenseMap<const Stmt *, Position> Positions;
  llvm::DenseMap<const ValueDecl *, SmallVector<const DeclRefExpr *, 2>> Uses;
  llvm::DenseMap<const VarDecl *, const DeclStmt *> Declarations;
  llvm::DenseMap<const VarDecl *, bool> Modified;
};

struct Body::Directory {
  llvm::DenseMap<const Decl *, const Body *> Bodies;
  llvm::DenseMap<const Decl *, SmallVector<Caller, 1>> Callers;
  /// Functions that are mentioned without being called.
  llvm::DenseSet<const Decl *> Escaped;
  llvm::DenseMap<const Decl *, SmallVector<Assignment, 1>> Assigned;
  bool HasMain = false;

  void add(const Body &In) {
    Bodies[In.owner().getCanonicalDecl()] = &In;
    HasMain |= In.function() && In.function()->isMain();
    for (const Stmt *Node : In.isPattern() ? ArrayRef<const Stmt *>() : In.nodes()) {
      if (const std::optional<Call> Parts = Call::of(Node);
          Parts && Parts->Callee && In.unit().isUsers(*Parts->Callee) &&
          Parts->Arguments.size() >= Parts->Callee->getNumParams())
        Callers[Parts->Callee->getCanonicalDecl()].push_back({&In, Parts->Arguments});
      if (const auto *Name = dyn_cast<DeclRefExpr>(Node);
          Name && isa<FunctionDecl>(Name->getDecl()))
        if (const std::optional<Call> User = Call::of(In.writtenParent(Name));
            !User || User->Name != Name)
          Escaped.insert(Name->getDecl()->getCanonicalDecl());
      if (const auto *Field = dyn_cast<MemberExpr>(Node);
          Field && Field->getType()->isIntegerType() && In.mayModify(Field) &&
          !In.isKernelArgument(Field)) {
        const auto *Store = dyn_cast_or_null<BinaryOperator>(In.writtenParent(Field));
        Assigned[Field->getMemberDecl()].push_back(
            {&In, Store && Store->getOpcode() == BO_Assign ? Store->getRHS() : nullptr});
      }
    }
  }
};

class Body::Collector : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Collector(const Unit &Home) : Home(Home) { ShouldVisitTemplateInstantiations = true; }

  bool TraverseDecl(const Decl *Declaration) override {
    if (!Declaration || (!isa<LinkageSpecDecl>(Declaration) && !Home.isUsers(*Declaration)))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(Declaration);
  }

  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && !Function->isTrivial() &&
        Seen.insert(Function).second)
      start(*Function).addFunction(nullptr, All);
    return true;
  }

  // Members that the compiler wrote still call the user's constructors and destructors.
  bool VisitCXXRecordDecl(const CXXRecordDecl *Class) override {
    for (const CXXMethodDecl *Method : Class->methods())
      if (Method->isImplicit() && !Class->isLambda())
        VisitFunctionDecl(Method);
    return true;
  }

  bool VisitVarDecl(const VarDecl *Variable) override {
    if (Variable->isFileVarDecl())
      addInitialiser(*Variable, Variable->getInit());
    return true;
  }

  bool VisitFieldDecl(const FieldDecl *Field) override {
    addInitialiser(*Field, Field->getInClassInitializer());
    return true;
  }

  std::deque<Body> All;

private:
  Body &start(const NamedDecl &Owner) {
    Body &Result = All.emplace_back();
    Result.Home = &Home;
    Result.Owner = &Owner;
    Result.Tree = std::make_shared<Index>();
    return Result;
  }

  void addInitialiser(const NamedDecl &Owner, const Expr *Value) {
    if (Value && Seen.insert(&Owner).second)
      start(Owner).add(Value, nullptr, All);
  }

  const Unit &Home;
  llvm::DenseSet<const Decl *> Seen;
};

std::deque<Body> Body::collect(const Unit &Home) {
  Collector Visitor(Home);
  for (const Decl *Declaration : parsedDeclarations(Home.context()))
    Visitor.TraverseDecl(Declaration);
  const auto Others = std::make_shared<Directory>();
  for (Body &Next : Visitor.All) {
    Others->add(Next);
    Next.Others = Others;
  }
  return std::move(Visitor.All);
}

const Body *Body::bodyOf(const FunctionDecl *Function) const {
  return Function ? Others->Bodies.lookup(Function->getCanonicalDecl()) : nullptr;
}

ArrayRef<Body::Caller> Body::allCallers() const {
  constexpr size_t Few = 16;
  const auto *Method = dyn_cast<CXXMethodDecl>(Owner);
  const auto Found = Others->Callers.find(Owner->getCanonicalDecl());
  const bool IsClosed = !Owner->isExternallyVisible() || Others->HasMain;
  if (!IsClosed || Found == Others->Callers.end() || Found->second.size() > Few || Lambda ||
      Home->isInHeader(Owner->getLocation()) || side() != Side::Host ||
      Others->Escaped.contains(Owner->getCanonicalDecl()) || (Method && Method->isVirtual()))
    return {};
  return Found->second;
}

ArrayRef<Body::Assignment> Body::assignmentsTo(const ValueDecl *Field) const {
  const auto Found = Others->Assigned.find(Field);
  return Found == Others->Assigned.end() ? ArrayRef<Assignment>() : Found->second;
}

bool Body::isKernelArgument(const Expr *Mention) const {
  const Stmt *User = writtenParent(Mention);
  if (!isa_and_nonnull<UnaryOperator>(User))
    return false;
  do
    User = writtenParent(User);
  while (isa_and_nonnull<ExplicitCastExpr>(User));
  const auto *List = dyn_cast_or_null<InitListExpr>(User);
  return List && context().getBaseElementType(List->getType())->isVoidPointerType();
}

void Body::addFunction(const Stmt *Parent, std::deque<Body> &All) {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Owner))
    for (const CXXCtorInitializer *Initialiser : Constructor->inits())
      add(Initialiser->getInit(), Parent, All);
  add(function()->getBody(), Parent, All);
}

void Body::add(const Stmt *Node, const Stmt *Parent, std::deque<Body> &All) {
  if (!Node ||
      !Tree->Positions.try_emplace(Node, Parent, unsigned(Tree->Nodes.size()), 0U, this).second)
    return;
  Tree->Nodes.push_back(Node);
  Nodes.push_back(Node);

  if (const auto *Use = dyn_cast<DeclRefExpr>(Node))
    Tree->Uses[Use->getDecl()].push_back(Use);
  if (const auto *Statement = dyn_cast<DeclStmt>(Node))
    for (const Decl *Declaration : Statement->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declaration))
        Tree->Declarations[Variable] = Statement;

  if (const auto *Closure = dyn_cast<LambdaExpr>(Node)) {
    for (const Expr *Capture : Closure->capture_inits())
      add(Capture, Node, All);
    auto Operators = callOperators(*Closure->getLambdaClass());
    if (Closure->isGenericLambda())
      Operators.push_back(Closure->getCallOperator());
    for (const FunctionDecl *Operator : Operators) {
      Body &Inner = All.emplace_back();
      Inner.Home = Home;
      Inner.Owner = Operator;
      Inner.Lambda = Closure;
      Inner.Outer = this;
      Inner.Tree = Tree;
      Inner.addFunction(Node, All);
    }
  } else if (const auto *Region = dyn_cast<CapturedStmt>(Node)) {
    add(Region->getCapturedStmt(), Node, All);
  } else if (!isa<PseudoObjectExpr>(Node)) {
    for (const Stmt *Child : Node->children())
      add(Child, Node, All);
  }
  Tree->Positions[Node].End = Tree->Nodes.size();
}

Side sideOf(const FunctionDecl &Function) {
  // Clang makes lambdas and constexpr functions two-sided by itself; nvcc does not.
  const auto *Device = Function.getAttr<CUDADeviceAttr>();
  const auto *Host = Function.getAttr<CUDAHostAttr>();
  if (Function.hasAttr<CUDAGlobalAttr>())
    return Side::Device;
  if (!Device || Device->isImplicit())
    return Side::Host;
  return Host && !Host->isImplicit() ? Side::Both : Side::Device;
}

Side Body::side() const {
  const Side Own = function() ? sideOf(*function()) : Side::Host;
  return Own == Side::Host && Outer ? Outer->side() : Own;
}

bool Body::isInstantiation() const {
  return (function() && function()->getTemplateInstantiationPattern()) ||
         (Outer && Outer->isInstantiation());
}

const Stmt *Body::parent(const Stmt *Node) const { return Tree->Positions.lookup(Node).Parent; }

const Stmt *Body::writtenParent(const Stmt *Node) const {
  do
    Node = parent(Node);
  while (isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr, MaterializeTemporaryExpr,
                         CXXBindTemporaryExpr>(Node));
  return Node;
}

unsigned Body::begin(const Stmt *Node) const { return Tree->Positions.lookup(Node).Begin; }
unsigned Body::end(const Stmt *Node) const { return Tree->Positions.lookup(Node).End; }

bool Body::contains(const Stmt *Outside, const Stmt *Inside) const {
  return begin(Outside) <= begin(Inside) && begin(Inside) < end(Outside);
}

const Stmt *Body::branchOf(const Stmt *Node) const {
  for (const Stmt *Above = parent(Node); Above; Node = Above, Above = parent(Node)) {
    const auto *If = dyn_cast<IfStmt>(Above);
    const auto *Choice = dyn_cast<ConditionalOperator>(Above);
    if ((If && (Node == If->getThen() || Node == If->getElse())) ||
        (Choice && Node != Choice->getCond()) || isa_and_nonnull<SwitchStmt>(parent(Above)))
      return Node;
  }
  return nullptr;
}

bool Body::alwaysPrecedes(const Stmt *First, const Stmt *Second) const {
  const Stmt *Branch = branchOf(First);
  return end(First) <= begin(Second) && (!Branch || contains(Branch, Second));
}

const Stmt *Body::statementOf(const Stmt *Node) const {
  for (; Node; Node = parent(Node))
    if (const auto *Block = dyn_cast_or_null<CompoundStmt>(parent(Node));
        Block && Block->getLBracLoc().isFileID())
      return Node;
  return nullptr;
}

ArrayRef<const Stmt *> Body::statementsAfter(const Stmt *Statement) const {
  const auto *Block = dyn_cast_or_null<CompoundStmt>(parent(Statement));
  if (!Block)
    return {};
  const ArrayRef<const Stmt *> All(Block->body_begin(), Block->size());
  return {llvm::partition_point(
              All, [&](const Stmt *Other) { return begin(Other) <= begin(Statement); }),
          All.end()};
}

bool Body::isWrittenByCompiler(const Stmt *Node) const {
  return llvm::any_of(subtree(Node), [](const Stmt *Part) {
    const auto *Use = dyn_cast<DeclRefExpr>(Part);
    return Use && isa<VarDecl>(Use->getDecl()) && Use->getDecl()->isImplicit();
  });
}

bool Body::isLaunchConfiguration(const Stmt *Node) const {
  const auto *Launch = dyn_cast_or_null<CUDAKernelCallExpr>(parent(Node));
  return Launch && Launch->getConfig() == Node;
}

bool Body::isInLambda(const Stmt *Node) const { return Tree->Positions.lookup(Node).Owner != this; }

ArrayRef<const Stmt *> Body::subtree(const Stmt *Node) const {
  return ArrayRef(Tree->Nodes).slice(begin(Node), end(Node) - begin(Node));
}

ArrayRef<const DeclRefExpr *> Body::uses(const ValueDecl *Variable) const {
  const auto Found = Tree->Uses.find(Variable);
  return Found == Tree->Uses.end() ? ArrayRef<const DeclRefExpr *>() : Found->second;
}

const DeclStmt *Body::declaration(const VarDecl *Variable) const {
  return Tree->Declarations.lookup(Variable);
}

bool Body::isVisible(const VarDecl *Variable, const Stmt *At) const {
  const DeclStmt *Statement = declaration(Variable);
  if (!Statement)
    return true;
  const Stmt *Block = parent(Statement);
  while (isa_and_nonnull<LabelStmt, SwitchCase>(Block))
    Block = parent(Block);
  return end(Statement) <= begin(At) && contains(Block, At);
}

bool Body::mayModify(const Expr *Mention) const {
  const Expr *Value = Mention;
  while (const auto *Parentheses = dyn_cast_or_null<ParenExpr>(parent(Value)))
    Value = Parentheses;
  const Stmt *User = parent(Value);
  if (Value->getType().isConstQualified() || isa_and_nonnull<LambdaExpr>(User))
    return false;
  if (const auto *Cast = dyn_cast_or_null<CastExpr>(User))
    return Cast->isGLValue() && mayModify(Cast);
  if (const auto *Operator = dyn_cast_or_null<BinaryOperator>(User))
    return Operator->isAssignmentOp() && Operator->getLHS() == Value;
  if (const auto *Operator = dyn_cast_or_null<UnaryOperator>(User))
    return Operator->isIncrementDecrementOp() || Operator->getOpcode() == UO_AddrOf;
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User))
    return !isa<FieldDecl>(Member->getMemberDecl()) || mayModify(Member);
  if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(User))
    return Choice->isGLValue() && mayModify(Choice);
  if (const VarDecl *Target = initialisedBy(Value))
    return Target->getType()->isReferenceType();
  // In a template as written no conversion shows how an argument is used; take it as read.
  const auto *Call = dyn_cast_or_null<Expr>(User);
  return Call ? !Call->isInstantiationDependent() && !isa<UnaryExprOrTypeTraitExpr>(Call)
              : isa_and_nonnull<AsmStmt>(User);
}

bool Body::isModified(const VarDecl *Variable) const {
  const auto [Entry, IsNew] = Tree->Modified.try_emplace(Variable);
  if (IsNew)
    Entry->second = llvm::any_of(uses(Variable), [&](const Expr *Use) { return mayModify(Use); });
  return Entry->second;
}

const Expr *Body::onlyValue(const Expr *Value) const {
  const VarDecl *Variable = variableOf(Value);
  if (!Variable || !declaration(Variable) || !Variable->getInit() || isModified(Variable) ||
      contains(Variable->getInit(), written(Value)))
    return nullptr;
  return Variable->getInit();
}

const VarDecl *Body::initialisedBy(const Expr *Value) const {
  if (const auto *Statement = dyn_cast_or_null<DeclStmt>(writtenParent(Value)))
    for (const Decl *Declaration : Statement->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declaration);
          Variable && Variable->getInit() && contains(Variable->getInit(), Value))
        return Variable;
  return nullptr;
}

const Expr *written(const Expr *Value) {
  for (const Expr *Before = nullptr; Value && Value != Before;) {
    Before = Value;
    Value = Value->IgnoreImplicit()->IgnoreParens();
    if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Value))
      Value = Default->getExpr();
  }
  return Value;
}

const VarDecl *variableOf(const Expr *Value) {
  const auto *Use = dyn_cast_or_null<DeclRefExpr>(written(Value));
  return Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
}

const Expr *onlyResult(const FunctionDecl *Function) {
  const auto *Block = Function ? dyn_cast_or_null<CompoundStmt>(Function->getBody()) : nullptr;
  const auto *Return =
      Block && Block->size() == 1 ? dyn_cast<ReturnStmt>(Block->body_front()) : nullptr;
  return Return ? Return->getRetValue() : nullptr;
}

SmallVector<const FunctionDecl *> callOperators(const CXXRecordDecl &Class) {
  SmallVector<const FunctionDecl *> Operators;
  if (!Class.hasDefinition())
    return Operators;
  const auto Name = Class.getASTContext().DeclarationNames.getCXXOperatorName(OO_Call);
  for (const Decl *Member : Class.getDefinition()->lookup(Name)) {
    if (const auto *Template = dyn_cast<FunctionTemplateDecl>(Member))
      llvm::append_range(Operators, Template->specializations());
    else if (const auto *Operator = dyn_cast<FunctionDecl>(Member))
      Operators.push_back(Operator);
  }
  return Operators;
}

std::string spellingOf(const Expr *Value, const ASTContext &Context) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  PrintingPolicy Style = Context.getPrintingPolicy();
  Style.SuppressImplicitBase = true;
  Value->printPretty(Out, nullptr, Style);
  return Text;
}

unsigned shapeOf(const Expr *Value, const ASTContext &Context) {
  llvm::FoldingSetNodeID Shape;
  written(Value)->Profile(Shape, Context, /*Canonical=*/true);
  return Shape.ComputeHash() >> 1;
}

} // namespace streamtidy
