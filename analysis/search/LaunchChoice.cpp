#include "analysis/search/LaunchChoice.h"

#include "analysis/models/Completeness.h"
#include "analysis/program/NamedArguments.h"
#include "analysis/search/BearingInputs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Type.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Empty when it names what the kernel no longer has.
std::optional<Launch> launchOf(const ObservedLaunch &observed, ArrayRef<NamedArgument> arguments) {
  Launch launch{observed.block, observed.grid, observed.sharedBytes};
  for (const auto &[name, position, parameter, offset, type] : arguments) {
    const auto value = observed.arguments.find(observed.arguments.contains(name) ? name : position);
    if (value == observed.arguments.end())
      continue;
    LaunchArgument &argument = launch.arguments.emplace_back(LaunchArgument{parameter, offset});
    if (type->isFloatingPointTy() ? !to_float(value->second, argument.real.emplace())
                                  : !to_integer(value->second, argument.integer.emplace(), 10))
      return std::nullopt;
  }
  launch.isObserved = true;
  return launch.arguments.size() == observed.arguments.size() ? std::optional(launch) : std::nullopt;
}

template <typename Value> bool allows(const std::optional<Value> &known, const std::optional<Value> &observed) {
  return !known || !observed || known == observed;
}

bool couldBe(const Launch &written, const Launch &observed) {
  return allows(written.block, observed.block) && allows(written.grid, observed.grid) &&
         allows(written.dynamicSharedBytes, observed.dynamicSharedBytes) &&
         all_of(written.arguments, [&](const LaunchArgument &argument) {
           const LaunchArgument *seen = observed.argumentAt(argument.parameter, argument.offset);
           // The host code's `unsigned` and `bool` are signed here, so only the low bits compare.
           return !seen || !seen->integer || !argument.integer || *seen->integer == *argument.integer ||
                  static_cast<int32_t>(*argument.integer) == *seen->integer;
         });
}

/// Each takes from its launch site what a run cannot show: the place, and which buffers are the same.
std::vector<Launch> observedLaunchesOf(const PreparedKernel &kernel, const SourcePlace &place,
                                       ArrayRef<ObservedLaunch> all, ArrayRef<Launch> written) {
  std::vector<Launch> launches;
  for (const ObservedLaunch &observed : all) {
    if (observed.file != place.file || observed.symbol != kernel.source.symbol)
      continue;
    std::optional<Launch> launch = launchOf(observed, namedArgumentsOf(kernel.graph.function, kernel.source));
    // A shape that no launch site can have was saved before the source changed.
    if (!launch ||
        (!written.empty() && none_of(written, [&](const Launch &each) { return allows(each.block, launch->block); })))
      continue;
    const auto fits = [&](const Launch &each) { return couldBe(each, *launch); };
    const auto *const site = find_if(written, fits);
    if (site != written.end() &&
        all_of(make_filter_range(written, fits), [&](const Launch &each) { return each.place == site->place; })) {
      launch->place = site->place;
      for (const LaunchArgument &argument : site->arguments)
        if (!launch->argumentAt(argument.parameter, argument.offset))
          launch->arguments.push_back(argument);
    }
    launches.push_back(std::move(*launch));
  }
  return launches;
}

/// Every block shape gets one launch before any gets two.
std::vector<Launch> spreadOverShapes(ArrayRef<Launch> all) {
  std::vector<Launch> chosen;
  for (size_t round = 0; round < kMostLaunchesOfShape; ++round)
    for (const Launch &launch : all)
      if (chosen.size() < kMostLaunches &&
          none_of(chosen, [&](const Launch &other) { return other.runsLike(launch); }) &&
          static_cast<size_t>(count_if(chosen, [&](const Launch &other) { return other.block == launch.block; })) ==
              round)
        chosen.push_back(launch);
  return chosen;
}

/// Keeps the inputs that the block's formula uses to those that give this shape.
void fixBlock(LaunchFamily &family, Dim3 block) {
  family.place = {};
  for (const auto &[axis, size] : enumerate(family.block)) {
    const TermId number = family.addNumber(block[axis]);
    family.conditions.push_back(family.add({TermKind::Equal, {1}, {std::exchange(size, number), number}}));
  }
}

std::vector<Gap> gapsOf(const PreparedKernel &kernel, const LaunchChoice &choice, std::vector<Launch> known) {
  std::erase_if(known, [&](const Launch &launch) {
    return choice.isCoveredByObserved(launch) ||
           any_of(choice.launches, [&](const Launch &chosen) { return chosen.runsLike(launch); });
  });
  const Models subjects = known.empty() ? 0 : subjectsOf(kernel);
  if (!subjects)
    return {};
  const BearingInputs inputs(kernel);
  std::vector<Gap> gaps;
  for (const Launch &launch : known)
    if (none_of(choice.launches, [&](const Launch &chosen) { return inputs.areAlike(chosen, launch); }))
      gaps.push_back({launch.block ? Cause::LaunchNotRun : Cause::ShapelessLaunch, subjects,
                      launch.place.line ? launch.place : kernel.source.place});
  return gaps;
}

} // namespace

bool LaunchChoice::isCoveredByObserved(const Launch &launch) const {
  return !launch.isObserved &&
         any_of(launches, [&](const Launch &other) { return other.isObserved && couldBe(launch, other); });
}

LaunchChoice chooseLaunches(const PreparedKernel &kernel, const SourcePlace &place, ArrayRef<Launch> written,
                            const LaunchHints &hints) {
  std::vector<Launch> all = written.vec();
  if (const auto foreign = hints.fromOtherFiles.find(kernel.source.symbol); foreign != hints.fromOtherFiles.end())
    append_range(all, foreign->second);
  LaunchChoice choice{.written = all};
  std::erase_if(all, [](const Launch &launch) { return !launch.hasValidBlock(); });
  std::vector<Launch> known = observedLaunchesOf(kernel, place, hints.observed, all);
  choice.launches = spreadOverShapes(known);
  append_range(known, all);

  const Launch shapeless = all.empty() || all[0].block ? Launch() : all[0];
  copy_if(all, std::back_inserter(choice.shapeless), [](const Launch &launch) { return !launch.block; });
  std::erase_if(all, [](const Launch &launch) { return !launch.block; });
  const auto addShape = [&](std::optional<Dim3> block) {
    all.push_back(shapeless);
    all.back().block = block;
    all.back().place = block ? SourcePlace() : shapeless.place;
    if (block)
      for (LaunchFamily &family : all.back().families)
        fixBlock(family, *block);
  };
  const auto stated = hints.stated.find({place.file, place.line});
  const bool hasStatedShape = stated != hints.stated.end() && !stated->second.blocks.empty();
  if (hasStatedShape)
    for_each(stated->second.blocks, addShape);
  choice.isKnown = !all.empty() || !choice.launches.empty();
  if (!choice.isKnown)
    addShape(hints.fallback);
  // A run shows only some of the arguments that a kernel may get, and a fix must suit the others too.
  if (all.empty())
    for (const Launch &observed : choice.launches)
      all.push_back({observed.block});
  append_range(choice.launches, spreadOverShapes(all));

  // A stated shape answers for the launches that show none, and so does a guessed one, which is a gap of its own.
  if (hasStatedShape || !choice.isKnown)
    std::erase_if(known, [](const Launch &launch) { return !launch.block; });
  std::erase_if(choice.shapeless, [&](const Launch &launch) {
    return hasStatedShape || choice.isCoveredByObserved(launch) ||
           any_of(choice.launches, [&](const Launch &chosen) { return chosen.runsLike(launch); });
  });
  append_range(known, all);
  choice.gaps = gapsOf(kernel, choice, known);
  return choice;
}

} // namespace cudalint
