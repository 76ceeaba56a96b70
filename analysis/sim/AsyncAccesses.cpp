#include "analysis/sim/AsyncAccesses.h"

namespace cudalint {

void AsyncAccesses::begin() {
  const Event &event = schedule_.events.back();
  const Open open{now() - 1, trace_.threadsOf(event)};
  if (event.context.extent == LoopExtent::Real)
    open_[static_cast<size_t>(trace_.siteOf(event).queue())].push_back(open);
  else
    end(open);
}

void AsyncAccesses::update(Queue queue, const ThreadSet &threads, llvm::function_ref<bool(Open &)> visit) {
  std::vector<Open> &list = open_[static_cast<size_t>(queue)];
  for (Open &open : std::exchange(list, {})) {
    if (const ThreadSet others = open.threads - threads; others.any())
      list.push_back({open.position, others, open.age, open.group});
    open.threads = open.threads & threads;
    if (open.threads.any() && visit(open))
      list.push_back(open);
  }
}

void AsyncAccesses::end(const Open &open) {
  schedule_.endings[open.position].push_back({trace_.values.intern(open.threads), now()});
}

void AsyncAccesses::commit(Queue queue, const ThreadSet &threads, uint32_t group) {
  update(queue, threads, [&](Open &open) {
    open.group = open.age++ == 0 ? group : open.group;
    return true;
  });
}

std::optional<uint32_t> AsyncAccesses::wait(Queue queue, const ThreadSet &threads, uint64_t mostPending) {
  std::optional<uint32_t> newest;
  update(queue, threads, [&](Open &open) {
    if (open.age <= mostPending)
      return true;
    end(open);
    newest = std::max(newest.value_or(0), open.group);
    return false;
  });
  return newest;
}

void AsyncAccesses::signal(Queue queue, const ThreadSet &threads, Phase phase) {
  update(queue, threads, [&](Open &open) {
    auto &endings = schedule_.endings[open.position];
    const ThreadSetId own = trace_.values.intern(open.threads);
    // An earlier phase of the same barrier says more.
    if (llvm::none_of(endings,
                      [&](const Ending &each) { return each.phase.barrier == phase.barrier && each.threads == own; })) {
      signalled_.emplace_back(open.position, endings.size());
      endings.push_back({own, kNever, phase});
    }
    return queue != Queue::BulkLoads;
  });
}

const Event *AsyncAccesses::openLoadOf(unsigned thread) const {
  for (const Open &open : llvm::reverse(open_[static_cast<size_t>(Queue::BulkLoads)]))
    if (open.threads.has(thread))
      return &schedule_.events[open.position];
  return nullptr;
}

void AsyncAccesses::noteComplete(Phase phase) {
  std::erase_if(signalled_, [&](const auto &place) {
    Ending &ending = schedule_.endings[place.first][place.second];
    if (ending.phase.barrier == phase.barrier && ending.phase.number <= phase.number)
      ending.time = now();
    return ending.time != kNever;
  });
}

void AsyncAccesses::endAll(const ThreadSet &threads) {
  for (const Queue queue : {Queue::Copies, Queue::BulkStores, Queue::Products, Queue::BulkLoads})
    update(queue, threads, [&](Open &open) {
      end(open);
      return false;
    });
  for (const auto &[position, index] : std::exchange(signalled_, {}))
    schedule_.endings[position][index].time = now();
}

} // namespace cudalint
