#include "validation/run/Identify.h"

#include "analysis/ir/Flatten.h"
#include "frontend/LoweredUnit.h"
#include "frontend/TranslationUnit.h"
#include "validation/planning/KernelNeeds.h"
#include "validation/planning/Planner.h"
#include "validation/tools/Cubin.h"

#include <llvm/IR/Module.h>

namespace cudalint {

using namespace llvm;

UnitSignatures identifyKernels(const ParseInput &input, const Environment &environment, const Recording &recording) {
  auto unit = TranslationUnit::parse(input, environment);
  if (!unit)
    return {.problem = toString(unit.takeError())};
  const LoweredUnit lowered = lowerKernels(**unit, [](const SourcePlace &) { return true; });
  std::map<std::string, const LoweredInstantiation *> instantiations;
  for (const LoweredKernel &kernel : lowered.kernels)
    for (const LoweredInstantiation &instantiation : kernel.instantiations)
      if (!kernel.isGuessed)
        instantiations[instantiation.source.symbol] = &instantiation;
  const auto symbols = to_vector<0>(make_first_range(instantiations));

  const std::set<std::string> &userFiles = (*unit)->record().userFiles;
  UnitSignatures result{.userFiles = {userFiles.begin(), userFiles.end()}};
  Flattener flattener(*lowered.module);
  for (const std::string &launched : recording.symbols()) {
    const std::optional<std::string> symbol = findSymbol(symbols, launched);
    if (!symbol)
      continue;
    const auto &[source, function, launches] = *instantiations[*symbol];
    const auto prepared = expectedToOptional(PreparedKernel::create(flattener, *function, source));
    if (!prepared)
      continue;
    const Dim3 block = dim3Of(recording.groupsOf({launched})[0]->shape.block);
    result.kernels.push_back({launched, *symbol, source.name, source.instantiation, source.place,
                              planLaunch(**prepared, {.block = block.isValidBlock() ? block : Dim3()}, {}).plan,
                              needsOf(*function).usesTextures});
  }
  return result;
}

} // namespace cudalint
