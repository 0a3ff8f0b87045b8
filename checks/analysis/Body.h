#pragma once

#include "checks/analysis/Unit.h"

#include "clang/AST/ExprCXX.h"

#include <deque>
#include <memory>

namespace streamtidy {

enum class Side : uint8_t { Host, Device, Both };

/// The code of one function, lambda, instantiation or initialiser, indexed for questions about
/// position. A lambda shares the index of the function around it.
class Body {
public:
  /// All of the user's code. A lambda comes after the body that holds it.
  static std::deque<Body> collect(const Unit &Home);

  const Unit &unit() const { return *Home; }
  const clang::ASTContext &context() const { return Home->context(); }
  const clang::NamedDecl &owner() const { return *Owner; }
  /// Null for the initialiser of a global or a member.
  const clang::FunctionDecl *function() const { return dyn_cast<clang::FunctionDecl>(Owner); }
  const clang::LambdaExpr *lambda() const { return Lambda; }
  const Body *outer() const { return Outer; }
  Side side() const;
  /// A template as written, whose types are not all known.
  bool isPattern() const { return Owner->isTemplated(); }
  bool isInstantiation() const;

  /// The definition of another function in this unit, if it is the user's.
  const Body *bodyOf(const clang::FunctionDecl *Function) const;
  struct Caller {
    const Body *In = nullptr;
    llvm::ArrayRef<const clang::Expr *> Arguments;
  };
  /// Empty unless the unit shows them all, and they are few.
  llvm::ArrayRef<Caller> allCallers() const;
  struct Assignment {
    const Body *In = nullptr;
    /// Null for a change of any other kind.
    const clang::Expr *Value = nullptr;
  };
  /// What the unit's functions store in a member, constructors' initialisers aside.
  llvm::ArrayRef<Assignment> assignmentsTo(const clang::ValueDecl *Field) const;

  /// In source order, parents first, without the insides of lambdas.
  llvm::ArrayRef<const clang::Stmt *> nodes() const { return Nodes; }
  const clang::Stmt *parent(const clang::Stmt *Node) const;
  /// The nearest parent that is not a parenthesis or added by the compiler.
  const clang::Stmt *writtenParent(const clang::Stmt *Node) const;
  /// Numbers that grow along the source; a node's descendants lie between the two.
  unsigned begin(const clang::Stmt *Node) const;
  unsigned end(const clang::Stmt *Node) const;
  bool contains(const clang::Stmt *Outside, const clang::Stmt *Inside) const;
  /// The innermost branch of an `if`, `switch` or `?:` that holds the node; null if none does.
  const clang::Stmt *branchOf(const clang::Stmt *Node) const;
  bool alwaysPrecedes(const clang::Stmt *First, const clang::Stmt *Second) const;
  /// The statement around the node that stands directly between the user's own braces.
  const clang::Stmt *statementOf(const clang::Stmt *Node) const;
  /// The statements that follow one in its block.
  llvm::ArrayRef<const clang::Stmt *> statementsAfter(const clang::Stmt *Statement) const;
  /// Whether the node is part of what a range-based `for` stands for.
  bool isWrittenByCompiler(const clang::Stmt *Node) const;
  /// Whether the node is the call that stands for `<<<>>>`.
  bool isLaunchConfiguration(const clang::Stmt *Node) const;
  /// Whether the node belongs to a lambda inside this body.
  bool isInLambda(const clang::Stmt *Node) const;
  /// The node and all below it.
  llvm::ArrayRef<const clang::Stmt *> subtree(const clang::Stmt *Node) const;

  llvm::ArrayRef<const clang::DeclRefExpr *> uses(const clang::ValueDecl *Variable) const;
  const clang::DeclStmt *declaration(const clang::VarDecl *Variable) const;
  bool isVisible(const clang::VarDecl *Variable, const clang::Stmt *At) const;
  /// Whether this mention assigns, takes an address, or binds a reference that could assign.
  bool mayModify(const clang::Expr *Mention) const;
  /// Whether its address only goes into an array of `void*`, as for `cudaLaunchKernel`.
  bool isKernelArgument(const clang::Expr *Mention) const;
  bool isModified(const clang::VarDecl *Variable) const;
  /// The initialiser, if `Value` names a local variable that keeps it.
  const clang::Expr *onlyValue(const clang::Expr *Value) const;
  /// The variable that `Value` initialises.
  const clang::VarDecl *initialisedBy(const clang::Expr *Value) const;

private:
  struct Index;
  struct Directory;
  class Collector;
  void add(const clang::Stmt *Node, const clang::Stmt *Parent, std::deque<Body> &All);
  void addFunction(const clang::Stmt *Parent, std::deque<Body> &All);

  const Unit *Home = nullptr;
  const clang::NamedDecl *Owner = nullptr;
  const clang::LambdaExpr *Lambda = nullptr;
  const Body *Outer = nullptr;
  std::vector<const clang::Stmt *> Nodes;
  std::shared_ptr<Index> Tree;
  std::shared_ptr<const Directory> Others;
};

/// Without parentheses and all that the compiler added: casts, temporaries, default arguments.
const clang::Expr *written(const clang::Expr *Value);
const clang::VarDecl *variableOf(const clang::Expr *Value);
/// What a function returns, if a `return` is its only statement.
const clang::Expr *onlyResult(const clang::FunctionDecl *Function);
/// A class's call operators, with each instantiation of a generic one.
llvm::SmallVector<const clang::FunctionDecl *> callOperators(const clang::CXXRecordDecl &Class);
Side sideOf(const clang::FunctionDecl &Function);
/// As the function around it would write it.
std::string spellingOf(const clang::Expr *Value, const clang::ASTContext &Context);
/// Equal for expressions that are written alike and name the same things.
unsigned shapeOf(const clang::Expr *Value, const clang::ASTContext &Context);

} // namespace streamtidy
