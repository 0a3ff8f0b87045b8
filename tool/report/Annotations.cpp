#include "tool/report/Report.h"
#include "tool/report/Root.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

/// GitHub decodes these and no others, so this is not a URI's encoding.
std::string escaped(StringRef Text, StringRef Special) {
  std::string Result;
  for (const char C : validUtf8(Text))
    Result += Special.contains(C) ? '%' + toHex(StringRef(&C, 1)) : std::string(1, C);
  return Result;
}

std::string property(StringRef Text) { return escaped(Text, "%\r\n:,"); }
std::string message(StringRef Text) { return escaped(Text, "%\r\n"); }

} // namespace

void printAnnotations(const Report &Result, StringRef Root, TextOfFile TextOf, raw_ostream &Out) {
  LineTables Sources(TextOf);
  // The log shows the message alone, so that names the place too.
  const auto Located = [&](const Place &Where, StringRef Message) {
    return printable(
        formatv("{0}:{1}:{2}: {3}", pathFrom(Root, Where.File), Where.Line, Where.Column, Message)
            .str());
  };
  for (const Finding &Found : Result.Planned.Findings) {
    const Place &Where = Found.Where;
    std::string Text = Located(Where, Found.Message + " [" + Found.Check + ']');
    for (const Note &Remark : Found.Notes)
      Text += '\n' + Located(placeOf(Remark, Found), "note: " + Remark.Message);
    Out << formatv("::warning file={0},line={1},col={2},title={3}::{4}\n",
                   property(pathFrom(Root, Where.File)), Where.Line,
                   Sources[Where.File].columnAt(Where.Offset), Found.Check, message(Text));
  }
  for (const Failure &Failed : Result.Failures) {
    Out << "::error ";
    if (!Failed.File.empty())
      Out << "file=" << property(pathFrom(Root, Failed.File)) << ',';
    Out << "title=streamtidy::" << message(printable(Failed.Message)) << '\n';
  }
}

} // namespace streamtidy::tool
