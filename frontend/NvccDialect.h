// Tells the code that accepts nvcc's dialect which declarations are the user's, since libraries are written for Clang.
#pragma once

#include <clang/AST/DeclBase.h>

namespace cudalint {

/// A parse takes part if its consumer is one of these.
class DialectScope {
public:
  virtual ~DialectScope() = default;
  virtual bool isUsers(const clang::Decl &declaration) const = 0;
};

} // namespace cudalint
