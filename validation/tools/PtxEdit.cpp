#include "validation/tools/PtxEdit.h"

#include "validation/tools/Profiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

#include <map>

namespace cudalint {
namespace {

using namespace llvm;
using Kind = PtxChange::Kind;

/// Of a shared address: those that choose the bank, and those that choose the block of a cluster.
constexpr int32_t kBankAndBlockBits = ~0xFFFF80;

/// A load, a store, an atomic, a copy or a barrier.
struct Access {
  size_t row = 0;
  StringRef before, address, after; ///< The row's text. The address is a register, or empty.
  StringRef opcode;
  std::vector<SourcePlace> lines; ///< Its own, and those of the calls that were inlined. Files have only their names.

  bool isStore() const { return !opcode.starts_with("ld"); }
  bool isChangedBy(Kind kind) const {
    if (kind == Kind::Faults || kind == Kind::Pauses)
      return true;
    const bool isAtomic = opcode.starts_with("atom") || opcode.starts_with("red");
    const bool isGlobal = kind == Kind::Scattering || kind == Kind::Contention;
    return !address.empty() && isAtomic == (kind == Kind::Contention) &&
           (isGlobal ? opcode.contains(".global") && !opcode.starts_with("cp") : opcode.contains(".shared"));
  }
};

class Listing {
public:
  explicit Listing(StringRef ptx) {
    ptx.split(rows, '\n');
    for (StringRef row : rows)
      if (row = row.ltrim(); row.consume_front(".file"))
        files_[row.ltrim().split(' ').first] = sys::path::filename(row.split('"').second.split('"').first);
    for (size_t index = 0; index < rows.size(); ++index)
      if (StringRef text = rows[index].ltrim(); text.consume_front(".loc\t") || text.consume_front(".loc "))
        readLocation(text.trim());
      else if (text.contains('[') || text.contains("bar"))
        readAccess(index);
  }

  /// The accesses of the statement on this line, and of the calls that it makes.
  auto accessesAt(const SourcePlace &place) const {
    SourcePlace line{sys::path::filename(place.file).str(), place.line};
    while (!lines_.contains(line) && place.line - line.line + 1 < std::min(place.line, kLongestStatement))
      --line.line;
    return make_filter_range(accesses_, [line](const Access &access) { return is_contained(access.lines, line); });
  }

  SmallVector<StringRef> rows;

private:
  /// `place` is the numbers of a file, a line and a column.
  SourcePlace lineOf(StringRef place) {
    const auto [number, rest] = place.split(' ');
    SourcePlace line{files_[number].str()};
    to_integer(rest.split(' ').first, line.line);
    return line;
  }

  void readLocation(StringRef text) {
    current_ = text.split(',').first;
    callers_[current_] = text.split("inlined_at ").second;
    lines_.insert(lineOf(current_));
  }

  void readAccess(size_t index) {
    StringRef text = rows[index].ltrim();
    if (text.starts_with("@"))
      text = text.split(' ').second;
    const StringRef opcode = text.take_until(isSpace);
    const bool isAccess = any_of(std::array{"ld", "st", "atom.", "red.", "cp.async.c", "bar.", "barrier."},
                                 [&](StringRef start) { return opcode.starts_with(start); });
    if (!isAccess || !text.contains(';') || opcode.contains(".param"))
      return;
    Access &access = accesses_.emplace_back(index, rows[index], "", "", opcode);
    if (const size_t start = rows[index].find('[') + 1; start && rows[index].substr(start).starts_with("%r")) {
      const size_t end = rows[index].find_first_of("+]", start);
      access.before = rows[index].take_front(start);
      access.address = rows[index].slice(start, end);
      access.after = rows[index].substr(end);
    }
    for (StringRef place = current_; !place.empty() && access.lines.size() <= callers_.size(); place = callers_[place])
      access.lines.push_back(lineOf(place));
  }

  std::map<StringRef, StringRef> files_, callers_;
  StringRef current_;
  std::set<SourcePlace> lines_; ///< Those that have any code.
  std::vector<Access> accesses_;
};

unsigned bytesOf(StringRef opcode) {
  unsigned bits = 32;
  to_integer(opcode.rsplit('.').second.drop_while([](char each) { return !isDigit(each); }), bits);
  return bits / 8 * (opcode.contains(".v4") ? 4 : opcode.contains(".v2") ? 2 : 1);
}

/// Each new address keeps the alignment of the old, so that ptxas merges the same accesses.
std::string rewritten(const Access &access, Kind kind) {
  const bool isWide = access.address.starts_with("%rd");
  const auto at = [&](StringRef address) { return (access.before + address + access.after).str(); };
  switch (kind) {
  case Kind::Conflicts:
    return formatv("{{ .reg .b{0} cudalint_a; and.b{0} cudalint_a, {1}, {2};\n{3}\n}", isWide ? 64 : 32, access.address,
                   kBankAndBlockBits, at("cudalint_a"));
  case Kind::Scattering:
    // An allocation is whole pieces of 512 bytes, so the piece around the first lane's address is valid.
    return formatv(
        "{{ .reg .b32 cudalint_l, cudalint_h, cudalint_m, cudalint_f; .reg .b64 cudalint_a;\n"
        "activemask.b32 cudalint_m; bfind.u32 cudalint_f, cudalint_m; mov.b64 {{cudalint_l, cudalint_h}, {0};\n"
        "shfl.sync.idx.b32 cudalint_l, cudalint_l, cudalint_f, 31, cudalint_m;\n"
        "shfl.sync.idx.b32 cudalint_h, cudalint_h, cudalint_f, 31, cudalint_m;\n"
        "and.b32 cudalint_l, cudalint_l, -{1}; mov.u32 cudalint_f, %laneid;\n"
        "mad.lo.u32 cudalint_l, cudalint_f, {2}, cudalint_l; mov.b64 cudalint_a, {{cudalint_l, cudalint_h};\n{3}\n}",
        access.address, bytesOf(access.opcode) * 32, bytesOf(access.opcode), at("cudalint_a"));
  case Kind::Contention:
    return formatv("{{ .reg .pred cudalint_p; .reg .b32 cudalint_x, cudalint_y; mov.u32 cudalint_x, %tid.x;\n"
                   "mov.u32 cudalint_y, %tid.y; or.b32 cudalint_x, cudalint_x, cudalint_y;\n"
                   "setp.eq.u32 cudalint_p, cudalint_x, 0;\n{0}{1}\n}",
                   access.before.contains('@') ? "" : "@cudalint_p ", at(access.address));
  case Kind::SharedStores: return "";
  case Kind::Pauses:
    // For up to 16 microseconds, by a hash of the clock.
    return "{ .reg .b32 cudalint_t; mov.u32 cudalint_t, %clock; mul.lo.u32 cudalint_t, cudalint_t, 2654435761;\n"
           "shr.u32 cudalint_t, cudalint_t, 18; nanosleep.u32 cudalint_t; }\n" +
           at(access.address);
  case Kind::Faults:
  case Kind::SharedTrip:
    // No grid is that deep, which ptxas cannot know.
    return formatv("{{ .reg .pred cudalint_p; .reg .b32 cudalint_z; mov.u32 cudalint_z, %nctaid.z;\n"
                   "setp.eq.u32 cudalint_p, cudalint_z, 65521;\n{0}{1}\n}",
                   access.before.contains('@') ? "" : "@cudalint_p ", at(access.address));
  }
  return at(access.address);
}

} // namespace

Expected<std::string> changedPtx(StringRef ptx, const PtxChange &change) {
  Listing listing(ptx);
  std::map<size_t, std::string> changed;
  for (const bool isStore : {false, true})
    for (const SourcePlace &place : isStore ? change.stores : change.loads)
      for (const Access &access : listing.accessesAt(place))
        if (access.isStore() == isStore && access.isChangedBy(change.kind))
          changed[access.row] = rewritten(access, change.kind);
  if (changed.empty())
    return createStringError("its instructions cannot be changed by themselves");
  for (const auto &[row, text] : changed)
    listing.rows[row] = text;
  return join(listing.rows, "\n");
}

std::set<SourcePlace> innermostLinesAt(StringRef ptx, const SourcePlace &line) {
  const Listing listing(ptx);
  std::set<SourcePlace> lines;
  for (const Access &access : listing.accessesAt(line))
    lines.insert(access.lines[0]);
  return lines;
}

} // namespace cudalint
