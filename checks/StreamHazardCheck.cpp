#include "checks/StreamHazardCheck.h"

using namespace clang;

namespace streamtidy {

/// The statement after which to wait: the last one before the access, in the block of the work.
static const Stmt *placeForWait(const Hazard &Found) {
  const Body &In = *Found.In;
  const Stmt *Own = In.statementOf(Found.Queued.At);
  const auto *Block = Own ? dyn_cast_or_null<CompoundStmt>(In.parent(Own)) : nullptr;
  if (!Block || !isa<Expr, DeclStmt, DoStmt>(Own) || In.contains(Own, Found.Next.At))
    return nullptr;
  if (Found.Next.Kind == Access::End)
    return Own;
  if (!In.contains(Block, Found.Next.At) || In.begin(Found.Next.At) < In.begin(Own))
    return nullptr;
  const Stmt *Last = Own;
  for (const Stmt *Next : Block->body())
    if (In.begin(Next) > In.begin(Own) && In.end(Next) <= In.begin(Found.Next.At))
      Last = Next;
  // Further on, the stream's variable may have changed, or the stream be destroyed.
  const bool IsStillThere = llvm::none_of(In.nodes(), [&](const Stmt *Node) {
    const std::optional<Call> Parts = In.end(Own) <= In.begin(Node) && In.begin(Node) < In.end(Last)
                                          ? Call::of(Node)
                                          : std::nullopt;
    const Api *Row = Parts && Parts->Callee ? findApi(*Parts->Callee) : nullptr;
    return Row && (Row->Does == Role::Destroy || Row->Does == Role::Create);
  });
  return IsStillThere && !Found.Queued.Stream.empty() ? Last : Own;
}

Rewrite StreamHazardCheck::addWait(const Hazard &Found) const {
  if (Found.Next.Kind == Access::Queue)
    return Rewrite::withheld(
        "record an event behind the first, and make the second stream wait for it");
  const Stmt *After = placeForWait(Found);
  if (!After || Found.Queued.StreamSpelling.empty() || Found.Queued.Stream == DefaultStream ||
      (Found.Queued.Stream.empty() &&
       StringRef(Found.Queued.StreamSpelling).find_first_of("(+-") != StringRef::npos))
    return Rewrite::withheld("wait for the stream in between");
  Editor Change = Out.editor({});
  const std::optional<Call> Work = Call::of(Found.Queued.At);
  const bool IsDrivers = Work->Callee && nameOf(Work->Callee).starts_with("cuMem");
  Change.addStatement(*After, (IsDrivers ? "cuStreamSynchronize(" : "cudaStreamSynchronize(") +
                                  Found.Queued.StreamSpelling + ");");
  return Change.finish("wait for '" + Found.Queued.StreamSpelling + "'");
}

void StreamHazardCheck::report(const Hazard &Found) {
  const Access &Queued = Found.Queued;
  const Access &Next = Found.Next;
  const std::string Name = "'" + Queued.Memory.Spelling + "'";
  const std::string Stream =
      Queued.StreamSpelling.empty() ? "its stream" : "'" + Queued.StreamSpelling + "'";
  const StringRef Verb = Next.Kind == Access::Read    ? "is read by the host"
                         : Next.Kind == Access::Lend  ? "is handed to a host function"
                         : Next.Kind == Access::Write ? "is written by the host"
                         : Next.Kind == Access::End   ? "goes out of scope"
                         : Next.Kind == Access::Release || Next.IsRelease
                             ? "is released"
                             : "is used on a second stream";
  const Stmt &At = *(Next.Kind == Access::End ? Queued.At : Next.At);
  Site &Added =
      Out.site(Out.report(Found.In, At.getBeginLoc(), At.getBeginLoc(),
                          Name + " " + Verb + " while work on " + Stream + " may still " +
                              (Queued.Writes ? "write" : "read") + " it; wait for that work first",
                          addWait(Found)));
  const auto Explain = [&](const Stmt *Where, const Twine &Message) {
    if (Where)
      Added.Notes.push_back({Out.unit().place(Where->getBeginLoc()), Message.str()});
  };
  if (&At != Queued.At)
    Explain(Queued.At, "the work is queued here, and nothing waits for it in between");
  Explain(Queued.Inside, "the helper queues it here");
  Explain(Next.Kind == Access::End ? Next.At : Next.Inside,
          Next.Kind == Access::End ? Name + " is declared here, and nothing waits before it ends"
                                   : "the helper touches the memory here");
}

void StreamHazardCheck::inspectHost(const HostFunction &Function) {
  Analysis.add(Function, Out.summary().Facts.Functions[Function.index()]);
}

void StreamHazardCheck::finishUnit() {
  for (const Hazard &Found : Analysis.find())
    report(Found);
}

} // namespace streamtidy
