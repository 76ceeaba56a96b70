#include "analysis/sim/Premises.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {
namespace {

/// Data that meets more is hard to believe in.
constexpr uint32_t kMostPremises = 16;

} // namespace

Given Premises::with(Given given, const Premise &premise) {
  if (!given.threads.any() || nodes_[given.premises].length == kMostPremises)
    return {};
  for (PremiseId id = given.premises; id; id = nodes_[id].parent)
    if (const Premise &known = nodes_[id].premise; known.test == premise.test && known.kind == premise.kind)
      return known.edge == premise.edge ? given : Given();
  const auto [entry, isNew] = ids_.try_emplace({given.premises, premise.test, premise.edge}, nodes_.size());
  if (const Node parent = nodes_[given.premises]; isNew)
    nodes_.push_back({premise, given.premises, parent.length + 1,
                      static_cast<uint8_t>(parent.kinds | static_cast<uint8_t>(premise.kind))});
  return {given.threads, entry->second};
}

void Premises::merge(Given &given, const Given &other) const {
  if (given.premises == other.premises)
    given.threads |= other.threads;
  else if (other.threads.any() &&
           (!given.threads.any() || nodes_[other.premises].length < nodes_[given.premises].length))
    given = other;
}

std::vector<Premise> Premises::of(PremiseId id) const {
  std::vector<Premise> premises;
  for (; id; id = nodes_[id].parent)
    premises.push_back(nodes_[id].premise);
  return premises;
}

bool Premises::needsNoOtherTest(PremiseId id, PremiseId than) const {
  const std::vector<Premise> others = of(than);
  return llvm::all_of(of(id), [&](const Premise &own) {
    return (own.kind != PremiseKind::Uniform && own.kind != PremiseKind::Bound) ||
           llvm::any_of(others, [&](const Premise &other) { return other.test == own.test && other.edge == own.edge; });
  });
}

bool Premises::canBothHold(PremiseId a, PremiseId b) const {
  return !(isOfOneThread(a) && isOfOneThread(b)) && (a == b || needsNoOtherTest(a, b) || needsNoOtherTest(b, a));
}

} // namespace cudalint
