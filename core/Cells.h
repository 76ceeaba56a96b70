// Places in notebooks. There, a `SourcePlace`'s line also holds its cell, so that lines of two cells differ and keep
// their order.
#pragma once

#include "core/SourcePlace.h"

namespace cudalint {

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

} // namespace cudalint
