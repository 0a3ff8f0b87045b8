#include "tool/report/BaselineFile.h"

#include "tool/nvcc/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <csignal>

using namespace llvm;

namespace streamtidy::tool {

/// Every later release has to read every earlier version.
constexpr int64_t Version = 1;

// Found by argument-dependent lookup, which sees no unnamed namespace.
static bool fromJSON(const json::Value &Value, BaselineEntry &Entry, json::Path Path) {
  json::ObjectMapper Fields(Value, Path);
  return Fields && Fields.map("file", Entry.File) && Fields.map("check", Entry.Check) &&
         Fields.map("code", Entry.Code) && Fields.mapOptional("above", Entry.Above) &&
         Fields.mapOptional("below", Entry.Below);
}

Expected<std::vector<BaselineEntry>> readBaseline(StringRef Path) {
  const auto Problem = [&](const Twine &Text) {
    return createFileError(Path, createStringError(Text));
  };
  const auto Damaged = [&](Error Cause) {
    return Problem("is damaged, or is no baseline: " + toString(std::move(Cause)));
  };
  const auto File = MemoryBuffer::getFileAsStream(Path);
  if (!File)
    return Problem("cannot read the baseline: " + File.getError().message());
  StringRef Text = (*File)->getBuffer();
  Text.consume_front("\xEF\xBB\xBF");
  Expected<json::Value> Document = json::parse(Text);
  if (!Document)
    return Damaged(Document.takeError());

  json::Path::Root Top("baseline");
  json::ObjectMapper Fields(*Document, Top);
  int64_t Stated = 0;
  if (!Fields || !Fields.map("version", Stated))
    return Damaged(Top.getError());
  if (Stated != Version)
    return Problem(formatv("is a baseline of version {0}, and this streamtidy reads version {1}{2}",
                           Stated, Version, Stated > Version ? "; upgrade streamtidy" : ""));
  std::vector<BaselineEntry> Entries;
  if (!Fields.map("findings", Entries))
    return Damaged(Top.getError());
  return Entries;
}

Error writeBaseline(StringRef Path, std::vector<BaselineEntry> Entries) {
  const auto Problem = [&](Error Cause) {
    return createFileError(
        Path, createStringError("cannot write the baseline: " + toString(std::move(Cause))));
  };
  const std::string Target = realPath(Path);
  Expected<sys::fs::TempFile> Draft = sys::fs::TempFile::create(Target + ".%%%%%%%%");
  if (!Draft)
    return Problem(Draft.takeError());

  // Past a file-size limit, a write then fails instead of ending the process.
  std::signal(SIGXFSZ, SIG_IGN);
  sort(Entries);
  raw_fd_ostream Out(Draft->FD, /*shouldClose=*/false);
  Out << "{\n  \"version\": " << Version << ",\n  \"findings\": [";
  ListSeparator Comma(",");
  for (const BaselineEntry &Entry : Entries)
    Out << Comma << "\n    {\"file\": " << json::Value(Entry.File)
        << ", \"check\": " << json::Value(Entry.Check) << ", \"code\": " << json::Value(Entry.Code)
        << ", \"above\": " << json::Value(Entry.Above)
        << ", \"below\": " << json::Value(Entry.Below) << '}';
  Out << "\n  ]\n}\n";
  Out.flush();
  const std::error_code Unwritten = Out.error();
  Out.clear_error();
  if (Error Failed = Unwritten ? joinErrors(errorCodeToError(Unwritten), Draft->discard())
                               : Draft->keep(Target))
    return Problem(std::move(Failed));
  return Error::success();
}

} // namespace streamtidy::tool
