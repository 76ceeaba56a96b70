#include "validation/planning/Planner.h"

#include "analysis/program/NamedArguments.h"
#include "analysis/search/StatedValues.h"
#include "analysis/sim/Arguments.h"
#include "validation/planning/Contents.h"
#include "validation/planning/HostShapes.h"
#include "validation/planning/KernelNeeds.h"
#include "validation/planning/Shapes.h"
#include "validation/tools/Cubin.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DataLayout.h>
#include <llvm/IR/GlobalVariable.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Random indices stay below these: at first, and after a fault.
constexpr uint64_t kIndexLimit = 256, kCautiousIndexLimit = 2;
constexpr uint64_t kLeastOpenBytes = 1 << 20;
constexpr uint64_t kCautiousFactor = 8;
constexpr uint64_t kOpenSharedBytes = 16 << 10;
constexpr uint64_t kAllocationAlignment = 256;
/// Neither 0 nor 1, which would hide a factor from the comparison.
constexpr double kUnknownReal = 0.75;
constexpr uint64_t kUnknownExponent = 4;
/// Past this, the blocks loop over the work of those that are missing.
constexpr double kMostSlowdownOfFewBlocks = 4;

/// A guess at what lies beyond the part of a buffer that the simulator saw: a matrix of the two largest sizes.
uint64_t openBytesOf(const LaunchPlan &plan, const BlockUse &use) {
  const auto [row, matrix] = largestArraysOf(plan);
  uint64_t bytes = std::max(kLeastOpenBytes, matrix <= kMostInferredBytes ? matrix : row);
  for (const BufferUse &buffer : use.buffers)
    bytes = std::max<uint64_t>(bytes, buffer.end);
  return bytes;
}

/// All that the host code computes from an argument follows the spec's value for it.
Launch withValuesOf(const KernelSpec &spec, const Launch &launch, const KernelSource &source) {
  StatedLaunches stated;
  for (const ArgumentSpec &argument : spec.arguments)
    if (int64_t value = 0; argument.value && to_integer(*argument.value, value))
      stated.values[argument.name] = {value};
  const std::vector<Launch> launches = withStatedValues(launch, source, stated);
  return launches.empty() ? launch : launches[0];
}

/// A size would lie past the end of most tables, so an argument that picks an entry of one picks the first.
KernelSpec withSelectors(KernelSpec spec, const PreparedKernel &kernel, const Launch &launch,
                         const KernelNeeds &needs) {
  for (const NamedArgument &argument : namedArgumentsOf(kernel.graph.function, kernel.source))
    if (needs.selectors.contains({argument.parameter, argument.offset}) &&
        !launch.argumentAt(argument.parameter, argument.offset) &&
        none_of(spec.arguments,
                [&](const ArgumentSpec &each) { return each.name == argument.name || each.name == argument.position; }))
      spec.arguments.push_back({.name = argument.name, .value = "0"});
  return spec;
}

bool needsPointers(const BufferPlan &buffer) {
  return buffer.holdsPointers() && !buffer.keepsInitializer && buffer.file.empty();
}

std::vector<uint64_t> parameterBytesOf(const Function &kernel) {
  std::vector<uint64_t> bytes;
  for (const Argument &parameter : kernel.args())
    bytes.push_back(kernel.getDataLayout().getTypeAllocSize(parameter.hasByValAttr() ? parameter.getParamByValType()
                                                                                     : parameter.getType()));
  return bytes;
}

class Planner {
public:
  Planner(const PreparedKernel &kernel, const LaunchedKernel &launched, const KernelSpec &spec, bool expectsFault)
      : kernel_(kernel.graph.function), source_(kernel.source), needs_(needsOf(kernel_)),
        spec_(withSelectors(spec, kernel, launched.launch, needs_)),
        launch_(withValuesOf(spec_, launched.launch, source_)), probe_(kernel, expectsFault) {
    plan_.block = spec.block.value_or(launch_.block.value_or(launched.block));
    plan_.cluster = spec.cluster;
    plan_.isCooperative = needs_.isCooperative;
    plan_.grid = spec.grid.value_or(launch_.grid.value_or(Dim3()));
    plan_.sharedBytes = spec.sharedBytes.value_or(launch_.dynamicSharedBytes.value_or(0));
    plan_.tolerance = spec.tolerance.value_or(0);
  }

  Preparation prepare() {
    plan_.parameterBytes = parameterBytesOf(kernel_);
    for (const NamedArgument &argument : namedArgumentsOf(kernel_, source_))
      addArgument(argument);
    addVariables();
    for (const ArgumentSpec &stated : spec_.arguments)
      if (!usedSpecs_.contains(&stated))
        problem_ = "the spec names '" + stated.name + "', which the kernel does not have";
    if (needs_.hasOtherTextures)
      problem_ = "it uses a surface, or a kind of texture that cannot be made for it";
    bool knowsGrid = spec_.grid || launch_.grid;
    isFromHost_ = problem_.empty() && !spec_.grid && (!knowsGrid || !open_.empty()) &&
                  takeShapeFromHost(probe_, launch_, open_, plan_);
    knowsGrid |= isFromHost_;
    if (problem_.empty() && !isFromHost_ && !inferShape(probe_, open_, knowsGrid, plan_))
      problem_ =
          "no grid and sizes were found that keep it inside its buffers; complete this spec and pass it with --spec";

    Preparation result{.plan = complete(plan_, false), .callsPointer = needs_.callsPointer};
    result.plan.origin = origin(result.plan, knowsGrid);
    result.spec = specOf(source_.instantiation, result.plan);
    for (const BufferPlan &buffer : result.plan.buffers)
      if (problem_.empty() && needsPointers(buffer) && !buffer.pointee)
        problem_ = "'" + buffer.name + "' holds pointers, which random data cannot stand in for; use --run";
    result.problem = problem_;
    if (!problem_.empty())
      return result;
    result.cautiousPlan = complete(plan_, true);
    result.cautiousPlan->origin = result.plan.origin + "; after a fault, with more room and with indices of 0 and 1";
    result.fullPlan = fullPlanOf(result.plan);
    result.smallPlans = smallPlansOf(result.plan);
    return result;
  }

private:
  const ArgumentSpec *statedFor(StringRef name) {
    const auto argument = find_if(plan_.arguments, [&](const ArgumentPlan &each) { return each.name == name; });
    const auto found = find_if(spec_.arguments, [&](const ArgumentSpec &each) {
      return each.name == name || (argument != plan_.arguments.end() && each.name == argument->position);
    });
    return found == spec_.arguments.end() ? nullptr : *usedSpecs_.insert(&*found).first;
  }

  void addArgument(const NamedArgument &named) {
    const std::optional<Scalar> type = scalarOf(*named.type);
    if (!type)
      return;
    ArgumentPlan &argument = plan_.arguments.emplace_back(named.name, named.parameter, named.offset, *type);
    argument.position = named.position;
    const LaunchArgument *given = launch_.argumentAt(named.parameter, named.offset);
    if (const auto texture = needs_.textures.find({named.parameter, named.offset}); texture != needs_.textures.end())
      argument.texture = texture->second;
    else if (type == Scalar::Pointer)
      bindPointer(argument, given);
    else
      bindScalar(argument, given, isShiftAmount(*kernel_.getArg(named.parameter)));
  }

  void bindScalar(ArgumentPlan &argument, const LaunchArgument *given, bool isExponent) {
    if (const ArgumentSpec *stated = statedFor(argument.name)) {
      const StringRef text = stated->value ? StringRef(*stated->value) : "";
      double real = 0;
      int64_t integer = 0;
      if (isReal(argument.type) ? !to_float(text, real) || text.empty() : !to_integer(text, integer))
        problem_ = formatv("the spec must give '{0}' a value of type {1}", argument.name, nameOf(argument.type));
      argument.bits = isReal(argument.type) ? encode(argument.type, real) : integer;
    } else if (given && (given->integer || given->real)) {
      const double real = given->real ? *given->real : static_cast<double>(*given->integer);
      argument.bits = given->integer && isInteger(argument.type) ? *given->integer : encode(argument.type, real);
    } else {
      inferred_.push_back(argument.name);
      if (isReal(argument.type))
        argument.bits = encode(argument.type, kUnknownReal);
      else if (isExponent || argument.type == Scalar::I8)
        argument.bits = isExponent ? kUnknownExponent : 1;
      else
        open_.push_back(plan_.arguments.size() - 1);
    }
  }

  void bindPointer(ArgumentPlan &argument, const LaunchArgument *given) {
    const ArgumentSpec *stated = statedFor(argument.name);
    if (stated && stated->value.value_or("0") != "0")
      problem_ = "the only value that the spec can give the pointer '" + argument.name + "' is 0";
    if (stated ? stated->value.has_value() : given && given->integer == 0)
      return;
    argument.buffer = plan_.buffers.size();
    // Pointers into one allocation at unknown offsets get buffers of their own, since sharing a start could race.
    const bool isPlaced = given && given->bytes && given->start;
    if (isPlaced && !stated) {
      argument.buffer = allocations_.try_emplace(given->buffer, *argument.buffer).first->second;
      argument.start = *given->start;
    }
    if (given && given->isAllocated)
      madeByHost_.insert(*argument.buffer);
    if (argument.buffer == plan_.buffers.size())
      plan_.buffers.push_back({.name = argument.name,
                               .bytes = stated && stated->bytes ? *stated->bytes
                                        : isPlaced              ? *given->bytes
                                                                : 0});
  }

  void addVariables() {
    for (const MemoryObject &object : probe_.graph().objects.all()) {
      const auto *variable = dyn_cast_or_null<GlobalVariable>(object.value);
      if (!variable || object.space == Space::Shared || !variable->isExternallyInitialized() || !object.bytes)
        continue;
      const std::string symbol = variable->getName().str();
      madeByHost_.insert(plan_.buffers.size());
      plan_.buffers.push_back(
          {.name = sourceNameOf(symbol),
           .symbol = symbol,
           .bytes = object.bytes,
           .keepsInitializer = variable->hasInitializer() && !variable->getInitializer()->isNullValue()});
      statedFor(plan_.buffers.back().name);
    }
  }

  void applySpec(BufferPlan &buffer) {
    const ArgumentSpec *stated = statedFor(buffer.name);
    if (!stated)
      return;
    buffer.file = stated->file;
    buffer.keepsInitializer &= !stated->least && stated->file.empty();
    if (stated->type) {
      buffer.fields = {{0, *stated->type}};
      buffer.stride = bytesOf(*stated->type);
    }
    if (!stated->least)
      return;
    if (any_of(buffer.fields, [](const Field &field) { return field.type == Scalar::Bits; }))
      problem_ = "the spec must give '" + buffer.name + "' a type, for its min and max to apply";
    std::tie(buffer.leastReal, buffer.mostReal) = std::pair(*stated->least, *stated->most);
    const auto whole = [](double value) { return static_cast<int64_t>(std::clamp(value, -0x1p62, 0x1p62)); };
    std::tie(buffer.leastInteger, buffer.mostInteger) = std::pair(whole(*stated->least), whole(*stated->most));
  }

  /// Gives sizes to the buffers that have none, and contents to all.
  LaunchPlan complete(LaunchPlan plan, bool isCautious) {
    const BlockUse use = useOfGrid(probe_, plan);
    const uint64_t factor = isCautious ? kCautiousFactor : 1;
    if (!spec_.sharedBytes && !launch_.dynamicSharedBytes && !plan_.sharedBytes)
      plan.sharedBytes = use.dynamicShared.end + (use.dynamicShared.isOpen ? kOpenSharedBytes : 0);
    for (auto [buffer, used] : zip(plan.buffers, use.buffers)) {
      if (buffer.bytes)
        continue;
      const bool isOpen = used.isOpen || used.sites.empty() || isCautious;
      buffer.bytes = std::min(kMostInferredBytes * (isCautious ? 2 : 1),
                              used.end + (isOpen ? openBytesOf(plan, use) * factor : 0));
      buffer.lead = std::min<uint64_t>(-used.begin, kMostInferredBytes);
    }
    describeContents(probe_, use, isCautious ? kCautiousIndexLimit : kIndexLimit, plan);
    for (BufferPlan &buffer : plan.buffers) {
      applySpec(buffer);
      buffer.lead = alignTo(buffer.lead, kAllocationAlignment * buffer.stride);
    }
    for (const unsigned index : madeByHost_)
      if (needsPointers(plan.buffers[index]))
        addPointee(probe_, index, std::min(openBytesOf(plan, use) * factor, kMostInferredBytes), plan);
    return plan;
  }

  std::optional<LaunchPlan> fullPlanOf(const LaunchPlan &plan) {
    std::optional<LaunchPlan> full = enlarge(probe_, plan);
    if (!full || any_of(plan.buffers, [](const BufferPlan &buffer) { return !buffer.file.empty(); }))
      return std::nullopt;
    const BlockUse use = useOfGrid(probe_, *full);
    const uint64_t factor = full->grid.count() / plan.grid.count();
    const bool repeatsOneBlock = !probe_.readsBlockIndex(0) && !probe_.readsBlockIndex(1) && !probe_.readsBlockIndex(2);
    for (auto [buffer, used] : zip(full->buffers, use.buffers)) {
      if (repeatsOneBlock && buffer.isRead && !used.stores.empty())
        return std::nullopt;
      if (buffer.symbol.empty() && !repeatsOneBlock)
        buffer.bytes = std::max<uint64_t>({buffer.bytes, static_cast<uint64_t>(used.end),
                                           used.isOpen ? std::min(buffer.bytes * factor, kMostInferredBytes) : 0});
    }
    return full;
  }

  /// With one block, and with two along each axis. A cluster's blocks cannot be parted.
  std::vector<LaunchPlan> smallPlansOf(const LaunchPlan &plan) {
    std::vector<LaunchPlan> plans;
    for (const uint32_t most : {1, 2}) {
      LaunchPlan small = plan;
      small.grid = {std::min(plan.grid.x, most), std::min(plan.grid.y, most), std::min(plan.grid.z, most)};
      if (small.grid == plan.grid || plan.cluster || needs_.hasClusterSize ||
          probe_.microsecondsOf(small) > kMostSlowdownOfFewBlocks * probe_.microsecondsOf(plan))
        break;
      const BlockUse use = useOfGrid(probe_, small);
      for (auto [buffer, used] : zip(small.buffers, use.buffers))
        if (!used.isOpen && !used.sites.empty() && buffer.file.empty() && buffer.symbol.empty())
          buffer.bytes = std::min<uint64_t>(buffer.bytes, used.end + kLeastOpenBytes);
      plans.push_back(std::move(small));
    }
    return plans;
  }

  std::string origin(const LaunchPlan &completed, bool knowsGrid) const {
    std::vector<std::string> parts, inferred = inferred_;
    if (!spec_.name.empty())
      parts.emplace_back("the spec file");
    if (launch_.place.line)
      parts.push_back(formatv("the {0} at {1}:{2}", isFromHost_ ? "formulas of the launch" : "launch",
                              sys::path::filename(launch_.place.file), launch_.place.line));
    if (!spec_.block && !launch_.block)
      inferred.emplace_back("the block");
    if (!knowsGrid)
      inferred.emplace_back("the grid");
    if (completed.sharedBytes != plan_.sharedBytes)
      inferred.emplace_back("the dynamic shared size");
    for (const BufferPlan &buffer : plan_.buffers)
      if (!buffer.bytes)
        inferred.push_back("the size of " + buffer.name);
    if (!inferred.empty())
      parts.push_back("inferred: " + join(inferred, ", "));
    if (needs_.callsPointer)
      parts.emplace_back("calls through pointers go to the first function that fits");
    if (!completed.buffers.empty())
      parts.push_back("buffers: " + completed.sizesText());
    const bool hasFiles = any_of(completed.buffers, [](const BufferPlan &buffer) { return !buffer.file.empty(); });
    parts.emplace_back(hasFiles ? "the spec's data files, and seeded random data for the rest" : "seeded random data");
    return join(parts, "; ");
  }

  Function &kernel_;
  const KernelSource &source_;
  const KernelNeeds needs_;
  const KernelSpec spec_;
  const Launch launch_;
  KernelProbe probe_;
  LaunchPlan plan_;            ///< Its buffers have only the sizes that are known.
  std::vector<unsigned> open_; ///< The integer arguments that nothing fixes.
  std::vector<std::string> inferred_;
  std::map<unsigned, unsigned> allocations_;
  std::set<unsigned> madeByHost_; ///< The buffers that the host code itself makes, and so fills.
  std::set<const ArgumentSpec *> usedSpecs_;
  std::string problem_;
  bool isFromHost_ = false;
};

} // namespace

Preparation planRefusedLaunch(const Function &kernel, const Launch &launch) {
  return {.plan = {.grid = launch.grid.value_or(Dim3()),
                   .block = launch.block.value_or(Dim3()),
                   .sharedBytes = launch.dynamicSharedBytes.value_or(0),
                   .parameterBytes = parameterBytesOf(kernel),
                   .origin = "the launch's shape, with every argument 0",
                   .optsIn = false}};
}

Preparation planLaunch(const PreparedKernel &kernel, const LaunchedKernel &launched, const KernelSpec &spec,
                       bool expectsFault) {
  return Planner(kernel, launched, spec, expectsFault).prepare();
}

} // namespace cudalint
