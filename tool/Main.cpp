#include "tool/Commands.h"
#include "tool/nvcc/Toolkit.h"

#include "llvm/Config/llvm-config.h"
#include "llvm/Support/CommandLine.h"

using namespace llvm;
using namespace streamtidy::tool;

namespace {

constexpr StringRef Overview =
    R"(finds default-stream work and 32-bit index faults in CUDA C++, and fixes them

  streamtidy check -p build              check every file of build/compile_commands.json
  streamtidy check k.cu -- -Iinclude     check one file, with flags for nvcc or Clang
  streamtidy fix -p build --diff         show the safe fixes
  streamtidy fix -p build src/solver     apply those of one folder
  streamtidy audit -- ./app              list the default-stream work of a run

Exit status: 0 nothing to report, 1 findings, 2 something could not be analysed or written.
)";

cl::OptionCategory Category("Options");
cl::SubCommand CheckCommand("check", "Report findings");
cl::SubCommand FixCommand("fix", "Apply fixes, and report what is left");
cl::SubCommand CompdbCommand("compdb", "Write a compile database that stock Clang tools accept");
cl::SubCommand ExplainCommand("explain", "Print the manual page of a check");
cl::SubCommand AuditCommand("audit", "Run `-- PROGRAM [ARGS]` and list its default-stream work");
cl::SubCommandGroup Analysing = {&CheckCommand, &FixCommand};

cl::list<std::string> Paths(cl::Positional, cl::desc("[PATH...] [-- COMPILER-FLAGS]"),
                            cl::sub(Analysing), cl::cat(Category));
cl::opt<std::string> Build("p", cl::desc("The folder that holds compile_commands.json"),
                           cl::value_desc("BUILD"), cl::sub(Analysing), cl::sub(CompdbCommand),
                           cl::cat(Category));
cl::opt<unsigned> Jobs("j", cl::Prefix, cl::desc("Files to parse at once (default: one per core)"),
                       cl::value_desc("N"), cl::sub(Analysing), cl::cat(Category));
cl::opt<std::string> Checks("checks", cl::desc("The checks to run, as globs: 'cuda-index-*'"),
                            cl::value_desc("GLOB"), cl::sub(Analysing), cl::cat(Category));
cl::opt<Format> Style("format", cl::desc("The form of the report"), cl::init(Format::Text),
                      cl::values(clEnumValN(Format::Text, "text", "For people (default)"),
                                 clEnumValN(Format::Json, "json", "For programs")),
                      cl::sub(Analysing), cl::sub(AuditCommand), cl::cat(Category));
cl::opt<bool> Diff("diff", cl::desc("Print a unified diff and write nothing"), cl::sub(FixCommand),
                   cl::cat(Category));
cl::opt<bool> UnsafeFixes("unsafe-fixes", cl::desc("Also apply fixes that cannot be shown safe"),
                          cl::sub(FixCommand), cl::cat(Category));
cl::opt<std::string> Output("o", cl::desc("The folder to write compile_commands.json to"),
                            cl::value_desc("DIR"), cl::sub(CompdbCommand), cl::cat(Category));
cl::opt<std::string> CheckName(cl::Positional, cl::desc("CHECK"), cl::sub(ExplainCommand),
                               cl::cat(Category));

void printVersion(raw_ostream &Out) {
  Out << "streamtidy " STREAMTIDY_VERSION "\nLLVM " LLVM_VERSION_STRING "\nCUDA Toolkit "
      << findToolkit({}).value_or("not found") << '\n';
}

Expected<Exit> run(const std::optional<std::vector<std::string>> &AfterDashes) {
  const Request Asked{
      .Paths = Paths, .Build = Build, .Checks = Checks, .Flags = AfterDashes, .Jobs = Jobs};
  if (CheckCommand)
    return runCheck(Asked, Style);
  if (FixCommand)
    return runFix(Asked, {.Diff = Diff, .IncludeUnsafe = UnsafeFixes}, Style);
  if (AuditCommand)
    return runAudit(AfterDashes.value_or(std::vector<std::string>()), Style);
  if (AfterDashes)
    return createStringError("only check, fix and audit take arguments after `--`");
  if (CompdbCommand)
    return runCompdb(Build, Output);
  if (ExplainCommand)
    return runExplain(CheckName);
  return createStringError("name a command: check, fix, compdb, explain or audit; see --help");
}

/// A program that asked for JSON gets JSON, whatever went wrong.
Exit reportFatal(Error Fatal) {
  Report Result;
  handleAllErrors(
      std::move(Fatal),
      [&](const FileError &Cause) {
        Result.Failures.push_back({Cause.getFileName().str(), Cause.messageWithoutFileInfo()});
      },
      [&](const ErrorInfoBase &Cause) { Result.Failures.push_back({"", Cause.message()}); });
  if (Style == Format::Json && !AuditCommand)
    printJson(Result, outs());
  printFailures(Result.Failures, errs());
  return Exit::Trouble;
}

} // namespace

int main(int Count, const char **Words) {
  const char **Dashes = std::find(Words, Words + Count, StringRef("--"));
  std::optional<std::vector<std::string>> AfterDashes;
  if (Dashes != Words + Count)
    AfterDashes.emplace(Dashes + 1, Words + Count);

  cl::HideUnrelatedOptions(Category);
  cl::SetVersionPrinter(printVersion);
  if (!cl::ParseCommandLineOptions(static_cast<int>(Dashes - Words), Words, Overview, &errs()))
    return to_underlying(Exit::Trouble);

  // Unbuffered, stdout keeps its order with stderr in a log that takes both.
  outs().SetUnbuffered();
  Expected<Exit> Status = run(AfterDashes);
  Exit Result = Status ? *Status : reportFatal(Status.takeError());
  if (outs().has_error()) {
    errs() << "streamtidy: error: cannot write the report: " << outs().error().message() << '\n';
    outs().clear_error();
    Result = Exit::Trouble;
  }
  return to_underlying(Result);
}
