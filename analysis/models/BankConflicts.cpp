#include "analysis/models/BankConflicts.h"

#include <llvm/ADT/SetVector.h>

#include <cmath>

namespace cudalint {
namespace {

/// A layout is judged by about this many of a buffer's requests, taken evenly.
constexpr size_t kMaxKeptRequests = 4096;
/// An access may run in only some blocks, or on only some data. No sum of counts may overflow.
constexpr double kCountsPerExecution = 16, kHighestCount = 1e9;

IssuedRequest requestOf(const Trace &trace, const IssuedAccess &access, unsigned warp) {
  const Site &site = trace.siteOf(*access.event);
  const ThreadSet &threads = trace.threadsOf(*access.event);
  WarpRequest request{.kind = site.isMatrix && access.width == 16 ? RequestKind::Matrix
                              : site.kind == AccessKind::Read     ? RequestKind::Load
                                                                  : RequestKind::Store,
                      .width = access.width,
                      .active = threads.warp(warp)};
  // An unknown base is taken to be aligned.
  const unsigned first = warp * kWarpSize + std::countr_zero(request.active);
  const ThreadValue origin =
      access.event->precision == Precision::Exact || !request.active ? 0 : trace.values.inThread(access.offset, first);
  threads.forEachInWarp(warp, [&](unsigned thread) {
    request.offsets[thread % kWarpSize] = static_cast<int64_t>(trace.values.inThread(access.offset, thread) - origin);
  });
  return {request, access.event->width, 1};
}

bool isWorse(const BankCost &a, const BankCost &b) {
  return std::tie(a.ways, a.wavefronts) > std::tie(b.ways, b.wavefronts);
}

/// With every other lane idle, a wide load has fewer phases but costs what the whole contiguous one would.
bool isPartOfContiguous(const WarpRequest &request) {
  const unsigned first = std::countr_zero(request.active);
  for (unsigned lane = first; lane < kWarpSize; ++lane)
    if (request.isActive(lane) && request.offsets[lane] - request.offsets[first] != (lane - first) * request.width)
      return false;
  return true;
}

std::vector<IssuedRequest> sampleRequests(const Trace &trace, llvm::ArrayRef<IssuedAccess> issued, ObjectId object) {
  llvm::MapVector<std::tuple<uint64_t, PatternId, ThreadSetId, SiteId>, std::pair<const IssuedAccess *, double>>
      distinct;
  for (const IssuedAccess &access : issued)
    if (access.event->object == object) {
      auto &[example, count] =
          distinct[{access.offset.base, access.offset.pattern, access.event->threads, access.event->site}];
      example = &access;
      count += trace.runOf(*access.event).weight;
    }
  // The step is odd so that it does not fall in with the warps. Each site keeps its first requests whatever it is.
  const size_t step = distinct.size() * trace.warps() / kMaxKeptRequests | 1;
  llvm::DenseSet<SiteId> seen;
  std::vector<IssuedRequest> requests;
  size_t position = 0;
  for (const auto &[key, entry] : distinct) {
    const bool isFirst = seen.insert(entry.first->event->site).second;
    for (unsigned warp = 0; warp < trace.warps(); ++warp)
      if (trace.threadsOf(*entry.first->event).warp(warp) && (isFirst || position++ % step == 0)) {
        requests.push_back(requestOf(trace, *entry.first, warp));
        requests.back().count =
            static_cast<uint64_t>(std::ceil(std::min(entry.second, kHighestCount) * kCountsPerExecution)) *
            (isFirst ? 1 : step);
      }
  }
  return requests;
}

} // namespace

const WavefrontCounter::Count &WavefrontCounter::countOf(const IssuedAccess &access) {
  const Site &site = trace_.siteOf(*access.event);
  // Moving every lane by whole words only renames the banks, so one result serves each pattern.
  const uint32_t shape = access.width << 8 | (access.offset.base % kBankBytes) << 4 |
                         static_cast<uint32_t>(site.kind) << 1 | (site.isMatrix ? 1 : 0);
  const auto [entry, isNew] = known_.try_emplace({access.offset.pattern, access.event->threads, shape});
  Count &count = entry->second;
  for (unsigned warp = 0; isNew && warp < trace_.warps(); ++warp) {
    if (!trace_.threadsOf(*access.event).warp(warp))
      continue;
    const WarpRequest request = requestOf(trace_, access, warp).request;
    const BankCost cost = bankCostOf(request);
    count.wavefronts += cost.wavefronts;
    if (!cost.isConflict() || isPartOfContiguous(request))
      continue;
    count.wasted += cost.wavefronts - cost.ideal;
    if (isWorse(cost, count.worst))
      std::tie(count.worstWarp, count.worst) = std::pair(warp, cost);
  }
  return count;
}

ConflictFacts findBankConflicts(const Trace &trace, llvm::ArrayRef<IssuedAccess> issued) {
  WavefrontCounter counter(trace);
  ConflictFacts facts;
  llvm::SmallSetVector<AccessId, 4> doubtful;
  for (const IssuedAccess &access : issued) {
    const Event &event = *access.event;
    const WavefrontCounter::Count count =
        access.offset.isUniform() ? WavefrontCounter::Count() : counter.countOf(access);
    if (!count.wasted)
      continue;
    if (event.context.isScattered) {
      doubtful.insert(accessOf(trace, event));
      continue;
    }
    facts.requests.try_emplace(event.object);
    if (WorstRequest &conflict = facts.conflicts[accessOf(trace, event)]; isWorse(count.worst, conflict.cost)) {
      const IssuedRequest request = requestOf(trace, access, count.worstWarp);
      conflict = {request, bankCostOf(request.request), event.guesses(),
                  (event.offset.taint & kGuessed & ~kGuessedGrid) != 0};
    }
  }
  for (const AccessId &access : doubtful)
    if (!facts.conflicts.contains(access))
      facts.gaps.add(Cause::DataChoosesLanes, kConflicts, *std::get<0>(access));
  for (auto &[object, requests] : facts.requests)
    requests = sampleRequests(trace, issued, object);
  return facts;
}

} // namespace cudalint
