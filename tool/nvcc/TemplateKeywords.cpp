#include "tool/nvcc/TemplateKeywords.h"

#include "clang/Basic/DiagnosticParse.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace streamtidy::tool {
namespace {

LangOptions cxx() {
  LangOptions Options;
  Options.CPlusPlus = true;
  return Options;
}

/// The name that an error quotes, which comes after the qualifier that the error points to.
SourceLocation quotedName(const Diagnostic &Error) {
  if (Error.getArgKind(0) != DiagnosticsEngine::ak_identifierinfo)
    return Error.getLocation();
  const SourceManager &Manager = Error.getSourceManager();
  Token Next;
  Lexer::getRawToken(Manager.getSpellingLoc(Error.getLocation()), Next, Manager, cxx());
  while (Next.isNot(tok::raw_identifier) ||
         Next.getRawIdentifier() != Error.getArgIdentifier(0)->getName()) {
    const std::optional<Token> Later = Lexer::findNextToken(Next.getLocation(), Manager, cxx());
    if (!Later || Later->isOneOf(tok::semi, tok::eof))
      return {};
    Next = *Later;
  }
  return Next.getLocation();
}

SourceLocation suspectName(const Diagnostic &Error) {
  switch (Error.getID()) {
  case diag::err_template_kw_missing:
    return quotedName(Error);
  case diag::err_missing_dependent_template_keyword:
    return Error.getLocation();
  case diag::err_ovl_unresolvable:
  case diag::err_bound_member_function:
    return Error.getNumRanges() ? Error.getRange(0).getEnd() : SourceLocation();
  default:
    return {};
  }
}

} // namespace

bool TemplateKeywords::learnFrom(const Diagnostic &Error) {
  const SourceLocation Suspect = suspectName(Error);
  if (Suspect.isInvalid())
    return false;
  const SourceManager &Manager = Error.getSourceManager();
  const SourceLocation Name = Manager.getSpellingLoc(Suspect);
  const std::optional<Token> Before = Lexer::findPreviousToken(Name, Manager, cxx(), false);
  const std::optional<Token> After = Lexer::findNextToken(Name, Manager, cxx());
  if (!Before || !After || !Before->isOneOf(tok::coloncolon, tok::period, tok::arrow) ||
      After->isNot(tok::less))
    return false;
  Accessors.insert(Before->getLocation());
  return true;
}

void TemplateKeywords::supplyTo(Preprocessor &Tokens) const {
  if (Accessors.empty())
    return;
  Tokens.setTokenWatcher([&Tokens, Accessors = Accessors](const Token &Seen) {
    if (!Seen.isOneOf(tok::coloncolon, tok::period, tok::arrow) ||
        !Accessors.contains(Tokens.getSourceManager().getSpellingLoc(Seen.getLocation())))
      return;
    auto Keyword = std::make_unique<Token[]>(1);
    Keyword[0].startToken();
    Keyword[0].setKind(tok::kw_template);
    Keyword[0].setIdentifierInfo(Tokens.getIdentifierInfo("template"));
    Keyword[0].setLocation(Seen.getLocation());
    Tokens.EnterTokenStream(std::move(Keyword), 1, /*DisableMacroExpansion=*/true,
                            /*IsReinject=*/false);
  });
}

} // namespace streamtidy::tool
