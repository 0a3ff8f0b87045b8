#include "checks/rewrite/Groups.h"

using namespace llvm;

namespace streamtidy {

void Standing::lower(Verdict To, const Place &Where, StringRef Reason) {
  if (To > Level)
    *this = {To, {Where, Reason.str()}};
}

Groups::Groups(ArrayRef<const UnitSummary *> Units, const Program &Whole,
               const PlanOptions &Options)
    : Units(Units), Whole(Whole), Options(Options) {
  for (const auto &[Index, Unit] : enumerate(Units)) {
    FirstIds.push_back(Members.size());
    for (const Site &Next : Unit->Sites) {
      if (!Next.IsTentative)
        ByAnchor[{Next.Check, Next.Anchor}].push_back(Members.size());
      Members.push_back({&Next, unsigned(Index)});
      addNode();
    }
  }
  joinChanges();
  ByChange.resize(Changes.getNumClasses());
  HasFinding.resize(Changes.getNumClasses());
  weighSites();
  weighAgreement();
  weighVectors();
  weighNullArguments();
  joinGroups();
  weighGroups();
}

unsigned Groups::addNode() {
  Changes.grow(NodeCount + 1);
  return NodeCount++;
}

unsigned Groups::nodeOf(Key Vector) {
  const auto [Entry, IsNew] = Vectors.try_emplace(Vector, NodeCount);
  return IsNew ? addNode() : Entry->second;
}

std::optional<unsigned> Groups::idOf(Key Vector) const {
  const auto Found = Vectors.find(Vector);
  return Found == Vectors.end() ? std::nullopt : std::optional(Found->second);
}

Groups::MoveKey Groups::keyOf(const FunctionSummary &Function, unsigned Stream) {
  // A lambda moves with the function that it takes the stream from.
  return {Function.Origin, StringRef(Function.Streams[Stream].Path).ltrim('^').str()};
}

void Groups::joinChanges() {
  for (const std::vector<unsigned> &Ids : make_second_range(ByAnchor)) {
    std::set<Place> Instantiated;
    for (const unsigned Id : Ids) {
      Changes.join(Ids.front(), Id);
      if (!Members[Id].Is->IsPattern)
        Instantiated.insert(Members[Id].Is->Where);
    }
    for (const unsigned Id : Ids)
      Members[Id].Counts =
          !Members[Id].Is->IsPattern || !Instantiated.contains(Members[Id].Is->Where);
  }
  // A macro may hold several sites, which a reader sees as one finding.
  std::map<std::pair<StringRef, Place>, unsigned> ByPlace;
  for (const auto &[Id, Next] : enumerate(Members)) {
    if (Next.Is->Vector)
      Changes.join(Id, nodeOf(Next.Is->Vector));
    if (Next.Is->Joins)
      Changes.join(Id, idOf(Next.Unit, *Next.Is->Joins));
    if (Next.Is->Role != Site::Silent && !Next.Is->IsTentative)
      Changes.join(Id, ByPlace.try_emplace({Next.Is->Check, Next.Is->Where}, Id).first->second);
  }
  for (const UnitSummary *Unit : Units)
    for (const auto &[A, B] : Unit->Vectors.Links) {
      const unsigned First = nodeOf(A);
      Changes.join(First, nodeOf(B));
    }
  Sets = Changes;
  Changes.compress();
}

void Groups::weighSites() {
  std::map<Place, StringRef> Rejected;
  for (const Note &Failure : Options.Rejected)
    Rejected.emplace(Failure.Where, Failure.Message);

  for (const auto &[Id, Next] : enumerate(Members)) {
    const Site &Is = *Next.Is;
    if (!Next.Counts)
      continue;
    Standing &Own = ByChange[Changes[Id]];
    HasFinding[Changes[Id]] = HasFinding[Changes[Id]] || Is.Role == Site::Finding;
    Own.lower(Is.Change.Standing, Is.Where, Is.Change.Reason);
    if (Is.Role == Site::Suppressed && !Is.IsTentative)
      Own.lower(Verdict::Unsafe, Is.Where,
                "this belongs with it, but is under NOLINT or its check is off");
    if (Is.NeedsAllUnits && !Options.WholeProject)
      Own.lower(Verdict::Withheld, Is.Anchor,
                "other files may use this code differently; run 'streamtidy fix'");
    if (const auto Failure = Rejected.find(Is.Anchor); Failure != Rejected.end())
      Own.lower(Verdict::Withheld, Is.Where,
                ("the result could not be verified: " + Failure->second).str());
    for (const Edit &Change : concat<const Edit>(Is.Change.Edits, Is.Change.MacroEdits))
      if (!Options.IsSelected(Change.File))
        Own.lower(Verdict::Withheld, Is.Anchor,
                  "it would change this file, which was not selected");
    if (Is.Role == Site::Finding && !Options.IsSelected(Is.Where.File))
      Own.lower(Verdict::Withheld, Is.Where,
                "it belongs with this, in a file that was not selected");
  }
}

void Groups::weighAgreement() {
  for (const std::vector<unsigned> &Ids : make_second_range(ByAnchor)) {
    const Site *First = nullptr;
    std::map<Place, const Site *> ByUse;
    for (const unsigned Id : Ids) {
      const Site &Is = *Members[Id].Is;
      if (!Members[Id].Counts)
        continue;
      First = First ? First : &Is;
      const Site &Twin = *ByUse.try_emplace(Is.Where, &Is).first->second;
      if (Is.Change.MacroEdits != First->Change.MacroEdits)
        ByChange[Changes[Id]].lower(
            Verdict::Withheld, Is.Where,
            "this use of the macro needs a different change; give the macro a parameter");
      else if (Is.Change.Edits != Twin.Change.Edits)
        ByChange[Changes[Id]].lower(
            Verdict::Withheld, Is.Where,
            "its instantiations, or the files that include it, need different changes");
    }
  }
}

void Groups::weighVectors() {
  const auto Lower = [&](Key Vector, Verdict To, const Place &Where, StringRef Reason) {
    if (const std::optional<unsigned> Id = idOf(Vector))
      ByChange[Changes[*Id]].lower(To, Where, Reason);
  };
  DenseSet<Key> Defined;
  DenseSet<Key> Called;
  for (const UnitSummary *Unit : Units)
    for (const VectorFacts::Signature &Next : Unit->Vectors.Signatures) {
      if (Next.IsDefined)
        Defined.insert(Next.Function);
      if (Next.IsCalled)
        Called.insert(Next.Function);
    }
  for (const UnitSummary *Unit : Units) {
    for (const VectorFacts::Obstacle &Next : Unit->Vectors.Obstacles)
      Lower(Next.Vector, Next.Standing, Next.Why.Where, Next.Why.Message);
    if (!Options.WholeProject)
      for (const VectorFacts::Obstacle &Next : Unit->Vectors.Exported)
        Lower(Next.Vector, Next.Standing, Next.Why.Where, Next.Why.Message);
    for (const VectorFacts::Signature &Next : Unit->Vectors.Signatures)
      if (!Defined.contains(Next.Function))
        Lower(Next.Function, Verdict::Withheld, Next.Where,
              "the type reaches this declaration, whose definition is out of sight");
      else if (Next.IsPublic && !Called.contains(Next.Function))
        Lower(Next.Function, Verdict::Unsafe, Next.Where,
              "nothing in the project calls this, so its callers may be outside it");
  }

  for (const auto &[Index, Unit] : enumerate(Units))
    for (const auto &[Vector, Where] : Unit->Vectors.Exposures)
      if (Whole.build(Index).SharesMemory)
        Lower(Vector, Verdict::Unsafe, Where,
              "this address may reach IPC or MPI, which may not take pooled memory");

  std::vector<bool> IsSpelled(ByChange.size());
  for (const auto &[Id, Next] : enumerate(Members))
    if (Next.Is->Vector && Next.Is->Role == Site::Silent)
      IsSpelled[Changes[Id]] = true;
  for (const auto &[Id, Next] : enumerate(Members)) {
    if (!Next.Is->Vector)
      continue;
    if (!IsSpelled[Changes[Id]])
      Lower(Next.Is->Vector, Verdict::Withheld, Next.Is->Where,
            "the project does not write this type out");
    if (Whole.build(Next.Unit).MapsPeers)
      Lower(Next.Is->Vector, Verdict::Unsafe, Next.Is->Where,
            "the program enables peer access, which does not cover pooled memory");
  }
}

/// A named default stream is not null, and need not be the callee's own default.
void Groups::weighNullArguments() {
  for (const Program::Function &Caller : Whole.functions())
    for (const auto &[Call, Targets] : zip(Caller.Summary->Events, Caller.Targets))
      for (const Binding &Given : Call.Bindings)
        for (const unsigned Target : Targets) {
          if (!Given.To.Site || Given.To.Kind != Destination::Null)
            continue;
          const Program::Function &Callee = Whole.functions()[Target];
          Standing &Own = ByChange[Changes[idOf(Caller.Unit, *Given.To.Site)]];
          if (Callee.Inspected.contains(Given.Root))
            Own.lower(Verdict::Unsafe, Callee.Summary->Origin,
                      Callee.Summary->Name +
                          " tests or keeps its stream, so null may mean something to it");
          if (Units[Callee.Unit]->Facts.PerThread != Units[Caller.Unit]->Facts.PerThread)
            Own.lower(Verdict::Unsafe, Callee.Summary->Origin,
                      Callee.Summary->Name + " is compiled with another default stream");
        }
}

void Groups::joinGroups() {
  for (const Program::Function &Next : Whole.functions())
    for (unsigned Stream = 0; Stream < Next.Summary->Streams.size(); ++Stream)
      if (Moves.try_emplace(keyOf(*Next.Summary, Stream), NodeCount).second)
        Sets.grow(++NodeCount);
  for (const auto &[Id, Next] : enumerate(Members)) {
    if (!Next.Is->Stream || !Next.Counts)
      continue;
    const auto Own =
        Moves.find(keyOf(Units[Next.Unit]->Facts.Functions[Next.Is->Function], *Next.Is->Stream));
    if (Own != Moves.end())
      Sets.join(Id, Own->second);
    else
      ByChange[Changes[Id]].lower(Verdict::Unsafe, Next.Is->Where,
                                  "no instantiation shows how this is ordered");
  }
  Sets.compress();
  ByGroup.resize(Sets.getNumClasses());
}

void Groups::weighGroups() {
  for (const auto &[Id, Next] : enumerate(Members)) {
    const Standing &Own = ByChange[Changes[Id]];
    if (Next.Is->IsTentative || !Next.Counts || Own.Level == Verdict::Safe)
      continue;
    if (Own.Level == Verdict::Unsafe)
      ByGroup[Sets[Id]].lower(Verdict::Unsafe, Own.Why.Where, Own.Why.Message);
    else if (Next.Is->Role != Site::Silent)
      ByGroup[Sets[Id]].lower(Verdict::Unsafe, Next.Is->Where,
                              "this has no fix, and would stay on the default stream");
  }
}

unsigned Groups::groupOf(Move Candidate) const {
  return Sets[Moves.at(keyOf(*Whole.functions()[Candidate.Function].Summary, Candidate.Stream))];
}

bool Groups::isOffered(unsigned Id) const {
  return HasFinding[Changes[Id]] && ByChange[Changes[Id]].Level != Verdict::Withheld;
}

const Standing &Groups::standingOf(unsigned Id) const {
  const Standing &Own = ByChange[Changes[Id]];
  return Own.Level == Verdict::Safe ? ByGroup[Sets[Id]] : Own;
}

bool Groups::replaces(Key Vector) {
  const std::optional<unsigned> Id = idOf(Vector);
  return Id && isApplied(*Id);
}

void Groups::object(Move Candidate, const Place &Where, StringRef Reason) {
  ByGroup[groupOf(Candidate)].lower(Verdict::Unsafe, Where, Reason);
}

} // namespace streamtidy
