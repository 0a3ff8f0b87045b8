#include "checks/Reporter.h"

#include "clang-tidy/GlobList.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Tooling/Core/Diagnostic.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace streamtidy {

Reporter::Reporter(StringRef Check, UnitSummary &Summary, IncludePoints &Includes, const Unit &Home,
                   const tidy::ClangTidyOptions &Options)
    : Check(Check), Summary(Summary), Includes(Includes), Home(Home),
      IsEnabled(tidy::GlobList(Options.Checks.value_or("*")).contains(Check)) {}

Event *Reporter::eventOf(const HostFunction &Function, const Step &Work) const {
  return Work.EventIndex ? &Summary.Facts.Functions[Function.index()].Events[*Work.EventIndex]
                         : nullptr;
}

bool Reporter::isSuppressed(SourceLocation Where) {
  const DiagnosticStorage NoArguments{};
  const Diagnostic Finding(&Home.context().getDiagnostics(), Where, 0, NoArguments, "");
  SmallVector<tooling::Diagnostic, 0> Malformed;
  return !IsEnabled || NoLint->shouldSuppress(DiagnosticsEngine::Warning, Finding, Check, Malformed,
                                              /*AllowIO=*/true, /*EnableNoLintBlocks=*/true);
}

unsigned Reporter::consent(const Body *In, SourceLocation Where, SourceLocation Anchor,
                           Rewrite Change) {
  const SourceLocation Written = homeOf(Anchor, Home.sources());
  const bool IsShared =
      Written.isMacroID() && Home.isInHeader(Home.sources().getSpellingLoc(Written));
  Summary.Sites.push_back({.Role = Site::Silent,
                           .Check = Check.str(),
                           .Where = Home.place(Where),
                           .Anchor = Home.spelling(Written),
                           .Change = std::move(Change),
                           .IsPattern = In && In->isPattern(),
                           .NeedsAllUnits = IsShared});
  return Summary.Sites.size() - 1;
}

unsigned Reporter::report(const Body *In, SourceLocation Where, SourceLocation Anchor,
                          const Twine &Message, Rewrite Change) {
  const unsigned Index = consent(In, Where, Anchor, std::move(Change));
  site(Index).Role = isSuppressed(Where) ? Site::Suppressed : Site::Finding;
  site(Index).Message = Message.str();
  return Index;
}

void Reporter::veto(const Body &In, SourceLocation Where, SourceLocation Anchor,
                    const Twine &Reason) {
  if (Anchor.isValid() && (Anchor.isMacroID() || In.isInstantiation() || Home.isInHeader(Anchor)))
    consent(&In, Where, Anchor, Rewrite::withheld(Reason.str()));
}

static Target targetOf(const Holding &Stream) {
  return {Stream.convertible(), Stream.handle(), &Stream};
}

/// An `#include` at the top of a file that is itself included inside braces would be inside them.
static bool isIncludedInsideBraces(const Body &In) {
  const SourceManager &Sources = In.unit().sources();
  const auto FileOf = [&](SourceLocation At) {
    return Sources.getFileID(Sources.getExpansionLoc(At));
  };
  for (const DeclContext *Scope = In.owner().getLexicalDeclContext(); !Scope->isTranslationUnit();
       Scope = Scope->getLexicalParent())
    if (FileOf(cast<Decl>(Scope)->getLocation()) != FileOf(In.owner().getLocation()))
      return !In.isInstantiation();
  return false;
}

Rewrite Reporter::rewriteTo(const Target &Stream, const Body &In, SourceLocation Anchor,
                            StreamEdit Edit) const {
  Editor Change = editor(Anchor);
  if (StringRef(Stream.Text).starts_with("onstream::"))
    Change.include("current");
  if (Stream.Stream && Stream.Stream->Name.Text == ProjectStream)
    Change.includeHeader(Home.options().StreamHeader);
  Edit(Change, Stream);
  if (Stream.Stream && !Stream.Stream->Doubt.empty())
    Change.doubt(Stream.Stream->Doubt);
  if (In.side() == Side::Both)
    Change.doubt("the function is also compiled for the device, where there is no such stream");
  Rewrite Result =
      Change.finish("use '" + (Stream.Stream ? Stream.Stream->Spelling : Stream.Text) + "'");
  if (!Result.Includes.empty() && isIncludedInsideBraces(In))
    return Rewrite::withheld("this file is included inside braces, where the shim cannot be; "
                             "include it further out");
  return Result;
}

Rewrite Reporter::rewriteFor(const HostFunction &Function, const Step &Work, SourceLocation Anchor,
                             StreamEdit Edit) const {
  if (Work.AtHand.empty())
    return rewriteTo({"onstream::current()", "onstream::current().get()"}, Function.body(), Anchor,
                     Edit);
  if (Work.AtHand.size() == 1 && !Work.AtHand[0]->IsList)
    return rewriteTo(targetOf(*Work.AtHand[0]), Function.body(), Anchor, Edit);
  return Rewrite::withheld("several streams are at hand, and the default stream may be joining "
                           "them; choose one, or write 'cudaStreamLegacy'");
}

std::optional<unsigned> Reporter::moveToStream(const HostFunction &Function, const Step &Work,
                                               SourceLocation Anchor, const Twine &Problem,
                                               StreamEdit Edit) {
  const Body &In = Function.body();
  if (Anchor.isInvalid())
    Anchor = Work.At->getEndLoc();
  if (!Home.isUsers(Home.sources().getSpellingLoc(homeOf(Anchor, Home.sources()))))
    return std::nullopt;
  const std::optional<unsigned> Stream = eventOf(Function, Work)->AtHand;
  const std::string Remedy =
      Stream ? "put it on '" + Work.AtHand[0]->Spelling + "'" : "give it an explicit stream";
  const unsigned Index = report(&In, Work.At->getBeginLoc(), Anchor, Problem + "; " + Remedy,
                                rewriteFor(Function, Work, Anchor, Edit));
  Site &Added = site(Index);
  Added.Function = Function.index();
  Added.Stream = Stream;
  if (!Stream && !Work.AtHand.empty()) {
    for (const Holding *Choice : Work.AtHand)
      if (!Choice->IsList)
        Added.Alternatives.push_back(rewriteTo(targetOf(*Choice), In, Anchor, Edit));
    const std::string Default =
        Summary.Facts.PerThread ? "cudaStreamPerThread" : "cudaStreamLegacy";
    Added.Alternatives.push_back(rewriteTo({Default, Default}, In, Anchor, Edit));
  }
  attach(Function, Work, Index);
  return Index;
}

void Reporter::attach(const HostFunction &Function, const Step &Work, unsigned Site) const {
  Event &Effect = *eventOf(Function, Work);
  Effect.To.Site = Site;
  for (Binding &Given : Effect.Bindings)
    if (Given.Root == "#" + llvm::utostr(Work.Does->StreamIndex))
      Given.To.Site = Site;
}

} // namespace streamtidy
