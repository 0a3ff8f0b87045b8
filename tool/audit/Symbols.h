// From return addresses to functions and source lines.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace streamtidy::audit {

/// A call instruction, named so that it can be looked up after its module is unloaded.
struct CodeAddress {
  std::string Module;
  std::uintptr_t Offset = 0;

  bool operator<(const CodeAddress &Other) const {
    return std::tie(Module, Offset) < std::tie(Other.Module, Other.Offset);
  }
};

/// What is not known is empty, or 0.
struct SourceFrame {
  std::string Symbol;
  std::string File;
  unsigned Line = 0;
};

/// For each address its frames, innermost first: more than one where calls were inlined.
using SourceMap = std::map<CodeAddress, std::vector<SourceFrame>>;

/// The calling thread's return addresses, innermost first.
std::vector<void *> returnAddresses();

std::vector<CodeAddress> locate(const std::vector<void *> &ReturnAddresses);

/// Asks binutils' addr2line, which is installed wherever nvcc works.
SourceMap symbolize(const std::set<CodeAddress> &Addresses);

std::string demangle(const std::string &Symbol);

} // namespace streamtidy::audit
