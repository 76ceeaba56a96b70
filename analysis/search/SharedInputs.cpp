#include "analysis/search/SharedInputs.h"

#include "analysis/ptx/Calls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace cudalint {

using namespace llvm;

SharedInputs::SharedInputs(const PreparedKernel &kernel) {
  const KernelGraph &graph = kernel.graph;
  Slice slice(graph);
  for (const Site &site : kernel.program(Detail::Addresses).sites)
    if (site.isDivergentBarrier ||
        any_of(site.targets, [&](ObjectId id) { return graph.objects[id].space == Space::Shared; }))
      slice.addAddress(*site.instruction);
  for (const Argument &parameter : graph.function.args())
    parameters_.push_back(any_of(parameter.users(), [&](const User *user) {
      return slice.hasWhole(*cast<Instruction>(user)) || isa<MemIntrinsic>(user);
    }));
  for (const Instruction &instruction : instructions(graph.function))
    if (const auto *call = dyn_cast<CallBase>(&instruction); call && slice.hasWhole(*call))
      if (const CallInfo info = classifyCall(*call); info.kind == CallKind::SpecialRegister)
        usesGrid_ |= is_contained({SpecialRegister::BlockIndex, SpecialRegister::GridSize},
                                  static_cast<SpecialRegister>(info.mode));
}

Launch SharedInputs::essenceOf(const Launch &launch) const {
  Launch essence{launch.block, usesGrid_ ? launch.grid : std::nullopt, launch.dynamicSharedBytes};
  for (const LaunchArgument &argument : launch.arguments)
    if (argument.parameter < parameters_.size() && parameters_[argument.parameter] && !argument.buffer)
      essence.arguments.push_back(argument);
  return essence;
}

} // namespace cudalint
