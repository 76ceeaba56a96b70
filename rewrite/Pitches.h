// Finds where the source mentions a buffer's pitch, the distance between its rows, as in `row * PITCH + column`.
#pragma once

#include "rewrite/Offsets.h"
#include "rewrite/Ranges.h"

#include <set>

namespace cudalint {

struct Pitch {
  uint64_t bytes = 0;
  /// For a pitch that comes at run time: the kernel's parameter, and what its launches pass for that. They count
  /// elements of `unit` bytes.
  std::set<const clang::VarDecl *> variables;
  uint64_t unit = 1;
};

struct PitchMention {
  const clang::Expr *expression = nullptr; ///< Its value, times the unit, is the pitch.
  uint64_t unit = 1;
  bool isFactor = false;
  std::set<llvm::StringRef> names; ///< Those that it is written with.
};

/// What one offset is made of.
struct RowsAndColumn {
  bool hasPitch = false;
  std::optional<Range> column; ///< In bytes: the sum of the terms without the pitch, where that is known.
  /// A longer pitch would make it wrong: such a term steps by a row or more, or a narrow type holds the row's start.
  bool breaks = false;
};

struct PitchUses {
  std::vector<PitchMention> mentions;
  std::vector<RowsAndColumn> offsets; ///< In the order of `Offsets::all`.
  std::vector<std::string> globals;   ///< The constants outside functions that hold a mention.
};

/// The constants in the offsets, in bytes.
std::set<uint64_t> possiblePitchesIn(const KernelSyntax &syntax, const Offsets &offsets);

/// It looks into a variable only if that serves nothing but these offsets, so that changing a mention changes no other
/// value. An offset may also be the buffer's size, in its declarator or in a launch.
PitchUses usesOfPitch(const KernelSyntax &syntax, const Offsets &offsets, const Pitch &pitch, Dim3 threads);

} // namespace cudalint
