#include "tool/nvcc/Compilation.h"

#include "tool/nvcc/Paths.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

bool isLauncher(StringRef Word) {
  const bool SetsVariable = Word.contains('=') && !Word.split('=').first.contains('/');
  return SetsVariable || Word == "-E" ||
         is_contained(
             {"buildcache", "ccache", "cmake", "distcc", "env", "icecc", "nice", "sccache", "time"},
             sys::path::filename(Word));
}

bool isNvcc(StringRef Word) { return sys::path::filename(Word).starts_with("nvcc"); }

/// Drops what comes before the compiler.
ArrayRef<std::string> withoutLaunchers(ArrayRef<std::string> Command) {
  Command = Command.drop_while(isLauncher);
  // A launcher of the project's own is known by the nvcc that follows it.
  if (Command.size() > 1 && isNvcc(Command[1]) && !languageOf(Command[1]))
    return Command.drop_front();
  return Command;
}

} // namespace

bool Compilation::addArchitecture(StringRef Name) {
  unsigned Number = 0;
  if (!(Name.consume_front("sm_") || Name.consume_front("compute_") ||
        Name.consume_front("lto_")) ||
      Name.consumeInteger(10, Number) || Number > 999 || !is_contained({"", "a", "f"}, Name))
    return false;
  Architectures.insert(Number * 10);
  if (!Name.empty())
    ArchitectureSuffix = Name.front();
  return true;
}

std::optional<Language> languageOf(StringRef File) {
  return StringSwitch<std::optional<Language>>(sys::path::extension(File))
      .Case(".cu", Language::CUDA)
      .Cases({".cpp", ".cc", ".cxx", ".c++", ".C"}, Language::CXX)
      .Case(".c", Language::C)
      .Default(std::nullopt);
}

bool isHeader(StringRef File) {
  return is_contained({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl"}, sys::path::extension(File));
}

Compilation defaultCompilation(StringRef File) {
  static const std::string Gcc = locateProgram("gcc", "");
  return {.Directory = sys::path::parent_path(File).str(),
          .File = File.str(),
          .Lang = languageOf(File).value_or(Language::CUDA),
          .HostCompiler = Gcc};
}

Expected<Compilation> readCommand(ArrayRef<std::string> Command, StringRef Directory,
                                  StringRef File) {
  Command = withoutLaunchers(Command);
  if (Command.empty())
    return createStringError("the command names no compiler");
  const StringRef Compiler = Command.front();
  const StringRef Name = sys::path::filename(Compiler);
  const ArrayRef<std::string> Flags = Command.drop_front();

  Compilation Result = defaultCompilation(absolutePath(File, Directory));
  Result.Directory = Directory;
  // A script that stands in for nvcc is known by what it is asked to compile.
  Result.ByNvcc = isNvcc(Name) || (!Name.contains("clang") &&
                                   (Result.Lang == Language::CUDA || is_contained(Flags, "cu")));
  if (!Result.ByNvcc) {
    Result.HostCompiler = locateProgram(Compiler, Directory);
    if (Result.Lang == Language::C && Name.contains("++"))
      Result.Lang = Language::CXX;
    if (Error Failed = readHostFlags(Flags, Directory, Result))
      return Failed;
    return Result;
  }

  if (isNvcc(Name))
    Result.ToolkitHint = sys::path::parent_path(
        sys::path::parent_path(realPath(locateProgram(Compiler, Directory))));
  if (Error Failed = readNvccFlags(Flags, Directory, Result))
    return Failed;
  return Result;
}

} // namespace streamtidy::tool
