#include "analysis/search/SearchSpace.h"

#include "analysis/models/Masks.h"
#include "analysis/program/NamedArguments.h"
#include "analysis/sim/Arguments.h"

#include <llvm/IR/Constants.h>

namespace cudalint {
namespace {

using namespace llvm;
using Demand = Solver::Demand;

constexpr int64_t kRound = 1024, kRagged = 1000;
/// A bound above this is one of the hardware or of an integer's type, and says nothing of the kernel.
constexpr int64_t kLargestBound = 16'384;
constexpr int64_t kHuge = int64_t{1} << 18;
constexpr int64_t kLargestShift = 12;
constexpr size_t kMostVariations = 4;

bool usesLostInput(const LaunchFamily &family, TermId term) {
  return any_of(zip(family.inputs, family.inputsOf({term})),
                [](const auto &each) { return std::get<0>(each).isLost && std::get<1>(each); });
}

/// Gives each argument that matters a term, and keeps shifts in range.
LaunchFamily completed(LaunchFamily family, const PreparedKernel &kernel, const BearingInputs &bearing,
                       const Launch &written) {
  for (const auto &[name, position, parameter, offset, type] : namedArgumentsOf(kernel.graph.function, kernel.source)) {
    if (!type->isIntegerTy() || written.argumentAt(parameter, offset) || !bearing.bears(parameter, offset))
      continue;
    auto argument = find_if(family.arguments, [&](const ArgumentTerm &each) {
      return each.parameter == parameter && each.offset == offset;
    });
    if (argument == family.arguments.end())
      argument = family.arguments.insert(argument, {parameter, offset});
    const bool isLost = usesLostInput(family, argument->term);
    if (const bool isFlag = type->getIntegerBitWidth() <= 8; !argument->term || (isFlag && isLost))
      argument->term = family.addInput({"", {}, isFlag ? std::vector<int64_t>{1, 0} : std::vector<int64_t>(), true});
    if (isShiftAmount(*kernel.graph.function.getArg(parameter))) {
      const TermId limit = family.addNumber(kLargestShift);
      const TermId isSmall = family.add({TermKind::Less, {1}, {argument->term, limit}});
      family.conditions.push_back(isSmall);
    }
  }
  // An offset that code out of view computes is tied to the sizes in ways that are not known.
  for (BufferTerm &buffer : family.buffers)
    if (usesLostInput(family, buffer.start))
      buffer.start = 0;
  return family;
}

bool isInput(const LaunchFamily &family, TermId id, size_t input) {
  const Term &term = family.terms[family.unconverted(id)];
  return term.kind == TermKind::Input && std::cmp_equal(term.integer, input);
}

/// The numbers that the kernel compares a parameter with for equality.
void addComparedConstants(const Value &value, SmallVectorImpl<int64_t> &constants) {
  for (const User *user : value.users()) {
    const auto *test = dyn_cast<ICmpInst>(user);
    if (const auto *number = test && test->isEquality() ? dyn_cast<ConstantInt>(test->getOperand(1)) : nullptr;
        number && number->getBitWidth() <= 64)
      constants.push_back(number->getSExtValue());
    else if (const auto *choice = dyn_cast<SwitchInst>(user))
      for (const auto &each : choice->cases())
        constants.push_back(each.getCaseValue()->getValue().trySExtValue().value_or(0));
    else if (isa<CastInst>(user))
      addComparedConstants(*user, constants);
  }
}

/// Whether the kernel tests the value, or a multiple or part of it, as it does a count and not a stride.
bool isCompared(const Value &value) {
  return any_of(value.users(), [](const User *user) {
    const bool keepsSize = isa<CastInst, FreezeInst>(user) ||
                           (isa<BinaryOperator>(user) && any_of(user->operand_values(), IsaPred<Constant>));
    return isa<ICmpInst>(user) || (keepsSize && isCompared(*user));
  });
}

} // namespace

SearchSpace::SearchSpace(const PreparedKernel &kernel, const BearingInputs &bearing, Launch written,
                         LaunchFamily family)
    : kernel_(kernel), bearing_(bearing), written_(std::move(written)),
      family_(completed(std::move(family), kernel, bearing, written_)), solver_(family_),
      roles_(family_.inputs.size()) {
  assignRoles();
  const std::optional<Point> point = round(kRound);
  if (!point)
    return;
  const Launch launch = launchAt(*point);
  givesBlock_ = launch.block.has_value();
  isOpen_ = !bearing.areAlike(launch, written_);
  if (isOpen_)
    findEvidence();
}

void SearchSpace::assignRoles() {
  std::vector<TermId> arguments, bearing;
  for (const auto &[parameter, offset, term] : family_.arguments) {
    arguments.push_back(term);
    if (bearing_.bears(parameter, offset))
      bearing.push_back(term);
  }
  const bool isOfGrid = bearing_.detail() == Detail::Grid;
  std::vector<TermId> sizes{isOfGrid ? 0 : family_.sharedBytes};
  for (const BufferTerm &buffer : isOfGrid ? ArrayRef(family_.buffers) : ArrayRef<BufferTerm>())
    append_range(sizes, std::array{buffer.bytes, buffer.start});
  const std::vector<bool> inArguments = family_.inputsOf(arguments), inBearing = family_.inputsOf(bearing),
                          inGrid = family_.inputsOf({family_.grid.begin(), family_.grid.end()}),
                          inBlock = family_.inputsOf({family_.block.begin(), family_.block.end()}),
                          inBytes = family_.inputsOf(sizes);
  for (size_t index = 0; index < roles_.size(); ++index) {
    const Input &input = family_.inputs[index];
    Role &role = roles_[index];
    role.isMode = !input.choices.empty();
    // A caller that passes a size in bytes, and nothing that goes with it, is taken to know what the kernel needs.
    const bool isOnlyBytes =
        inBytes[index] && !inArguments[index] && !inBlock[index] && !role.isMode && !(isOfGrid && inGrid[index]);
    // So is one that passes the block's size, and nothing that goes with it.
    const bool isOnlyBlock = !inArguments[index] && !inBytes[index] && !role.isMode &&
                             any_of(family_.block, [&](TermId size) { return isInput(family_, size, index); });
    role.isChosen = input.isLost ? inArguments[index] : !isOnlyBytes && !isOnlyBlock;
    role.isOperand = role.isChosen && (inBearing[index] || inBlock[index] || inBytes[index]);
    role.matters = role.isOperand || (role.isChosen && inGrid[index] && bearing_.usesGrid());
    role.setsBytes = inBytes[index];
    role.isExtent = (inGrid[index] && !inBlock[index] && (isOfGrid || !inBytes[index])) || !role.matters;
    role.isDoubtful = input.isLost;
    if (!role.matters)
      solver_.letFollow(index);
  }
}

std::vector<bool> SearchSpace::doubtfulAt(const Point &point) const {
  Evaluation values(family_, point);
  std::vector<TermId> unknown;
  copy_if(family_.conditions, std::back_inserter(unknown), [&](TermId each) { return !values.of(each).isKnown(); });
  return family_.inputsOf(unknown, /*throughLost=*/true);
}

int64_t SearchSpace::sizeAt(TermId size, size_t input, int64_t value) const {
  Point point = wishOf(1, 1);
  point[input] = value;
  return Evaluation(family_, point).integerOf(size).value_or(0);
}

/// Some size of the grid or the block grows with the input in steps, and is not 0 for the smallest.
bool SearchSpace::isRoundedUp(size_t input) const {
  return any_of(concat<const TermId>(family_.grid, family_.block), [&](TermId size) {
    const auto at = [&](int64_t value) { return sizeAt(size, input, value); };
    return at(1) > 0 && at(kRagged + 1) == at(kRagged + 2) && at(1) < at(kHuge);
  });
}

/// Whether one of the grid's steps comes just after this value.
bool SearchSpace::growsAfter(size_t input, int64_t value) const {
  return any_of(family_.grid, [&](TermId size) {
    const auto at = [&](int64_t each) { return sizeAt(size, input, each); };
    return at(value - 1) == at(value) && at(value) < at(value + 1);
  });
}

void SearchSpace::findEvidence() {
  const std::vector<bool> doubtful = doubtfulAt(round(kRound).value_or(Point()));
  const std::vector<bool> isTested = family_.inputsOf(family_.conditions);
  for (const auto &[index, role] : enumerate(roles_)) {
    role.isDoubtful |= doubtful[index];
    if (!role.matters || role.isMode || role.isDoubtful)
      continue;
    role.isRoundedUp = isRoundedUp(index);
    role.isBounded = isTested[index] && all_of(std::array<int64_t, 2>{kHuge, kWarpSize}, [&](int64_t others) {
                       Point wish = wishOf(others, others);
                       wish[index] = kHuge;
                       const std::optional<Point> point = solver_.nearest(wish, Demand::Conditions);
                       return point && (*point)[index] <= kLargestBound;
                     });
  }
}

Point SearchSpace::wishOf(int64_t extents, int64_t others) const {
  Point wish;
  for (const auto &[input, role] : zip(family_.inputs, roles_))
    wish.push_back(!role.isChosen ? std::nullopt
                                  : std::optional(role.isMode     ? input.choices[0]
                                                  : role.isExtent ? extents
                                                                  : others));
  return wish;
}

void SearchSpace::add(std::vector<Point> &points, const Point &wish, Demand demand) {
  const auto [entry, isNew] = solved_.try_emplace({wish, demand});
  if (isNew)
    entry->second = solver_.nearest(wish, demand);
  if (const std::optional<Point> &point = entry->second; point && !is_contained(points, *point))
    points.push_back(*point);
}

std::optional<Point> SearchSpace::round(int64_t size) {
  std::vector<Point> points;
  add(points, wishOf(kRound, size), Demand::Usual);
  return points.empty() ? std::nullopt : std::optional(points[0]);
}

std::optional<Point> SearchSpace::top() {
  Point wish = wishOf(kRound, kRound);
  for (const auto &[value, role] : zip(wish, roles_))
    value = role.isBounded ? kLargestBound + 1 : value;
  std::vector<Point> points;
  if (any_of(roles_, [](const Role &role) { return role.isBounded; }))
    add(points, wish, Demand::Launch);
  return points.empty() ? std::nullopt : std::optional(points[0]);
}

void SearchSpace::addKernelConstants(std::vector<Point> &points) {
  const size_t before = points.size();
  for (const auto &[parameter, offset, term] : family_.arguments) {
    const Term &source = family_.terms[family_.unconverted(term)];
    SmallVector<int64_t> constants;
    if (source.kind == TermKind::Input && roles_[source.integer].isOperand && !roles_[source.integer].isMode)
      addComparedConstants(*kernel_.graph.function.getArg(parameter), constants);
    for (const int64_t constant : constants) {
      Point wish = wishOf(kRound, kWarpSize);
      wish[source.integer] = constant;
      if (points.size() < before + kMostVariations)
        add(points, wish, Demand::Usual);
    }
  }
}

Point SearchSpace::ragged(int64_t others) const {
  Point wish = wishOf(kRound, others);
  for (const auto &[index, value, role] : enumerate(wish, roles_))
    // A block that takes 4 or 8 rows is full at a round number too.
    value = !role.isRoundedUp                                                 ? value
            : bearing_.detail() == Detail::Grid && growsAfter(index, kRagged) ? kRagged + 1
                                                                              : kRagged;
  return wish;
}

std::vector<Point> SearchSpace::explorationsOfGrid() {
  std::vector<Point> points;
  add(points, wishOf(kRound, kRound), Demand::Usual);
  // The product of more sizes may be too large for an index.
  if (count_if(roles_, [](const Role &role) { return role.matters && !role.isMode; }) > 2)
    add(points, wishOf(kWarpSize, kWarpSize), Demand::Usual);
  // The end of a size matters only to a known allocation, and to the lanes of the last warp.
  if (any_of(written_.arguments, [](const LaunchArgument &each) { return each.isAllocated; }) ||
      hasDoubtfulMask(kernel_))
    add(points, ragged(kRound), Demand::Usual);
  if (const std::optional<Point> largest = top())
    add(points, *largest, Demand::Launch);
  return points;
}

std::vector<Point> SearchSpace::explorations() {
  if (bearing_.detail() == Detail::Grid)
    return explorationsOfGrid();
  std::vector<Point> points;
  add(points, wishOf(kRound, kRound), Demand::Usual);
  add(points, wishOf(kRound, kWarpSize), Demand::Usual);
  add(points, ragged(kWarpSize), Demand::Usual);
  if (const std::optional<Point> largest = top())
    add(points, *largest, Demand::Launch);
  Point wide = wishOf(kRound, 4);
  add(points, wide, Demand::Usual);
  // Rows of several warps.
  for (const auto &[value, role, isWidth] : zip(wide, roles_, family_.inputsOf({family_.block[0]})))
    value = isWidth && role.matters && !role.isMode ? 4 * kWarpSize : value;
  add(points, wide, Demand::Usual);

  const size_t before = points.size();
  for (const auto &[index, input] : enumerate(family_.inputs))
    for (const int64_t choice :
         roles_[index].isOperand ? reverse(ArrayRef(input.choices)) : reverse(ArrayRef<int64_t>())) {
      Point wish = wishOf(kRound, kWarpSize);
      wish[index] = choice;
      if (points.size() < before + kMostVariations && (choice == input.choices.back() || choice == input.choices[1]))
        add(points, wish, Demand::Usual);
    }
  addKernelConstants(points);
  add(points, wishOf(kWarpSize, kWarpSize), Demand::Usual);
  // A pipeline's block often works through several tiles, but only once there are more tiles than blocks.
  if (kernel_.program(Detail::Addresses).waitsOutOfStep && !kernel_.unmodelled.mayHideBarrier() && bearing_.usesGrid())
    add(points, wishOf(4 * kRound, 4 * kRound), Demand::Usual);
  return points;
}

/// An input that sets no size of the launch or of an allocation may be a stride that keeps rows apart, or the number of
/// one of a few cases.
void SearchSpace::addLooseInputs(std::vector<Point> &points, const Point &sizes) {
  constexpr int64_t kWidestStride = 1 << 20;
  std::vector<TermId> counts;
  for (const auto &[parameter, offset, term] : family_.arguments)
    if (isCompared(*kernel_.graph.function.getArg(parameter)))
      counts.push_back(term);
  const std::vector<bool> isCount = family_.inputsOf(counts);
  Point strides = sizes, wideStrides = sizes, firstCase = sizes, secondCase = sizes;
  int64_t stride = 0;
  for (const auto &[index, role] : enumerate(roles_))
    if (role.isOperand && !role.isMode && !role.isExtent && !role.setsBytes && !role.isBounded) {
      // None is a multiple of another.
      strides[index] = stride = stride ? stride * 11 / 8 / 64 * 64 % kLargestBound + 64 : 4 * kRound;
      // Small multiples of these are unlikely to add up to the same offset.
      if (!isCount[index])
        wideStrides[index] = kLargestBound + static_cast<int64_t>(unknownFrom(index, 1) % kWidestStride / 16 * 16);
      firstCase[index] = 0;
      secondCase[index] = 1;
    }
  for (const Point &wish : {strides, wideStrides, firstCase, secondCase})
    add(points, wish, Demand::Launch);
}

std::vector<Challenge> SearchSpace::challengesOf(const Point &point, Dim3 block) {
  const Point largest = top().value_or(point);
  const bool isOfGrid = bearing_.detail() == Detail::Grid;
  const auto changed = [&](size_t index, int64_t size) -> std::optional<int64_t> {
    const Role &role = roles_[index];
    const int64_t own = point[index].value_or(0);
    if (!role.matters || role.isMode)
      return point[index];
    const bool staysRagged = role.isRoundedUp && own % kWarpSize != 0;
    // A bound vouches for a magnitude, and for no remainder but its own.
    if (role.isBounded && !staysRagged && isOfGrid && own > kWarpSize)
      return own / kWarpSize * kWarpSize;
    if (role.isBounded)
      return staysRagged || own == largest[index] || own <= 0 ? own : std::bit_floor(static_cast<uint64_t>(own));
    return staysRagged
               ? std::max<int64_t>(size, kWarpSize) / kWarpSize * kWarpSize + (isOfGrid ? own : kRagged) % kWarpSize
               : size;
  };
  const auto wishWith = [&](int64_t size) {
    Point wish;
    for (size_t index = 0; index < point.size(); ++index)
      wish.push_back(changed(index, size));
    return wish;
  };

  std::vector<Point> points;
  if (isOfGrid)
    addLooseInputs(points, wishWith(2 * kWarpSize));
  for (const int64_t size :
       std::initializer_list<int64_t>{kWarpSize, block.x, kRound, 256, 64, 8, 2, block.y, block.x * block.y * block.z})
    if (size > 1)
      add(points, wishWith(size), Demand::Launch);
  for (const auto &[index, role] : enumerate(roles_)) {
    if (role.isOperand && role.isMode && role.isDoubtful)
      for (const int64_t choice : ArrayRef(family_.inputs[index].choices).take_front(2)) {
        Point wish = point;
        wish[index] = choice;
        add(points, wish, Demand::Launch);
      }
    if (!role.isOperand || role.isMode)
      continue;
    for (const auto &[own, others] : {std::pair<int64_t, int64_t>{role.setsBytes ? kHuge : kRound, 8}, {2, 64}}) {
      Point wish = wishWith(others);
      wish[index] = changed(index, own);
      add(points, wish, Demand::Launch);
    }
  }
  add(points, wishWith(kHuge), Demand::Launch);
  std::vector<Challenge> challenges;
  for (const Point &each : points) {
    const bool isHuge = any_of(each, [](std::optional<int64_t> value) { return value > kLargestBound; });
    challenges.push_back({each, isHuge ? Challenge::Size::Huge : Challenge::Size::Ordinary});
  }
  add(points, wishWith(1), Demand::Launch);
  if (points.size() > challenges.size())
    challenges.push_back({points.back(), Challenge::Size::Least});
  return challenges;
}

std::vector<Point> SearchSpace::spread() {
  std::vector<Point> points = explorations();
  for (const int64_t size : std::initializer_list<int64_t>{1, 0, 2, kRagged})
    add(points, wishOf(size, size), Demand::Launch);
  return points;
}

std::optional<Point> SearchSpace::withUnitStrides(Point point, Guesses loopBounds) {
  std::vector<TermId> bounds(family_.block.begin(), family_.block.end());
  for (const auto &[parameter, offset, term] : family_.arguments)
    if (loopBounds & guessOfParameter(parameter))
      bounds.push_back(term);
  for (const auto &[value, role, isBound] : zip(point, roles_, family_.inputsOf(bounds)))
    if (role.isOperand && !role.isMode && !role.isRoundedUp && !isBound)
      value = 1;
  return solver_.nearest(point, Demand::Launch);
}

Launch SearchSpace::launchAt(const Point &point) const {
  Launch launch = Evaluation(family_, point).complete(written_);
  const auto note = [&](const std::string &name, std::optional<int64_t> value) {
    if (value && !is_contained(make_first_range(launch.chosen), name))
      launch.chosen.emplace_back(name, *value);
  };
  for (const auto &[input, role, value] : zip(family_.inputs, roles_, point))
    if (role.matters && !input.name.empty())
      note(input.name, value);
  // An input with no name is shown through the arguments that it decides.
  for (const ArgumentTerm &argument : family_.arguments) {
    const LaunchArgument *given = launch.argumentAt(argument.parameter, argument.offset);
    const auto named = find_if(kernel_.source.integers, [&](const ScalarArgument &each) {
      return each.parameter == argument.parameter && each.offset == argument.offset;
    });
    if (given && named != kernel_.source.integers.end() && bearing_.bears(argument.parameter, argument.offset) &&
        any_of(zip(family_.inputs, family_.inputsOf({argument.term})),
               [](const auto &each) { return std::get<0>(each).name.empty() && std::get<1>(each); }))
      note(named->name, given->integer);
  }
  return launch;
}

bool SearchSpace::isSure(const Point &point) const {
  return givesBlock_ && none_of(zip(roles_, doubtfulAt(point)), [](const auto &each) {
           return std::get<0>(each).matters && (std::get<0>(each).isDoubtful || std::get<1>(each));
         });
}

} // namespace cudalint
