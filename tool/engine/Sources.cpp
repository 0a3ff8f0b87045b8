#include "tool/engine/Sources.h"

#include "tool/nvcc/Dialect.h"
#include "tool/nvcc/Paths.h"

#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace llvm;

namespace streamtidy::tool {
namespace {

class OpenSource : public vfs::File {
public:
  OpenSource(vfs::Status Status, StringRef Text) : Status(std::move(Status)), Text(Text) {}

  ErrorOr<vfs::Status> status() override { return Status; }
  ErrorOr<std::string> getName() override { return realPath(Status.getName()); }
  std::error_code close() override { return {}; }

  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t, bool,
                                                   bool) override {
    if (const std::optional<std::string> Respelled = respell(Status.getName(), Text))
      return MemoryBuffer::getMemBufferCopy(*Respelled, Name);
    return MemoryBuffer::getMemBuffer(Text, Name.str());
  }

private:
  vfs::Status Status;
  StringRef Text;
};

class View : public vfs::ProxyFileSystem {
public:
  View(Sources &Files, const Drafts &Edited)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), Files(Files), Edited(Edited) {}

  ErrorOr<vfs::Status> status(const Twine &Path) override {
    ErrorOr<vfs::Status> Status = ProxyFileSystem::status(Path);
    if (!Status || !Status->isRegularFile())
      return Status;
    const std::string Name = absolute(Path);
    if (const auto File = Files.read(Name); !File)
      return File.getError();
    return vfs::Status::copyWithNewSize(*Status, Files.text(Name, Edited).size());
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &Path) override {
    const ErrorOr<vfs::Status> Status = status(Path);
    if (!Status)
      return Status.getError();
    // A pipe or a device may never end.
    if (!Status->isRegularFile())
      return std::make_error_code(Status->isDirectory() ? std::errc::is_a_directory
                                                        : std::errc::not_supported);
    return std::make_unique<OpenSource>(*Status, Files.text(absolute(Path), Edited));
  }

private:
  std::string absolute(const Twine &Path) const {
    return absolutePath(Path.str(), *getCurrentWorkingDirectory());
  }

  Sources &Files;
  const Drafts &Edited;
};

} // namespace

ErrorOr<const SourceFile &> Sources::read(StringRef Path) {
  const std::scoped_lock Guard(Lock);
  if (const SourceFile *Known = ByName.lookup(Path))
    return *Known;

  const std::string Real = realPath(Path);
  const SourceFile *&Found = ByName[Real];
  if (!Found) {
    sys::fs::UniqueID Id;
    if (const std::error_code Failed = sys::fs::getUniqueID(Real, Id))
      return Failed;
    if (!Files.contains(Id)) {
      const auto Buffer = MemoryBuffer::getFileAsStream(Real);
      if (!Buffer)
        return Buffer.getError();
      Files[Id] = {Real, (*Buffer)->getBuffer().str()};
    }
    Files[Id].Links.insert(Real);
    Found = &Files[Id];
  }
  return *(ByName[Path] = Found);
}

StringRef Sources::text(StringRef Path, const Drafts &Edited) {
  const auto File = read(Path);
  if (!File)
    return {};
  const auto Draft = Edited.find(File->Path);
  return Draft == Edited.end() ? File->Text : Draft->second;
}

std::string Sources::identify(StringRef Path) {
  const auto File = read(Path);
  return File ? File->Path : Path.str();
}

IntrusiveRefCntPtr<vfs::FileSystem> Sources::view(const Drafts &Edited, StringRef Directory) {
  auto Result = makeIntrusiveRefCnt<View>(*this, Edited);
  // Commands hold absolute paths, so a build folder that is gone does no harm.
  if (Result->setCurrentWorkingDirectory(Directory))
    Result->setCurrentWorkingDirectory("/");
  return Result;
}

} // namespace streamtidy::tool
