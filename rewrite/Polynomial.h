// An index as a sum of products, so that two indices can be compared for all values of their variables.
#pragma once

#include "rewrite/KernelSyntax.h"

namespace cudalint {

/// A part of an index that is not taken apart: a variable, a thread index, a quotient. Those written alike are equal.
struct Factor {
  uint64_t hash = 0;
  const clang::Expr *expression = nullptr;

  auto operator<=>(const Factor &other) const { return hash <=> other.hash; }
  bool operator==(const Factor &other) const { return hash == other.hash; }
};

class Polynomial {
public:
  using Product = std::multiset<Factor>;

  Polynomial(int64_t constant = 0) { add({}, constant); } // NOLINT(google-explicit-constructor): a number is one.
  /// It looks through variables that keep a value which can be computed again. Overflow is taken not to happen.
  Polynomial(const KernelSyntax &syntax, const clang::Expr &expression);

  const std::map<Product, int64_t> &terms() const { return terms_; }
  std::optional<int64_t> constant() const;
  /// Removes the terms that have a factor which `isWanted` takes, and returns their sum with that factor left out.
  Polynomial extract(llvm::function_ref<bool(const clang::Expr &)> isWanted);
  bool allFactors(llvm::function_ref<bool(const clang::Expr &)> holds) const;

  Polynomial operator+(const Polynomial &other) const;
  Polynomial operator*(const Polynomial &other) const;
  Polynomial operator-(const Polynomial &other) const { return *this + other * -1; }
  bool operator==(const Polynomial &) const = default;

private:
  void add(const Product &product, uint64_t coefficient);

  std::map<Product, int64_t> terms_;
};

} // namespace cudalint
