#include "tool/report/Preview.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

std::vector<NewLines> changedLines(ArrayRef<Edit> Edits, LineTables &Sources) {
  std::vector<NewLines> Changes;
  while (!Edits.empty()) {
    const LineTable &Source = Sources[Edits.front().File];
    const unsigned First = Source.lineAt(Edits.front().Offset);
    NewLines Change{Edits.front().File, First, First};
    size_t Copied = Source.start(First);
    while (!Edits.empty() && Edits.front().File == Change.File &&
           Source.lineAt(Edits.front().Offset) == Change.Last) {
      const Edit &Next = Edits.consume_front();
      Change.Text += Source.text().slice(Copied, Next.Offset);
      Change.Text += Next.Text;
      Copied = Next.Offset + Next.Length;
      Change.Last = Source.lineAt(Copied);
    }
    Change.Text += Source.text().slice(Copied, Source.end(Change.Last));
    Changes.push_back(std::move(Change));
  }
  return Changes;
}

} // namespace

Previews::Previews(const Plan &Planned, LineTables &Sources) : Groups(Planned.Fixes.size()) {
  for (const Finding &Found : Planned.Findings) {
    if (!Found.FixIndex)
      continue;
    Group &Shared = Groups[*Found.FixIndex];
    if (Shared.Members.empty())
      Shared.Changes = changedLines(Planned.Fixes[*Found.FixIndex].Edits, Sources);
    Shared.Members.emplace_back(Found.Where.File, Found.Where.Line);
  }
}

ArrayRef<NewLines> Previews::of(const Finding &Found) const {
  const Group &Shared = Groups[*Found.FixIndex];
  const ArrayRef<NewLines> Changes = Shared.Changes;
  const auto Reaching = [&](Line Where) {
    return partition_point(
        Changes, [&](const NewLines &Change) { return Line(Change.File, Change.Last) < Where; });
  };
  const Line Own(Found.Where.File, Found.Where.Line);
  const auto Next = upper_bound(Shared.Members, Own);
  const NewLines *Begin = Reaching(Own);
  const NewLines *End = Next == Shared.Members.end() ? Changes.end() : Reaching(*Next);
  // The lines above must not crowd out the finding's own.
  if (Own == Shared.Members.front())
    Begin -= std::min<size_t>(Begin - Changes.begin(), PreviewLength - 1);
  return {Begin, End};
}

} // namespace streamtidy::tool
