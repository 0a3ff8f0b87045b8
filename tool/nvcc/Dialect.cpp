#include "tool/nvcc/Dialect.h"

#include "tool/nvcc/Chevrons.h"

#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace streamtidy::tool {
namespace {

/// To nvcc `threadIdx` is a `uint3`, so `auto t = threadIdx` copies it. Clang forbids the copy.
std::string allowCopies(StringRef Header) {
  std::string Text = Header.str();
  for (const StringRef Word : {"private:", "=delete"})
    for (size_t At = Text.find(Word); At != std::string::npos; At = Text.find(Word, At))
      Text.replace(At, Word.size(), Word.size(), ' ');
  return Text;
}

/// nvcc takes the operands of `asm` without commas, as in `"r"(a) "l"(b)`.
std::optional<std::string> separateAsmOperands(StringRef Source) {
  static const llvm::Regex Operand(R"re(^\) +"[=+]?[a-z]" *\()re");
  static const llvm::Regex Previous(R"re("[=+]?[a-z]" *\([^";]*$)re");
  constexpr size_t Reach = 80;
  std::optional<std::string> Text;
  for (size_t At = Source.find(") \""); At != StringRef::npos; At = Source.find(") \"", At + 1)) {
    if (!Operand.match(Source.substr(At, Reach)) ||
        !Previous.match(Source.take_front(At).take_back(Reach)))
      continue;
    if (!Text)
      Text = Source;
    (*Text)[At + 1] = ',';
  }
  return Text;
}

/// nvcc lets device code name a host constant, and only warns when a `__host__ __device__` function
/// calls a host function, which can never run there.
bool isToleratedReference(const Diagnostic &Error) {
  const auto Side = [&](unsigned Argument) {
    return static_cast<CUDAFunctionTarget>(Error.getRawArg(Argument));
  };
  const bool NamesVariable = Error.getRawArg(1) == 1;
  return Side(0) == CUDAFunctionTarget::Host &&
         (NamesVariable || Side(3) == CUDAFunctionTarget::HostDevice);
}

} // namespace

std::optional<std::string> respell(StringRef Path, StringRef Text) {
  if (Path.ends_with("/__clang_cuda_builtin_vars.h"))
    return allowCopies(Text);
  const std::optional<std::string> Joined = joinChevrons(Text);
  const std::optional<std::string> Separated =
      separateAsmOperands(Joined ? StringRef(*Joined) : Text);
  return Separated ? Separated : Joined;
}

Verdict judge(const Diagnostic &Error) {
  switch (Error.getID()) {
  case diag::err_shared_var_init:
  case diag::err_cuda_extern_shared:
  case diag::err_cuda_host_shared:
    return Verdict::NeedsPlainShared;
  case diag::err_pragma_loop_compatibility:
  case diag::err_requires_positive_value:
  case diag::err_pragma_loop_precedes_nonloop:
    return Verdict::Harmless;
  case diag::err_ref_bad_target:
    return isToleratedReference(Error) ? Verdict::Harmless : Verdict::Error;
  default:
    return Verdict::Error;
  }
}

} // namespace streamtidy::tool
