#include "tool/nvcc/Dialect.h"

#include "tool/nvcc/Chevrons.h"

#include "clang/Basic/Cuda.h"
#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"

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

/// A `__host__ __device__` function that names a host function, which it can never call there.
bool isHostReferenceFromBothSides(const Diagnostic &Error) {
  const auto Side = [&](unsigned Argument) {
    return static_cast<CUDAFunctionTarget>(Error.getRawArg(Argument));
  };
  return Side(0) == CUDAFunctionTarget::Host && Side(3) == CUDAFunctionTarget::HostDevice;
}

} // namespace

std::optional<std::string> respell(StringRef Path, StringRef Text) {
  return Path.ends_with("/__clang_cuda_builtin_vars.h") ? allowCopies(Text) : joinChevrons(Text);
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
    return isHostReferenceFromBothSides(Error) ? Verdict::Harmless : Verdict::Error;
  default:
    return Verdict::Error;
  }
}

} // namespace streamtidy::tool
