#include "analysis/models/Accesses.h"

#include "core/Assert.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>

namespace cudalint {

using namespace llvm;

SharedBuffers sharedBuffersOf(const PreparedKernel &kernel, const Launch &launch) {
  const std::vector<SharedDeclaration> &declarations = kernel.source.buffers;
  SharedBuffers buffers;
  for (const auto &[id, object] : enumerate(kernel.graph.objects.all())) {
    if (object.space != Space::Shared)
      continue;
    const auto declared =
        find_if(declarations, [&](const SharedDeclaration &each) { return each.symbol == object.value->getName(); });
    SharedBuffer &buffer =
        buffers[id] = {.bytes = object.bytes, .isDead = is_contained(kernel.deadWork.sharedBuffers, id)};
    buffer.declaration = declared != declarations.end()
                             ? *declared
                             : SharedDeclaration{.name = demangle(object.value->getName()), .elementBytes = 1};
    if (!buffer.declaration.isDynamic)
      continue;
    buffer.bytes = launch.dynamicSharedBytes.value_or(0);
    // Every `extern __shared__` array is the same memory.
    for (const SharedDeclaration &other : declarations)
      if (other.isDynamic && !is_contained(split(buffer.declaration.name, '/'), other.name))
        buffer.declaration.name += "/" + other.name;
  }
  return buffers;
}

const SharedBuffer &bufferOf(const SharedBuffers &buffers, ObjectId object) {
  const auto *const found = buffers.find(object);
  CUDALINT_ASSERT(found != buffers.end());
  return found->second;
}

DistinctAccesses distinctAccessesOf(const Trace &trace) {
  DistinctAccesses blocks;
  DenseSet<std::tuple<uint64_t, uint64_t, ThreadSetId, SiteId>> seen;
  for (const Event &event : trace.inOrder())
    if (event.kind == EventKind::BlockStart) {
      blocks.emplace_back();
      seen.clear();
    } else if (trace.isAccess(event, Space::Shared) &&
               seen.insert({event.offset.base, event.offset.pattern + (uint64_t{event.width} << 32), event.threads,
                            event.site})
                   .second) {
      blocks.back().push_back(&event);
    }
  return blocks;
}

unsigned granuleOf(const Trace &trace, ObjectId object) {
  unsigned granule = 16;
  for (const Event &event : trace.events)
    if (event.kind == EventKind::Access && event.object == object)
      granule = std::min<unsigned>(granule, event.width);
  return granule;
}

} // namespace cudalint
