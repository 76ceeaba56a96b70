// The element accesses of a buffer that a fix is to remove, and the edits that every such fix makes.
#pragma once

#include "checks/fixes/Proposal.h"
#include "rewrite/BufferUses.h"
#include "rewrite/Effects.h"

namespace cudalint {

/// One element access, in the buffer's function or in a small helper that it passes the buffer to.
struct BufferAccess {
  ArrayUse use;
  const clang::Expr *value = nullptr;    ///< What is assigned, where the access is the target of a statement's `=`.
  const clang::CallExpr *call = nullptr; ///< Of the helper.
  bool isWrite = false;

  const clang::Expr &element() const { return *use.subscripts.back(); }
  const clang::Stmt &site() const { return call ? static_cast<const clang::Stmt &>(*call) : element(); }
};

class RemovedBuffer {
public:
  RemovedBuffer(const FixRequest &request, const KernelSyntax &syntax, const clang::VarDecl &storage);

  const FixRequest &request;
  const KernelSyntax &syntax;
  const clang::VarDecl &storage;
  const clang::VarDecl &variable; ///< The one that the accesses name: `storage`, or its view.
  std::vector<BufferAccess> accesses;
  std::string refusal; ///< Why it cannot be removed. Empty if it may.

  /// From the first keyword, which may be a macro that the AST leaves out of the statement.
  Span declarationSpan(const clang::VarDecl &declared, EditList &edits) const;
  /// Whether some simulation found it to be of this use.
  bool wasSeenAs(SingleUse use) const;
  /// Removes what only served its view, and the barriers that order nothing without it, where nothing writes the
  /// `readOnly` regions. Adds the conditions that follow from the space which it frees. Returns the end of the fix's
  /// description.
  std::string finish(const Regions &readOnly, EditList &edits) const;

private:
  bool addAccess(const ArrayUse &use, const clang::CallExpr *call);
  bool addHelper(const ArrayUse &use);
};

/// Keeps each thread's elements in a local variable. It proposes nothing if the indices do not allow that.
/// `byPass` is for indices that add a loop's counter to the thread's own.
Proposal keepInRegister(const RemovedBuffer &buffer, bool byPass);
/// Replaces each read with one of the global memory that the buffer copies.
Proposal readSourceDirectly(const RemovedBuffer &buffer);

} // namespace cudalint
