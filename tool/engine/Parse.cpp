#include "tool/engine/Parse.h"

#include "checks/Checks.h"
#include "tool/engine/Workers.h"
#include "tool/nvcc/Architectures.h"
#include "tool/nvcc/ClangCommand.h"
#include "tool/nvcc/Dialect.h"
#include "tool/nvcc/Installation.h"
#include "tool/nvcc/Paths.h"
#include "tool/nvcc/TemplateKeywords.h"
#include "tool/nvcc/Words.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace streamtidy::tool {
namespace {

constexpr size_t MaxMessages = 200;

class ErrorCollector : public DiagnosticConsumer {
public:
  ErrorCollector(std::vector<Note> &Errors, TemplateKeywords &Keywords)
      : Errors(Errors), Keywords(Keywords) {}

  void HandleDiagnostic(DiagnosticsEngine::Level Level, const Diagnostic &Info) override {
    if (Level != DiagnosticsEngine::Note) {
      const Verdict Kind = Level < DiagnosticsEngine::Error ? Verdict::Harmless : judge(Info);
      Keywords.learnFrom(Info);
      NeedsPlainShared |= Kind == Verdict::NeedsPlainShared;
      Keeping = Kind != Verdict::Harmless && Errors.size() < MaxMessages;
    }
    if (!Keeping)
      return;
    SmallString<128> Message;
    Info.FormatDiagnostic(Message);
    Errors.push_back({placeOf(Info), std::string(Message)});
  }

  bool NeedsPlainShared = false;

private:
  static Place placeOf(const Diagnostic &Info) {
    if (!Info.hasSourceManager() || Info.getLocation().isInvalid())
      return {};
    const SourceManager &Manager = Info.getSourceManager();
    const auto [Id, Offset] = Manager.getDecomposedLoc(Manager.getFileLoc(Info.getLocation()));
    const OptionalFileEntryRef File = Manager.getFileEntryRefForID(Id);
    if (!File)
      return {};
    return {realPath(File->getName()), Offset, Manager.getLineNumber(Id, Offset),
            Manager.getColumnNumber(Id, Offset)};
  }

  std::vector<Note> &Errors;
  TemplateKeywords &Keywords;
  bool Keeping = false;
};

class InputRecorder : public PPCallbacks {
public:
  InputRecorder(const SourceManager &Manager, Sources &Files, Parsed &Result)
      : Manager(Manager), Files(Files), Result(Result) {}

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason, SrcMgr::CharacteristicKind,
                        FileID Previous, SourceLocation) override {
    // Only at its end is it known whether a header declares itself a system header.
    if (Reason == LexedFileChangeReason::ExitFile)
      record(Previous);
    else if (Id == Manager.getMainFileID())
      record(Id);
  }

private:
  void record(FileID Id) {
    const OptionalFileEntryRef Entry = Manager.getFileEntryRefForID(Id);
    if (!Entry)
      return;
    SmallString<256> Path(Entry->getName());
    Manager.getFileManager().makeAbsolutePath(Path);
    const auto File = Files.read(Path);
    if (!File)
      return;
    Result.Inputs.insert(&*File);
    if (!Manager.isInSystemHeader(Manager.getLocForEndOfFile(Id)))
      Result.ProjectFiles.insert(File->Path);
  }

  const SourceManager &Manager;
  Sources &Files;
  Parsed &Result;
};

class Summariser : public ASTConsumer {
public:
  Summariser(const Unit &Input, Parsed &Result) : Input(Input), Result(Result) {}

  void HandleTranslationUnit(ASTContext &Context) override {
    if (!Result.failed())
      Result.Summaries.push_back(summarise(Context, *Input.Settings.Options));
  }

private:
  const Unit &Input;
  Parsed &Result;
};

/// Runs the passes of one unit, gathering into one result.
class Passes {
public:
  Passes(const Unit &Input, Sources &Files, const Drafts &Edited)
      : Input(Input), Files(Files), Edited(Edited) {}

  Parsed runAll() && {
    if (const auto Main = Files.read(Input.Command.File); !Main)
      fail("cannot be read: " + Main.getError().message());
    else
      runPass(std::nullopt);

    if (Input.Command.Lang == Language::CUDA) {
      std::vector<StringRef> Texts;
      for (const std::string &File : Result.ProjectFiles)
        Texts.push_back(Files.text(File, Edited));
      for (const unsigned Architecture : architecturesToParse(Input.Command, Texts))
        if (!Result.failed())
          runPass(Architecture);
    }
    if (Result.failed())
      Result.Summaries.clear();
    return std::move(Result);
  }

private:
  template <typename Base> struct Recording : Base {
    explicit Recording(Passes &Owner) : Owner(Owner) {}

    bool BeginSourceFileAction(CompilerInstance &Compiler) override {
      Compiler.getPreprocessor().addPPCallbacks(
          std::make_unique<InputRecorder>(Compiler.getSourceManager(), Owner.Files, Owner.Result));
      Owner.Keywords.supplyTo(Compiler.getPreprocessor());
      return Base::BeginSourceFileAction(Compiler);
    }

    Passes &Owner;
  };

  struct Analyse : Recording<ASTFrontendAction> {
    using Recording::Recording;

    std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &, StringRef) override {
      return std::make_unique<Summariser>(Owner.Input, Owner.Result);
    }
  };

  struct ListInputs : Recording<PreprocessOnlyAction> {
    using Recording::Recording;

    bool BeginInvocation(CompilerInstance &Compiler) override {
      Compiler.getPreprocessorOpts().DisablePragmaDebugCrash = true;
      return true;
    }
  };

  void fail(std::string Message) { Result.Errors.push_back({{}, std::move(Message)}); }

  void runPass(std::optional<unsigned> Architecture) {
    auto Command = clangCommand(Input.Command, Architecture);
    if (!Command)
      return fail(toString(Command.takeError()));
    Command->push_back("-resource-dir=" + installation().ClangResources);

    // Some of nvcc's dialect shows only in Clang's errors, and takes another parse.
    Keywords = {};
    for (bool IsPlainShared = false;; Result.Errors.clear()) {
      const size_t Known = Keywords.size();
      ErrorCollector Errors(Result.Errors, Keywords);
      if (!run<Analyse>(*Command, Errors))
        return failByCrash(*Command);
      if (!Input.Command.ByNvcc)
        return;
      if (Errors.NeedsPlainShared && !std::exchange(IsPlainShared, true)) {
        Command->emplace_back(PlainSharedFlag);
        Keywords = {};
      } else if (Keywords.size() == Known) {
        return;
      }
    }
  }

  void failByCrash(ArrayRef<std::string> Command) {
    Result.Errors.clear();
    fail("the analysis crashed");
    // The headers past the crash must be known too, to be left untouched.
    IgnoringDiagConsumer Silence;
    run<ListInputs>(Command, Silence);
  }

  template <typename Action>
  bool run(ArrayRef<std::string> Command, DiagnosticConsumer &Diagnostics) {
    return survives([&] {
      CreateInvocationOptions Options;
      DiagnosticOptions DriverOptions;
      DriverOptions.IgnoreWarnings = true;
      Options.VFS = llvm::vfs::createPhysicalFileSystem();
      Options.Diags =
          CompilerInstance::createDiagnostics(*Options.VFS, DriverOptions, &Diagnostics, false);
      std::shared_ptr<CompilerInvocation> Invocation = createInvocation(cStrings(Command), Options);
      if (!Invocation)
        return fail("Clang does not accept the command line");
      Invocation->getFrontendOpts().DisableFree = false;
      Invocation->getDiagnosticOpts().IgnoreWarnings = true;
      Invocation->getDiagnosticOpts().ShowCarets = false; // Also silences "1 error generated."
      Invocation->getDiagnosticOpts().ErrorLimit = 0;

      CompilerInstance Compiler(std::move(Invocation));
      Compiler.setVirtualFileSystem(Files.view(Edited, Input.Command.Directory));
      Compiler.createDiagnostics(&Diagnostics, false);
      Action Work(*this);
      Compiler.ExecuteAction(Work);
    });
  }

  const Unit &Input;
  Sources &Files;
  const Drafts &Edited;
  TemplateKeywords Keywords;
  Parsed Result;
};

} // namespace

Parsed parse(const Unit &Input, Sources &Files, const Drafts &Edited) {
  return Passes(Input, Files, Edited).runAll();
}

} // namespace streamtidy::tool
