#include "tool/nvcc/Toolkit.h"

#include "tool/nvcc/Paths.h"
#include "tool/nvcc/Words.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using sys::path::parent_path;

namespace streamtidy::tool {
namespace {

std::optional<std::string> toolkitAt(StringRef Root) {
  if (Root.empty())
    return std::nullopt;
  // conda keeps the headers under targets/ alone.
  std::vector<std::string> Candidates = entriesOf(Root + "/targets");
  Candidates.insert(Candidates.begin(), Root.str());
  for (const std::string &Folder : Candidates)
    if (sys::fs::exists(Folder + "/include/cuda_runtime.h") && sys::fs::exists(Folder + "/bin"))
      return realPath(Folder);
  return std::nullopt;
}

std::string rootOf(StringRef Nvcc) { return parent_path(parent_path(realPath(Nvcc))).str(); }

/// The root of the nvcc that a wrapper script names. The script is read, and never run.
std::string rootBehind(const Twine &Wrapper) {
  constexpr uint64_t LongestScript = 1 << 16;
  if (uint64_t Size = 0; sys::fs::file_size(Wrapper, Size) || Size > LongestScript ||
                         !sys::fs::is_regular_file(Wrapper))
    return {};
  const auto Script = MemoryBuffer::getFile(Wrapper);
  if (Script && (*Script)->getBuffer().starts_with("#!"))
    for (const StringRef Line : split((*Script)->getBuffer(), '\n'))
      for (const StringRef Word : splitWords(Line.split('#').first))
        if (Word.starts_with("/") && Word.ends_with("/nvcc"))
          return rootOf(Word);
  return {};
}

} // namespace

std::optional<std::string> findToolkit(const Compilation &Unit) {
  std::vector<std::string> Roots;
  if (!Unit.ToolkitHint.empty())
    Roots = {Unit.ToolkitHint, rootBehind(Unit.ToolkitHint + "/bin/nvcc")};
  for (const std::string &Folder :
       concat<const std::string>(Unit.IncludeDirs, Unit.SystemIncludeDirs))
    if (sys::fs::exists(Folder + "/cuda_runtime.h"))
      append_values(Roots, parent_path(realPath(Folder)).str(), realPath(Folder + "/../../.."));
  for (const StringRef Variable : {"CUDA_PATH", "CUDA_HOME"})
    Roots.push_back(sys::Process::GetEnv(Variable).value_or(""));
  const std::string OnPath = locateProgram("nvcc", "");
  append_values(Roots, rootOf(OnPath), rootBehind(OnPath), "/usr/local/cuda");

  for (const std::string &Root : Roots)
    if (std::optional<std::string> Found = toolkitAt(Root))
      return Found;
  return std::nullopt;
}

VersionTuple toolkitVersion(StringRef Toolkit) {
  unsigned Number = 0;
  if (const auto Header = MemoryBuffer::getFile(Toolkit + "/include/cuda_runtime_api.h"))
    (*Header)
        ->getBuffer()
        .split("#define CUDART_VERSION")
        .second.ltrim()
        .consumeInteger(10, Number);
  return VersionTuple(Number / 1000, Number % 1000 / 10);
}

std::optional<std::string> findGccInstallation(const Compilation &Unit) {
  // Such as /usr/bin/x86_64-linux-gnu-g++-12, or /opt/gcc/bin/g++.
  const std::string Compiler = realPath(Unit.HostCompiler);
  const StringRef Name = sys::path::filename(Compiler);
  if (Name.contains("clang") || !(Name.contains("gcc") || Name.contains("++")))
    return std::nullopt;
  StringRef Version = Name.rsplit('-').second;
  if (!all_of(Version, isDigit))
    Version = "";

  std::vector<std::string> Found;
  for (const std::string &Target : entriesOf(parent_path(parent_path(Compiler)) + "/lib/gcc"))
    for (const std::string &Folder : entriesOf(Target))
      if (sys::fs::exists(Folder + "/crtbegin.o") &&
          (Version.empty() || sys::path::filename(Folder).split('.').first == Version))
        Found.push_back(Folder);
  // Among several, Clang's own choice is as good as ours.
  return Found.size() == 1 ? std::optional(Found.front()) : std::nullopt;
}

} // namespace streamtidy::tool
