#include "tool/engine/Planning.h"

#include "tool/engine/Includers.h"
#include "tool/nvcc/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

std::string describe(const Note &Error) {
  const Place &Where = Error.Where;
  if (Where.File.empty())
    return Error.Message;
  return formatv("{0}:{1}:{2}: {3}", Where.File, Where.Line, Where.Column, Error.Message);
}

} // namespace

Plan planFor(Project &Subject, const Revision &State, std::set<Note> Rejected) {
  std::vector<const UnitSummary *> Summaries;
  std::set<std::string> Included;
  std::map<std::string, StringRef> FailedReader;
  for (const auto &[Input, Result] : zip_equal(Subject.Units, State.Units)) {
    for (const auto &Summary : Result.Summaries)
      Summaries.push_back(Summary.get());
    if (Subject.isUnderPaths(realPath(Input.Command.File)))
      Included.insert(Result.ProjectFiles.begin(), Result.ProjectFiles.end());
    if (Result.failed())
      for (const SourceFile *File : Result.Inputs)
        FailedReader.try_emplace(File->Path, Input.Command.File);
  }
  for (const Failure &Entry : Subject.Unreadable) {
    FailedReader.try_emplace(Subject.Files.identify(Entry.File), Entry.File);
    for (const std::string &Header : likelyHeaders({.File = Entry.File}, Subject.Files))
      FailedReader.try_emplace(Subject.Files.identify(Header), Entry.File);
  }

  PlanOptions Options{
      .WholeProject = Subject.IsComplete && none_of(State.Units, std::mem_fn(&Parsed::failed)),
      .IsSelected =
          [&](StringRef File) {
            return Subject.isUnderPaths(File) || Included.contains(Subject.Files.identify(File));
          },
      .Rejected = std::move(Rejected)};
  for (;;) {
    Plan Result = plan(Summaries, Options);
    const size_t Before = Options.Rejected.size();
    for (const Fix &Candidate : Result.Fixes)
      for (const Edit &Change : concat<const Edit>(Candidate.Edits, Candidate.Includes))
        if (const auto Reader = FailedReader.find(Subject.Files.identify(Change.File));
            Reader != FailedReader.end())
          for (const Place &Anchor : Candidate.Anchors)
            Options.Rejected.insert({Anchor, formatv("'{0}' reads '{1}' and could not be analysed",
                                                     sys::path::filename(Reader->second),
                                                     sys::path::filename(Change.File))});
    if (Options.Rejected.size() == Before)
      return Result;
  }
}

std::vector<Failure> failuresOf(const Project &Subject) {
  std::set<Failure> Failures(Subject.Unreadable.begin(), Subject.Unreadable.end());
  for (const auto &[Input, Result] : zip_equal(Subject.Units, Subject.OnDisk.Units))
    if (Result.failed())
      Failures.insert({realPath(Input.Command.File), describe(Result.Errors.front())});
  return {Failures.begin(), Failures.end()};
}

size_t analysedFiles(const Project &Subject) {
  std::set<std::string> Files;
  for (const Unit &Input : Subject.Units)
    Files.insert(realPath(Input.Command.File));
  for (const Failure &Failed : failuresOf(Subject))
    Files.erase(Failed.File);
  return Files.size();
}

} // namespace streamtidy::tool
