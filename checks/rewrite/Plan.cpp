#include "checks/rewrite/Plan.h"

#include "checks/rewrite/Groups.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace llvm;

namespace streamtidy {
namespace {

void append(const Rewrite &Change, Fix &To) {
  append_range(To.Edits, concat<const Edit>(Change.Edits, Change.MacroEdits));
  append_range(To.Includes, Change.Includes);
  if (To.Title.empty())
    To.Title = Change.Title;
}

template <typename Item> void sortUnique(std::vector<Item> &Items) {
  llvm::sort(Items);
  Items.erase(llvm::unique(Items), Items.end());
}

class Planner {
public:
  Planner(ArrayRef<const UnitSummary *> Units, const PlanOptions &Options)
      : Units(Units), Options(Options),
        Whole(map_to_vector(Units, [](const UnitSummary *Unit) { return &Unit->Facts; }),
              Options.WholeProject),
        Sites(Units, Whole, Options), Ties(Sites.groupCount()) {}

  Plan run() {
    settleOrder();
    chooseFasterForms();
    tieDependentGroups();
    gatherFixes();
    return gatherFindings();
  }

private:
  const Site &site(unsigned Id) const { return *Sites.members()[Id].Is; }

  unsigned scopeSite(Move Scope) const {
    const Program::Function &Opener = Whole.functions()[Scope.Function];
    return Sites.idOf(Opener.Unit, *Opener.Summary->Streams[Scope.Stream].ScopeSite);
  }

  void settleOrder() {
    for (bool Objected = true; Objected;) {
      Needs = checkOrdering(Whole, Sites);
      Objected = false;
      for (const Move Scope : Needs.Scopes)
        if (const Standing Own = Sites.standingOf(scopeSite(Scope));
            Own.Level != Verdict::Safe && Sites.allows(Scope)) {
          Sites.object(Scope, Own.Why.Where, Own.Why.Message);
          Objected = true;
        }
    }
    for (const Move Scope : Needs.Scopes)
      Confirmed.insert(scopeSite(Scope));
    for (const auto &[Function, Index] : Needs.Unscoped) {
      const Program::Function &Holder = Whole.functions()[Function];
      if (const std::optional<unsigned> Reported = Holder.Summary->Events[Index].Unscoped)
        Confirmed.insert(Sites.idOf(Holder.Unit, *Reported));
    }
  }

  bool counts(unsigned Id) const {
    return Sites.members()[Id].Counts && (!site(Id).IsTentative || Confirmed.contains(Id));
  }

  /// The change that takes an event off the default stream.
  std::optional<unsigned> changeFor(unsigned Unit, const Event &Work) const {
    return Work.To.Site ? Sites.idOf(Unit, *Work.To.Site) : Sites.idOf(Work.Vector);
  }

  /// All who share an anchor must want the faster form, and have what it needs.
  void chooseFasterForms() {
    std::map<Place, std::pair<const Site *, bool>> Votes;
    for (const auto &[Id, Member] : enumerate(Sites.members())) {
      const Site &Is = *Member.Is;
      if (!counts(Id))
        continue;
      auto &[First, Agreed] = Votes.try_emplace(Is.Anchor, &Is, true).first->second;
      Agreed = Agreed && Is.Faster && Is.Faster->Standing == Verdict::Safe && Sites.isApplied(Id) &&
               Is.Faster->Edits == First->Faster->Edits &&
               Is.Faster->MacroEdits == First->Faster->MacroEdits &&
               all_of(neededBy(Id), [&](std::optional<unsigned> Other) {
                 return Other && Sites.isApplied(*Other);
               });
    }
    for (unsigned Id = 0; Id < Sites.members().size(); ++Id)
      if (counts(Id) && Votes.at(site(Id).Anchor).second) {
        Faster.insert(Id);
        for (const std::optional<unsigned> Other : neededBy(Id))
          Ties.join(Sites.groupOf(Id), Sites.groupOf(*Other));
      }
  }

  SmallVector<std::optional<unsigned>> neededBy(unsigned Id) const {
    const unsigned Unit = Sites.members()[Id].Unit;
    SmallVector<std::optional<unsigned>> Changes;
    for (const unsigned Index : site(Id).Needs)
      if (const Event &Work = Units[Unit]->Facts.Functions[site(Id).Function].Events[Index];
          Work.To.Kind == Destination::Null)
        Changes.push_back(changeFor(Unit, Work));
    return Changes;
  }

  /// Ties a group to the safe fixes in a function and in all that it calls.
  void tieBelow(unsigned Group, unsigned Function) {
    SmallVector<unsigned> Waiting = {Function};
    while (!Waiting.empty()) {
      const unsigned Index = Waiting.pop_back_val();
      const auto [Tied, IsNew] = TiedFunctions.try_emplace(Index, Group);
      Ties.join(Group, Tied->second);
      if (!IsNew)
        continue;
      const Program::Function &Next = Whole.functions()[Index];
      for (unsigned At = 0; At < Next.Targets.size(); ++At) {
        tieEvent(Group, Next, At);
        append_range(Waiting, Next.Targets[At]);
      }
      for (unsigned Stream = 0; Stream < Next.Summary->Streams.size(); ++Stream)
        if (Sites.allows({Index, Stream}))
          Ties.join(Group, Sites.groupOf(Move{Index, Stream}));
    }
  }

  void tieEvent(unsigned Group, const Program::Function &In, unsigned At) {
    if (const std::optional<unsigned> Id = changeFor(In.Unit, In.Summary->Events[At]);
        Id && Sites.isApplied(*Id))
      Ties.join(Group, Sites.groupOf(*Id));
  }

  /// The group of a move; for all of a callee's moves, one that stands for them.
  unsigned groupOf(Move Some) {
    if (Some.Stream != Move::All)
      return Sites.groupOf(Some);
    const unsigned Fresh = TieCount++;
    Ties.grow(TieCount);
    tieBelow(Fresh, Some.Function);
    return Fresh;
  }

  /// Safe groups that count on one another become one fix.
  void tieDependentGroups() {
    for (const auto &[A, B] : Needs.Together) {
      const unsigned First = groupOf(A);
      Ties.join(First, groupOf(B));
    }
    for (const auto &[Scope, At] : Needs.Covers) {
      const Program::Function &Opener = Whole.functions()[Scope.Function];
      tieEvent(Sites.groupOf(Scope), Opener, At);
      for (const unsigned Callee : Opener.Targets[At])
        tieBelow(Sites.groupOf(Scope), Callee);
    }
    Ties.compress();
  }

  bool hasEdits(unsigned Id) const {
    return counts(Id) && (site(Id).IsTentative ? Sites.standingOf(Id).Level != Verdict::Withheld
                                               : Sites.isOffered(Id));
  }

  void gatherFixes() {
    for (unsigned Id = 0; Id < Sites.members().size(); ++Id) {
      if (!hasEdits(Id))
        continue;
      Fix &Into = Drafts[Ties[Sites.groupOf(Id)]].Whole;
      Into.Safe = Sites.standingOf(Id).Level == Verdict::Safe;
      Into.Anchors.push_back(site(Id).Anchor);
      append(Faster.contains(Id) ? *site(Id).Faster : site(Id).Change, Into);
    }
    for (Draft &Next : make_second_range(Drafts)) {
      const std::vector<Edit> &Edits = Next.Whole.Edits;
      if (!tidyUp(Next.Whole))
        Next.Obstacle = "two of its edits overlap; make the inner one by hand";
      else if (Edits.empty())
        Next.Obstacle = "no one place in the function suits a scope; open it by hand";
      else if (!Options.WholeProject && Edits.front().File != Edits.back().File)
        Next.Obstacle = "it has to change several files; run 'streamtidy fix'";
    }
  }

  Finding describe(unsigned Id, Plan &Result) {
    const Site &Is = site(Id);
    Finding Found{Is.Where, Is.Check, Is.Message, Is.Notes};
    for (const Rewrite &Choice : Is.Alternatives)
      if (Choice.Standing != Verdict::Withheld && Choice.MacroEdits.empty()) {
        append(Choice, Found.Alternatives.emplace_back());
        tidyUp(Found.Alternatives.back());
      }

    const Standing &Own = Sites.standingOf(Id);
    Draft *Offered = hasEdits(Id) ? &Drafts.at(Ties[Sites.groupOf(Id)]) : nullptr;
    if (!Offered || !Offered->Obstacle.empty()) {
      Found.Notes.push_back(Offered ? Note{Is.Where, ("no fix: " + Offered->Obstacle).str()}
                                    : Note{Own.Why.Where, "no fix: " + Own.Why.Message});
      return Found;
    }
    if (Own.Level == Verdict::Unsafe)
      Found.Notes.push_back({Own.Why.Where, "the fix is unsafe: " + Own.Why.Message});
    if (!Offered->Index) {
      Offered->Index = Result.Fixes.size();
      Result.Fixes.push_back(std::move(Offered->Whole));
    }
    Found.FixIndex = Offered->Index;
    return Found;
  }

  Plan gatherFindings() {
    std::map<std::pair<Place, StringRef>, unsigned> Reported;
    // A finding of its own says more than that a call reaches `current()`.
    for (const bool Tentative : {false, true})
      for (unsigned Id = 0; Id < Sites.members().size(); ++Id)
        if (const Site &Is = site(Id); Is.IsTentative == Tentative && counts(Id) &&
                                       Is.Role == Site::Finding &&
                                       Options.IsSelected(Is.Where.File))
          Reported.try_emplace({Is.Where, Is.Check}, Id);
    Plan Result;
    for (const unsigned Id : make_second_range(Reported))
      Result.Findings.push_back(describe(Id, Result));
    return Result;
  }

  struct Draft {
    Fix Whole;
    StringRef Obstacle;
    std::optional<size_t> Index;
  };

  ArrayRef<const UnitSummary *> Units;
  const PlanOptions &Options;
  Program Whole;
  Groups Sites;
  Requirements Needs;
  /// Tentative sites that turned out to count.
  DenseSet<unsigned> Confirmed;
  DenseSet<unsigned> Faster;
  IntEqClasses Ties;
  unsigned TieCount = Sites.groupCount();
  DenseMap<unsigned, unsigned> TiedFunctions;
  std::map<unsigned, Draft> Drafts;
};

} // namespace

bool tidyUp(Fix &Whole) {
  sortUnique(Whole.Edits);
  sortUnique(Whole.Includes);
  sortUnique(Whole.Anchors);
  std::vector<Edit> Joined;
  for (Edit &Next : Whole.Edits) {
    Edit *Last = Joined.empty() || Joined.back().File != Next.File ? nullptr : &Joined.back();
    if (Last && Last->Offset + Last->Length > Next.Offset)
      return false;
    if (Last && Last->Offset == Next.Offset)
      *Last = {Next.File, Next.Offset, Next.Length, Last->Text + Next.Text};
    else
      Joined.push_back(std::move(Next));
  }
  Whole.Edits = std::move(Joined);
  return true;
}

Plan plan(ArrayRef<const UnitSummary *> Units, const PlanOptions &Options) {
  return Planner(Units, Options).run();
}

} // namespace streamtidy
