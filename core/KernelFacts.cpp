#include "core/KernelFacts.h"

namespace cudalint {

std::vector<std::string> KernelFacts::assumptionsIn(Guesses guessed) const {
  std::vector<std::string> phrases;
  if (guessed & kGuessedGrid)
    phrases.emplace_back("the grid size is not known; 64 blocks were assumed");
  for (unsigned index = 0; index < source->parameters.size(); ++index)
    if (guessed & guessOfParameter(index))
      phrases.push_back("'" + source->parameters[index].name +
                        "' is not known; the finding holds for each value tried");
  return phrases;
}

} // namespace cudalint
