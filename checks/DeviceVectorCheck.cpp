#include "checks/DeviceVectorCheck.h"

#include "checks/analysis/Waits.h"
#include "checks/rewrite/Arguments.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace streamtidy {

static Rewrite replaceType(Editor Change, TemplateSpecializationTypeLoc Type, bool KeepWaits,
                           const SourceManager &Sources) {
  const NestedNameSpecifierLoc Qualifier = Type.getQualifierLoc();
  Change.include("device_vector");
  Change.replace(
      {Qualifier ? Qualifier.getBeginLoc() : Type.getTemplateNameLoc(), Type.getTemplateNameLoc()},
      "onstream::device_vector");
  if (KeepWaits && Sources.isMacroArgExpansion(Type.getLAngleLoc()))
    Change.withhold("a second template argument could split this macro's argument; use an alias");
  if (KeepWaits)
    Change.insertBefore(Type.getRAngleLoc(), ", onstream::blocking");
  return Change.finish("");
}

void DeviceVectorCheck::inspectUnit() {
  Types = VectorTypes::trace(Out.unit(), Out.summary().Vectors);
  for (const auto &[Type, Node] : Types.Spellings) {
    const SourceLocation Name = Type.getTemplateNameLoc();
    const unsigned Index =
        Out.consent(nullptr, Name, Name,
                    replaceType(Out.editor(Name), Type, /*KeepWaits=*/true, Out.unit().sources()));
    Out.site(Index).Vector = Node;
    Spellings[Type.getOpaqueData()] = Index;
  }
  for (const auto &[Variable, Node] : Types.Variables) {
    const SourceLocation Name = Variable->getLocation();
    const unsigned Index = Out.report(
        nullptr, Name, Name,
        (Variable->getIdentifier() ? "'" + Variable->getName() + "'" : Twine("this parameter")) +
            " is a 'thrust::device_vector', which works on the default stream; use "
            "'onstream::device_vector'",
        {.Title = "use 'onstream::device_vector'"});
    Out.site(Index).Vector = Node;
    Out.site(Index).IsPattern = Variable->isTemplated();
    Variables[Variable] = Index;
  }
}

void DeviceVectorCheck::inspectLocal(const HostFunction &Function, const Step &Made,
                                     const VarDecl &Local) {
  const Body &In = Function.body();
  const Call &Parts = Made.Does->Parts;
  const unsigned Index = Variables.at(&Local);
  const bool Binds = !Made.AtHand.empty() && takesMoreArguments(Parts, Local) &&
                     staysWithStream(Function, Made, Local);
  const auto Construct = [&](bool SkipFill) {
    return Out.rewriteFor(
        Function, Made, Local.getLocation(), [&](Editor &Change, const Target &To) {
          SmallVector<std::string> Arguments;
          if (SkipFill)
            Arguments.push_back("onstream::no_init");
          if (Binds)
            Arguments.push_back(To.Text);
          if (!Arguments.empty())
            appendToConstruction(Change, Parts, Local, llvm::join(Arguments, ", "));
        });
  };

  Site &Variable = Out.site(Index);
  Variable.Function = Function.index();
  Variable.Stream = Out.eventOf(Function, Made)->AtHand;
  if (Variable.Stream)
    Variable.Change = Construct(/*SkipFill=*/false);
  else if (!Made.AtHand.empty())
    Variable.Change = {Verdict::Unsafe,
                       "several streams are at hand; give the vector the one that uses it",
                       Variable.Change.Title};
  if (takesMoreArguments(Parts, Local) && (Variable.Stream || Made.AtHand.empty()) &&
      isOverwritten(Function, Local)) {
    Variable.Faster = Construct(/*SkipFill=*/true);
    Variable.Faster->Includes.clear();
  }
  if (!Binds || !Variable.Stream)
    return;
  Out.attach(Function, Made, Index);
  for (const Expr *Use : In.uses(&Local)) {
    const Stmt *User = In.writtenParent(Use);
    if (const Step *Work =
            Function.stepAt(isa_and_nonnull<MemberExpr>(User) ? In.parent(User) : User))
      Out.attach(Function, *Work, Index);
  }
}

/// The variables of one declaration share its type, so all must be able to do without the waits.
void DeviceVectorCheck::dropWaits(const HostFunction &Function, const DeclStmt &Statement) {
  std::vector<unsigned> Needs;
  for (const Decl *Declaration : Statement.decls()) {
    const std::optional<std::vector<unsigned>> Events =
        Variables.contains(Declaration) ? needsNoWaits(Function, *cast<VarDecl>(Declaration))
                                        : std::nullopt;
    if (!Events)
      return;
    llvm::append_range(Needs, *Events);
  }
  for (const Decl *Declaration : Statement.decls()) {
    const auto Type = cast<VarDecl>(Declaration)
                          ->getTypeSourceInfo()
                          ->getTypeLoc()
                          .getUnqualifiedLoc()
                          .getAs<TemplateSpecializationTypeLoc>();
    if (!Type || !Spellings.contains(Type.getOpaqueData()))
      return;
    Site &Spelling = Out.site(Spellings.at(Type.getOpaqueData()));
    Spelling.Function = Function.index();
    Spelling.Needs = Needs;
    Spelling.Faster = replaceType(Out.editor(Type.getTemplateNameLoc()), Type, /*KeepWaits=*/false,
                                  Out.unit().sources());
  }
}

void DeviceVectorCheck::recordExposures(const HostFunction &Function) {
  for (const Stmt *Node : Function.body().nodes())
    if (const std::optional<Call> Method = Call::of(Node);
        Method && Method->Object && isThrustVector(written(Method->Object)->getType()) &&
        !Function.stepAt(Node) && !isUsedInPlace(Function, Method->Whole))
      Out.summary().Vectors.Exposures.emplace_back(Types.Values.lookup(written(Method->Object)),
                                                   Out.unit().place(Node->getBeginLoc()));
}

void DeviceVectorCheck::inspectHost(const HostFunction &Function) {
  const Body &In = Function.body();
  if (!Types.Values.empty())
    recordExposures(Function);
  for (const Step &Work : Function.steps()) {
    if (!Work.Does || Work.Does->Kind != Operation::VectorUse)
      continue;
    const Key Vector = Out.eventOf(Function, Work)->Vector =
        Types.Values.lookup(Work.Does->Subject);
    if (usesDecrementedValue(Work.Does->Whole, In))
      Out.summary().Vectors.Obstacles.push_back(
          {Vector,
           Verdict::Unsafe,
           {Out.unit().place(Work.At->getBeginLoc()),
            "Thrust's '--' may give the new value, and the shim's gives the old"}});
    const VarDecl *Local =
        Work.Does->Subject == Work.Does->Whole ? In.initialisedBy(Work.Does->Whole) : nullptr;
    if (!Local || !Local->hasLocalStorage() || !Variables.contains(Local) ||
        !isThrustVector(Local->getType()))
      continue;
    inspectLocal(Function, Work, *Local);
    // One instantiation's waits say nothing of another's, and they share the type's site.
    if (Local == *In.declaration(Local)->decl_begin() && !In.isInstantiation())
      dropWaits(Function, *In.declaration(Local));
  }
}

} // namespace streamtidy
