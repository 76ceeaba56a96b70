#include "frontend/host/LaunchLog.h"

#include "frontend/host/Contradictions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>
#include <clang/AST/RecordLayout.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

/// Bounds the work on a program that launches in nested loops.
constexpr size_t kMostEntries = 256;
constexpr size_t kMostFamilies = 6;
/// A family with more terms would take long to search.
constexpr size_t kMostTerms = 4'000;
/// Once this many have been built for a kernel, its other launches get no family.
constexpr size_t kMostTermsOfKernel = 40'000;

void addFamilies(Launch &launch, ArrayRef<LaunchFamily> families) {
  for (const LaunchFamily &family : families)
    if (launch.families.size() < kMostFamilies && !llvm::is_contained(launch.families, family))
      launch.families.push_back(family);
}

std::array<TermId, 3> addShape(FamilyBuilder &builder, const HostValue &value) {
  std::array<TermId, 3> sizes{};
  if (value.is(Kind::Record) && value.parts->size() == sizes.size())
    for (const auto &[key, part] : *value.parts)
      sizes[std::bit_cast<const FieldDecl *>(key)->getFieldIndex() % sizes.size()] = builder.add(part.formula());
  return sizes;
}

std::optional<Dim3> shapeOf(const HostValue &value) {
  if (!value.is(Kind::Record) || value.parts->size() != 3)
    return std::nullopt;
  std::array<uint32_t, 3> sizes{};
  for (const auto &[key, part] : *value.parts) {
    const unsigned axis = std::bit_cast<const FieldDecl *>(key)->getFieldIndex();
    if (!part.is(Kind::Integer) || part.integer <= 0 || axis >= sizes.size())
      return std::nullopt;
    sizes[axis] = part.integer;
  }
  return Dim3{sizes[0], sizes[1], sizes[2]};
}

/// Going by its constant operands. The kernel's static shared memory is not known here.
bool mayBeRefused(const Launch &launch, const FunctionDecl &kernel) {
  constexpr uint64_t kHarmlessBytes = 4096;
  const Dim3 grid = launch.grid.value_or(Dim3());
  const unsigned bound = maxThreadsOf(kernel);
  return !launch.hasValidBlock() || (bound && launch.block.value_or(Dim3()).count() > bound) ||
         std::max(grid.y, grid.z) > kMaxGridHeight || (!launch.mayOptIn && launch.dynamicSharedBytes > kHarmlessBytes);
}

/// Stands for a family that is too large to keep. Without its conditions, the launch would seem sure to be made.
LaunchFamily underUnknownTest() {
  LaunchFamily family;
  const TermId limit = family.addInput({.isLost = true}), size = family.addNumber(kMaxBlockThreads);
  family.conditions.push_back(family.add({TermKind::Less, kTruthType, {size, limit}}));
  return family;
}

} // namespace

void LaunchLog::allocate(Symbol allocation, const HostValue &bytes) { allocations_[allocation].bytes = bytes; }

void LaunchLog::release(const HostValue &pointer) {
  if (pointer.is(Kind::Allocation))
    allocations_[pointer.symbol].isReleased = true;
}

void LaunchLog::expose(const HostValue &value) {
  value.forEachLeaf([&](const HostValue &leaf) {
    if (leaf.is(Kind::Allocation))
      allocations_[leaf.symbol].isExposed = true;
  });
}

void LaunchLog::name(const HostValue &value, const NamedDecl &variable) {
  const HostTerm *term = value.is(Kind::Unknown) ? value.term.get() : nullptr;
  while (term && term->head.kind == TermKind::Convert)
    term = term->operands[0].get();
  if (term && term->head.kind == TermKind::Input && (term->input.name.empty() || term->input.name.ends_with(')')))
    names_.try_emplace(term->identity, variable.getNameAsString());
}

void LaunchLog::addAllocation(Entry &entry, LaunchArgument &argument, const HostValue &pointer, const Expr *site,
                              PinnedValues &pinned) {
  Allocation &allocation = allocations_[pointer.symbol];
  allocation.uses.insert({site, argument.parameter});
  argument.isAllocated = true;
  const HostValue bytes = pinned.in(allocation.bytes);
  if (bytes.is(Kind::Integer) && bytes.integer >= 0)
    argument.bytes = bytes.integer;
  if (pointer.term->head.kind == TermKind::Number)
    argument.start = pointer.term->head.integer;
  if (!argument.bytes || !argument.start)
    entry.pointers.push_back({{argument.parameter, argument.offset}, bytes.formula(), pointer.term});
}

void LaunchLog::addArgument(Entry &entry, LaunchArgument argument, const HostValue &value, QualType type,
                            const Expr *site, PinnedValues &pinned) {
  const ASTContext &context = unit_.context();
  if (const RecordDecl *record = type->getAsRecordDecl();
      record && value.is(Kind::Record) && !record->isInvalidDecl()) {
    expose(value);
    if (const auto *derived = dyn_cast<CXXRecordDecl>(record); derived && derived->hasDefinition())
      for (const CXXBaseSpecifier &base : derived->bases())
        if (const CXXRecordDecl *declared = base.getType()->getAsCXXRecordDecl(); declared && !base.isVirtual()) {
          const CharUnits offset = context.getASTRecordLayout(derived).getBaseClassOffset(declared);
          addArgument(entry, {argument.parameter, argument.offset + offset.getQuantity()}, value, base.getType(), site,
                      pinned);
        }
    for (const FieldDecl *field : record->fields())
      if (!field->isBitField() && !record->isUnion())
        addArgument(entry, {argument.parameter, argument.offset + context.getFieldOffset(field) / 8},
                    value.part(std::bit_cast<PartKey>(field)), field->getType(), site, pinned);
    return;
  }
  if (value.is(Kind::Integer)) {
    argument.integer = value.integer;
  } else if (value.is(Kind::Real)) {
    argument.real = value.real;
  } else if (type->isPointerType() && (value.is(Kind::Allocation) || value.is(Kind::Unknown))) {
    if (!llvm::is_contained(entry.buffers, value.symbol))
      entry.buffers.push_back(value.symbol);
    argument.buffer = llvm::find(entry.buffers, value.symbol) - entry.buffers.begin() + 1;
    if (value.is(Kind::Allocation))
      addAllocation(entry, argument, value, site, pinned);
  } else {
    if (type->isIntegralOrEnumerationType())
      entry.formulas.push_back({{argument.parameter, argument.offset}, value.formula()});
    return expose(value);
  }
  entry.launch.arguments.push_back(argument);
}

LaunchFamily LaunchLog::familyOf(const Entry &entry, const LaunchOperands &operands,
                                 const PathConditions &conditions) const {
  FamilyBuilder builder(names_);
  builder.family.place = entry.launch.place;
  for (const auto &[argument, formula] : entry.formulas)
    builder.family.arguments.push_back({argument.parameter, argument.offset, builder.add(formula)});
  builder.family.grid = addShape(builder, operands.grid);
  builder.family.block = addShape(builder, operands.block);
  builder.family.sharedBytes = builder.add(operands.sharedBytes.formula());
  for (const auto &[argument, bytes, start] : entry.pointers)
    builder.family.buffers.push_back({argument.parameter, argument.offset, builder.add(bytes), builder.add(start)});
  // Whether such a launch is made at all may hang on any test.
  for (const TermPtr &condition : entry.mayBeRefused ? conditions : PathConditions())
    builder.add(condition);
  return builder.finish(conditions);
}

/// Makes one launch for each alternative of the kernel and the block. Other operands that are still open then count
/// as unknown, since their alternatives might not occur together with these.
void LaunchLog::expand(const LaunchOperands &operands, const PathFacts &facts, const PathConditions &conditions) {
  const HostValue kernel = resolve(operands.kernel, facts);
  const HostValue block = resolve(operands.block, facts);
  if (const std::optional<Condition> open = kernel.firstCondition() ? kernel.firstCondition() : block.firstCondition();
      open && facts.size() < 32) {
    for (const int64_t holds : {0, 1}) {
      PathFacts more = facts;
      more[open->symbol] = holds;
      PathConditions path = conditions;
      path.push_back(holds ? open->term : negation(open->term));
      if (!contradict(path))
        expand(operands, more, path);
    }
    return;
  }
  if (!kernel.is(Kind::Function) || !isKernel(*kernel.function) ||
      entries_[kernel.function->getCanonicalDecl()].size() >= kMostEntries) {
    for (const HostValue &argument : operands.arguments)
      expose(argument);
    return;
  }

  PinnedValues pinned(conditions);
  const auto settled = [&](const HostValue &value) { return pinned.in(resolve(value, facts)); };
  const LaunchOperands shape{operands.site, kernel, settled(operands.grid), pinned.in(block),
                             settled(operands.sharedBytes)};
  Entry entry{
      {.block = shapeOf(shape.block), .grid = shapeOf(shape.grid), .place = unit_.placeOf(shape.site->getBeginLoc())}};
  if (shape.sharedBytes.is(Kind::Integer))
    entry.launch.dynamicSharedBytes = shape.sharedBytes.integer;
  for (const auto &[index, parameter] : llvm::enumerate(kernel.function->parameters()))
    if (index < operands.arguments.size())
      addArgument(entry, {static_cast<unsigned>(index)}, settled(operands.arguments[index]), parameter->getType(),
                  operands.site, pinned);
  entry.launch.mayOptIn = optIns_.mayCover(*kernel.function->getCanonicalDecl());
  entry.mayBeRefused = mayBeRefused(entry.launch, *kernel.function);
  record(*kernel.function->getCanonicalDecl(), entry, shape, conditions, pinned);
}

/// Adds the entry, or only its family if a launch like it is known.
void LaunchLog::record(const FunctionDecl &kernel, const Entry &entry, const LaunchOperands &operands,
                       const PathConditions &conditions, PinnedValues &pinned) {
  std::vector<Entry> &entries = entries_[&kernel];
  auto same = llvm::find_if(entries, [&](const Entry &other) {
    return other.launch.runsLike(entry.launch) && other.buffers == entry.buffers;
  });
  // Only a new launch is worth that test, which goes through the formulas of all earlier passes of a loop.
  if (same == entries.end() && !pinned.admits(conditions))
    return;
  if (same == entries.end())
    same = entries.insert(same, entry);
  llvm::hash_code hash = llvm::hash_combine(&kernel, operands.site, same - entries.begin());
  const auto mix = [&](const TermPtr &term) { hash = llvm::hash_combine(hash, term->identity); };
  for (const HostValue *operand : {&operands.grid, &operands.block, &operands.sharedBytes})
    operand->forEachLeaf([&](const HostValue &leaf) { mix(leaf.formula()); });
  llvm::for_each(llvm::make_second_range(entry.formulas), mix);
  for (const auto &[argument, bytes, start] : entry.pointers)
    llvm::for_each(std::array{bytes, start}, mix);
  signature_ += hash;
  const bool isOpen = entry.mayBeRefused || !entry.formulas.empty() || !entry.pointers.empty() || !entry.launch.block ||
                      !entry.launch.grid || !entry.launch.dynamicSharedBytes;
  if (!isOpen || same->launch.families.size() >= kMostFamilies)
    return;
  llvm::for_each(conditions, mix);
  if (!described_.insert(hash).second)
    return;
  size_t &terms = termsBuilt_[&kernel];
  const std::optional<LaunchFamily> family =
      terms <= kMostTermsOfKernel ? std::optional(familyOf(entry, operands, conditions)) : std::nullopt;
  terms += family ? family->terms.size() : 0;
  if (family && family->terms.size() <= kMostTerms)
    addFamilies(same->launch, *family);
  else if (entry.mayBeRefused && same->launch.families.empty())
    addFamilies(same->launch, underUnknownTest());
}

void LaunchLog::launch(const LaunchOperands &operands) {
  ++signature_;
  sites_.insert(operands.site);
  expand(operands, PathFacts(), operands.conditions);
}

KernelLaunches LaunchLog::finish() {
  KernelLaunches launches;
  for (auto &[kernel, entries] : entries_)
    for (Entry &entry : entries) {
      for (LaunchArgument &argument : entry.launch.arguments)
        if (const auto found =
                argument.buffer ? allocations_.find(entry.buffers[argument.buffer - 1]) : allocations_.end();
            found != allocations_.end())
          argument.isDiscarded = found->second.isReleased && !found->second.isExposed && found->second.uses.size() == 1;
      std::vector<Launch> &known = launches[kernel];
      const auto same = llvm::find_if(known, [&](const Launch &other) { return other.runsLike(entry.launch); });
      if (same == known.end())
        known.push_back(entry.launch);
      else
        addFamilies(*same, entry.launch.families);
    }
  return launches;
}

} // namespace cudalint
