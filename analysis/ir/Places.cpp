#include "analysis/ir/Places.h"

#include "analysis/ir/MemoryObjects.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {

using namespace llvm;

bool isInUserFile(const DILocation *location, const KernelSource &source) {
  return location && source.userFiles.contains(location->getFilename());
}

InlinedPlace placeOf(const Instruction &instruction, const KernelSource &source) {
  const DILocation *location = instruction.getDebugLoc();
  // A store is located at its `=`, but its address at the start of the access.
  if (const auto *address = dyn_cast_or_null<GetElementPtrInst>(memoryOperandsOf(instruction).writes)) {
    const DILocation *start = address->getDebugLoc();
    if (location && start && start->getLine() == location->getLine() &&
        start->getInlinedAt() == location->getInlinedAt())
      location = start;
  }
  InlinedPlace where;
  for (; location; location = location->getInlinedAt()) {
    const auto file = source.userFiles.find(location->getFilename());
    if (file == source.userFiles.end() || !location->getLine())
      continue;
    where.frames.push_back({file->second, location->getLine(), location->getColumn()});
    const SourcePlace function{file->second, location->getScope()->getSubprogram()->getLine()};
    if (!where.place.line && !(location->getInlinedAt() && source.passedHelpers.contains(function)))
      where.place = where.frames.back();
  }
  if (where.frames.empty())
    where.frames.push_back(source.place);
  if (!where.place.line)
    where.place = where.frames.back();
  return where;
}

bool isInCollectives(const Instruction &instruction) {
  for (const DILocation *location = instruction.getDebugLoc(); location; location = location->getInlinedAt())
    for (const StringRef folder : {"/cub/block/", "/cub/warp/", "/cub/agent/", "/thrust/system/"})
      if (location->getFilename().contains(folder))
        return true;
  return false;
}

std::string nameOf(const MemoryObject &object, const KernelSource &source) {
  if (const auto *parameter = dyn_cast_or_null<Argument>(object.value);
      parameter && parameter->getArgNo() < source.parameters.size())
    return source.parameters[parameter->getArgNo()].name;
  if (!isa_and_nonnull<GlobalVariable>(object.value))
    return "";
  for (const SharedDeclaration &buffer : source.buffers)
    if (buffer.symbol == object.value->getName())
      return buffer.name;
  return demangle(object.value->getName());
}

} // namespace cudalint
