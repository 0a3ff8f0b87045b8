#include "tool/migrate/Idiom.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace streamtidy::tool {

static const StreamStyle Raw{.Name = "stream", .Type = "cudaStream_t", .Forms = {Hole, Hole}};

std::string filled(StringRef Text, StringRef Filling) { return join(split(Text, Hole), Filling); }

static const StreamStyle &commonest(const std::map<Place, const StreamStyle *> &Parameters,
                                    std::string StreamStyle::*Part) {

  StringMap<unsigned> Counts;
  const StreamStyle *Best = &Raw;
  for (const StreamStyle *Next : make_second_range(Parameters))
    if (const unsigned Count = ++Counts[Next->*Part]; Count > Counts.lookup(Best->*Part))
      Best = Next;
  return *Best;
}

Idiom::Idiom(const Graph &Calls) : Calls(Calls) {
  std::map<Place, const StreamStyle *> Parameters;
  for (const UnitSummary *Unit : Calls.units())
    for (const StreamStyle &Next : Unit->Threading.Styles)
      Parameters.try_emplace(Next.Where, &Next);
  Usual = commonest(Parameters, &StreamStyle::Type);
  Usual.Name = commonest(Parameters, &StreamStyle::Name).Name;
}

StreamStyle Idiom::styleFor(const Family &Functions) const {
  const bool IsVisible = all_of(Functions.Prototypes, [&](const Prototype *Next) {
    return is_contained(Next->VisibleTypes, Usual.Type);
  });
  StreamStyle Style = IsVisible ? Usual : Raw;
  Style.Name = freeName(Functions, Usual.Name);
  Style.Forms.Text = Style.Name;
  Style.Forms.Handle = filled(Style.Forms.Handle, Style.Name);
  return Style;
}

std::string Idiom::freeName(const Family &Functions, StringRef Wanted) const {
  std::string Name = Wanted.str();
  const auto IsTaken = [&](unsigned Member) {
    return Calls.nodes()[Member].Code->Names.contains(Name);
  };
  for (unsigned Attempt = 1; any_of(Functions.Members, IsTaken); ++Attempt)
    Name = ("outer_" + Wanted).str() + (Attempt > 1 ? utostr(Attempt) : "");
  return Name;
}

} // namespace streamtidy::tool
