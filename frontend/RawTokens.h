// The tokens of a text before any preprocessing.
#pragma once

#include <clang/Basic/LangOptions.h>
#include <llvm/ADT/StringRef.h>

#include <vector>

namespace cudalint {

struct RawToken {
  llvm::StringRef text; ///< Points into the text that was read.
  bool isWord = false;
  bool startsLine = false;

  bool startsDirective() const { return startsLine && text == "#"; }
};

/// With these, `<<<` is two tokens.
clang::LangOptions rawLexingOptions();

/// Without comments. `text` must be followed by a null byte.
std::vector<RawToken> rawTokensOf(llvm::StringRef text);

} // namespace cudalint
