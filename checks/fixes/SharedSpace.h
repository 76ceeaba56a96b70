// What a change in the size of one shared buffer does to the rest of shared memory, in every kernel that has it.
#pragma once

#include "rewrite/EditList.h"
#include "rewrite/UnitSyntax.h"

namespace cudalint {

/// 0 for dynamic shared memory.
uint64_t bytesOf(const clang::VarDecl &variable);
/// Null if the instantiation does not have it.
const SharedDeclaration *declarationOf(const User &user, const clang::VarDecl &variable);

class SharedSpace {
public:
  SharedSpace(UnitSyntax &unit, const clang::VarDecl &buffer);

  /// The bytes that the change adds to the buffer, given its declaration and its size in one instantiation.
  using Growth = llvm::function_ref<int64_t(const SharedDeclaration &, uint64_t)>;

  /// False if some kernel or launch would pass its limit, or some variable lose an alignment that it relies on.
  bool allows(Growth growth) const;
  /// For what the source does not show of either.
  void addConditions(Growth growth, EditList &edits) const;

private:
  /// One instantiation's shared memory.
  struct Block {
    const SharedDeclaration *buffer = nullptr;
    uint64_t bufferBytes = 0;
    int64_t room = 0;
    /// The room, and the factor on the buffer's size, if each element type that may change became the widest.
    int64_t widestRoom = 0, widestScale = 1;
    /// The widest that a variable is used with, though its declaration does not ask for it.
    uint64_t luckyAlignment = 1;
    bool hasOddSize = false; ///< Some variable's size is no multiple of that, so their order matters too.
    bool isRoomOpen = false; ///< Another launch, build or instantiation may leave less.
    bool isCooperative = false;
  };

  Block blockOf(const User &user, const clang::VarDecl &buffer);
  bool inactiveCodeAddsMemory(const KernelSyntax &syntax);

  std::vector<Block> blocks_;
  bool hasUnseenUser_ = false;
  std::map<Words, bool> addsMemory_; ///< By the inactive words, which most instantiations share.
};

} // namespace cudalint
