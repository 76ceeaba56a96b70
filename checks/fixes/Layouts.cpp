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

struct Score {
  uint64_t wavefronts = 0, instructions = 0;
  unsigned ways = 0;
};

/// Keeps a few requests of each shape, with the weight of them all.
std::vector<Sample> samplesOf(llvm::ArrayRef<BufferInRun> buffers) {
  std::map<std::tuple<WarpRequest, uint64_t, std::vector<uint64_t>>, std::vector<Sample>> shapes;
  for (const auto &[run, buffer] : buffers)
    for (const IssuedRequest &issued : buffer->requests) {
      WarpRequest shape = issued.request;
      const int64_t origin = shape.offsets[std::countr_zero(shape.active)];
      for (unsigned lane = 0; lane < kWarpSize; ++lane)
        shape.offsets[lane] -= shape.isActive(lane) ? origin : 0;
      shapes[{shape, buffer->declaration.elementBytes, buffer->declaration.innerExtents}].push_back(
          {&buffer->declaration, &issued, issued.count});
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

/// Adds what a request costs in the new layout. One that nvcc had merged falls apart where its elements do.
bool addCost(const Layout &layout, const Sample &sample, int64_t start, unsigned width, Score &score) {
  WarpRequest request = sample.issued->request;
  request.width = width;
  const auto step = static_cast<int64_t>(std::min<uint64_t>(sample.buffer->elementBytes, width));
  bool staysWhole = true;
  for (unsigned lane = 0; lane < kWarpSize && staysWhole; ++lane) {
    if (!request.isActive(lane))
      continue;
    const int64_t old = request.offsets[lane] + start;
    const int64_t moved = request.offsets[lane] = layout.move(*sample.buffer, old);
    staysWhole = (moved - old) % width == 0;
    for (int64_t part = step; part < width; part += step)
      staysWhole &= layout.move(*sample.buffer, old + part) == moved + part;
  }
  if (!staysWhole)
    return width > sample.issued->sourceWidth && addCost(layout, sample, start, width / 2, score) &&
           addCost(layout, sample, start + width / 2, width / 2, score);
  const BankCost cost = bankCostOf(request);
  score.wavefronts += cost.wavefronts * sample.count;
  score.instructions += sample.count;
  score.ways = std::max(score.ways, cost.ways);
  return true;
}

std::optional<Score> scoreOf(const Layout &layout, llvm::ArrayRef<Sample> samples, uint64_t mostWavefronts) {
  Score score;
  uint64_t leastToCome = 0;
  for (const Sample &sample : samples)
    leastToCome += sample.ideal * sample.count;
  for (const Sample &sample : samples) {
    leastToCome -= sample.ideal * sample.count;
    if (!addCost(layout, sample, 0, sample.issued->request.width, score) ||
        score.wavefronts + leastToCome > mostWavefronts)
      return std::nullopt;
  }
  return score;
}

std::vector<Layout> candidatesOf(Kind kind, llvm::ArrayRef<Sample> samples, int oldPadding) {
  const uint64_t element = samples[0].buffer->elementBytes;
  const unsigned rowLog2 = std::bit_width(std::max<uint64_t>(kRowOfBanks / element, 2)) - 1;
  std::vector<Layout> layouts;
  if (kind == Kind::PadRows)
    for (int padding = 1; padding < 1 << rowLog2; ++padding)
      layouts.push_back({kind, padding});
  if (kind == Kind::PadFlat) {
    std::set<uint64_t> periods{uint64_t{1} << rowLog2};
    for (const Sample &sample : samples)
      if (const WarpRequest &request = sample.issued->request; (request.active & 3) == 3 && periods.size() < 8)
        periods.insert(std::abs(request.offsets[1] - request.offsets[0]) / element);
    for (const uint64_t period : periods)
      for (int padding = 1; padding * element <= 32 && static_cast<uint64_t>(padding) < period; padding *= 2)
        layouts.push_back({kind, padding, static_cast<unsigned>(period)});
  }
  if (kind == Kind::SwizzleRows || kind == Kind::SwizzleFlat)
    for (const int padding : std::set{0, kind == Kind::SwizzleRows ? -oldPadding : 0})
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
  if (kind == Kind::PadFlat) {
    index += index / period * padding;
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
  const uint64_t pieces = bytes / buffer.elementBytes / (kind == Kind::PadFlat ? period : buffer.innerExtents.back());
  return static_cast<int64_t>(pieces * buffer.elementBytes) * padding;
}

bool Layout::keepsAlignment(const SharedDeclaration &buffer, uint64_t bytes) const {
  const auto isMultiple = [&](uint64_t elements) { return elements * buffer.elementBytes % bytes == 0; };
  return isMultiple(std::abs(padding)) && (kind == Kind::PadRows || isMultiple(piece())) &&
         (buffer.innerExtents.empty() || isMultiple(buffer.innerExtents.back()));
}

std::vector<Layout> bestLayouts(llvm::ArrayRef<BufferInRun> buffers, int oldPadding,
                                llvm::function_ref<bool(const Layout &)> isAllowed) {
  const std::vector<Sample> samples = samplesOf(buffers);
  const std::optional<Score> present = scoreOf({}, samples, ~uint64_t{0});
  if (samples.empty() || !present)
    return {};
  const bool hasRows = !samples[0].buffer->innerExtents.empty();
  using Rank = std::tuple<uint64_t, uint64_t, int64_t>;
  std::vector<std::pair<Rank, Layout>> winners;
  for (const Kind kind : hasRows ? std::vector{Kind::PadRows, Kind::SwizzleRows, Kind::SwizzleFlat}
                                 : std::vector{Kind::PadFlat, Kind::SwizzleFlat}) {
    std::optional<std::pair<Rank, Layout>> best;
    unsigned ways = 0;
    for (const Layout &layout : candidatesOf(kind, samples, oldPadding)) {
      if (!isAllowed(layout))
        continue;
      const std::optional<Score> score =
          scoreOf(layout, samples, best ? std::get<0>(best->first) : present->wavefronts - 1);
      // Padded rows leave every access as it is written, which is worth their bytes.
      const int64_t bytes = hasRows && layout.isSwizzle()
                                ? INT32_MAX
                                : layout.extraBytes(buffers[0].buffer->declaration, buffers[0].buffer->bytes);
      if (score && (!best || Rank{score->wavefronts, score->instructions, bytes} < best->first)) {
        best = {{score->wavefronts, score->instructions, bytes}, layout};
        ways = score->ways;
      }
    }
    if (best)
      winners.push_back(*best);
    if (kind == Kind::PadRows && ways == 1 && std::get<1>(winners[0].first) <= present->instructions)
      break;
  }
  llvm::stable_sort(winners, llvm::less_first());
  const auto layouts = llvm::make_second_range(winners);
  return {layouts.begin(), layouts.end()};
}

} // namespace cudalint
