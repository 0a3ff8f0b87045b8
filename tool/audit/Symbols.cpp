#include "Symbols.h"

#include <cxxabi.h>
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <regex>
#include <sstream>

namespace streamtidy::audit {
namespace {

std::string modulePath(const link_map &Module) {
  std::error_code Failed;
  const auto Path =
      std::filesystem::canonical(*Module.l_name != '\0' ? Module.l_name : "/proc/self/exe", Failed);
  return Failed ? Module.l_name : Path.string();
}

std::string shellQuoted(const std::string &Word) {
  std::string Quoted = "'";
  for (const char Letter : Word)
    Quoted += Letter == '\'' ? std::string("'\\''") : std::string(1, Letter);
  return Quoted + "'";
}

std::string outputOf(const std::string &Command) {
  std::string Output;
  if (FILE *Pipe = popen(Command.c_str(), "r")) {
    std::array<char, 4096> Chunk;
    while (const size_t Length = fread(Chunk.data(), 1, Chunk.size(), Pipe))
      Output.append(Chunk.data(), Length);
    pclose(Pipe);
  }
  return Output;
}

/// `Place` is "FILE:LINE", perhaps with a discriminator after it. Question marks mean unknown.
SourceFrame parseFrame(const std::string &Symbol, const std::string &Place) {
  SourceFrame Frame;
  if (Symbol != "??")
    Frame.Symbol = Symbol;
  const size_t Colon = Place.rfind(':');
  Frame.Line = std::strtoul(Place.c_str() + Colon + 1, nullptr, 10);
  if (Frame.Line != 0)
    Frame.File = std::filesystem::path(Place.substr(0, Colon)).lexically_normal();
  return Frame;
}

/// For each unit of a module, the name of file 0 in its line table and the path of file 1.
std::map<std::string, std::string> firstFiles(const std::string &Module) {
  // An entry's number, its directory's if it is a file, and its name.
  static const std::regex Entry(R"(  (\d+)\t(?:(\d+)[^\t]*\t)?(?:\(.*?\): )?(.*))");
  std::istringstream Lines(
      outputOf("readelf --debug-dump=rawline " + shellQuoted(Module) + " | grep '^  [0-9]'"));
  std::map<std::string, std::filesystem::path> Directories;
  std::map<std::string, std::string> Files;
  std::string Unit;
  std::smatch Fields;
  for (std::string Line; std::getline(Lines, Line);) {
    if (!std::regex_match(Line, Fields, Entry))
      continue;
    if (!Fields[2].matched)
      Directories[Fields[1]] = Fields.str(3);
    else if (Fields[1] == "0")
      Unit = Fields[3];
    else if (Fields[1] == "1")
      Files[Unit] = (Directories["0"] / Directories[Fields[2]] / Fields.str(3)).lexically_normal();
  }
  return Files;
}

/// With DWARF 5, addr2line can name file 0 where a line table means file 1. Under nvcc that shows,
/// because file 0 is a temporary that holds no code.
void repairFileNames(SourceMap &Sources) {
  std::map<std::string, std::map<std::string, std::string>> FilesByModule;
  for (auto &[Address, Frames] : Sources) {
    const std::string Unit = std::filesystem::path(Frames.front().File).filename();
    if (Unit.find(".cudafe1.cpp") == std::string::npos)
      continue;
    const auto [Files, IsNew] = FilesByModule.try_emplace(Address.Module);
    if (IsNew)
      Files->second = firstFiles(Address.Module);
    if (const auto Found = Files->second.find(Unit); Found != Files->second.end())
      Frames.front().File = Found->second;
  }
}

void lookUp(const std::string &Module, const std::string &Offsets, SourceMap &Sources) {
  std::istringstream Lines(outputOf(
      "addr2line --addresses --functions --inlines --exe=" + shellQuoted(Module) + Offsets));
  CodeAddress Address{Module};
  for (std::string Line, Place; std::getline(Lines, Line);) {
    if (Line.rfind("0x", 0) == 0)
      Address.Offset = std::strtoull(Line.c_str(), nullptr, 16);
    else if (std::getline(Lines, Place))
      Sources[Address].push_back(parseFrame(Line, Place));
  }
}

} // namespace

std::vector<void *> returnAddresses() {
  // Room for the driver's frames and for Thrust's, unoptimised.
  constexpr int Deepest = 128;
  std::vector<void *> Addresses(Deepest);
  Addresses.resize(backtrace(Addresses.data(), Deepest));
  return Addresses;
}

std::vector<CodeAddress> locate(const std::vector<void *> &ReturnAddresses) {
  std::vector<CodeAddress> Calls;
  for (void *Address : ReturnAddresses) {
    Dl_info Info;
    link_map *Module = nullptr;
    // A return address may belong to the next line; the byte before it is part of the call.
    if (dladdr1(Address, &Info, reinterpret_cast<void **>(&Module), RTLD_DL_LINKMAP) != 0)
      Calls.push_back(
          {modulePath(*Module), reinterpret_cast<std::uintptr_t>(Address) - Module->l_addr - 1});
  }
  return Calls;
}

SourceMap symbolize(const std::set<CodeAddress> &Addresses) {
  // A shell command may be 128 KiB long.
  constexpr std::streamoff LongestList = 64 << 10;
  SourceMap Sources;
  for (auto Next = Addresses.begin(); Next != Addresses.end();) {
    const std::string &Module = Next->Module;
    std::ostringstream Offsets;
    Offsets.imbue(std::locale::classic());
    for (; Next != Addresses.end() && Next->Module == Module && Offsets.tellp() < LongestList;
         ++Next)
      Offsets << " 0x" << std::hex << Next->Offset;
    lookUp(Module, Offsets.str(), Sources);
  }
  repairFileNames(Sources);
  return Sources;
}

std::string demangle(const std::string &Symbol) {
  // The demangler would take a C function named `f` for the type float.
  if (Symbol.rfind("_Z", 0) != 0)
    return Symbol;
  const std::unique_ptr<char, void (*)(void *)> Name(
      abi::__cxa_demangle(Symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  return Name ? Name.get() : Symbol;
}

} // namespace streamtidy::audit
