#pragma once

#include "checks/analysis/Ordering.h"
#include "checks/rewrite/Site.h"

#include "llvm/ADT/IntEqClasses.h"

namespace streamtidy {

/// Why a fix is not safe.
struct Standing {
  Verdict Level = Verdict::Safe;
  Note Why;

  void lower(Verdict To, const Place &Where, llvm::StringRef Reason);
};

/// The sites of all units, gathered twice. A *change* is the sites that edit the same text or the
/// same vector type: if one is withheld, all are. A *group* is the changes that move to one
/// stream: if one is not safe, none is.
class Groups : public Proposal {
public:
  Groups(llvm::ArrayRef<const UnitSummary *> Units, const Program &Whole,
         const PlanOptions &Options);

  bool fixes(unsigned Unit, unsigned Site) override { return isApplied(idOf(Unit, Site)); }
  bool allows(Move Candidate) override {
    return ByGroup[groupOf(Candidate)].Level == Verdict::Safe;
  }
  bool replaces(Key Vector) override;
  void object(Move Candidate, const Place &Where, llvm::StringRef Reason) override;

  struct Member {
    const Site *Is = nullptr;
    unsigned Unit = 0;
    /// False for a template's site that an instantiation speaks for.
    bool Counts = true;
  };
  llvm::ArrayRef<Member> members() const { return Members; }
  unsigned idOf(unsigned Unit, unsigned Site) const { return FirstIds[Unit] + Site; }
  std::optional<unsigned> idOf(Key Vector) const;
  unsigned groupOf(unsigned Id) const { return Sets[Id]; }
  unsigned groupOf(Move Candidate) const;
  unsigned groupCount() const { return Sets.getNumClasses(); }

  /// Whether the site's change has a finding, and edits to offer for it.
  bool isOffered(unsigned Id) const;
  bool isApplied(unsigned Id) const {
    return isOffered(Id) && standingOf(Id).Level == Verdict::Safe;
  }
  const Standing &standingOf(unsigned Id) const;

private:
  using MoveKey = std::pair<Place, std::string>;
  static MoveKey keyOf(const FunctionSummary &Function, unsigned Stream);
  unsigned addNode();
  unsigned nodeOf(Key Vector);

  void joinChanges();
  void joinGroups();
  void weighSites();
  void weighAgreement();
  void weighVectors();
  void weighNullArguments();
  void weighGroups();

  llvm::ArrayRef<const UnitSummary *> Units;
  const Program &Whole;
  const PlanOptions &Options;
  std::vector<Member> Members;
  std::vector<unsigned> FirstIds;
  unsigned NodeCount = 0;
  llvm::DenseMap<Key, unsigned> Vectors;
  std::map<MoveKey, unsigned> Moves;
  std::map<std::pair<llvm::StringRef, Place>, std::vector<unsigned>> ByAnchor;
  llvm::IntEqClasses Changes;
  llvm::IntEqClasses Sets;
  std::vector<Standing> ByChange;
  std::vector<Standing> ByGroup;
  std::vector<bool> HasFinding;
};

} // namespace streamtidy
