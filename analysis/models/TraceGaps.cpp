#include "analysis/models/TraceGaps.h"

#include "analysis/ir/Places.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Such as "'rows' and the grid's size".
std::string namesOf(Guesses guesses, const KernelSource &source) {
  std::vector<std::string> names;
  for (const auto &[index, parameter] : enumerate(source.parameters))
    if (guesses & guessOfParameter(index))
      names.push_back("'" + parameter.name + "'");
  if (guesses & kGuessedGrid)
    names.emplace_back("the grid's size");
  return names.size() < 2 ? join(names, "") : join(drop_end(names), ", ") + " and " + names.back();
}

} // namespace

void TraceGaps::add(Cause cause, Models models, const Instruction &at, ObjectId buffer, const Instruction *other) {
  if (!models)
    return;
  Entry &entry = entries_[{cause, &at, buffer}];
  entry.models |= models;
  entry.other = entry.other ? entry.other : other;
}

void TraceGaps::addDoubts(Taint doubts, Models models, const Instruction &at) {
  if (models && (doubts & kGuessed)) {
    add(Cause::GuessedValue, models, at);
    entries_[{Cause::GuessedValue, &at, kOtherGlobalMemory}].guesses |= doubts & kGuessed;
  } else if (doubts & kFromPointer) {
    add(Cause::GuessedPointer, models, at);
  } else if (doubts & kFromStoppedLoop) {
    add(Cause::LoopCut, models, at);
  } else if (doubts & kFromBlockIndex) {
    add(Cause::OtherBlocks, models, at);
  }
}

void TraceGaps::append(const TraceGaps &others) {
  for (const auto &[key, theirs] : others.entries_) {
    const auto &[cause, at, buffer] = key;
    add(cause, theirs.models, *at, buffer, theirs.other);
    entries_[key].guesses |= theirs.guesses;
  }
}

Models TraceGaps::models() const {
  Models models = 0;
  for (const auto &[key, entry] : entries_)
    models |= entry.models;
  return models;
}

std::vector<Gap> TraceGaps::describe(const KernelSource &source, const SharedBuffers &buffers,
                                     ArrayRef<MemoryObject> objects) const {
  std::vector<Gap> gaps;
  for (const auto &[key, entry] : entries_) {
    const auto &[cause, at, object] = key;
    gaps.push_back({cause, entry.models, placeOf(*at, source).place,
                    buffers.contains(object)       ? bufferOf(buffers, object).declaration.name
                    : object != kOtherGlobalMemory ? nameOf(objects[object], source)
                                                   : namesOf(entry.guesses, source),
                    entry.other ? placeOf(*entry.other, source).place : SourcePlace()});
  }
  tidy(gaps);
  return gaps;
}

} // namespace cudalint
