#include "tool/Command.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace streamtidy::tool {

Command::Command(StringRef Name, StringRef Description) : SubCommand(Name, Description) {
  all().push_back(this);
}

std::vector<Command *> &Command::all() {
  static std::vector<Command *> Commands;
  return Commands;
}

cl::OptionCategory &category() {
  static cl::OptionCategory Category("Options");
  return Category;
}

ProjectCommand::ProjectCommand(StringRef Name, StringRef Description)
    : Command(Name, Description),
      Paths(*this, cl::Positional, cl::desc("[PATH...] [-- COMPILER-FLAGS]")),
      Build(*this, "p", cl::desc("The folder that holds compile_commands.json"),
            cl::value_desc("BUILD")),
      Jobs(*this, "j", cl::Prefix, cl::desc("Files to parse at once (default: one per core)"),
           cl::value_desc("N")),
      Checks(*this, "checks", cl::desc("The checks to run, as globs: 'cuda-index-*'"),
             cl::value_desc("GLOB")),
      CacheFolder(*this, "cache-dir",
                  cl::desc("Where to keep results (default: ~/.cache/streamtidy)"),
                  cl::value_desc("DIR")),
      NoCache(*this, "no-cache", cl::desc("Neither read nor write the cache")),
      FullParse(*this, "full-parse",
                cl::desc("Parse each file alone and in full, as a compiler does")),
      Verbose(*this, "verbose", cl::desc("Say how each file was parsed")) {}

Request ProjectCommand::request(const AfterDashes &Flags) const {
  SmallString<128> Folder(CacheFolder.getValue());
  if (Folder.empty() && sys::path::cache_directory(Folder))
    sys::path::append(Folder, "streamtidy");
  return {.Paths = {Paths.begin(), Paths.end()},
          .Build = Build,
          .Checks = Checks,
          .Flags = Flags,
          .Jobs = Jobs,
          .CacheFolder = NoCache ? "" : std::string(Folder),
          .ParsesInFull = FullParse,
          .IsVerbose = Verbose};
}

} // namespace streamtidy::tool
