#include "tool/report/Report.h"

#include "tool/nvcc/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

/// One line of source, or of a file name, with each tab as wide as the next.
std::string shown(StringRef Text) { return join(split(printable(Text), '\t'), "    "); }

void printLine(const Place &Where, StringRef Source, raw_ostream &Out) {
  const size_t Start = Source.find_last_of("\r\n", Where.Offset) + 1;
  StringRef Before = Source.slice(Start, Where.Offset);
  Before.consume_front("\xEF\xBB\xBF");
  const StringRef Rest =
      Source.substr(Where.Offset).take_until([](char C) { return C == '\r' || C == '\n'; });
  const std::string Lead = shown(Before);
  const std::string Number = formatv("{0,5}", Where.Line);
  Out << Number << " | " << Lead << shown(Rest) << '\n';
  Out.indent(Number.size()) << " | ";
  Out.indent(std::max(sys::unicode::columnWidthUTF8(Lead), 0)) << "^\n";
}

void printHeading(const Place &Where, StringRef Level, StringRef Message, raw_ostream &Out) {
  Out << formatv("{0}:{1}:{2}: {3}: {4}\n", printable(displayPath(Where.File)), Where.Line,
                 Where.Column, Level, printable(Message));
}

} // namespace

std::string counted(size_t Count, StringRef Noun) {
  return formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : "s");
}

std::string displayPath(StringRef Path) {
  static const std::string Here = currentDirectory() + '/';
  Path.consume_front(Here);
  return Path.str();
}

std::string printable(StringRef Text) {
  std::string Result;
  while (!Text.empty()) {
    StringRef Next = Text.take_front(getNumBytesForUTF8(Text.front()));
    if (Next == "\t" || sys::unicode::columnWidthUTF8(Next) >= 0) {
      Result += Next;
    } else {
      Next = Next.take_front();
      Result += '<' + toHex(Next) + '>';
    }
    Text = Text.drop_front(Next.size());
  }
  return Result;
}

void printFindings(const Report &Result, TextOfFile TextOf, raw_ostream &Out) {
  for (const Finding &Found : Result.Planned.Findings) {
    printHeading(Found.Where, "warning", Found.Message + " [" + Found.Check + ']', Out);
    printLine(Found.Where, TextOf(Found.Where.File), Out);
    for (const Note &Remark : Found.Notes) {
      const Place &Where = Remark.Where.File.empty() ? Found.Where : Remark.Where;
      printHeading(Where, "note", Remark.Message, Out);
      if (Where != Found.Where)
        printLine(Where, TextOf(Where.File), Out);
    }
  }
}

void printFailures(ArrayRef<Failure> Failures, raw_ostream &Out) {
  for (const Failure &Failed : Failures) {
    // A cause in the file itself starts with its place.
    StringRef Message = Failed.Message;
    std::string Where = Failed.File.empty() ? "streamtidy" : displayPath(Failed.File);
    if (Message.consume_front(Failed.File + ':')) {
      const auto [Position, Cause] = Message.split(": ");
      Where += ':' + Position.str();
      Message = Cause;
    }
    Out << printable(Where) << ": error: " << printable(Message) << '\n';
  }
}

void printUnlisted(ArrayRef<std::string> Files, raw_ostream &Out) {
  for (const StringRef File : Files)
    Out << printable(displayPath(File))
        << ": note: not analysed, as the database does not list it; name it to have it analysed\n";
}

std::string summaryOf(const Report &Result, StringRef Where) {
  const std::vector<Finding> &Findings = Result.Planned.Findings;
  const auto CountFixes = [&](bool Safe) {
    return count_if(Findings, [&](const Finding &Found) { return Result.isSafe(Found) == Safe; });
  };
  std::string Summary =
      (Findings.empty() ? "No findings" : counted(Findings.size(), "finding")) + ' ' + Where.str();
  if (!Result.Failures.empty())
    Summary += ", and " + counted(Result.Failures.size(), "error");

  const size_t Safe = CountFixes(true);
  const size_t Unsafe = CountFixes(false);
  if (Safe)
    Summary += formatv("; `streamtidy fix` fixes {0}", Safe);
  if (Safe && Unsafe)
    Summary += formatv(", and {0} more with --unsafe-fixes", Unsafe);
  else if (Unsafe)
    Summary += formatv("; review `streamtidy fix --unsafe-fixes --diff` for {0}", Unsafe);
  else if (!Safe && !Findings.empty())
    Summary += formatv("; see `streamtidy explain {0}`", Findings.front().Check);
  return Summary + '.';
}

} // namespace streamtidy::tool
