// double-promotion: a literal makes a float computation run in double.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

void checkDoublePromotion(const KernelFacts &kernel, Findings &findings) {
  for (const Promotion &promotion : kernel.source->promotions) {
    findings.add(promotion.place, llvm::formatv("'{0}' makes a float computation run in double", promotion.literal),
                 "the result is rounded back to float, and most GPUs are far slower in double",
                 llvm::formatv("write {0}f", promotion.literal));
    if (const auto work = kernel.workInDouble.find(lineOnly(promotion.place)); work != kernel.workInDouble.end())
      findings.weigh(work->second);
  }
}

} // namespace cudalint
