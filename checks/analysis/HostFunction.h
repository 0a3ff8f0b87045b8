#pragma once

#include "checks/analysis/Holdings.h"
#include "checks/analysis/Operation.h"

namespace streamtidy {

/// One thing that a host function does, with what only the AST can tell of it.
struct Step {
  const clang::Stmt *At = nullptr;
  std::optional<Operation> Does;
  /// Index into the summary's events.
  std::optional<unsigned> EventIndex;
  llvm::SmallVector<const Holding *, 1> AtHand;

  /// For a step that gives a stream or its holder a new value, or destroys it.
  struct Change {
    enum Kinds : uint8_t { Created, Assigned, Nulled, Uninitialised, Destroyed };
    Kinds Kind = Assigned;
    Path Target;
    StreamKind Made = StreamKind::Unknown;
  };
  std::optional<Change> Changes;
};

/// A function's GPU work in the order of its control flow, and the streams at hand for each piece.
class HostFunction {
public:
  /// `Around` is the function that holds a lambda.
  HostFunction(const Body &Code, const HostFunction *Around, UnitFacts &Facts);

  const Body &body() const { return Code; }
  /// Index into the unit's functions.
  unsigned index() const { return Index; }
  llvm::ArrayRef<Step> steps() const { return Steps; }
  /// The step for an operation or a lambda.
  const Step *stepAt(const clang::Stmt *Node) const;
  /// A node that is evaluated, or a variable whose life ends.
  using Element = llvm::PointerUnion<const clang::Stmt *, const clang::VarDecl *>;
  /// Those of each of the summary's blocks; none where the control flow is not known.
  llvm::ArrayRef<std::vector<Element>> elements() const { return Elements; }
  unsigned indexOf(const Holding &Stream) const { return &Stream - Holdings.data(); }
  /// The statement after which a stream exists, or the function's body if it does from the start.
  const clang::Stmt *openedBy(const Holding &Stream) const { return Openers[indexOf(Stream)]; }

private:
  friend class StepReader;
  friend class Lifetimes;

  const Body &Code;
  unsigned Index;
  std::vector<Holding> Holdings;
  std::vector<const clang::Stmt *> Openers;
  std::vector<Step> Steps;
  /// The steps of each of the summary's blocks.
  std::vector<std::vector<unsigned>> BlockSteps;
  std::vector<std::vector<Element>> Elements;
  llvm::DenseMap<const clang::Stmt *, unsigned> StepIndices;
};

} // namespace streamtidy
