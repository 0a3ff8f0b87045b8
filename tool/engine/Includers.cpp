#include "tool/engine/Includers.h"

#include "tool/nvcc/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

std::optional<StringRef> includedName(StringRef Line) {
  Line = Line.ltrim();
  if (!Line.consume_front("#"))
    return std::nullopt;
  Line = Line.ltrim();
  if (!Line.consume_front("include"))
    return std::nullopt;
  return Line.ltrim(" \t\"<").take_until([](char C) { return C == '"' || C == '>'; });
}

} // namespace

std::set<std::string> likelyHeaders(const Compilation &Unit, Sources &Files) {
  std::set<std::string> Found;
  std::vector<std::string> Pending = {Unit.File};
  while (!Pending.empty()) {
    const std::string File = std::move(Pending.back());
    Pending.pop_back();
    std::vector<StringRef> Folders = {sys::path::parent_path(File)};
    append_range(Folders, Unit.IncludeDirs);

    for (const StringRef Line : split(Files.text(File, {}), '\n')) {
      const std::optional<StringRef> Name = includedName(Line);
      if (!Name)
        continue;
      const auto Folder = find_if(Folders, [&](StringRef Candidate) {
        return sys::fs::is_regular_file(absolutePath(*Name, Candidate));
      });
      if (Folder == Folders.end())
        continue;
      std::string Header = absolutePath(*Name, *Folder);
      if (Found.insert(realPath(Header)).second)
        Pending.push_back(std::move(Header));
    }
  }
  return Found;
}

} // namespace streamtidy::tool
