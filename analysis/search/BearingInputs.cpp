#include "analysis/search/BearingInputs.h"

#include "analysis/ptx/Calls.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace cudalint {

using namespace llvm;

BearingInputs::BearingInputs(const PreparedKernel &kernel, Detail detail)
    : detail_(detail), usesGrid_(detail == Detail::Grid) {
  const KernelGraph &graph = kernel.graph;
  Slice slice(graph);
  for (const Site &site : kernel.program(detail).sites)
    if (const auto *call = dyn_cast<CallBase>(site.instruction); call && classifyCall(*call).kind == CallKind::Sync)
      slice.addWhole(*call);
    else if (detail == Detail::Grid || site.isDivergentBarrier ||
             any_of(site.targets, [&](ObjectId id) { return graph.objects[id].space == Space::Shared; }))
      slice.addAddress(*site.instruction);
  for (const Argument &parameter : graph.function.args())
    if (parameter.hasByValAttr())
      addFields(parameter, {parameter.getArgNo()}, slice, graph.function.getDataLayout());
    else if (any_of(parameter.users(), [&](const User *user) {
               return slice.hasWhole(*cast<Instruction>(user)) || isa<MemIntrinsic>(user);
             }))
      bearing_.push_back({parameter.getArgNo()});
  for (const Instruction &instruction : instructions(graph.function))
    if (const auto *call = dyn_cast<CallBase>(&instruction); call && slice.hasWhole(*call))
      if (const CallInfo info = classifyCall(*call); info.kind == CallKind::SpecialRegister)
        usesGrid_ |= is_contained({SpecialRegister::BlockIndex, SpecialRegister::GridSize},
                                  static_cast<SpecialRegister>(info.mode));
}

/// `pointer` leads to `at.begin` in a struct.
void BearingInputs::addFields(const Value &pointer, Bytes at, const Slice &slice, const DataLayout &layout) {
  for (const User *user : pointer.users()) {
    const auto *step = dyn_cast<GEPOperator>(user);
    if (APInt offset(64, 0); step && step->accumulateConstantOffset(layout, offset))
      addFields(*user, {at.parameter, at.begin + offset.getZExtValue()}, slice, layout);
    else if (isa<AddrSpaceCastInst>(user))
      addFields(*user, at, slice, layout);
    else if (isa<LoadInst>(user) && slice.hasWhole(*cast<Instruction>(user)))
      bearing_.push_back({at.parameter, at.begin, at.begin + layout.getTypeStoreSize(user->getType())});
    else if (slice.hasWhole(*cast<Instruction>(user)) || isa<MemIntrinsic>(user))
      bearing_.push_back(at);
  }
}

bool BearingInputs::bears(unsigned parameter, uint64_t offset) const {
  return any_of(bearing_, [&](const Bytes &each) {
    return each.parameter == parameter && each.begin <= offset && offset < each.end;
  });
}

Launch BearingInputs::essenceOf(const Launch &launch) const {
  Launch essence{launch.block, usesGrid_ ? launch.grid : std::nullopt,
                 detail_ == Detail::Grid ? std::nullopt : launch.dynamicSharedBytes};
  for (const LaunchArgument &argument : launch.arguments)
    if (argument.buffer ? detail_ == Detail::Grid : bears(argument.parameter, argument.offset))
      essence.arguments.push_back(argument);
  return essence;
}

} // namespace cudalint
