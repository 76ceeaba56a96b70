#include "driver/report/formats/Notes.h"

#include <llvm/ADT/ArrayRef.h>

namespace cudalint {
namespace {

using namespace llvm;

ArrayRef<SourcePlace> calleesOf(const InlinedPlace &where) {
  return ArrayRef(where.frames).take_until([&](const SourcePlace &frame) { return frame == where.place; });
}

ArrayRef<SourcePlace> callersOf(const InlinedPlace &where) {
  return ArrayRef(where.frames).drop_front(calleesOf(where).size() + 1);
}

bool areOnSameLines(ArrayRef<SourcePlace> a, ArrayRef<SourcePlace> b) {
  return std::ranges::equal(a, b, {}, lineOnly, lineOnly);
}

/// A library may be twenty calls deep, and only the way in and the access itself tell the reader anything.
void addCallees(const InlinedPlace &where, const std::string &access, std::vector<Note> &notes) {
  const ArrayRef<SourcePlace> callees = calleesOf(where);
  if (callees.size() > 1 && !callees.back().onSameLine(callees.front()))
    notes.push_back({access + " goes through", callees.back()});
  if (!callees.empty())
    notes.push_back({access + " ends in", callees.front()});
}

} // namespace

std::vector<Note> notesOf(const Finding &finding) {
  const InlinedPlace own{finding.place, finding.frames};
  const InlinedPlace &other = finding.other;
  std::vector<Note> notes;
  if (!finding.explanation.empty())
    notes.push_back({finding.explanation});
  for (const SourcePlace &caller : callersOf(own))
    notes.push_back({"called from here", caller});
  if (!other.frames.empty()) {
    const bool hasOtherCallers = !areOnSameLines(callersOf(own), callersOf(other));
    if (hasOtherCallers || !other.place.onSameLine(own.place))
      notes.push_back({"the other access", other.place});
    for (const SourcePlace &caller : hasOtherCallers ? callersOf(other) : ArrayRef<SourcePlace>())
      notes.push_back({"which is called from here", caller});
  }
  addCallees(own, "this call", notes);
  if (!areOnSameLines(own.frames, other.frames))
    addCallees(other, "the other call", notes);
  return notes;
}

} // namespace cudalint
