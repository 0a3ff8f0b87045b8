#include "tool/Output.h"

#include "tool/nvcc/Paths.h"
#include "tool/report/Root.h"
#include "tool/report/Sarif.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

Manual manual() {
  return {
#include "CheckPages.inc"
  };
}

void print(const Report &Result, Format Style, StringRef Root, TextOfFile TextOf) {
  // Unbuffered, each word of a report would be a system call.
  outs().SetBuffered();
  switch (Style) {
  case Format::Text:
    printFindings(Result, TextOf, outs());
    break;
  case Format::Json:
    printJson(Result, outs());
    break;
  case Format::Sarif:
    printSarif(Result, manual(), Root, TextOf, outs());
    break;
  case Format::GitHub:
    printAnnotations(Result, Root, TextOf, outs());
    break;
  }
  outs().SetUnbuffered();
}

} // namespace

FormatOption::FormatOption(Command &Owner)
    : Owned(Owner, "format", cl::desc("The form of the report"), cl::init(Format::Text),
            cl::values(clEnumValN(Format::Text, "text", "For people (default)"),
                       clEnumValN(Format::Json, "json", "For programs"),
                       clEnumValN(Format::Sarif, "sarif", "SARIF 2.1.0, for code scanning"),
                       clEnumValN(Format::GitHub, "github", "Annotations, in GitHub Actions"))) {}

void printReport(const Report &Result, Format Style, Project &Subject, const Drafts &Edited) {
  print(Result, Style, rootOf(Subject),
        [&](StringRef File) { return Subject.Files.text(File, Edited); });
}

void printFatal(const Report &Result, Format Style) {
  print(Result, Style, currentDirectory(), nullptr);
}

} // namespace streamtidy::tool
