#include "checks/analysis/Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/YAMLParser.h"

using namespace llvm;

namespace streamtidy {

static const std::pair<StringRef, std::string Options::*> Table[] = {
    {"cuda-default-stream.StreamExpression", &Options::StreamExpression},
    {"cuda-default-stream.StreamHeader", &Options::StreamHeader},
    {"cuda-default-stream.StreamTypes", &Options::StreamTypes},
    {"cuda-thrust-policy.PolicyExpression", &Options::PolicyExpression},
    {"cuda-thrust-policy.PolicyHeader", &Options::PolicyHeader},
    {"cuda-index-overflow.IndexType", &Options::IndexType},
    {"cuda-index-overflow.IndexHeader", &Options::IndexHeader},
    {"cuda-index-overflow.StrictMode", &Options::StrictMode},
};

std::vector<StringRef> Options::namesFor(StringRef Check) {
  std::vector<StringRef> Names;
  for (const StringRef Name : make_first_range(Table))
    if (Name.split('.').first == Check)
      Names.push_back(Name);
  return Names;
}

Expected<Options> Options::read(const clang::tidy::ClangTidyOptions &From) {
  Options Result;
  for (const auto &[Name, Given] : From.CheckOptions) {
    if (!Name.starts_with("cuda-"))
      continue;
    const auto *Row = find_if(Table, [&](const auto &Known) { return Known.first == Name; });
    if (Row == std::end(Table))
      return createStringError("unknown option '" + Name + "'; the options are " +
                               join(make_first_range(Table), ", "));
    Result.*Row->second = StringRef(Given.Value).trim().str();
  }

  const std::optional<bool> Strict =
      Result.StrictMode.empty() ? std::optional(false) : yaml::parseBool(Result.StrictMode);
  if (!Strict)
    return createStringError("'cuda-index-overflow.StrictMode' must be true or false, not '" +
                             Result.StrictMode + "'");
  Result.IsStrict = *Strict;
  if (!Result.PolicyExpression.empty() && !StringRef(Result.PolicyExpression).contains("{stream}"))
    return createStringError("'cuda-thrust-policy.PolicyExpression' must have {stream} in it");
  if (!Result.usesShim() && Result.PolicyExpression.empty()) {
    Result.PolicyExpression = "thrust::cuda::par.on({stream})";
    Result.PolicyHeader = "<thrust/execution_policy.h>";
  }
  if (!Result.usesShim() && Result.IndexType.empty()) {
    Result.IndexType = "std::int64_t";
    Result.IndexHeader = "<cstdint>";
  }
  return Result;
}

} // namespace streamtidy
