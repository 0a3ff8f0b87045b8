// A Clang plugin that is linked in, and so joins every parse of clangd's but those for completion.

#include "tool/clangd/Commands.h"
#include "tool/nvcc/Compilation.h"
#include "tool/nvcc/Dialect.h"
#include "tool/nvcc/TemplateKeywords.h"

#include "clang/AST/ASTContext.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendPluginRegistry.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;
using llvm::MemoryBuffer;

namespace streamtidy::tool {
namespace {

class RespelledFile : public llvm::vfs::File {
public:
  explicit RespelledFile(std::unique_ptr<File> Inner) : Inner(std::move(Inner)) {}

  llvm::ErrorOr<llvm::vfs::Status> status() override { return Inner->status(); }
  llvm::ErrorOr<std::string> getName() override { return Inner->getName(); }
  std::error_code close() override { return Inner->close(); }

  llvm::ErrorOr<std::unique_ptr<MemoryBuffer>>
  getBuffer(const Twine &Name, int64_t Size, bool EndsInNull, bool IsVolatile) override {
    auto Buffer = Inner->getBuffer(Name, Size, EndsInNull, IsVolatile);
    // Only sources need the null. The preamble comes this way too.
    if (Buffer && EndsInNull)
      if (const std::optional<std::string> Text = respell(Name.str(), (*Buffer)->getBuffer()))
        return MemoryBuffer::getMemBufferCopy(*Text, Name);
    return Buffer;
  }

private:
  std::unique_ptr<File> Inner;
};

struct RespelledFiles : llvm::vfs::ProxyFileSystem {
  using ProxyFileSystem::ProxyFileSystem;

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &Path) override {
    auto File = ProxyFileSystem::openFileForRead(Path);
    if (!File)
      return File;
    return std::make_unique<RespelledFile>(std::move(*File));
  }
};

void respellInputs(SourceManager &Sources) {
  FileManager &Files = Sources.getFileManager();
  Files.setVirtualFileSystem(
      llvm::makeIntrusiveRefCnt<RespelledFiles>(Files.getVirtualFileSystemPtr()));
  // The main file's text comes from the editor.
  const FileEntryRef Main = *Sources.getFileEntryRefForID(Sources.getMainFileID());
  if (const std::optional<std::string> Text =
          respell(Main.getName(), Sources.getBufferData(Sources.getMainFileID())))
    Sources.overrideFileContents(Main, MemoryBuffer::getMemBufferCopy(*Text, Main.getName()));
}

/// Hides the errors that nvcc would not give. Its own count of errors tells the checks whether the
/// AST may lack code, which the tool would recover by parsing again.
class ErrorFilter : public DiagnosticConsumer {
public:
  ErrorFilter(DiagnosticsEngine &Engine, bool ByNvcc)
      : Editor(*Engine.getClient()), Owned(Engine.takeClient()), ByNvcc(ByNvcc) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note) {
      const bool IsError = Level >= DiagnosticsEngine::Error;
      const Verdict Kind = IsError && ByNvcc ? judge(Info) : Verdict::Error;
      Hiding = Kind != Verdict::Error || (IsError && ByNvcc && Keywords.learnFrom(Info));
      NumErrors += IsError && Kind != Verdict::Harmless &&
                   Info.getDiags()->getDiagnosticIDs()->isDefaultMappingAsError(Info.getID());
    }
    if (!Hiding)
      Editor.HandleDiagnostic(Level, Info);
  }

  void EndSourceFile() override { Editor.EndSourceFile(); }
  void countError() { ++NumErrors; }

private:
  DiagnosticConsumer &Editor;
  std::unique_ptr<DiagnosticConsumer> Owned;
  bool ByNvcc;
  bool Hiding = false;
  TemplateKeywords Keywords;
};

/// Set in a preamble that had errors. The flag is one that Clang saves with it.
IdentifierInfo &brokenPreamble(ASTContext &Context) {
  return Context.Idents.get("__streamtidy_broken_preamble");
}

/// Keeps in the preamble what the checks need of the project's headers.
class PreambleConsumer : public SemaConsumer {
public:
  explicit PreambleConsumer(const ErrorFilter &Errors) : Errors(Errors) {}

  void InitializeSema(Sema &Given) override { Semantics = &Given; }

  bool shouldSkipFunctionBody(Decl *Function) override {
    const ASTContext &Context = Function->getASTContext();
    return !usesCuda(Context) ||
           Context.getSourceManager().isInSystemHeader(Function->getLocation());
  }

  void HandleTranslationUnit(ASTContext &Context) override {
    brokenPreamble(Context).setIsPoisoned(Errors.getNumErrors() > 0);
    if (!usesCuda(Context))
      return;
    // Clang would load these functions of the headers again after every edit.
    Semantics->DeclsToCheckForDeferredDiags.clear();
    // The checks read their text, which may change on disk while the preamble is still in use.
    SourceManager &Sources = Context.getSourceManager();
    for (unsigned Index = 1; Index < Sources.local_sloc_entry_size(); ++Index)
      if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
          Entry.isFile() && !SrcMgr::isSystem(Entry.getFile().getFileCharacteristic()))
        if (const OptionalFileEntryRef File = Entry.getFile().getContentCache().OrigEntry)
          Sources.setFileIsTransient(*File);
  }

private:
  static bool usesCuda(const ASTContext &Context) {
    return Context.Idents.find("CUstream_st") != Context.Idents.end();
  }

  const ErrorFilter &Errors;
  Sema *Semantics = nullptr;
};

/// Brings the faults of the command and of the preamble to the main file.
class MainConsumer : public ASTConsumer {
public:
  MainConsumer(ErrorFilter &Errors, std::string Fault) : Errors(Errors), Fault(std::move(Fault)) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    if (brokenPreamble(Context).isPoisoned() || !Fault.empty())
      Errors.countError();
    if (Fault.empty())
      return;
    DiagnosticsEngine &Engine = Context.getDiagnostics();
    const SourceManager &Sources = Context.getSourceManager();
    Engine.Report(Sources.getLocForStartOfFile(Sources.getMainFileID()),
                  Engine.getCustomDiagID(DiagnosticsEngine::Error, "streamtidy: %0"))
        << Fault;
  }

private:
  ErrorFilter &Errors;
  std::string Fault;
};

/// Empty unless the command line defines the macro.
StringRef definitionOf(StringRef Macro, const CompilerInstance &Compiler) {
  for (const StringRef Definition : llvm::make_first_range(Compiler.getPreprocessorOpts().Macros))
    if (Definition.split('=').first == Macro)
      return Definition.split('=').second;
  return {};
}

class Plugin : public PluginASTAction {
  // Before clangd's own consumer writes the preamble.
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override {
    return true;
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    const bool ByNvcc = !definitionOf("__STREAMTIDY_CUDA_MAJOR__", Compiler).empty();
    DiagnosticsEngine &Engine = Compiler.getDiagnostics();
    auto *Errors = new ErrorFilter(Engine, ByNvcc);
    Engine.setClient(Errors, /*ShouldOwnClient=*/true);
    if (ByNvcc) {
      // Hidden errors would count towards it.
      Engine.setErrorLimit(0);
      respellInputs(Compiler.getSourceManager());
    }
    // Clang has no `-x cuda-header`.
    if (Compiler.getLangOpts().CUDA && isHeader(File))
      Compiler.getLangOpts().IsHeaderFile = true;

    if (Compiler.getPreprocessorOpts().GeneratePreamble)
      return std::make_unique<PreambleConsumer>(*Errors);
    return std::make_unique<MainConsumer>(*Errors,
                                          llvm::fromHex(definitionOf(FaultMacro, Compiler)));
  }
};

const FrontendPluginRegistry::Add<Plugin> Registered("streamtidy", "Parses as the checks need.");

} // namespace
} // namespace streamtidy::tool
