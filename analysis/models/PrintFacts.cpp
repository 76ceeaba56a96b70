#include "analysis/models/PrintFacts.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

void printAccess(const SharedAccess &access, raw_ostream &out) {
  if (const auto &worst = access.conflict)
    out << formatv(", {0} ways in {1} wavefronts of {2} bytes a lane", worst->cost.ways, worst->cost.wavefronts,
                   worst->issued.request.width);
  if (const auto &fill = access.soloFill)
    out << formatv(", thread {0} alone fills {1} elements{2}", fill->thread, fill->elements,
                   fill->needsEarlierStep ? " in order" : "");
  if (const auto &fill = access.repeatedFill)
    out << formatv(", {0} threads repeat {1} elements", fill->threads, fill->elements);
  if (const auto &witness = access.outOfBounds)
    out << formatv(", thread {0} is outside at byte {1}", witness->thread, witness->offset);
  if (const auto &witness = access.undefinedRead)
    out << formatv(", thread {0} finds byte {1} unwritten", witness->thread, witness->offset);
}

} // namespace

void printFacts(const KernelFacts &facts, raw_ostream &out) {
  const auto lineOf = [&](const InlinedPlace &where) { return lineName(where.place, facts.source->place.file); };
  out << "block " << facts.block.text() << (facts.hasNoEffect ? ", no effect" : "")
      << (facts.usedGuesses ? ", rests on guesses\n" : "\n");
  if (const std::optional<Cost> &cost = facts.cost)
    out << formatv("cost of a block: {0:f0} cycles, from {1:f0} instructions, {2:f0} wavefronts, {3:f0} sectors and a "
                   "latency of {4:f0}, with {5} resident\n",
                   cost->cycles(), cost->work.instructions, cost->work.wavefronts, cost->work.sectors,
                   cost->work.latency, cost->residentBlocks);
  for (const LocalVariable &variable : facts.deadVariables)
    out << "variable " << variable.name << ": dead\n";
  for (const SharedBuffer &buffer : facts.buffers)
    out << formatv("buffer {0}: {1} bytes{2}{3}\n", buffer.declaration.name, buffer.bytes,
                   buffer.isDead ? ", dead" : "",
                   buffer.singleUse == SingleUse::OwnElement  ? ", each thread's own"
                   : buffer.singleUse == SingleUse::PlainCopy ? ", a plain copy"
                                                              : "");
  for (const SharedAccess &access : facts.sharedAccesses) {
    out << lineOf(access.where) << ": " << nameOf(access.kind) << " " << facts.bufferOf(access).declaration.name;
    printAccess(access, out);
    out << "\n";
  }
  for (const GlobalAccess &access : facts.globalAccesses)
    out << formatv("{0}: {1} {2}, {3} sectors for {4}\n", lineOf(access.where), nameOf(access.kind), access.buffer,
                   access.sectors, access.neededSectors);
  for (const Race &race : facts.races)
    out << formatv("race at byte {0}: thread {1} at {2}, thread {3} at {4}\n", race.offset, race.first.thread,
                   lineOf(facts.sharedAccesses[race.first.access].where), race.second.thread,
                   lineOf(facts.sharedAccesses[race.second.access].where));
  for (const DivergentBarrier &barrier : facts.divergentBarriers)
    out << formatv("{0}: barrier with {1} threads and without {2}\n", lineOf(barrier.where), barrier.arriving,
                   barrier.absent);
  const auto print = [&](const char *fault, const ThreadAccess &access) {
    out << formatv("{0}: {1}, {2} {3} bytes of {4} at {5} by thread {6} of block ({7}, {8}, {9})\n",
                   lineOf(access.where), fault, nameOf(access.kind), access.bytes, access.buffer, access.offset,
                   access.by.thread, access.by.block.x, access.by.block.y, access.by.block.z);
  };
  for (const Misalignment &each : facts.misalignments)
    print("misaligned", each.access);
  for (const Overrun &each : facts.grid.overruns)
    print("outside", each.access);
  for (const IndexOverflow &each : facts.grid.overflows)
    print("wrapped", each.access);
  for (const GlobalRace &race : facts.grid.races) {
    print("race", race.first);
    print("with", race.second);
  }
  for (const MaskFault &fault : facts.grid.maskFaults)
    out << formatv("{0}: mask {1:x} is wrong for thread {2}\n", lineOf(fault.where), fault.mask, fault.by.thread);
  for (const Gap &gap : facts.gaps)
    out << "gap: " << reasonOf(gap, facts.source->place.file) << "\n";
}

} // namespace cudalint
