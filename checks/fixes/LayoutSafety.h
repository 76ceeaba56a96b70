// Which new layouts of a shared array keep the program's meaning, and on what conditions.
#pragma once

#include "checks/fixes/Layouts.h"
#include "checks/fixes/Proposal.h"
#include "checks/fixes/SharedSpace.h"
#include "rewrite/BufferUses.h"

namespace cudalint {

/// The last size in the array's declarator, as it is written in the template if there is one. Null if a type holds it.
const clang::Expr *lastExtentOf(const clang::VarDecl &buffer);

/// It looks at every use of the array, in every instantiation of every kernel of the file.
class LayoutSafety {
public:
  struct Use : ArrayUse {
    const User *user = nullptr;
  };

  LayoutSafety(const FixRequest &request, const clang::VarDecl &buffer);

  /// With those through pointers into a flat array, where a new index must reach them too.
  llvm::ArrayRef<Use> uses() const { return uses_; }
  /// Why no layout can be changed. Empty if some may.
  const std::string &refusal() const { return refusal_; }

  bool allows(const Layout &layout) const;
  void addConditions(const Layout &layout, EditList &edits) const;

private:
  struct Copy {
    const User *user;
    const clang::VarDecl *variable;
    const SharedDeclaration *declaration;
  };

  bool has(ArrayUse::Kind kind) const;
  void followPointers();
  bool staysInRows(const Use &use, bool checksAllIndices) const;
  void addSwizzleConditions(const Layout &layout, EditList &edits) const;

  const FixRequest &request_;
  const clang::VarDecl &buffer_;
  std::string name_, refusal_;
  SharedSpace space_;
  std::vector<Copy> copies_;
  std::vector<Use> uses_;
  /// The shape and the size that it has in each instantiation, with the alignment that its uses there need.
  std::map<std::tuple<uint64_t, std::vector<uint64_t>, uint64_t, uint64_t>, const SharedDeclaration *> shapes_;
  bool followsPointers_ = false;
};

} // namespace cudalint
