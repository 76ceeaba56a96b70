#include "analysis/models/BankConflicts.h"

#include "analysis/models/Merging.h"

#include <llvm/ADT/SetVector.h>

namespace cudalint {
namespace {

/// A layout is judged by about this many of a buffer's requests, taken evenly.
constexpr size_t kMaxKeptRequests = 4096;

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

struct WorstWarp {
  unsigned warp = 0;
  BankCost cost;
};

WorstWarp worstWarpOf(const Trace &trace, const IssuedAccess &access) {
  WorstWarp worst;
  for (unsigned warp = 0; warp < trace.warps() && !access.offset.isUniform(); ++warp) {
    const WarpRequest request = requestOf(trace, access, warp).request;
    if (const BankCost cost = bankCostOf(request);
        cost.isConflict() && isWorse(cost, worst.cost) && !isPartOfContiguous(request))
      worst = {warp, cost};
  }
  return worst;
}

std::vector<IssuedRequest> sampleRequests(const Trace &trace, llvm::ArrayRef<IssuedAccess> issued, ObjectId object) {
  llvm::MapVector<std::tuple<uint64_t, PatternId, ThreadSetId, SiteId>, std::pair<const IssuedAccess *, uint64_t>>
      distinct;
  for (const IssuedAccess &access : issued)
    if (access.event->object == object) {
      auto &[example, count] =
          distinct[{access.offset.base, access.offset.pattern, access.event->threads, access.event->site}];
      example = &access;
      ++count;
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
        requests.back().count = entry.second * (isFirst ? 1 : step);
      }
  }
  return requests;
}

} // namespace

ConflictFacts findBankConflicts(const Trace &trace) {
  const std::vector<IssuedAccess> issued = issuedAccessesOf(trace);
  // Moving every lane by whole words only renames the banks, so one result serves each pattern.
  llvm::DenseMap<std::tuple<PatternId, ThreadSetId, uint32_t>, WorstWarp> known;
  ConflictFacts facts;
  llvm::SmallSetVector<AccessId, 4> doubtful;
  for (const IssuedAccess &access : issued) {
    const Event &event = *access.event;
    const Site &site = trace.siteOf(event);
    const uint32_t shape = access.width << 8 | (access.offset.base % kBankBytes) << 4 |
                           static_cast<uint32_t>(site.kind) << 1 | (site.isMatrix ? 1 : 0);
    const auto [entry, isNew] = known.try_emplace({access.offset.pattern, event.threads, shape});
    if (isNew)
      entry->second = worstWarpOf(trace, access);
    const WorstWarp &worst = entry->second;
    if (!worst.cost.isConflict())
      continue;
    if (event.context.isScattered) {
      doubtful.insert(accessOf(trace, event));
      continue;
    }
    facts.requests.try_emplace(event.object);
    if (WorstRequest &conflict = facts.conflicts[accessOf(trace, event)]; isWorse(worst.cost, conflict.cost)) {
      const IssuedRequest request = requestOf(trace, access, worst.warp);
      conflict = {request, bankCostOf(request.request), event.guesses()};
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
