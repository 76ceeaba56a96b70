#include "analysis/models/KernelAnalysis.h"

#include "analysis/program/AddressSpace.h"
#include "analysis/ptx/Calls.h"
#include "analysis/sim/ControlFlow.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Among the faults of a block shape.
constexpr unsigned kLeavesBuffer = 8;

SourcePlace lineOnly(SourcePlace place) {
  place.column = 0;
  return place;
}

/// Whether the user's code reads a built-in variable itself, and not by way of a library that reads all three axes.
bool isWrittenByUser(const Instruction &read, const KernelSource &source) {
  const DILocation *accessor = read.getDebugLoc();
  const DILocation *use = accessor && accessor->getInlinedAt() ? accessor->getInlinedAt() : accessor;
  return use && source.userFiles.contains(use->getFilename());
}

/// A thin wrapper such as `__ldg` only passes on the user's address.
bool isAddressedByLibrary(const Site &site, const KernelSource &source) {
  const auto isInLibrary = [&](const DILocation *location) {
    return location && !source.userFiles.contains(location->getFilename());
  };
  const MemoryOperands operands = memoryOperandsOf(*site.instruction);
  const auto *address = dyn_cast<GetElementPtrInst>(site.kind == AccessKind::Read ? operands.reads : operands.writes);
  const DILocation *access = site.instruction->getDebugLoc();
  return (address && isInLibrary(address->getDebugLoc())) ||
         (isInLibrary(access) && isInLibrary(access->getInlinedAt()));
}

/// A lock or a flag in shared memory orders accesses in a way that barriers do not show.
bool mayBeHandMadeSync(const Instruction &instruction, const KernelGraph &graph) {
  if (!graph.objects.mayPointTo(memoryOperandsOf(instruction).reads, Space::Shared))
    return false;
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  if (isa<AtomicCmpXchgInst>(instruction) || (update && update->getOperation() == AtomicRMWInst::Xchg))
    return true;
  const Loop *loop = graph.loops.getLoopFor(instruction.getParent());
  return (instruction.isVolatile() || instruction.isAtomic()) && loop && loop->isLoopExiting(instruction.getParent()) &&
         any_of(instruction.users(), [](const User *user) { return isa<CmpInst>(user); });
}

std::vector<unsigned> writeOnlyParametersOf(const KernelGraph &graph, const Program &program) {
  std::vector<unsigned> parameters;
  for (const Argument &parameter : graph.function.args()) {
    const ObjectId object = graph.objects.idOf(parameter);
    const auto isUsedFor = [&](bool writing) {
      return any_of(program.sites, [&](const Site &site) {
        return (site.kind == AccessKind::Write) == writing && is_contained(site.targets, object);
      });
    };
    if (object && graph.objects[object].space == Space::Global && !graph.objects[object].escape && isUsedFor(true) &&
        !isUsedFor(false))
      parameters.push_back(parameter.getArgNo());
  }
  return parameters;
}

} // namespace

std::vector<std::string> KernelFacts::assumptionsIn(Guesses guessed) const {
  std::vector<std::string> phrases;
  if (guessed & kFromGrid)
    phrases.emplace_back("the grid size is not known; 64 blocks were assumed");
  for (const auto &[index, parameter] : enumerate(source->parameters))
    if (guessed & taintOfParameter(index))
      phrases.push_back("'" + parameter.name + "' is not known; the finding holds for each value tried");
  return phrases;
}

Expected<std::unique_ptr<KernelAnalysis>> KernelAnalysis::create(Function &kernel, const KernelSource &source) {
  auto analysis = std::make_unique<KernelAnalysis>(kernel, source);
  for (const auto &[id, object] : enumerate(analysis->graph_.objects.all()))
    if (id > (object.space == Space::Shared ? kMaxSharedObjectId : kMaxObjectId))
      return createStringError("it uses more than " + Twine(id - 1) + " variables in memory");
  return analysis;
}

KernelAnalysis::KernelAnalysis(Function &kernel, const KernelSource &source)
    : source_(source), graph_(kernel), liveness_(graph_), dead_(liveness_.deadWork()), compiler_(graph_),
      addresses_(buildProgram(graph_, liveness_, compiler_, Detail::Addresses)) {
  for (const Instruction &instruction : instructions(kernel)) {
    hasUnmodelledSync_ |= mayBeHandMadeSync(instruction, graph_);
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call)
      continue;
    const CallInfo info = classifyCall(*call);
    const Function *callee = call->getCalledFunction();
    const bool isUnseen = info.isUnseenCode || (callee && is_contained(source.undefinedCallees, callee->getName()));
    // A library's declared-only function may be any kind of barrier.
    const bool isLibraryCall =
        info.kind == CallKind::Opaque && info.isEffect && callee && callee->getName().starts_with("_Z");
    hasUnmodelledSync_ |= info.kind == CallKind::OtherSync || isUnseen || isLibraryCall;
    unseenCall_ = isUnseen && !unseenCall_ ? call : unseenCall_;
    if (info.kind == CallKind::SpecialRegister && info.mode <= static_cast<uint8_t>(SpecialRegister::BlockSize) &&
        isWrittenByUser(instruction, source))
      dimensions_ = std::max(dimensions_, info.axis + 1U);
  }
}

std::unique_ptr<Trace> KernelAnalysis::record(const Program &program, const Scenario &scenario) {
  constexpr uint64_t kStepsPerEvent = 16;
  std::unique_ptr<Trace> trace = simulate(graph_, program, scenario);
  effort_ += trace->values.work() / 16 + trace->events.size() * kStepsPerEvent;
  return trace;
}

InlinedPlace KernelAnalysis::placeOf(const Instruction &instruction) const {
  const DILocation *location = instruction.getDebugLoc();
  // A store is located at its `=`, but its address at the start of the access.
  const MemoryOperands operands = memoryOperandsOf(instruction);
  if (const auto *address = dyn_cast_or_null<GetElementPtrInst>(operands.writes)) {
    const DILocation *start = address->getDebugLoc();
    if (location && start && start->getLine() == location->getLine() &&
        start->getInlinedAt() == location->getInlinedAt())
      location = start;
  }
  std::vector<SourcePlace> frames;
  for (; location; location = location->getInlinedAt())
    if (const auto file = source_.userFiles.find(location->getFilename());
        file != source_.userFiles.end() && location->getLine())
      frames.push_back({file->second, location->getLine(), location->getColumn()});
  if (frames.empty())
    return {source_.place, {}};
  return {frames[0], {frames.begin() + 1, frames.end()}};
}

std::string KernelAnalysis::lineOf(const Instruction &instruction) const {
  return lineName(placeOf(instruction).place, source_.place.file);
}

FactIndex KernelAnalysis::listBuffers(KernelFacts &facts) const {
  FactIndex index(facts);
  for (const auto &[id, object] : enumerate(graph_.objects.all())) {
    if (object.space != Space::Shared)
      continue;
    const auto declared =
        find_if(source_.buffers, [&](const SharedDeclaration &each) { return each.symbol == object.value->getName(); });
    SharedBuffer buffer{.bytes = object.bytes, .isDead = is_contained(dead_.sharedBuffers, id)};
    buffer.declaration = declared != source_.buffers.end()
                             ? *declared
                             : SharedDeclaration{.name = demangle(object.value->getName()), .elementBytes = 1};
    if (buffer.declaration.isDynamic)
      buffer.bytes = facts.launch.dynamicSharedBytes.value_or(0);
    // Every `extern __shared__` array is the same memory.
    for (const SharedDeclaration &other : source_.buffers)
      if (buffer.declaration.isDynamic && other.isDynamic &&
          !is_contained(split(buffer.declaration.name, '/'), other.name))
        buffer.declaration.name += "/" + other.name;
    index.buffers[id] = facts.buffers.size();
    facts.buffers.push_back(buffer);
  }
  return index;
}

void KernelAnalysis::listAccesses(const Trace &trace, FactIndex &index) const {
  KernelFacts &facts = index.facts;
  for (const Event &event : trace.events) {
    if (!trace.isAccess(event, Space::Shared) ||
        !index.accesses.try_emplace(FactIndex::keyOf(trace, event), facts.sharedAccesses.size()).second)
      continue;
    const Site &site = trace.siteOf(event);
    facts.sharedAccesses.push_back(
        {.where = placeOf(*site.instruction), .buffer = index.buffers[event.object], .kind = site.kind});
    facts.reached.insert(lineOnly(facts.sharedAccesses.back().where.place));
    facts.reached.insert(lineOnly(index.bufferOf(event.object).declaration.place));
  }
}

/// Says of each buffer how much of its use is known, and draws the conclusions that need all of it.
void KernelAnalysis::judgeBuffers(const Trace &trace, const FactIndex &index) const {
  KernelFacts &facts = index.facts;
  DenseSet<ObjectId> incomplete;
  DenseSet<SiteId> ran;
  DenseSet<SiteId> explained;
  for (const Event &event : trace.events) {
    if (event.kind != EventKind::Access || (event.context.extent == LoopExtent::Repeated && ran.contains(event.site)))
      continue;
    const bool isReal = event.context.extent == LoopExtent::Real;
    if (isReal)
      ran.insert(event.site);
    if (!trace.isAccess(event, Space::Shared))
      continue;
    SharedBuffer &buffer = index.bufferOf(event.object);
    buffer.guessed |= (event.offset.taint | event.context.guessed) & kGuessed;
    if (!event.isExact())
      incomplete.insert(event.object);
    const bool isGap = isReal ? event.precision == Precision::Unknown : event.context.extent == LoopExtent::Cut;
    if (isGap && explained.insert(event.site).second)
      facts.gaps.push_back(
          isReal ? "the index into '" + buffer.declaration.name + "' at " + lineOf(*trace.siteOf(event).instruction) +
                       " depends on data"
          : trace.ranOutOfSteps
              ? "the step budget ran out in the loop around " + lineOf(*trace.siteOf(event).instruction)
              : "only the first passes of the loop around " + lineOf(*trace.siteOf(event).instruction) + " were run");
  }
  for (const auto &[id, site] : enumerate(trace.program.sites))
    for (const ObjectId object : site.targets)
      if (site.isRecorded && !ran.contains(id) && trace.objects[object].space == Space::Shared) {
        incomplete.insert(object);
        if ((trace.steeredBy & kGuessed) || !facts.launch.block)
          facts.unreached.insert(lineOnly(placeOf(*site.instruction).place));
      }

  for (const auto &[id, object] : enumerate(graph_.objects.all())) {
    if (object.space != Space::Shared)
      continue;
    SharedBuffer &buffer = index.bufferOf(id);
    if (object.escape)
      facts.gaps.push_back("the address of '" + buffer.declaration.name + "' goes to assembly or an opaque call at " +
                           lineOf(*object.escape));
    if (!object.escape && !incomplete.contains(id) && !trace.hasIrregularBarrier)
      buffer.singleUse = singleUseOf(trace, id, buffer.declaration);
    if (buffer.singleUse != SingleUse::No)
      facts.globalOrdering = globalOrderingOf(trace);
  }
}

/// Races and undefined reads. A second run, which follows the data, is made only where one of them hangs on it.
void KernelAnalysis::judgeOrdering(const Scenario &scenario, const Trace &trace, ArrayRef<Interval> intervals,
                                   FactIndex &index) {
  KernelFacts &facts = index.facts;
  const bool isOrdered = !hasUnmodelledSync_ && !trace.hasIrregularBarrier && facts.divergentBarriers.empty();
  findStrayAccesses(trace, intervals, index);
  const bool hasOverwrites = findRaces(trace, intervals, index, isOrdered);
  const bool mayReadUndefined =
      isOrdered && facts.isRealLaunch() && facts.unreached.empty() &&
      any_of(facts.sharedAccesses, [](const SharedAccess &access) { return access.undefinedRead.has_value(); });
  DenseSet<const Instruction *> reachResults;
  if (hasOverwrites || mayReadUndefined) {
    if (!values_)
      values_ = buildProgram(graph_, liveness_, compiler_, Detail::Values);
    const std::unique_ptr<Trace> detailed = record(*values_, scenario);
    listAccesses(*detailed, index);
    if (hasOverwrites)
      findRaces(*detailed, intervalsOf(*detailed), index, isOrdered);
    for (const SiteId site : detailed->undefinedReadsInResults)
      if (mayReadUndefined && site < values_->sites.size())
        reachResults.insert(values_->sites[site].instruction);
  }
  for (const auto &[key, access] : index.accesses)
    if (!reachResults.contains(key.first))
      facts.sharedAccesses[access].undefinedRead.reset();
  // A read that comes too early is a race, and is reported as that.
  for (const Race &race : facts.races)
    facts.sharedAccesses[race.first.access].undefinedRead.reset();
}

void KernelAnalysis::listBarriers(const Trace &trace, KernelFacts &facts) const {
  DenseSet<SiteId> listed;
  unsigned blocks = 0;
  for (const Event &event : trace.events) {
    blocks += event.kind == EventKind::BlockStart ? 1 : 0;
    const ThreadSet &arriving = trace.values.threadSet(event.certain);
    const ThreadSet &absent = trace.values.threadSet(event.absent);
    if (event.absent && event.certain && !hasUnmodelledSync_ && !event.context.guessed &&
        event.context.extent == LoopExtent::Real && listed.insert(event.site).second)
      facts.divergentBarriers.push_back({placeOf(*trace.siteOf(event).instruction), arriving.count(), absent.count(),
                                         arriving.first(), absent.first(), blocks > 1});
  }
}

void KernelAnalysis::listGlobalAccesses(const Trace &trace, KernelFacts &facts) const {
  for (const SectorUse &use : findSectorUse(trace)) {
    const Site &site = trace.siteOf(*use.event);
    const Value *named = trace.objects[use.event->object].value;
    const auto *parameter = dyn_cast_or_null<Argument>(named);
    const Taint guessed = use.event->offset.taint & kGuessed & ~kFromGrid;
    facts.possibleStrides |= guessed & ~trace.steeredBy;
    // The fields of a struct cannot be told apart as sizes and strides.
    if (any_of(graph_.function.args(), [&](const Argument &each) {
          return each.hasByValAttr() && (guessed & taintOfParameter(each.getArgNo()));
        }))
      continue;
    // Guessed sizes may break a relation that the real ones keep, and then give a pattern that no launch has.
    if (guessed && !use.stride)
      continue;
    // The user cannot change how a library walks over its own state.
    if (isAddressedByLibrary(site, source_))
      continue;
    facts.globalAccesses.push_back({
        .where = placeOf(*site.instruction),
        .buffer = parameter && parameter->getArgNo() < source_.parameters.size()
                      ? source_.parameters[parameter->getArgNo()].name
                  : named ? demangle(named->getName())
                          : "",
        .kind = site.kind,
        .sectors = use.sectors,
        .neededSectors = use.neededSectors,
        .stride = use.stride,
        .guessed = (use.event->offset.taint | use.event->context.guessed) & kGuessed,
    });
    facts.reached.insert(lineOnly(facts.globalAccesses.back().where.place));
  }
}

KernelFacts KernelAnalysis::run(const Scenario &scenario) {
  KernelFacts facts{.source = &source_,
                    .launch = scenario.launch,
                    .block = scenario.block,
                    .guess = scenario.unitStrides ? 2 : scenario.guess,
                    .hasNoEffect = dead_.kernelHasNoEffect};
  FactIndex index = listBuffers(facts);
  for (const unsigned variable : dead_.variables)
    if (const auto found = source_.variables.find(variable); found != source_.variables.end())
      facts.deadVariables.push_back(found->second);
  if (facts.hasNoEffect)
    return facts;
  facts.writeOnlyParameters = writeOnlyParametersOf(graph_, addresses_);
  if (unseenCall_)
    facts.gaps.push_back("the call at " + lineOf(*unseenCall_) +
                         " is recursive, indirect or to a function defined elsewhere");

  const bool wasTried = tried_.lastTrace && tried_.lastShape == scenario.block && !scenario.guess &&
                        !scenario.unitStrides && tried_.launch.runsLike(scenario.launch);
  const std::unique_ptr<Trace> trace = wasTried ? std::move(tried_.lastTrace) : record(addresses_, scenario);
  const std::vector<Interval> intervals = intervalsOf(*trace);
  listAccesses(*trace, index);
  judgeBuffers(*trace, index);
  for (const unsigned access : findBankConflicts(*trace, index))
    if (!facts.sharedAccesses[access].conflict && facts.gaps.empty())
      facts.gaps.push_back("data decides which lanes reach line " +
                           std::to_string(facts.sharedAccesses[access].where.place.line));
  if (scenario.block.count() > 1)
    findSoloFills(graph_, *trace, intervals, index);
  listBarriers(*trace, facts);
  judgeOrdering(scenario, *trace, intervals, index);
  listGlobalAccesses(*trace, facts);
  if (scenario.keepsFootprints || any_of(facts.sharedAccesses, [](const SharedAccess &access) {
        return access.conflict || access.repeatedFill || (access.soloFill && access.soloFill->elements > 1);
      }))
    recordFootprints(*trace, index);
  facts.usedGuesses = (trace->steeredBy & kGuessed) ||
                      any_of(facts.globalAccesses, [](const GlobalAccess &access) { return access.guessed != 0; });
  return facts;
}

unsigned KernelAnalysis::faultsOf(const Launch &launch, Dim3 shape) {
  if (!tried_.launch.runsLike(launch))
    tried_ = {launch};
  const auto [entry, isNew] = tried_.faults.try_emplace(shape);
  KernelFacts facts{.source = &source_, .launch = launch, .block = shape};
  FactIndex index = listBuffers(facts);
  if (!isNew || facts.buffers.empty())
    return entry->second;
  tried_.lastShape = shape;
  const Trace &trace = *(tried_.lastTrace = record(addresses_, {launch, shape}));
  const std::vector<Interval> intervals = intervalsOf(trace);
  listAccesses(trace, index);
  const BufferFit fit = findStrayAccesses(trace, intervals, index);
  return entry->second = (facts.sharedAccesses.empty() ? 16 : 0) + (fit.leavesBuffer ? kLeavesBuffer : 0) +
                         (fit.readsUnwritten ? 4 : 0) + (findRaces(trace, intervals, index, false) ? 2 : 0) +
                         (fit.leavesMostUnwritten ? 1 : 0);
}

PlausibleBlocks KernelAnalysis::plausibleBlocks(const Launch &launch, size_t most) {
  std::vector<Dim3> shapes;
  const uint32_t bound = source_.maxThreads;
  if (dimensions_ == 1)
    shapes = {{bound}, {256}, {128}, {512}, {64}, {1024}, {32}};
  else if (dimensions_ == 2)
    shapes = {{32, bound / 32}, {32, 8}, {16, 16}, {32, 32}, {32, 4}, {32, 16}, {8, 8},
              {16, 8},          {32, 2}, {64, 4},  {8, 32},  {4, 4},  {32, 1}};
  else
    shapes = {{32, bound / 32, 1}, {8, 8, 4}, {32, 4, 2}, {8, 8, 8}, {16, 16, 1}, {32, 8, 1}, {4, 4, 4}, {32, 1, 1}};
  std::vector<Dim3> best;
  unsigned fewestFaults = ~0U;
  for (const Dim3 shape : shapes) {
    if (!shape.isValidBlock() || (bound && shape.count() > bound) || is_contained(best, shape))
      continue;
    const unsigned faults = faultsOf(launch, shape);
    if (faults < fewestFaults)
      best.clear();
    fewestFaults = std::min(fewestFaults, faults);
    if (faults == fewestFaults && best.size() < most)
      best.push_back(shape);
    if (fewestFaults == 0 && best.size() == most)
      break;
  }
  return best.empty() ? PlausibleBlocks{{{bound}}} : PlausibleBlocks{best, !(fewestFaults & kLeavesBuffer)};
}

} // namespace cudalint
