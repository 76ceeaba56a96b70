#include "analysis/models/GlobalAccesses.h"

#include "analysis/ir/AddressForm.h"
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

/// Whether all that moves the address steps by whole rows. The kernel then uses one column, whatever its threads do.
bool usesOneColumn(ArrayRef<AddressTerm> terms, int64_t stride) {
  const auto dividesAll = [&](const Value *factor) {
    return all_of(terms, [&](const AddressTerm &term) { return is_contained(term.factors, factor); });
  };
  return !terms.empty() && (any_of(terms[0].factors, dividesAll) ||
                            all_of(terms, [&](const AddressTerm &term) { return term.scale % stride == 0; }));
}

/// Whether a comparison picks a part of it, which other sizes may then pick differently.
bool isChosen(ArrayRef<AddressTerm> terms) {
  return any_of(terms,
                [](const AddressTerm &term) { return isa<SelectInst, PHINode>(term.variable) && !term.isCounter; });
}

/// Such as "4 * width", if one term accounts for the stride.
std::string formulaOf(ArrayRef<AddressTerm> terms, int64_t stride, const PreparedKernel &kernel, const Trace &trace) {
  std::set<std::string> formulas;
  for (const AddressTerm &term : terms) {
    uint64_t value = term.scale;
    std::string formula = std::to_string(std::abs(term.scale));
    for (const Value *factor : term.factors) {
      const auto *parameter = dyn_cast<Argument>(factor);
      const bool isNamed = parameter && parameter->getArgNo() < kernel.source.parameters.size();
      value *= isNamed ? trace.arguments.lookup(parameter->getArgNo()) : 0;
      formula += isNamed ? " * " + kernel.source.parameters[parameter->getArgNo()].name : "";
    }
    if (static_cast<int64_t>(value) == stride && !term.factors.empty() && kernel.threads.varies(*term.variable) &&
        !term.isCounter)
      formulas.insert(StringRef(formula).starts_with("1 * ") ? formula.substr(4) : formula);
  }
  return formulas.size() == 1 ? *formulas.begin() : "";
}

} // namespace

GlobalFacts findGlobalAccesses(const PreparedKernel &kernel, const Trace &trace) {
  GlobalFacts facts;
  std::optional<AddressForms> forms;
  for (const SectorUse &use : findSectorUse(trace)) {
    const Site &site = trace.siteOf(*use.event);
    const Taint guessed = use.event->offset.taint & kGuessed & ~kGuessedGrid;
    GlobalAccess access{.kind = site.kind,
                        .sectors = use.sectors,
                        .neededSectors = use.neededSectors,
                        .lines = use.lines,
                        .isFilledByBlock = use.isFilledByBlock,
                        .walksRow = use.walksRow,
                        .guessed = use.event->guesses()};
    facts.possibleStrides |= guessed & ~trace.steeredBy;
    // The fields of a struct cannot be told apart as sizes and strides. Guessed sizes may break a relation that the
    // real ones keep, and then give a pattern that no launch has. The user cannot change how a library walks over its
    // own state.
    if (includesStruct(guessed, kernel.graph.function) || (guessed && !use.stride) ||
        isAddressedByLibrary(site, kernel.source))
      continue;
    if (use.sectors > use.neededSectors) {
      if (!forms)
        forms.emplace(kernel.graph);
      for (const Argument &parameter : kernel.graph.function.args())
        if (const Taint own = guessed & guessOfParameter(parameter.getArgNo()); own && !forms->isSize(parameter))
          facts.possibleStrides |= own;
      const MemoryOperands operands = memoryOperandsOf(*site.instruction);
      const std::vector<AddressTerm> terms =
          forms->movingTermsOf(site.onlyReads() ? *operands.reads : *operands.writes);
      // A table that every block reads whole stays in the cache, unless it is known to be large.
      const bool isTable =
          site.kind == AccessKind::Read && !(use.event->offset.taint & kFromBlockIndex) &&
          any_of(trace.events, [](const Event &event) { return event.offset.taint & kFromBlockIndex; });
      // Records as small as a struct could be split into an array for each field.
      const int64_t stride = std::abs(use.stride.value_or(0));
      access.isOneField = stride != 0 && usesOneColumn(terms, stride);
      if ((access.isOneField && (guessed || stride > kLineBytes)) || (guessed && (isTable || isChosen(terms))))
        access.neededSectors = access.sectors;
      if (stride != 0)
        access.stride =
            use.event->offset.taint & kGuessed ? formulaOf(terms, *use.stride, kernel, trace) : std::to_string(stride);
    }
    access.where = placeOf(*site.instruction, kernel.source);
    access.buffer = nameOf(trace.objects[use.event->object], kernel.source);
    facts.accesses.insert({accessOf(trace, *use.event), std::move(access)});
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
