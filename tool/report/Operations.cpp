#include "tool/report/Operations.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace streamtidy::tool {

// These two are found by argument-dependent lookup, which sees no unnamed namespace.
static bool fromJSON(const json::Value &Value, Operation &Result, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("operation", Result.Name) && Fields.map("count", Result.Count) &&
         Fields.map("file", Result.File) && Fields.map("line", Result.Line) &&
         Fields.map("function", Result.Function) && Fields.map("module", Result.Module);
}

static json::Value toJSON(const Operation &Seen) {
  return json::Object{{"operation", Seen.Name},    {"count", Seen.Count},
                      {"file", Seen.File},         {"line", Seen.Line},
                      {"function", Seen.Function}, {"module", Seen.Module}};
}

Expected<std::vector<Operation>> readOperations(StringRef Log) {
  const auto Key = [](const Operation &Seen) {
    return std::tuple(Seen.File, Seen.Line, Seen.Function, Seen.Module, Seen.Name);
  };
  std::map<decltype(Key({})), Operation> Sums;
  for (const StringRef Line : split(Log, '\n')) {
    if (Line.empty())
      continue;
    auto Seen = json::parse<Operation>(validUtf8(Line));
    if (!Seen)
      return createStringError("the audit's report is damaged: " + toString(Seen.takeError()));
    if (const auto [Sum, IsNew] = Sums.try_emplace(Key(*Seen), *Seen); !IsNew)
      Sum->second.Count += Seen->Count;
  }
  const auto Operations = make_second_range(Sums);
  return std::vector<Operation>(Operations.begin(), Operations.end());
}

void printOperations(ArrayRef<Operation> Seen, ArrayRef<Failure> Failures, Format Style,
                     raw_ostream &Out) {
  uint64_t Total = 0;
  for (const Operation &Next : Seen)
    Total += Next.Count;
  if (Style == Format::Json) {
    json::OStream(Out, 2).value(json::Object{
        {"total", Total}, {"operations", json::Array(Seen)}, {"errors", json::Array(Failures)}});
    Out << '\n';
    return;
  }
  for (const Operation &Next : Seen) {
    Out << printable(displayPath(Next.File.value_or(Next.Module)));
    if (Next.Line)
      Out << ':' << *Next.Line;
    Out << ": " << printable(Next.Name) << " on the default stream, "
        << counted(Next.Count, "time");
    if (Next.Function)
      Out << ", in " << printable(*Next.Function);
    Out << '\n';
  }
  Out << counted(Total, "default-stream operation") << " from " << counted(Seen.size(), "place")
      << ".\n";
}

} // namespace streamtidy::tool
