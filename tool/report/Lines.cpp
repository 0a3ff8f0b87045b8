#include "tool/report/Lines.h"

#include "tool/report/Report.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace streamtidy::tool {

LineTable::LineTable(StringRef Text) : Text(Text) {
  StringRef Rest = Text;
  Rest.consume_front("\xEF\xBB\xBF");
  do {
    Starts.push_back(Text.size() - Rest.size());
    Lines.push_back(Rest.take_until([](char C) { return C == '\r' || C == '\n'; }));
    Rest = Rest.drop_front(Lines.back().size());
  } while (Rest.consume_front("\r\n") || Rest.consume_front("\r") || Rest.consume_front("\n"));
}

unsigned LineTable::lineAt(size_t Offset) const {
  return std::max<unsigned>(upper_bound(Starts, Offset) - Starts.begin(), 1);
}

unsigned LineTable::columnAt(size_t Offset) const {
  return 1 + count_if(validUtf8(Text.slice(start(lineAt(Offset)), Offset)),
                      [](char C) { return (C & 0xC0) != 0x80; });
}

std::string LineTable::code(unsigned Line) const {
  constexpr size_t MostBytes = 200;
  std::string Code;
  StringRef Rest = (*this)[Line];
  for (size_t Taken = 0; Taken < MostBytes; ++Taken) {
    const StringRef Next = Rest.ltrim();
    if (Next.empty() || Next.starts_with("//"))
      break;
    if (Taken > 0 && Next.size() < Rest.size())
      Code += ' ';
    Code += Next.front();
    Rest = Next.drop_front();
  }
  return validUtf8(Code);
}

const LineTable &LineTables::operator[](StringRef File) {
  return Tables.try_emplace(File, TextOf(File)).first->second;
}

std::string squeezed(StringRef Code) {
  std::string Result = Code.str();
  std::erase_if(Result, isSpace);
  return Result;
}

} // namespace streamtidy::tool
