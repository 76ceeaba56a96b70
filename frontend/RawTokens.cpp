#include "frontend/RawTokens.h"

#include <clang/Lex/Lexer.h>

namespace cudalint {

using namespace clang;

LangOptions rawLexingOptions() {
  LangOptions options;
  options.CPlusPlus = options.CPlusPlus11 = options.CPlusPlus14 = options.LineComment = options.RawStringLiterals = 1;
  return options;
}

std::vector<RawToken> rawTokensOf(StringRef text) {
  const LangOptions options = rawLexingOptions();
  Lexer lexer({}, options, text.begin(), text.begin(), text.end());
  std::vector<RawToken> tokens;
  for (Token token{}; lexer.LexFromRawLexer(token), token.isNot(tok::eof);)
    tokens.push_back({{lexer.getBufferLocation() - token.getLength(), token.getLength()},
                      token.is(tok::raw_identifier),
                      token.isAtStartOfLine()});
  return tokens;
}

} // namespace cudalint
