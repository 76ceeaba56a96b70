// nvcc lets a template leave out `typename` and `template` before a dependent name, and Clang does not.
#pragma once

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/SourceLocation.h>

#include <set>
#include <string>

namespace cudalint {

/// The start of a qualified name, as its file and offset, which stay the same in another parse.
using WrittenName = std::pair<std::string, unsigned>;

WrittenName writtenNameAt(const clang::SourceManager &sources, clang::SourceLocation start);

/// A parse with this consumer takes these names for types. Only an instantiation shows which they are, so they come
/// from the errors of an earlier parse.
class TypenameConsumer : public clang::ASTConsumer {
public:
  explicit TypenameConsumer(std::set<WrittenName> typenames) : typenames(std::move(typenames)) {}

  const std::set<WrittenName> typenames;
};

} // namespace cudalint
