#include "tool/report/Report.h"
#include "tool/report/Root.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

struct Tally {
  size_t Findings = 0;
  size_t Safe = 0;
  size_t Unsafe = 0;
};

void printTable(const Report &Result, StringRef Heading,
                function_ref<StringRef(const Finding &)> RowOf, raw_ostream &Out) {
  std::map<StringRef, Tally> Tallies;
  for (const Finding &Found : Result.Planned.Findings) {
    Tally &Row = Tallies[RowOf(Found)];
    ++Row.Findings;
    if (const std::optional<bool> Safe = Result.isSafe(Found))
      ++(*Safe ? Row.Safe : Row.Unsafe);
  }
  std::vector<std::pair<StringRef, Tally>> Rows(Tallies.begin(), Tallies.end());
  sort(Rows, [](const auto &A, const auto &B) {
    return std::pair(B.second.Findings, A.first) < std::pair(A.second.Findings, B.first);
  });

  constexpr const char *Columns = "{0,8}  {1,8}  {2,10}  {3}\n";
  Out << formatv(Columns, "findings", "safe fix", "unsafe fix", Heading);
  for (const auto &[Name, Row] : Rows)
    Out << formatv(Columns, Row.Findings, Row.Safe, Row.Unsafe, printable(Name));
  Out << '\n';
}

} // namespace

void printStatistics(const Report &Result, StringRef Root, raw_ostream &Out) {
  if (Result.Planned.Findings.empty())
    return;
  const auto CheckOf = [](const Finding &Found) -> StringRef { return Found.Check; };
  const auto FolderOf = [&](const Finding &Found) {
    const StringRef Folder = pathFrom(Root, sys::path::parent_path(Found.Where.File));
    return Folder.empty() ? "." : Folder;
  };
  printTable(Result, "check", CheckOf, Out);
  printTable(Result, "folder", FolderOf, Out);
}

} // namespace streamtidy::tool
