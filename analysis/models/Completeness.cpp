#include "analysis/models/Completeness.h"

#include "analysis/ir/Places.h"

namespace cudalint {

Completeness completenessOf(const PreparedKernel &kernel, const Trace &trace, const SharedBuffers &buffers) {
  const auto lineOf = [&](const llvm::Instruction &instruction) {
    return lineName(placeOf(instruction, kernel.source).place, kernel.source.place.file);
  };
  Completeness result;
  if (const llvm::Instruction *call = kernel.unmodelled.unseenCall)
    result.gaps.push_back("the call at " + lineOf(*call) +
                          " is recursive, indirect or to a function defined elsewhere");
  llvm::DenseSet<SiteId> ran;
  llvm::DenseSet<SiteId> explained;
  for (const Event &event : trace.events) {
    if (event.kind != EventKind::Access || (event.context.extent == LoopExtent::Repeated && ran.contains(event.site)))
      continue;
    const bool isReal = event.context.extent == LoopExtent::Real;
    if (isReal)
      ran.insert(event.site);
    if (!trace.isAccess(event, Space::Shared))
      continue;
    if (!event.isExact())
      result.incomplete.insert(event.object);
    const bool isGap = isReal ? event.precision == Precision::Unknown : event.context.extent == LoopExtent::Cut;
    if (!isGap || !explained.insert(event.site).second)
      continue;
    const std::string line = lineOf(*trace.siteOf(event).instruction);
    result.gaps.push_back(isReal ? "the index into '" + bufferOf(buffers, event.object).declaration.name + "' at " +
                                       line + " depends on data"
                          : trace.ranOutOfSteps ? "the step budget ran out in the loop around " + line
                                                : "only the first passes of the loop around " + line + " were run");
  }
  for (const auto &[id, site] : llvm::enumerate(trace.program.sites))
    for (const ObjectId object : site.targets)
      if (site.isRecorded && !ran.contains(id) && trace.objects[object].space == Space::Shared) {
        result.incomplete.insert(object);
        result.notRun.push_back(&site);
      }
  for (const auto &[object, buffer] : buffers)
    if (const llvm::Instruction *escape = trace.objects[object].escape) {
      result.incomplete.insert(object);
      result.gaps.push_back("the address of '" + buffer.declaration.name + "' goes to assembly or an opaque call at " +
                            lineOf(*escape));
    }
  return result;
}

} // namespace cudalint
