#include "driver/workspace/RawStrings.h"

#include "frontend/RawTokens.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

using namespace llvm;

namespace {

/// Whether the token begins an argument of NVRTC's call that takes a program.
bool goesToCompiler(ArrayRef<RawToken> tokens, size_t index) {
  const ArrayRef<RawToken> before = tokens.take_front(index).take_back(std::min<size_t>(index, 6));
  return any_of(before, [](const RawToken &each) { return each.text == "nvrtcCreateProgram"; }) &&
         before.back().text == ",";
}

/// `literal` is the index of the program's first token.
void noteUses(EmbeddedProgram &program, ArrayRef<RawToken> tokens, size_t literal) {
  const ArrayRef<RawToken> before = tokens.take_front(literal);
  const auto name =
      find_if(reverse(before), [](const RawToken &each) { return !is_contained({"=", "[", "]"}, each.text); });
  const auto after =
      find_if(tokens.drop_front(literal), [](const RawToken &each) { return !each.text.contains("R\""); });
  if (name == before.rend() || before.back().text != "=" || after == tokens.end() || after->text != ";") {
    program.hasUnseenUse = !goesToCompiler(tokens, literal);
    return;
  }
  program.variables = {name->text.str()};
  for (const auto &[index, token] : enumerate(tokens))
    program.hasUnseenUse |= token.text == name->text && &token != &*name && !goesToCompiler(tokens, index);
}

} // namespace

std::vector<EmbeddedProgram> programsInRawStrings(StringRef host) {
  if (!host.contains("R\""))
    return {};
  std::vector<EmbeddedProgram> programs;
  bool continues = false;
  const std::vector<RawToken> tokens = rawTokensOf(host);
  for (const RawToken &token : tokens) {
    StringRef literal = token.text;
    literal.consume_front("u8");
    const size_t open = literal.find('(');
    const bool isRaw = literal.starts_with("R\"") && literal.ends_with("\"") && literal.size() > 2 * open;
    if (isRaw) {
      // A quote could end the string early.
      EmbeddedProgram part = programAt(host, literal.drop_front(open + 1).drop_back(open), {{"\"", std::nullopt}});
      // Some compilers limit a literal's length, so a long program is split among adjacent ones.
      if (continues)
        programs.back().pieces.push_back(part.pieces[0]);
      else
        noteUses(programs.emplace_back(std::move(part)), tokens, &token - tokens.data());
    }
    continues = isRaw;
  }
  return programs;
}

} // namespace cudalint
