#include "analysis/program/NamedArguments.h"

#include "analysis/program/Program.h"

#include <llvm/IR/Function.h>

namespace cudalint {

std::vector<NamedArgument> namedArgumentsOf(const llvm::Function &kernel, const KernelSource &source) {
  std::vector<NamedArgument> arguments;
  for (const llvm::Argument &parameter : kernel.args()) {
    const unsigned index = parameter.getArgNo();
    const bool isNamed = index < source.parameters.size() && !source.parameters[index].name.empty();
    const std::string name = isNamed ? source.parameters[index].name : "argument" + std::to_string(index + 1);
    llvm::Type *record = parameter.getParamByValType();
    for (const Leaf &leaf : leavesOf(record ? record : parameter.getType(), kernel.getDataLayout(), kMostFields))
      arguments.push_back({record ? name + "+" + std::to_string(leaf.offset) : name, index, leaf.offset, leaf.type});
  }
  return arguments;
}

} // namespace cudalint
