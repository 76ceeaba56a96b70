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
    for (const Leaf &leaf : leavesOf(record ? record : parameter.getType(), kernel.getDataLayout(), kMostFields)) {
      const std::string position = record ? name + "+" + std::to_string(leaf.offset) : name;
      NamedArgument &argument = arguments.emplace_back(position, position, index, leaf.offset, leaf.type);
      for (const ScalarArgument &field : llvm::concat<const ScalarArgument>(source.integers, source.otherScalars))
        if (record && isNamed && field.parameter == index && field.offset == leaf.offset)
          argument.name = field.name;
    }
  }
  return arguments;
}

} // namespace cudalint
