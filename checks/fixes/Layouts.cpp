#include "checks/fixes/Layouts.h"

#include <llvm/ADT/STLExtras.h>

#include <bit>
#include <map>
#include <set>

namespace cudalint {
namespace {

using Kind = Layout::Kind;

constexpr unsigned kRowOfBanks = kBanks * kBankBytes;
/// Layouts are ranked on about this many requests, and the winners are then simulated in full.
constexpr size_t kMostSamples = 600;

struct Sample {
  const SharedDeclaration *buffer;
  const IssuedRequest *issued;
  uint64_t count;
  unsigned ideal = 0; ///< No layout serves the request in fewer wavefronts.
};

/// In eighths of a cycle. A multiprocessor issues four instructions in the time of a wavefront.
constexpr uint64_t kOfWavefront = 8, kOfInstruction = 2;
/// The instructions that a new function adds to an index.
constexpr uint64_t kInstructionsOfHelper = 2;
/// One time in this many, nvcc is taken not to merge what it could.
constexpr uint64_t kDoubtOfMerging = 8;
/// More padding spends memory, and so occupancy, on what a swizzle does without.
constexpr uint64_t kMostPaddingBytes = 32;

/// Keeps a few requests of each shape, with the weight of them all.
std::vector<Sample> samplesOf(llvm::ArrayRef<BufferInRun> buffers) {
  std::map<std::tuple<WarpRequest, uint64_t, std::vector<uint64_t>>, std::vector<Sample>> shapes;
  for (const auto &[run, buffer, declared] : buffers)
    for (const IssuedRequest &issued : buffer->requests) {
      WarpRequest shape = issued.request;
      const int64_t origin = shape.offsets[std::countr_zero(shape.active)];
      for (unsigned lane = 0; lane < kWarpSize; ++lane)
        shape.offsets[lane] -= shape.isActive(lane) ? origin : 0;
      shapes[{shape, declared->elementBytes, declared->innerExtents}].push_back({declared, &issued, issued.count});
    }
  std::vector<Sample> samples;
  const size_t each = std::max<size_t>(kMostSamples / std::max<size_t>(shapes.size(), 1), 1);
  for (const auto &[shape, members] : shapes)
    for (const auto &[index, member] : llvm::enumerate(members))
      if (index % (members.size() / each | 1) == 0)
        samples.push_back(member);
      else
        samples.back().count += member.count;
  for (Sample &sample : samples)
    sample.ideal = bankCostOf(sample.issued->request).ideal;
  return samples;
}

/// What a part of a request costs in the new layout. One that nvcc had merged falls apart where its elements do.
std::optional<uint64_t> costOf(const Layout &layout, const Sample &sample, int64_t start, unsigned width) {
  WarpRequest request = sample.issued->request;
  request.width = width;
  const auto step = static_cast<int64_t>(std::min<uint64_t>(sample.buffer->elementBytes, width));
  // nvcc merges no accesses through a swizzle.
  bool staysWhole = !layout.isSwizzle() || width <= sample.issued->sourceWidth;
  for (unsigned lane = 0; lane < kWarpSize && staysWhole; ++lane) {
    if (!request.isActive(lane))
      continue;
    const int64_t old = request.offsets[lane] + start;
    const int64_t moved = request.offsets[lane] = layout.move(*sample.buffer, old);
    staysWhole = (moved - old) % width == 0;
    for (int64_t part = step; part < width; part += step)
      staysWhole &= layout.move(*sample.buffer, old + part) == moved + part;
  }
  if (staysWhole)
    return bankCostOf(request).wavefronts * kOfWavefront + kOfInstruction;
  const std::optional<uint64_t> low =
      width > sample.issued->sourceWidth ? costOf(layout, sample, start, width / 2) : std::nullopt;
  const std::optional<uint64_t> high = low ? costOf(layout, sample, start + width / 2, width / 2) : std::nullopt;
  return high ? std::optional(*low + *high) : std::nullopt;
}

/// Nothing if it reaches `limit`, or would split an access.
std::optional<uint64_t> costOf(const Layout &layout, llvm::ArrayRef<Sample> samples, uint64_t limit) {
  const auto leastOf = [](const Sample &sample) {
    return sample.ideal * kOfWavefront * kDoubtOfMerging * sample.count;
  };
  uint64_t total = 0;
  for (const Sample &sample : samples)
    total += leastOf(sample);
  for (const Sample &sample : samples) {
    const unsigned width = sample.issued->request.width, written = sample.issued->sourceWidth;
    const std::optional<uint64_t> merged = costOf(layout, sample, 0, width);
    const std::optional<uint64_t> alone = merged && written < width ? costOf(layout, sample, 0, written) : merged;
    if (!alone)
      return std::nullopt;
    total +=
        (*merged * (kDoubtOfMerging - 1) + *alone * std::max(width / written, 1U)) * sample.count - leastOf(sample);
    if (total >= limit)
      return std::nullopt;
  }
  return total;
}

void addPaddings(Layout layout, uint64_t element, uint64_t row, std::vector<Layout> &layouts) {
  const uint64_t most = std::max<uint64_t>(std::min(kMostPaddingBytes / element, row / 2), 1);
  // A function is simplest with a power of two.
  for (uint64_t padding = 1; padding <= most; padding += layout.isPlain() ? 1 : padding) {
    layout.padding = static_cast<int>(padding);
    layouts.push_back(layout);
  }
}

std::vector<Layout> candidatesOf(Kind kind, const BufferInRun &buffer, llvm::ArrayRef<Sample> samples,
                                 const LayoutChoices &choices) {
  const uint64_t element = buffer.shape->elementBytes;
  const std::vector<uint64_t> &extents = buffer.shape->innerExtents;
  const unsigned rowLog2 = std::bit_width(std::max<uint64_t>(kRowOfBanks / element, 2)) - 1;
  std::vector<Layout> layouts;
  if (kind == Kind::PadRows)
    addPaddings({kind}, element, extents.back(), layouts);
  if (kind == Kind::PadPitch)
    for (const Layout &pitch : choices.pitches)
      addPaddings(pitch, element, pitch.parameter ? 1 : pitch.period, layouts);
  if (const uint64_t rows = kind != Kind::Transpose ? 0
                            : extents.size() > 1    ? extents.end()[-2]
                                                    : buffer.buffer->bytes / element / extents.back())
    layouts.push_back({kind, 0, static_cast<unsigned>(rows)});
  if (kind == Kind::PadFlat) {
    std::set<uint64_t> periods{uint64_t{1} << rowLog2};
    for (const Sample &sample : samples)
      if (const WarpRequest &request = sample.issued->request; (request.active & 3) == 3 && periods.size() < 8)
        periods.insert(std::abs(request.offsets[1] - request.offsets[0]) / element);
    // Of two that do as well, the longer period needs fewer bytes.
    for (const uint64_t period : llvm::reverse(periods))
      if (period > 1)
        addPaddings({kind, 0, static_cast<unsigned>(period)}, element, period, layouts);
  }
  if (kind == Kind::SwizzleRows || kind == Kind::SwizzleFlat)
    for (const int padding : std::set{0, kind == Kind::SwizzleRows ? -choices.oldPadding : 0})
      for (unsigned position = 0; position < rowLog2; ++position)
        for (unsigned bits = rowLog2 - position; bits > 0; --bits)
          for (unsigned shift = 0; shift < (kind == Kind::SwizzleRows ? 4 : 7); ++shift)
            layouts.push_back({kind, padding, 0, kind == Kind::SwizzleRows ? shift : rowLog2 + shift, bits, position});
  return layouts;
}

} // namespace

int64_t Layout::move(const SharedDeclaration &buffer, int64_t offset) const {
  const auto element = static_cast<int64_t>(buffer.elementBytes);
  const auto mix = [&](int64_t value) { return (value >> shift & ((int64_t{1} << bits) - 1)) << position; };
  int64_t index = offset / element;
  if (kind == Kind::PadFlat || kind == Kind::PadPitch) {
    index += offset < begin || offset >= end ? 0 : (offset - begin) / element / period * padding;
  } else if (kind == Kind::Transpose) {
    const auto length = static_cast<int64_t>(buffer.innerExtents.back());
    const int64_t within = index % (length * period);
    index += within % length * period + within / length - within;
  } else if (kind == Kind::SwizzleFlat) {
    index ^= mix(buffer.innerExtents.empty() ? index : index % static_cast<int64_t>(buffer.innerExtents.back()));
  } else if (!buffer.innerExtents.empty()) {
    const auto length = static_cast<int64_t>(buffer.innerExtents.back());
    const int64_t row = index / length;
    const size_t rank = buffer.innerExtents.size();
    index = row * (length + padding) +
            (index % length ^ mix(rank > 1 ? row % static_cast<int64_t>(buffer.innerExtents[rank - 2]) : row));
  }
  return index * element + offset % element;
}

int64_t Layout::extraBytes(const SharedDeclaration &buffer, uint64_t bytes) const {
  if (padding == 0)
    return 0;
  const uint64_t pieces = bytes / buffer.elementBytes / (period ? period : buffer.innerExtents.back());
  return static_cast<int64_t>(pieces * buffer.elementBytes) * padding;
}

bool Layout::keepsAlignment(const SharedDeclaration &buffer, uint64_t bytes) const {
  const auto isMultiple = [&](uint64_t elements) { return elements * buffer.elementBytes % bytes == 0; };
  return isMultiple(std::abs(padding)) && (padsRows() || isMultiple(piece())) &&
         (buffer.innerExtents.empty() || isMultiple(buffer.innerExtents.back()));
}

std::vector<Layout> bestLayouts(llvm::ArrayRef<BufferInRun> buffers, const LayoutChoices &choices,
                                llvm::function_ref<bool(const Layout &)> isAllowed) {
  const std::vector<Sample> samples = samplesOf(buffers);
  const std::optional<uint64_t> present = costOf({}, samples, ~uint64_t{0});
  if (samples.empty() || !present)
    return {};
  // It only orders the layouts. Whether one pays is estimated later, on the whole kernel.
  uint64_t helperCost = 0;
  for (const Sample &sample : samples)
    helperCost += kInstructionsOfHelper * kOfInstruction * kDoubtOfMerging * sample.count;
  std::vector<std::pair<uint64_t, Layout>> winners;
  for (const Kind kind : buffers[0].shape->innerExtents.empty()
                             ? std::vector{Kind::PadPitch, Kind::SwizzleFlat, Kind::PadFlat}
                             : std::vector{Kind::PadRows, Kind::Transpose, Kind::SwizzleRows, Kind::SwizzleFlat}) {
    std::optional<std::pair<uint64_t, Layout>> best;
    for (const Layout &layout : candidatesOf(kind, buffers[0], samples, choices))
      if (const auto cost = isAllowed(layout) ? costOf(layout, samples, best ? best->first : *present) : std::nullopt)
        best = {*cost, layout};
    if (best)
      winners.emplace_back(best->first + (best->second.isPlain() ? 0 : helperCost), best->second);
    // Padded rows can nearly always be written, and nothing beats them if they leave no conflict.
    if (best && kind == Kind::PadRows && llvm::all_of(samples, [&](const Sample &sample) {
          return costOf(best->second, sample, 0, sample.issued->request.width) < (sample.ideal + 1) * kOfWavefront;
        }))
      break;
  }
  llvm::stable_sort(winners, llvm::less_first());
  const auto layouts = llvm::make_second_range(winners);
  return {layouts.begin(), layouts.end()};
}

} // namespace cudalint
