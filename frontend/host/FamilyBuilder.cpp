#include "frontend/host/FamilyBuilder.h"

#include <llvm/ADT/STLExtras.h>

namespace cudalint {

TermId FamilyBuilder::add(const TermPtr &term) {
  if (const auto known = ids_.find(term->identity); known != ids_.end())
    return known->second;
  Term head = term->head;
  for (const auto &[index, operand] : llvm::enumerate(term->operands))
    head.operands[index] = add(operand);
  if (head.kind == TermKind::Input) {
    head.integer = static_cast<int64_t>(family.inputs.size());
    family.inputs.push_back(term->input);
    if (const auto name = names_.find(term->identity); name != names_.end())
      family.inputs.back().name = name->second;
    if (term->owner)
      sizes_.push_back(term);
  }
  return ids_[term->identity] = family.add(head);
}

bool FamilyBuilder::isRelated(const HostTerm &term, std::unordered_map<Symbol, bool> &seen) const {
  if (const auto known = seen.find(term.identity); known != seen.end())
    return known->second;
  const bool result = (term.head.kind == TermKind::Input && ids_.contains(term.identity)) ||
                      llvm::any_of(term.operands, [&](const TermPtr &operand) { return isRelated(*operand, seen); });
  return seen[term.identity] = result;
}

void FamilyBuilder::relateSizes() {
  for (const TermPtr &count : sizes_)
    for (const TermPtr &size : sizes_)
      if (count->isCount && !size->isCount && count->owner == size->owner)
        family.conditions.push_back(add(negation(makeTerm(TermKind::Rem, {64}, {count, size}))));
}

LaunchFamily FamilyBuilder::finish(const PathConditions &conditions) {
  PathConditions rest;
  for (const TermPtr &condition : conditions)
    if (condition->isFixed)
      family.conditions.push_back(add(condition));
    else
      rest.push_back(condition);
  for (size_t inputs = 0; inputs < family.inputs.size();) {
    inputs = family.inputs.size();
    std::unordered_map<Symbol, bool> seen;
    std::erase_if(rest, [&](const TermPtr &condition) {
      const bool isKept = isRelated(*condition, seen);
      if (isKept)
        family.conditions.push_back(add(condition));
      return isKept;
    });
  }
  relateSizes();
  return std::move(family);
}

} // namespace cudalint
