#include "core/LaunchFamily.h"

#include <cmath>

namespace cudalint {

double applyMathFunction(TermKind function, double a, double b) {
  switch (function) {
  case TermKind::Ceil: return std::ceil(a);
  case TermKind::Floor: return std::floor(a);
  case TermKind::Sqrt: return std::sqrt(a);
  case TermKind::Log: return std::log(a);
  case TermKind::Log2: return std::log2(a);
  default: return std::pow(a, b);
  }
}

TermId LaunchFamily::add(const Term &term) {
  terms.push_back(term);
  return terms.size() - 1;
}

TermId LaunchFamily::addInput(Input input) {
  inputs.push_back(std::move(input));
  return add({TermKind::Input, inputs.back().type, {}, static_cast<int64_t>(inputs.size() - 1)});
}

TermId LaunchFamily::unconverted(TermId id) const {
  while (terms[id].kind == TermKind::Convert && !terms[terms[id].operands[0]].type.isReal)
    id = terms[id].operands[0];
  return id;
}

std::vector<bool> LaunchFamily::termsOf(const std::vector<TermId> &roots, bool throughLost) const {
  std::vector<bool> isUsed(terms.size());
  for (std::vector<TermId> pending = roots; !pending.empty();) {
    const TermId id = pending.back();
    pending.pop_back();
    if (!isUsed[id] && (throughLost || terms[id].kind != TermKind::Input))
      pending.insert(pending.end(), terms[id].operands.begin(), terms[id].operands.end());
    isUsed[id] = true;
  }
  return isUsed;
}

std::vector<bool> LaunchFamily::inputsOf(const std::vector<TermId> &roots, bool throughLost) const {
  const std::vector<bool> used = termsOf(roots, throughLost);
  std::vector<bool> isUsed(inputs.size());
  for (size_t id = 0; id < terms.size(); ++id)
    if (used[id] && terms[id].kind == TermKind::Input)
      isUsed[terms[id].integer] = true;
  return isUsed;
}

} // namespace cudalint
