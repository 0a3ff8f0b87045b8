#include "checks/ThrustPolicyCheck.h"

#include "checks/analysis/Waits.h"
#include "checks/rewrite/Arguments.h"

using namespace clang;

namespace streamtidy {

static void setPolicy(Editor &Change, const Operation &Does, const Body &In, const Target &To,
                      bool NoSync) {
  const Options &Idiom = In.unit().options();
  const Expr *Given = written(Does.Parts.Arguments[0]);
  const auto *Name = dyn_cast<DeclRefExpr>(Does.Parts.Name);
  if (Does.Policy.Kind == Dispatch::OnStream) {
    if (const std::optional<Call> Maker = Call::of(Given->IgnoreParenCasts()->IgnoreImplicit());
        Maker && Maker->Close.isValid() && Maker->writtenCount() == 0 &&
        !Maker->Arguments.empty() && isStream(Maker->Arguments[0]->getType()))
      return Change.appendArgument(*Maker, To.Stream && classOf(To.Stream->Type) ==
                                                            classOf(Maker->Arguments[0]->getType())
                                               ? To.Stream->Spelling
                                               : To.Handle);
    if (!Does.Stream.Written || Does.Stream.Through)
      return Change.withhold("give the policy a stream where it is made");
    return setStreamArgument(Change, Does, In, To.Text);
  }
  if (Does.Policy.Kind == Dispatch::Across) {
    if (Does.Row->Twin.empty())
      return Change.withhold("no policy can copy between host and device; use 'onstream::copy'");
    Change.include("transfer");
    return callTwin(Change, Does.Parts, Does.Row->Twin, To.Text);
  }
  // The user's own policy keeps its allocator.
  if (Does.Policy.Kind == Dispatch::Streamless &&
      (libraryOf(variableOf(Given)) != "thrust" || (NoSync && !Idiom.PolicyExpression.empty())))
    return Change.wrap(Does.Parts.Arguments[0]->getSourceRange(), "", ".on(" + To.Text + ")");
  if (Name && Name->hasExplicitTemplateArgs())
    return Change.withhold("the call names its template arguments; leave them to be deduced");
  std::string Policy = (NoSync ? "onstream::policy_nosync(" : "onstream::policy(") + To.Text + ")";
  if (Idiom.PolicyExpression.empty()) {
    Change.include("policy");
  } else {
    const auto [Before, After] = StringRef(Idiom.PolicyExpression).split("{stream}");
    // A library's policy takes that library's own view of a stream as it is.
    const CXXRecordDecl *View = To.Stream ? classOf(To.Stream->Type) : nullptr;
    const bool IsOwnView = View && Before.starts_with((libraryOf(View) + "::").str());
    Policy = (Before + (IsOwnView ? To.Stream->Spelling : To.Handle) + After).str();
    Change.includeHeader(Idiom.PolicyHeader);
  }
  if (Does.Policy.Kind == Dispatch::Streamless)
    Change.replace(Given->getSourceRange(), Policy);
  else
    Change.prependArgument(Does.Parts, Policy);
}

void ThrustPolicyCheck::inspect(const HostFunction &Function, const Step &Work) {
  const Operation &Does = *Work.Does;
  const Body &In = Function.body();
  const bool HasPolicy =
      Does.Policy.Kind == Dispatch::Streamless || Does.Policy.Kind == Dispatch::OnStream;
  const StringRef Problem =
      Does.Stream.To.Kind == Destination::Current ? "uses 'onstream::current()' with no scope open"
      : HasPolicy ? "has a policy with no stream, and runs on the default stream"
                  : "has no policy, and runs on the default stream";
  const std::optional<unsigned> Index = Out.moveToStream(
      Function, Work, Does.Parts.Close, "'thrust::" + Does.Row->Name + "' " + Problem,
      [&](Editor &Change, const Target &To) {
        setPolicy(Change, Does, In, To, Does.Policy.NoSync);
      });
  if (!Index)
    return;
  Site &Added = Out.site(*Index);
  Added.NeedsAllUnits |= In.isInstantiation() && Out.unit().isInHeader(Does.Parts.Close);
  if (Does.Blocks != Blocking::Itself || !Out.unit().options().PolicyExpression.empty() ||
      Does.Policy.Kind == Dispatch::Across)
    return;
  if (std::optional<std::vector<unsigned>> Followers = unobservedUntilWait(Function, Work)) {
    Added.Needs = std::move(*Followers);
    Added.Faster =
        Out.rewriteFor(Function, Work, Does.Parts.Close, [&](Editor &Change, const Target &To) {
          setPolicy(Change, Does, In, To, /*NoSync=*/true);
        });
  }
}

void ThrustPolicyCheck::inspectHost(const HostFunction &Function) {
  if (Function.body().side() != Side::Host)
    return;
  for (const Step &Work : Function.steps()) {
    if (!Work.Does || Work.Does->Kind != Operation::Algorithm)
      continue;
    const Operation &Does = *Work.Does;
    const Event *Effect = Out.eventOf(Function, Work);
    if (Effect && (Does.Stream.To.Kind == Destination::Null || hidesStream(Does, *Effect)))
      inspect(Function, Work);
    else if (!Function.body().isPattern())
      Out.veto(Function.body(), Does.Whole->getBeginLoc(), Does.Parts.Close,
               Effect ? "here the same call has a policy of its own"
                      : "here the same call runs on the host; pass the policy in as a parameter");
  }
}

void ThrustPolicyCheck::inspectBody(const Body &In) {
  if (In.side() == Side::Host)
    return;
  for (const Stmt *Node : In.nodes())
    if (const std::optional<Call> Parts = Call::of(Node);
        Parts && Parts->Callee && findAlgorithm(*Parts->Callee))
      Out.veto(In, Node->getBeginLoc(), Parts->Close, "here the same call is device code");
}

} // namespace streamtidy
