#include "analysis/models/DescribeGrid.h"

#include "analysis/ir/Places.h"
#include "analysis/models/Alignment.h"
#include "analysis/models/GlobalRaces.h"
#include "analysis/models/Masks.h"
#include "analysis/models/Overruns.h"
#include "analysis/models/ThreadAccesses.h"

namespace cudalint {
namespace {

using namespace llvm;

std::map<SourcePlace, Attendance> attendanceOf(const Trace &trace, const KernelSource &source) {
  MapVector<SiteId, Attendance> sites;
  for (const ArrayRef<Event> block : trace.blocks()) {
    DenseSet<SiteId> seen;
    for (const Event &event : block.drop_front()) {
      Attendance &site = sites[event.site];
      site.blocks += seen.insert(event.site).second ? 1 : 0;
      site.threads = std::max(site.threads, trace.threadsOf(event).count());
    }
  }
  std::map<SourcePlace, Attendance> lines;
  for (const auto &[site, own] : sites) {
    Attendance &line = lines[lineOnly(placeOf(*trace.program.sites[site].instruction, source).frames[0])];
    line = {std::max(line.blocks, own.blocks), std::max(line.threads, own.threads)};
  }
  return lines;
}

GlobalRaceFacts racesOf(Simulations &simulations, Scenario scenario, const Trace &trace) {
  // An index that has wrapped may land on any other.
  if (!trace.wraps.empty())
    return {};
  GlobalRaceFacts found = findGlobalRaces(simulations.kernel, trace);
  if (!found.hasOverwrites || !found.races.empty())
    return found;
  scenario.blockIndices = trace.blockIndices;
  return findGlobalRaces(simulations.kernel, *simulations.run(scenario, Detail::Values));
}

} // namespace

KernelFacts describeGrid(Simulations &simulations, const Scenario &scenario, const Trace &trace) {
  const KernelSource &source = simulations.kernel.source;
  OverrunFacts bounds = findOverruns(trace, source);
  GlobalRaceFacts races = racesOf(simulations, scenario, trace);
  MaskFacts masks = findMaskFaults(trace, source);
  KernelFacts facts{.source = &source,
                    .launch = scenario.launch,
                    .block = scenario.block,
                    .misalignments = findMisalignments(trace, Space::Global, source),
                    .grid = {std::move(bounds.overruns), std::move(races.races), {}, std::move(masks.faults)},
                    .isOfGrid = true};
  for (const Wrap &wrap : trace.wraps)
    if (const Event &event = trace.events[wrap.event]; sureThreadsOf(trace, event).has(wrap.thread))
      facts.grid.overflows.push_back(
          {placeOf(*wrap.arithmetic, source), wrap.value, threadAccessOf(trace, event, wrap.thread, source)});
  if (scenario.isTrial)
    facts.grid.attendance = attendanceOf(trace, source);

  TraceGaps &gaps = bounds.gaps;
  gaps.append(races.gaps);
  gaps.append(masks.gaps);
  facts.gaps = gaps.describe(source, {}, trace.objects);
  if (!trace.allocations.empty() && (!scenario.launch.grid || trace.ranOutOfSteps))
    facts.gaps.push_back({Cause::OtherBlocks, kAllocations | kGlobalRaces, source.place});
  return facts;
}

} // namespace cudalint
