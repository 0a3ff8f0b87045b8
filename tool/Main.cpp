#include "tool/Command.h"
#include "tool/nvcc/Toolkit.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace streamtidy::tool;

namespace {

constexpr StringRef Overview =
    R"(finds default-stream work and 32-bit index faults in CUDA C++, and fixes them

  streamtidy init                        set up the project in this folder
  streamtidy check -p build              check every file of build/compile_commands.json
  streamtidy check k.cu -- -Iinclude     check one file, with flags for nvcc or Clang
  streamtidy fix -p build --diff         show the safe fixes
  streamtidy fix -p build src/solver     apply those of one folder
  streamtidy migrate -p build --diff     show how a stream would be passed down from main
  streamtidy explain cuda-thrust-policy  print the manual page of a check
  streamtidy audit -- ./app              list the default-stream work of a run

Exit status: 0 nothing to report, 1 findings, 2 something could not be analysed or written.
)";

void printVersion(raw_ostream &Out) {
  Out << "streamtidy " STREAMTIDY_VERSION "\nLLVM " LLVM_VERSION_STRING "\n";
  if (const std::optional<std::string> Toolkit = findToolkit({}))
    Out << "CUDA " << toolkitVersion(*Toolkit) << "\nCUDA Toolkit " << *Toolkit << '\n';
  else
    Out << NoToolkit << '\n';
}

Expected<Exit> run(Command *Chosen, const AfterDashes &Rest) {
  if (!Chosen)
    return createStringError("name a command, such as check or fix; see --help");
  if (Rest && !Chosen->takesDashes())
    return createStringError(Chosen->getName() + " takes no arguments after `--`");
  return Chosen->run(Rest);
}

Exit reportFatal(const Command *Chosen, Error Fatal) {
  Report Result;
  handleAllErrors(
      std::move(Fatal),
      [&](const FileError &Cause) {
        Result.Failures.push_back({Cause.getFileName().str(), Cause.messageWithoutFileInfo()});
      },
      [&](const ErrorInfoBase &Cause) { Result.Failures.push_back({"", Cause.message()}); });
  if (Chosen)
    Chosen->reportFatal(Result);
  printFailures(Result.Failures, errs());
  return Exit::Trouble;
}

} // namespace

int main(int Count, const char **Words) {
  const char **Dashes = std::find(Words, Words + Count, StringRef("--"));
  AfterDashes Rest;
  if (Dashes != Words + Count)
    Rest.emplace(Dashes + 1, Words + Count);

  cl::HideUnrelatedOptions(category());
  cl::SetVersionPrinter(printVersion);
  if (!cl::ParseCommandLineOptions(static_cast<int>(Dashes - Words), Words, Overview, &errs()))
    return to_underlying(Exit::Trouble);

  // Unbuffered, stdout keeps its order with stderr in a log that takes both.
  outs().SetUnbuffered();
  Command *Chosen = nullptr;
  for (Command *Candidate : Command::all())
    if (*Candidate)
      Chosen = Candidate;
  Expected<Exit> Status = run(Chosen, Rest);
  Exit Result = Status ? *Status : reportFatal(Chosen, Status.takeError());
  if (outs().has_error()) {
    errs() << "streamtidy: error: cannot write the report: " << outs().error().message() << '\n';
    outs().clear_error();
    Result = Exit::Trouble;
  }
  return to_underlying(Result);
}
