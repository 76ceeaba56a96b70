#include "analysis/search/StatedValues.h"

#include "core/Evaluation.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Everything that is computed from the argument's term then sees the value.
void pin(LaunchFamily &family, const ScalarArgument &integer, int64_t value) {
  const auto argument = find_if(family.arguments, [&](const ArgumentTerm &each) {
    return each.parameter == integer.parameter && each.offset == integer.offset;
  });
  const TermId number = family.addNumber(value);
  if (argument == family.arguments.end()) {
    family.arguments.push_back({integer.parameter, integer.offset, number});
    return;
  }
  const TermId pinned = family.unconverted(argument->term);
  if (family.terms[pinned].kind != TermKind::Input) {
    const TermId formula = family.add(Term(family.terms[pinned]));
    family.conditions.push_back(family.add({TermKind::Equal, {1}, {formula, number}}));
  }
  family.terms[pinned] = family.terms[number];
}

} // namespace

std::vector<Launch> withStatedValues(const Launch &written, const KernelSource &source, const StatedLaunches &stated) {
  std::vector<std::pair<LaunchFamily, ChosenValues>> pinned;
  for (const LaunchFamily &family : written.families.empty() ? std::vector{LaunchFamily()} : written.families)
    pinned.emplace_back(family, ChosenValues());
  for (const ScalarArgument &integer : source.integers) {
    const auto values = find_if(stated.values, [&](const auto &each) { return integer.hasName(each.first); });
    if (values == stated.values.end() || written.argumentAt(integer.parameter, integer.offset))
      continue;
    for (const auto &before : std::exchange(pinned, {}))
      for (const int64_t value : values->second) {
        auto &[family, chosen] = pinned.emplace_back(before);
        pin(family, integer, value);
        chosen.emplace_back(integer.name, value);
      }
  }

  std::vector<Launch> launches;
  for (const auto &[family, chosen] : pinned) {
    const Point unknown(family.inputs.size());
    Evaluation values(family, unknown);
    Launch launch = values.complete(written);
    if (chosen.empty() || any_of(family.conditions, [&](TermId condition) { return values.of(condition).isFalse(); }) ||
        !launch.hasValidBlock())
      continue;
    launch.chosen = chosen;
    auto same = find_if(launches, [&](const Launch &other) { return other.runsLike(launch); });
    if (same == launches.end())
      same = launches.insert(same, std::move(launch));
    same->families.push_back(family);
  }
  return launches;
}

} // namespace cudalint
