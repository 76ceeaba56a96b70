#include "analysis/models/GlobalAccesses.h"

#include "analysis/ir/Places.h"
#include "analysis/models/Sectors.h"

#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// A thin wrapper such as `__ldg` only passes on the user's address.
bool isAddressedByLibrary(const Site &site, const KernelSource &source) {
  const auto isInLibrary = [&](const DILocation *location) { return location && !isInUserFile(location, source); };
  const MemoryOperands operands = memoryOperandsOf(*site.instruction);
  const auto *address = dyn_cast<GetElementPtrInst>(site.kind == AccessKind::Read ? operands.reads : operands.writes);
  const DILocation *access = site.instruction->getDebugLoc();
  return (address && isInLibrary(address->getDebugLoc())) ||
         (isInLibrary(access) && isInLibrary(access->getInlinedAt()));
}

bool includesStruct(Taint guessed, const Function &kernel) {
  return any_of(kernel.args(), [&](const Argument &each) {
    return each.hasByValAttr() && (guessed & guessOfParameter(each.getArgNo()));
  });
}

} // namespace

GlobalFacts findGlobalAccesses(const PreparedKernel &kernel, const Trace &trace) {
  GlobalFacts facts;
  for (const SectorUse &use : findSectorUse(trace)) {
    const Site &site = trace.siteOf(*use.event);
    const Taint guessed = use.event->offset.taint & kGuessed & ~kGuessedGrid;
    facts.possibleStrides |= guessed & ~trace.steeredBy;
    // The fields of a struct cannot be told apart as sizes and strides.
    if (includesStruct(guessed, kernel.graph.function))
      continue;
    // Guessed sizes may break a relation that the real ones keep, and then give a pattern that no launch has.
    if (guessed && !use.stride)
      continue;
    // The user cannot change how a library walks over its own state.
    if (isAddressedByLibrary(site, kernel.source))
      continue;
    facts.accesses.push_back({
        .where = placeOf(*site.instruction, kernel.source),
        .buffer = nameOf(trace.objects[use.event->object], kernel.source),
        .kind = site.kind,
        .sectors = use.sectors,
        .neededSectors = use.neededSectors,
        .stride = use.stride,
        .guessed = use.event->guesses(),
    });
  }
  return facts;
}

std::vector<unsigned> writeOnlyParametersOf(const PreparedKernel &kernel) {
  const MemoryObjects &objects = kernel.graph.objects;
  std::vector<unsigned> parameters;
  for (const Argument &parameter : kernel.graph.function.args()) {
    const ObjectId object = objects.idOf(parameter);
    const auto isUsedFor = [&](bool writing) {
      return any_of(kernel.program(Detail::Addresses).sites, [&](const Site &site) {
        return (site.kind == AccessKind::Write) == writing && is_contained(site.targets, object);
      });
    };
    if (object && objects[object].space == Space::Global && !objects[object].escape && isUsedFor(true) &&
        !isUsedFor(false))
      parameters.push_back(parameter.getArgNo());
  }
  return parameters;
}

} // namespace cudalint
