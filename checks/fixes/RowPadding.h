// Writes longer rows into the source: in the declarator, and wherever the code mentions the pitch itself.
#pragma once

#include "checks/fixes/LayoutSafety.h"
#include "rewrite/Pitches.h"

namespace cudalint {

/// The number that the expression adds last, as in `N + 1`. Null unless it is written there as a number.
const clang::IntegerLiteral *paddingIn(const clang::Expr *expression);
/// Changes the expression by that much or, with no padding, makes it odd. It must be a whole size or a term of a sum,
/// unless it `isFactor`. Returns its new text.
std::string widen(const clang::Expr &expression, std::optional<int64_t> padding, bool isFactor, EditList &edits);

class RowPadding {
public:
  RowPadding(const FixRequest &request, const LayoutSafety &buffer) : request_(request), buffer_(buffer) {}

  /// The pitches that the source of a flat buffer uses throughout, or throughout the part that holds the finding.
  std::vector<Layout> pitches() const;

  /// Both return the end of the fix's description. This one edits each mention of the pitch.
  std::string writeOut(const Layout &layout, Fix &fix, EditList &edits) const;
  /// This one changes a constant that is the pitch, or that the author adds to it as padding.
  std::string changeConstant(const Layout &layout, Fix &fix, EditList &edits) const;

private:
  using Copy = LayoutSafety::Copy;
  /// Its addresses come first, and then its sizes.
  struct Sites : Offsets {
    size_t addresses = 0;
    bool lacksSize = false;
  };
  struct Found {
    const Copy *copy;
    Sites sites;
    uint64_t pitchBytes;
    PitchUses uses;
  };

  static Pitch pitchOf(const Layout &layout, const Copy &copy, uint64_t bytes);
  Sites sitesOf(const Copy &copy) const;
  std::vector<Found> findInAllCopies(const Layout &layout, EditList &edits) const;
  void checkHelpers(const Found &found, Fix &fix, EditList &edits) const;
  void checkColumns(const Layout &layout, const Found &found, EditList &edits) const;
  void growSizes(const Layout &layout, const Found &found, EditList &edits) const;
  void padLinearIndices(const Layout &layout, llvm::ArrayRef<Found> all, EditList &edits) const;
  std::string nameOfPitch(llvm::ArrayRef<Found> all, int64_t padding, EditList &edits) const;

  const FixRequest &request_;
  const LayoutSafety &buffer_;
};

} // namespace cudalint
