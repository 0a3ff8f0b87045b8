#include "tool/report/Changes.h"

#include "tool/report/Root.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

/// Runs git, without the programs that a repository's settings name.
class Git {
public:
  static Expected<Git> in(StringRef Checkout) {
    const ErrorOr<std::string> Program = sys::findProgramByName("git");
    if (!Program)
      return createStringError("--changed-since needs git on PATH");
    Git Result;
    Result.Prefix = {*Program, "-C", Checkout.str(), "-c", "core.fsmonitor="};
    // git passes each changed file through its filters, and has no switch to turn them all off.
    Expected<std::string> Settings = Result.run({"config", "--list", "--name-only", "-z"});
    if (!Settings)
      return Settings.takeError();
    for (const StringRef Name : split(*Settings, '\0')) {
      if (!Name.starts_with("filter."))
        continue;
      if (Name.contains('='))
        return createStringError("cannot turn off git's '" + Name + "', as its name holds '='");
      append_values(Result.Prefix, "-c", Name.str() + '=');
    }
    return Result;
  }

  /// Its output. Status 1 is git's way to say that there is none.
  Expected<std::string> run(ArrayRef<StringRef> Arguments) const {
    SmallString<128> Paths[2];
    FileRemover Removers[2];
    for (auto [Path, Remover] : zip_equal(Paths, Removers)) {
      if (const std::error_code Failed = sys::fs::createTemporaryFile("streamtidy-git", "", Path))
        return createStringError("cannot create a temporary file: " + Failed.message());
      Remover.setFile(Path);
    }
    std::vector<StringRef> Words(Prefix.begin(), Prefix.end());
    append_range(Words, Arguments);
    std::string Problem;
    const int Status =
        sys::ExecuteAndWait(Words.front(), Words, std::nullopt,
                            {StringRef(), Paths[0].str(), Paths[1].str()}, 0, 0, &Problem);
    const bool Answered = Status == 0 || Status == 1;
    const auto Text = MemoryBuffer::getFile(Paths[Answered ? 0 : 1]);
    if (!Text)
      return createStringError("cannot read git's output: " + Text.getError().message());
    if (!Answered)
      return createStringError("git " + Arguments.front() + " failed: " + Problem +
                               join(split((*Text)->getBuffer().trim(), '\n'), " "));
    return (*Text)->getBuffer().rtrim('\n').str();
  }

private:
  std::vector<std::string> Prefix;
};

Expected<std::string> startingCommit(const Git &Repository, StringRef Revision) {
  std::string Commit;
  if (!Revision.starts_with("-"))
    if (Error Failed = Repository.run({"rev-parse", "--verify", "-q", Revision.str() + "^{commit}"})
                           .moveInto(Commit))
      return Failed;
  if (Commit.empty() || !all_of(Commit, isHexDigit))
    return createStringError("--changed-since: git knows no commit '" + Revision +
                             "'; a shallow clone has to fetch it first");
  // In a shallow clone the two may have no history in common.
  Expected<std::string> Fork = Repository.run({"merge-base", Commit, "HEAD"});
  if (Fork && Fork->empty())
    return Commit;
  return Fork;
}

/// git quotes an odd name as C does, and ends one that holds a space with a tab.
std::string unquoted(StringRef Name) {
  Name.consume_back("\t");
  if (!Name.consume_front("\"") || !Name.consume_back("\""))
    return Name.str();
  std::string Result;
  while (!Name.empty()) {
    const bool IsEscape = Name.consume_front("\\");
    const size_t Letter = StringRef("abtnvfr").find(Name.front());
    unsigned char Next = IsEscape && Letter != StringRef::npos ? '\a' + Letter : Name.front();
    const bool IsOctal = IsEscape && !Name.take_front(3).getAsInteger(8, Next);
    Result += Next;
    Name = Name.drop_front(IsOctal ? 3 : 1);
  }
  return Result;
}

} // namespace

Expected<Changes> Changes::since(StringRef Revision, StringRef Checkout) {
  Expected<Git> Repository = Git::in(Checkout);
  if (!Repository)
    return Repository.takeError();
  Expected<std::string> Start = startingCommit(*Repository, Revision);
  if (!Start)
    return Start.takeError();
  // Unlike `git diff`, this follows no settings of taste, and does not write the index.
  Expected<std::string> Patch =
      Repository->run({"diff-index", "--patch", "--unified=0", "--find-renames", "-l0",
                       "--diff-filter=d", "--text", "--ignore-cr-at-eol", "--ignore-submodules",
                       "--no-ext-diff", "--no-textconv", *Start, "--"});
  if (!Patch)
    return Patch.takeError();
  Expected<std::string> Others =
      Repository->run({"ls-files", "--others", "--exclude-standard", "-z"});
  if (!Others)
    return Others.takeError();

  Changes Result;
  Result.Checkout = Checkout;
  Result.readPatch(*Patch);
  for (const StringRef Name : split(*Others, '\0'))
    Result.Untracked.insert(Name);
  return Result;
}

void Changes::readPatch(StringRef Patch) {
  std::vector<unsigned> *Added = nullptr;
  unsigned Number = 0;
  for (StringRef Line : split(Patch, '\n')) {
    // Only in a file's header is `+++` not an added line.
    if (Line.starts_with("diff --git "))
      Added = nullptr;
    else if (!Added && Line.consume_front("+++ "))
      Added = &Lines[StringRef(unquoted(Line)).split('/').second];
    else if (Line.starts_with("@@ "))
      Line.split('+').second.consumeInteger(10, Number);
    else if (Added && Line.starts_with("+"))
      Added->push_back(Number++);
    else if (Line.empty() || Line.starts_with(" "))
      ++Number;
  }
}

bool Changes::contains(const Place &Where) const {
  const StringRef Path = pathFrom(Checkout, Where.File);
  const auto Added = Lines.find(Path);
  return Untracked.contains(Path) ||
         (Added != Lines.end() && binary_search(Added->second, Where.Line));
}

} // namespace streamtidy::tool
