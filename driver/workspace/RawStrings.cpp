#include "driver/workspace/RawStrings.h"

#include "frontend/RawTokens.h"

namespace cudalint {

using namespace llvm;

std::vector<EmbeddedProgram> programsInRawStrings(StringRef host) {
  if (!host.contains("R\""))
    return {};
  std::vector<EmbeddedProgram> programs;
  bool continues = false;
  for (const RawToken &token : rawTokensOf(host)) {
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
        programs.push_back(std::move(part));
    }
    continues = isRaw;
  }
  return programs;
}

} // namespace cudalint
