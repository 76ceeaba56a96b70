#include "analysis/sim/PrintTrace.h"

#include "analysis/ir/Places.h"
#include "analysis/program/PrintProgram.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kShownOffsets = 4;

/// Such as "0-31,64".
std::string rangesOf(const ThreadSet &threads) {
  std::string text;
  threads.forEach([&](unsigned thread) {
    if (thread == 0 || !threads.has(thread - 1))
      text += (text.empty() ? "" : ",") + utostr(thread);
    else if (thread + 1 == kMaxBlockThreads || !threads.has(thread + 1))
      text += "-" + utostr(thread);
  });
  return text.empty() ? "none" : text;
}

void printOffsets(const Trace &trace, const Event &event, raw_ostream &out) {
  if (event.precision == Precision::Unknown) {
    out << " at unknown offsets";
    return;
  }
  const bool isExact = event.precision == Precision::Exact;
  const ThreadValue origin = isExact ? 0 : trace.values.inThread(event.offset, trace.threadsOf(event).first());
  out << (isExact ? " at" : " at an unknown offset plus");
  unsigned shown = 0;
  trace.threadsOf(event).forEach([&](unsigned thread) {
    if (shown++ < kShownOffsets)
      out << " " << static_cast<int64_t>(trace.values.inThread(event.offset, thread) - origin);
  });
  out << (shown > kShownOffsets ? " ..." : "");
}

void printEvent(const KernelSource &source, const Trace &trace, const Event &event, raw_ostream &out) {
  if (event.kind == EventKind::WarpSync) {
    out << "warp sync by threads " << rangesOf(trace.threadsOf(event));
    return;
  }
  const Site &site = trace.siteOf(event);
  out << lineName(placeOf(*site.instruction, source).place, source.place.file) << ": ";
  if (event.kind == EventKind::Barrier) {
    out << "barrier";
  } else if (event.kind != EventKind::Access) {
    out << nameOfSync(event.op);
    if (event.phase.barrier)
      out << formatv(", phase {0} of barrier {1},", event.phase.number, event.phase.barrier);
  } else {
    out << formatv("{0} {1} bytes of {2}", nameOf(site.kind), event.width,
                   objectName(source, trace.objects, event.object));
    printOffsets(trace, event, out);
  }
  out << " by threads " << rangesOf(trace.threadsOf(event));
  if (event.certain != event.threads)
    out << ", surely " << rangesOf(trace.values.threadSet(event.certain));
  if (event.absent)
    out << ", without " << rangesOf(trace.values.threadSet(event.absent));
  out << (event.guesses() ? ", by a guess" : "")
      << (event.context.extent == LoopExtent::Real ? "" : ", for the rest of a loop");
}

void printEvents(const KernelSource &source, const Trace &trace, ArrayRef<Event> events, raw_ostream &out) {
  unsigned blocks = 0;
  for (const Event &event : events) {
    if (event.kind == EventKind::BlockStart)
      out << formatv("block ({0}, {1}, {2}):", trace.blockIndices[blocks].x, trace.blockIndices[blocks].y,
                     trace.blockIndices[blocks].z);
    else
      printEvent(source, trace, event, out << "  ");
    blocks += event.kind == EventKind::BlockStart ? 1 : 0;
    out << "\n";
  }
}

} // namespace

void printLaunch(const KernelSource &source, const Launch &launch, raw_ostream &out) {
  out << formatv("grid {0}, block {1}, dynamic bytes {2}", launch.grid ? launch.grid->text() : "?",
                 launch.block ? launch.block->text() : "?",
                 launch.dynamicSharedBytes ? utostr(*launch.dynamicSharedBytes) : "?");
  for (const LaunchArgument &argument : launch.arguments) {
    out << ", " << (argument.parameter < source.parameters.size() ? source.parameters[argument.parameter].name : "?")
        << (argument.offset ? "+" + utostr(argument.offset) : "") << " = ";
    if (argument.integer)
      out << *argument.integer;
    else if (argument.real)
      out << formatv("{0}", *argument.real);
    else
      out << "buffer " << argument.buffer << (argument.bytes ? " of " + utostr(*argument.bytes) + " bytes" : "")
          << (argument.start.value_or(0) ? " from " + itostr(*argument.start) : "");
  }
  out << (launch.place.line ? ", at " + lineName(launch.place, source.place.file) : "")
      << (launch.isObserved ? ", observed\n" : "\n");
}

void printTrace(const PreparedKernel &kernel, const Scenario &scenario, const Trace &trace, raw_ostream &out) {
  out << "block " << scenario.block.text() << " and guess " << scenario.guess << " for the launch: ";
  printLaunch(kernel.source, scenario.launch, out);
  printEvents(kernel.source, trace, trace.events, out);
  if (!trace.schedule.events.empty())
    printEvents(kernel.source, trace, trace.schedule.events, out << "as scheduled:\n");
}

} // namespace cudalint
