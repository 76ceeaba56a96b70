// Places in the user's source, as plain values that outlive the AST and the IR.
#pragma once

#include <algorithm>
#include <compare>
#include <string>
#include <vector>

namespace cudalint {

struct SourcePlace {
  std::string file;    ///< Absolute, with symbolic links resolved.
  unsigned line = 0;   ///< From 1; 0 when the place is not known.
  unsigned column = 0; ///< In bytes, from 1.

  bool onSameLine(const SourcePlace &other) const { return line == other.line && file == other.file; }
  auto operator<=>(const SourcePlace &) const = default;
};

inline SourcePlace lineOnly(const SourcePlace &place) { return {place.file, place.line}; }

/// In a notebook, a place's line also holds its cell, in these units. So lines of two cells differ and keep their
/// order.
constexpr unsigned kMostCellLines = 1 << 16;

inline bool isNotebook(std::string_view file) { return file.ends_with(".ipynb"); }

/// From 1. It is 0 outside a notebook.
inline unsigned cellOf(const SourcePlace &place) { return isNotebook(place.file) ? place.line / kMostCellLines : 0; }

/// As people count it: in a notebook, within the cell.
inline unsigned shownLineOf(const SourcePlace &place) { return place.line - cellOf(place) * kMostCellLines; }

/// "7", or "cell 2:7".
inline std::string lineLabelOf(const SourcePlace &place) {
  return (cellOf(place) ? "cell " + std::to_string(cellOf(place)) + ":" : "") + std::to_string(shownLineOf(place));
}

/// "line 7" or "line 7 of cell 2", and then " of tile.cuh" for a place outside `fromFile`.
inline std::string lineName(const SourcePlace &place, const std::string &fromFile) {
  return "line " + std::to_string(shownLineOf(place)) +
         (cellOf(place) ? " of cell " + std::to_string(cellOf(place)) : "") +
         (place.file == fromFile ? "" : " of " + place.file.substr(place.file.rfind('/') + 1));
}

/// Where an operation is in the user's files.
struct InlinedPlace {
  SourcePlace place;               ///< The innermost of the frames that the kernel's author can change.
  std::vector<SourcePlace> frames; ///< The operation itself, and then each call that leads to it from the kernel.

  /// Two operations in different helpers are ordered by their calls in the kernel, and then inwards.
  bool isBefore(const InlinedPlace &other) const {
    return std::lexicographical_compare(frames.rbegin(), frames.rend(), other.frames.rbegin(), other.frames.rend(),
                                        [](const SourcePlace &a, const SourcePlace &b) {
                                          return std::pair(a.line, a.column) < std::pair(b.line, b.column);
                                        });
  }
};

} // namespace cudalint
