// The memory that a flattened kernel can name, and which of it each value may point to.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>

#include <vector>

namespace llvm {
class Function;
class Instruction;
class Value;
} // namespace llvm

namespace cudalint {

using ObjectId = uint32_t;
/// Global memory that no parameter or variable names, such as that behind a pointer that was loaded.
constexpr ObjectId kOtherGlobalMemory = 0;

enum class Space : uint8_t { Global, Constant, Shared, Local };

struct MemoryObject {
  Space space = Space::Global;
  const llvm::Value *value = nullptr; ///< A parameter, an alloca or a global variable.
  uint64_t bytes = 0;                 ///< 0 where the size is not in the IR.
  /// The instruction through which code that cannot be seen gets its address.
  const llvm::Instruction *escape = nullptr;
};

/// The pointers through which an instruction reads and writes; null for what it does not do.
struct MemoryOperands {
  const llvm::Value *reads = nullptr;
  const llvm::Value *writes = nullptr;
};
MemoryOperands memoryOperandsOf(const llvm::Instruction &instruction);

class MemoryObjects {
public:
  explicit MemoryObjects(const llvm::Function &kernel);

  llvm::ArrayRef<MemoryObject> all() const { return objects_; }
  const MemoryObject &operator[](ObjectId id) const { return objects_[id]; }
  /// The object that a parameter, alloca or variable is. All `extern __shared__` arrays are one object.
  ObjectId idOf(const llvm::Value &value) const { return ids_.lookup(&value); }
  /// Never empty.
  llvm::ArrayRef<ObjectId> targetsOf(const llvm::Value &pointer) const;
  bool mayPointTo(const llvm::Value *pointer, Space space) const;

private:
  using Targets = llvm::SmallVector<ObjectId, 2>;

  void collect(const llvm::Value &value);
  void add(const llvm::Value &value, Space space, uint64_t bytes);
  Targets carriedBy(const llvm::Value &value) const;
  Targets derivedTargets(const llvm::Instruction &instruction) const;
  bool propagate(const llvm::Instruction &instruction);
  void expose(llvm::ArrayRef<ObjectId> targets, const llvm::Instruction &through);

  std::vector<MemoryObject> objects_;
  std::vector<Targets> contents_; ///< The objects whose addresses each object may hold.
  llvm::DenseMap<const llvm::Value *, ObjectId> ids_;
  llvm::DenseMap<const llvm::Value *, Targets> targets_;
  Targets shared_;
  ObjectId dynamicShared_ = 0;
  bool followsOtherMemory_ = false; ///< Set once a pointer that leads to no object is sure to stay so.
};

} // namespace cudalint
