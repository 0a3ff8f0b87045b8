#include "tool/report/Diff.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Transforms/Utils/LongestCommonSequence.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

constexpr size_t Context = 3;
/// The memory of the line matcher grows with the square of its input.
constexpr size_t Window = 1000;

struct Row {
  char Sign;
  StringRef Line; ///< With its line end, if it has one.
};

using Lines = std::vector<std::pair<size_t, StringRef>>;

Lines linesOf(StringRef Text) {
  Lines Result;
  while (!Text.empty()) {
    const StringRef Line = Text.take_front(std::min(Text.find('\n'), Text.size()) + 1);
    Result.emplace_back(Result.size(), Line);
    Text = Text.drop_front(Line.size());
  }
  return Result;
}

std::vector<Row> compare(const Lines &Old, const Lines &New) {
  std::vector<Row> Rows;
  size_t InOld = 0;
  size_t InNew = 0;
  const auto ChangeUpTo = [&](size_t OldEnd, size_t NewEnd) {
    for (; InOld < OldEnd; ++InOld)
      Rows.push_back({'-', Old[InOld].second});
    for (; InNew < NewEnd; ++InNew)
      Rows.push_back({'+', New[InNew].second});
  };
  while (InOld < Old.size() || InNew < New.size()) {
    const auto Before = ArrayRef(Old).drop_front(InOld).take_front(Window);
    const auto After = ArrayRef(New).drop_front(InNew).take_front(Window);
    std::vector<std::pair<size_t, size_t>> Common;
    longestCommonSequence<size_t, StringRef>(
        Before, After, std::equal_to<StringRef>(),
        [&](size_t A, size_t B) { Common.emplace_back(A, B); });
    if (Common.empty())
      ChangeUpTo(InOld + Before.size(), InNew + After.size());
    sort(Common);
    // Matches near the end of a window may be forced by where it was cut.
    if (Before.size() == Window || After.size() == Window)
      Common.resize((Common.size() + 1) / 2);
    for (const auto &[A, B] : Common) {
      ChangeUpTo(A, B);
      Rows.push_back({' ', Old[InOld++].second});
      ++InNew;
    }
  }
  return Rows;
}

/// As git writes it: quoted if it must be, and ended by a tab if it holds a space.
std::string headerName(const std::string &Path) {
  if (none_of(Path, [](unsigned char C) { return C < ' ' || C == '"' || C == '\\'; }))
    return StringRef(Path).contains(' ') ? Path + '\t' : Path;
  std::string Quoted;
  raw_string_ostream Out(Quoted);
  Out << '"';
  Out.write_escaped(Path) << '"';
  return Quoted;
}

size_t countWithout(char Sign, ArrayRef<Row> Rows) {
  return count_if(Rows, [&](const Row &Next) { return Next.Sign != Sign; });
}

} // namespace

void printDiff(StringRef Path, StringRef Old, StringRef New, raw_ostream &Out) {
  Out << "--- " << headerName("a/" + Path.str()) << "\n+++ " << headerName("b/" + Path.str())
      << '\n';
  const std::vector<Row> Rows = compare(linesOf(Old), linesOf(New));
  for (size_t At = 0; At < Rows.size(); ++At) {
    if (Rows[At].Sign == ' ')
      continue;
    const size_t Begin = At - std::min(At, Context);
    for (size_t Next = At; Next < Rows.size() && Next <= At + (2 * Context) + 1; ++Next)
      if (Rows[Next].Sign != ' ')
        At = Next;
    const ArrayRef<Row> Earlier = ArrayRef(Rows).take_front(Begin);
    const ArrayRef<Row> Hunk = ArrayRef(Rows).take_front(At + 1 + Context).drop_front(Begin);
    const auto Range = [&](char Other) {
      const size_t Length = countWithout(Other, Hunk);
      return utostr(countWithout(Other, Earlier) + (Length ? 1 : 0)) + ',' + utostr(Length);
    };
    Out << formatv("@@ -{0} +{1} @@\n", Range('+'), Range('-'));
    for (const auto &[Sign, Line] : Hunk)
      Out << Sign << Line << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
  }
}

} // namespace streamtidy::tool
