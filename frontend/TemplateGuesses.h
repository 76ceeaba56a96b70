// Instantiates a kernel template that nothing in its file does, with its defaults and plausible arguments.
#pragma once

#include "frontend/DeviceClosure.h"

namespace cudalint {

/// Integer parameters mostly depend on each other, as tile sizes do, so guesses for more than this mean nothing.
constexpr unsigned kMostGuessedIntegers = 2;

struct TemplateGuesses {
  std::vector<clang::FunctionDecl *> instantiations; ///< A finding must hold in each.
  unsigned guessedIntegers = 0;
  std::string problem; ///< Why there is none.
};

TemplateGuesses guessInstantiations(const TranslationUnit &unit, DeviceClosures &closures,
                                    clang::FunctionDecl &pattern);

} // namespace cudalint
