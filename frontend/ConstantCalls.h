// Remembers what large `constexpr` functions return, since Clang runs one anew each time that it needs the result.
#pragma once

#include <clang/AST/APValue.h>
#include <llvm/ADT/DenseMap.h>

#include <map>
#include <vector>

namespace clang {
class CallExpr;
class FunctionDecl;
} // namespace clang

namespace cudalint {

/// In a parse whose consumer is one of these, each such call in an instantiation carries its result.
class ConstantCalls {
public:
  /// Null unless the call is to a large function from integers to an integer, and is a constant.
  const clang::APValue *resultOf(const clang::CallExpr &call, const clang::ASTContext &context);

private:
  /// In nodes of the AST, with the functions that it calls.
  size_t sizeOf(const clang::FunctionDecl &function);

  llvm::DenseMap<const clang::FunctionDecl *, size_t> sizes_;
  std::map<std::pair<const clang::FunctionDecl *, std::vector<int64_t>>, clang::APValue> results_;
};

} // namespace cudalint
