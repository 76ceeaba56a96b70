// Copies the interpreter's formulas into a `LaunchFamily`, which outlives the parsed file.
#pragma once

#include "frontend/host/HostTerm.h"

#include <unordered_map>

namespace cudalint {

/// The first variable that held each input, by the input's identity.
using InputNames = std::unordered_map<Symbol, std::string>;

class FamilyBuilder {
public:
  explicit FamilyBuilder(const InputNames &names) : names_(names) {}

  TermId add(const TermPtr &term);
  /// From now on, the number stands for the term.
  void substitute(const HostTerm &term, int64_t number) {
    ids_[term.identity] = family.add({TermKind::Number, term.head.type, {}, number});
  }
  /// Adds those of the conditions that bear on the terms added so far, directly or through each other.
  /// So are those on the GPU's limits alone.
  LaunchFamily finish(const PathConditions &conditions);

  LaunchFamily family;

private:
  bool isRelated(const HostTerm &term, std::unordered_map<Symbol, bool> &seen) const;
  void relateSizes();

  const InputNames &names_;
  std::unordered_map<Symbol, TermId> ids_;
  std::vector<TermPtr> sizes_;
};

} // namespace cudalint
