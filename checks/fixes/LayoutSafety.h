// Which new layouts of a shared array keep the program's meaning, and on what conditions.
#pragma once

#include "checks/fixes/Layouts.h"
#include "checks/fixes/Proposal.h"
#include "checks/fixes/SharedSpace.h"
#include "rewrite/BufferUses.h"

namespace cudalint {

/// The sizes in the declarator of an array, or of a pointer or a reference to one. Null for one that is left out, and
/// none at all if a type holds some.
std::vector<const clang::Expr *> extentsOf(const clang::VarDecl &variable);
const clang::Expr *lastExtentOf(const clang::VarDecl &variable);

/// It looks at every use of the array, in every instantiation of every kernel of the file.
class LayoutSafety {
public:
  struct Use : ArrayUse {
    const User *user = nullptr;
  };
  /// The buffer in one instantiation.
  struct Copy {
    const User *user;
    const clang::VarDecl *variable;
    const clang::VarDecl *named; ///< The variable, or its view.
    SharedDeclaration shape;     ///< With the element and the rows of `named`.
    std::vector<const clang::VarDecl *> rowReceivers;
    Dim3 threads; ///< Larger on each axis than any thread's index, as far as the launches are known or were guessed.
  };

  LayoutSafety(const FixRequest &request, const clang::VarDecl &buffer);

  const KernelSyntax &syntax() const { return request_.syntax; }
  const clang::VarDecl &named() const { return named_; }
  const std::string &name() const { return name_; }
  /// That of the finding comes first.
  llvm::ArrayRef<Copy> copies() const { return copies_; }
  /// With those through helpers that take its rows, and through pointers into a flat array where a new index must reach
  /// them too.
  llvm::ArrayRef<Use> uses() const { return uses_; }
  /// Why no layout can be changed. Empty if some may.
  const std::string &refusal() const { return refusal_; }
  /// Whether some addresses are worked out by hand, from the whole array, where no new function can reach them.
  bool isUsedWhole() const { return has(ArrayUse::Kind::Whole); }
  /// Whether the simulations saw every value that the index takes.
  bool wasSeenWhole(const User &user, const clang::Expr &index) const;

  bool allows(const Layout &layout) const;
  void addConditions(const Layout &layout, EditList &edits) const;

private:
  bool has(ArrayUse::Kind kind) const;
  void addCopy(const User &user, const clang::VarDecl &variable, const clang::VarDecl &named);
  const SharedSpace &space() const;
  void followPointers();
  bool staysInRows(const Use &use, bool checksAllIndices) const;
  void addSwizzleConditions(const Layout &layout, EditList &edits) const;

  const FixRequest &request_;
  const clang::VarDecl &buffer_, &named_;
  std::string name_, refusal_;
  mutable std::optional<SharedSpace> space_; ///< Most buffers are refused before it is needed.
  std::vector<Copy> copies_;
  std::vector<Use> uses_;
  /// The shape and the size that it has in each instantiation, with the alignment that its uses there need.
  std::map<std::tuple<uint64_t, std::vector<uint64_t>, uint64_t, uint64_t>, const SharedDeclaration *> shapes_;
  bool followsPointers_ = false;
};

} // namespace cudalint
