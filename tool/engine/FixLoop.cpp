#include "tool/engine/FixLoop.h"

#include "tool/engine/Blame.h"
#include "tool/engine/Planning.h"
#include "tool/engine/Workers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

constexpr unsigned MaxRounds = 20;

bool reachesShim(const Compilation &Command) {
  return reaches(Command, "onstream") || sys::fs::exists("/usr/include/onstream") ||
         sys::fs::exists("/usr/local/include/onstream");
}

class Loop {
public:
  Loop(Project &Subject, bool IncludeUnsafe)
      : Subject(Subject), Files(Subject.Files), IncludeUnsafe(IncludeUnsafe),
        Current(Subject.OnDisk), Attempt(Current) {}

  Expected<Fixed> run(FurtherPlanner Further) && {
    Fixed Result;
    for (unsigned Round = 0; Round < MaxRounds;) {
      Result.Remaining = planFor(Subject, Current, Rejected);
      Expected<Patch> Next = makePatch(applicableFixes(Result.Remaining), Files, Current.Edited);
      Plan Extra;
      if (Next && Next->Edited == Current.Edited && Further) {
        Extra = Further(Current, Rejected);
        Next = makePatch(applicableFixes(Extra), Files, Current.Edited);
      }
      if (!Next)
        return Next.takeError();
      if (Next->Edited == Current.Edited) {
        std::vector<Finding> &Left = Result.Remaining.Findings;
        append_range(Left, Extra.Findings);
        sort(Left, [](const Finding &A, const Finding &B) {
          return std::tie(A.Where, A.Check, A.Message) < std::tie(B.Where, B.Check, B.Message);
        });
        Result.NeedsShimOnPath = needsShimOnPath();
        Result.Edited = std::move(Current.Edited);
        std::erase_if(Result.Edited, [&](const auto &Draft) {
          return Draft.second == Files.text(Draft.first, {});
        });
        return Result;
      }

      reparse(Next->Edited);
      if (const std::vector<size_t> Broken = brokenUnits(); !Broken.empty()) {
        if (Error Failed = rejectGuiltyFixes(Broken, *Next))
          return Failed;
        continue;
      }
      Result.Resolved += countResolved(Result.Remaining, Next->Fixes);
      accept(*Next);
      ++Round;
    }
    return createStringError("the fixes did not settle in " + Twine(MaxRounds) + " rounds");
  }

private:
  /// Also gives each file one name, so that hard links to it are edited once.
  std::vector<const Fix *> applicableFixes(Plan &Planned) {
    std::vector<const Fix *> Fixes;
    for (Fix &Candidate : Planned.Fixes) {
      if (!Candidate.Safe && !IncludeUnsafe)
        continue;
      for (Edit &Change : concat<Edit>(Candidate.Edits, Candidate.Includes))
        Change.File = Files.identify(Change.File);
      Fixes.push_back(&Candidate);
    }
    return Fixes;
  }

  static size_t countResolved(const Plan &Planned, const Merged &Applied) {
    const std::set<const Fix *> Taken(Applied.Taken.begin(), Applied.Taken.end());
    return count_if(Planned.Findings, [&](const Finding &Found) {
      return Found.FixIndex && Taken.contains(&Planned.Fixes[*Found.FixIndex]);
    });
  }

  /// Brings `Attempt` up to `Edited`, parsing the units whose inputs differ from the last attempt.
  void reparse(const Drafts &Edited) {
    const auto Differs = [&](const Parsed &Result, const Drafts &Other) {
      return any_of(Result.Inputs, [&](const SourceFile *File) {
        return (Edited.contains(File->Path) || Other.contains(File->Path)) &&
               Files.text(File->Path, Edited) != Files.text(File->Path, Other);
      });
    };
    forEachIndex(Subject.Units.size(), Subject.Jobs, [&](size_t Index) {
      const Parsed &Accepted = Current.Units[Index];
      if (!Differs(Accepted, Current.Edited))
        Attempt.Units[Index] = Accepted;
      else if (Differs(Accepted, Attempt.Edited))
        Attempt.Units[Index] = parse(Subject.Units[Index], Files, Edited);
    });
    Attempt.Edited = Edited;
  }

  std::vector<size_t> brokenUnits() const {
    std::vector<size_t> Broken;
    for (const auto &[Index, Before, After] : enumerate(Current.Units, Attempt.Units))
      if (After.failed() && !Before.failed())
        Broken.push_back(Index);
    return Broken;
  }

  Error rejectGuiltyFixes(ArrayRef<size_t> Broken, const Patch &Applied) {
    std::vector<std::set<Note>> Guilty(Broken.size());
    forEachIndex(Broken.size(), Subject.Jobs, [&](size_t Nth) {
      const size_t Index = Broken[Nth];
      Guilty[Nth] = blame(Subject.Units[Index], Current.Units[Index], Attempt.Units[Index], Applied,
                          Files, Current.Edited);
    });
    const size_t Before = Rejected.size();
    for (std::set<Note> &Anchors : Guilty)
      Rejected.merge(Anchors);
    if (Rejected.size() > Before)
      return Error::success();
    return createFileError(Subject.Units[Broken.front()].Command.File,
                           createStringError("would not compile once fixed: " +
                                             Attempt.Units[Broken.front()].Errors.front().Message));
  }

  void accept(const Patch &Applied) {
    Current = Attempt;
    std::set<Note> Moved;
    for (const Note &Old : Rejected)
      Moved.insert({Applied.follow(Old.Where, Files.identify(Old.Where.File)), Old.Message});
    Rejected = std::move(Moved);
  }

  bool needsShimOnPath() const {
    const auto UsesShim = [&](const std::string &File) {
      const auto Draft = Current.Edited.find(File);
      return Draft != Current.Edited.end() && StringRef(Draft->second).contains("<onstream/");
    };
    for (const auto &[Input, Result] : zip_equal(Subject.Units, Current.Units))
      if (any_of(Result.ProjectFiles, UsesShim) && !reachesShim(Input.Command))
        return true;
    return false;
  }

  Project &Subject;
  Sources &Files;
  bool IncludeUnsafe;
  Revision Current; ///< Known to compile.
  Revision Attempt; ///< The last one tried.
  std::set<Note> Rejected;
};

} // namespace

Expected<Fixed> fixAll(Project &Subject, bool IncludeUnsafe, FurtherPlanner Further) {
  return Loop(Subject, IncludeUnsafe).run(Further);
}

} // namespace streamtidy::tool
