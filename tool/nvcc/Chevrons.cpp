#include "tool/nvcc/Chevrons.h"

#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

#include <algorithm>

using namespace clang;

namespace streamtidy::tool {
namespace {

/// Spares the lexer nearly every file.
bool mayLaunch(StringRef Source) {
  for (size_t At = Source.find("<<"); At != StringRef::npos; At = Source.find("<<", At + 2))
    if (const StringRef Rest = Source.substr(At + 2).ltrim(" \t\r\n\\");
        Rest.starts_with("<") || Rest.starts_with("/"))
      return true;
  return false;
}

/// The offsets of the angle brackets in consecutive tokens that hold nothing else.
using Run = SmallVector<size_t, 4>;

/// Moves the last three brackets of a run together, ahead of the blanks between them.
void gather(const Run &Brackets, std::string &Text) {
  char *First = &Text[Brackets[Brackets.size() - 3]];
  char *Second = &Text[Brackets[Brackets.size() - 2]];
  char *Third = &Text[Brackets.back()];
  std::rotate(First + 1, Second, Second + 1);
  std::rotate(First + 2, Third, Third + 1);
}

/// Follows tokens from the opening of each launch to the end of its statement.
class Joiner {
public:
  explicit Joiner(std::string &Text) : Text(Text) {}

  void take(const Token &Next, size_t Offset) {
    const bool IsAngle = Next.isOneOf(tok::less, tok::lessless, tok::greater, tok::greatergreater);
    if (!Brackets.empty() && (!IsAngle || Text[Offset] != Text[Brackets.back()]))
      endRun(Next);
    if (IsAngle) {
      for (size_t At = Offset; At < Offset + Next.getLength(); ++At)
        if (Text[At] == '<' || Text[At] == '>')
          Brackets.push_back(At);
      return;
    }
    AfterOperator = Next.is(tok::raw_identifier) && Next.getRawIdentifier() == "operator";
    if (Next.isOneOf(tok::l_paren, tok::l_square, tok::l_brace))
      ++Depth;
    else if (Next.isOneOf(tok::r_paren, tok::r_square, tok::r_brace))
      --Depth;
    if (Depth < 0 || (Depth == 0 && Next.is(tok::semi)))
      InLaunch = false;
  }

private:
  void endRun(const Token &Next) {
    const bool Opens = Text[Brackets.back()] == '<';
    if (Opens && Brackets.size() == 3 && !AfterOperator) {
      gather(Brackets, Text);
      InLaunch = true;
      Depth = 0;
    } else if (!Opens && Brackets.size() >= 3 && InLaunch && Depth == 0 &&
               Next.isNot(tok::coloncolon)) {
      // Should these close three templates instead, Clang splits them again.
      gather(Brackets, Text);
    }
    Brackets.clear();
  }

  std::string &Text;
  Run Brackets;
  bool AfterOperator = false;
  bool InLaunch = false;
  int Depth = 0;
};

} // namespace

std::optional<std::string> joinChevrons(StringRef Source) {
  if (!mayLaunch(Source))
    return std::nullopt;
  LangOptions Options;
  Options.CPlusPlus = Options.CPlusPlus11 = Options.CPlusPlus14 = true;
  Options.LineComment = Options.RawStringLiterals = true;

  const std::string Original = Source.str(); // The lexer needs a final NUL.
  std::string Text = Original;
  const char *Start = Original.data();
  Lexer Tokens(SourceLocation(), Options, Start, Start, Start + Original.size());
  Joiner Launches(Text);
  Token Next;
  do {
    Tokens.LexFromRawLexer(Next);
    Launches.take(Next, Tokens.getBufferLocation() - Start - Next.getLength());
  } while (Next.isNot(tok::eof));
  return Text == Original ? std::nullopt : std::optional(std::move(Text));
}

} // namespace streamtidy::tool
