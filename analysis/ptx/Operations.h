// The table of PTX operations: what each one may do, and how it is written as ordinary IR, if it can be.
#pragma once

#include "analysis/ptx/Lowerings.h"

namespace cudalint::ptx {

/// What a statement that is not lowered may do. Of two roles, the later is safe to assume for both.
enum class Role : uint8_t {
  Arithmetic, ///< Its results are a function of all of its operands.
  Packing,    ///< The same, but a result, or a part of one, may not depend on some operand.
  PerThread,  ///< Its results depend on other lanes or on the thread's state.
  Fence,
  Delay,  ///< Reads a clock, or sleeps.
  Memory, ///< May read and write through its operands.
  Trap,
  Unknown, ///< May also synchronise threads, or change the flow of control.
};

struct OperationInfo {
  llvm::StringRef names; ///< Parted by spaces. Each is the start of an opcode, and the longest that matches counts.
  Role role = Role::Unknown;
  Lowering *lower = nullptr;
  bool hasResult = true; ///< In its first operand, unless that is an address.
};

const OperationInfo &operationOf(const Statement &statement);
/// The role of its operation, or a later one if its operands call for that.
Role roleOf(const Statement &statement);
/// The role of a whole `asm` statement.
Role roleOf(llvm::StringRef text, bool isVolatile);

} // namespace cudalint::ptx
