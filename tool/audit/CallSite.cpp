#include "CallSite.h"

#include <algorithm>
#include <regex>
#include <utility>

namespace streamtidy::audit {
namespace {

bool isLibraryCode(const SourceFrame &Frame) {
  // Symbols tell a copy of Thrust or the shim wherever it is kept; paths tell what has C linkage
  // or was inlined without its full name.
  static const std::regex Namespaces(
      R"(^_ZZ*N?[KVRO]*(St|9__gnu_cxx|6thrust|3cub|4cuda3std|6cudart|8onstream))");
  static const std::regex Headers(
      R"(^/usr/include/|/include/c\+\+/|/include/(cccl|crt|cub|cuda/std|onstream|thrust)/|)"
      R"(/cuda_runtime\.h$|\.stub\.c$|/tmpxft_)");
  // Without a path, a name has to do. The user's own `cudaCheck` is then passed over too.
  static const std::regex Runtime(R"(^(_ZL?\d+)?(cuda[A-Z]|__cuda|libcudart_)|^_start$)");
  if (std::regex_search(Frame.Symbol, Namespaces) ||
      Frame.Symbol.find("__device_stub_") != std::string::npos)
    return true;
  return Frame.File.empty() ? std::regex_search(Frame.Symbol, Runtime)
                            : std::regex_search(Frame.File, Headers);
}

/// The function's name without its scope, template arguments, parameters or result type.
std::string unqualifiedName(const std::string &Symbol) {
  static const std::regex Name(R"((\w+)(<|\(|$))");
  const std::string Declaration = demangle(Symbol);
  std::smatch Found;
  return std::regex_search(Declaration, Found, Name) ? Found.str(1) : Declaration;
}

/// nvcc launches a kernel through a host function of the kernel's name, placed at its definition,
/// which calls a stub whose name holds the kernel's mangled one.
bool isKernelProxy(const SourceFrame &Frame, const SourceFrame &InlinedInto,
                   const std::string &Stub) {
  if (Stub.empty())
    return false;
  const std::string Name = unqualifiedName(Frame.Symbol);
  // addr2line names an inlined static function after the function that holds it.
  if (Stub.rfind("_ZL", 0) == 0 && &Frame != &InlinedInto &&
      Name == unqualifiedName(InlinedInto.Symbol))
    return true;
  return Stub.find(std::to_string(Name.size()) + Name) != std::string::npos;
}

std::vector<SourceFrame> userFrames(const std::vector<CodeAddress> &Stack,
                                    const SourceMap &Sources) {
  std::vector<SourceFrame> Frames;
  std::string Stub;
  for (const CodeAddress &Address : Stack) {
    const auto Found = Sources.find(Address);
    if (Found == Sources.end())
      continue;
    for (const SourceFrame &Frame : Found->second) {
      if (Stub.empty() && Frame.Symbol.find("__device_stub__Z") != std::string::npos)
        Stub = Frame.Symbol;
      if (!isLibraryCode(Frame) &&
          !isKernelProxy(Frame, Found->second.back(), std::exchange(Stub, {})))
        Frames.push_back(Frame);
    }
  }
  return Frames;
}

} // namespace

std::vector<CodeAddress> withoutPlumbing(std::vector<CodeAddress> Stack) {
  static const std::regex Plumbing(
      R"(/(lib(streamtidy-audit|cupti|cuda|cudart|c|pthread|stdc\+\+)|ld-linux[^/]*)(-[\d.]+)?\.so[^/]*$)");
  const auto IsPlumbing = [](const CodeAddress &Call) {
    return std::regex_search(Call.Module, Plumbing);
  };
  Stack.erase(std::remove_if(Stack.begin(), Stack.end(), IsPlumbing), Stack.end());
  return Stack;
}

CallSite callSiteOf(const std::vector<CodeAddress> &Stack, const SourceMap &Sources) {
  CallSite Site;
  if (!Stack.empty())
    Site.Module = Stack.front().Module;
  for (const SourceFrame &Frame : userFrames(Stack, Sources)) {
    if (Frame.Line != 0)
      return {Frame.File, Frame.Line, demangle(Frame.Symbol), Site.Module};
    if (Site.Function.empty())
      Site.Function = demangle(Frame.Symbol);
  }
  return Site;
}

} // namespace streamtidy::audit
