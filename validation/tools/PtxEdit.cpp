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

struct Frame {
  SourcePlace line; ///< The file has only its name.
  size_t row = 0;   ///< Of its `.loc` directive.
};

/// A load, a store, an atomic, a copy or a barrier.
struct Access {
  size_t row = 0;
  StringRef before, address, after; ///< The row's text. The address is a register, or empty.
  StringRef opcode;
  std::vector<Frame> frames; ///< Its own, and those of the calls that were inlined.

  bool isStore() const { return !opcode.starts_with("ld") && !opcode.starts_with("wmma.load"); }
  bool isChangedBy(Kind kind) const {
    if (kind == Kind::Faults || kind == Kind::Pauses)
      return true;
    if (opcode.starts_with("wmma"))
      return kind == Kind::Conflicts && !opcode.contains(".global") && !after.rtrim("; \t").ends_with("]") &&
             !after.rtrim("; \t").ends_with("}");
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
        readLocation(text.trim(), index);
      else if (text.contains('[') || text.contains("bar"))
        readAccess(index);
  }

  SourcePlace statementAt(const SourcePlace &place) const {
    SourcePlace line{sys::path::filename(place.file).str(), place.line};
    while (!lines_.contains(line) && place.line - line.line + 1 < std::min(place.line, kLongestStatement))
      --line.line;
    return line;
  }

  SmallVector<StringRef> rows;
  std::vector<Access> accesses;

private:
  /// `place` is the numbers of a file, a line and a column.
  SourcePlace lineOf(StringRef place) {
    const auto [number, rest] = place.split(' ');
    SourcePlace line{files_[number].str()};
    to_integer(rest.split(' ').first, line.line);
    return line;
  }

  void readLocation(StringRef text, size_t index) {
    current_ = text.split(',').first;
    locations_[current_] = {index, text.split("inlined_at ").second};
    lines_.insert(lineOf(current_));
  }

  void readAccess(size_t index) {
    StringRef text = rows[index].ltrim();
    if (text.starts_with("@"))
      text = text.split(' ').second;
    const StringRef opcode = text.take_until(isSpace);
    const bool isAccess =
        any_of(std::array{"ld", "st", "atom.", "red.", "cp.async.c", "wmma.load", "wmma.store", "bar.", "barrier."},
               [&](StringRef start) { return opcode.starts_with(start); });
    if (!isAccess || !text.contains(';') || opcode.contains(".param"))
      return;
    Access &access = accesses.emplace_back(index, rows[index], "", "", opcode);
    if (const size_t start = rows[index].find('[') + 1; start && rows[index].substr(start).starts_with("%r")) {
      const size_t end = rows[index].find_first_of("+]", start);
      access.before = rows[index].take_front(start);
      access.address = rows[index].slice(start, end);
      access.after = rows[index].substr(end);
    }
    for (auto at = locations_.find(current_); at != locations_.end() && access.frames.size() < locations_.size();
         at = locations_.find(at->second.caller))
      access.frames.push_back({lineOf(at->first), at->second.row});
  }

  struct Location {
    size_t row = 0;
    StringRef caller;
  };

  std::map<StringRef, StringRef> files_;
  std::map<StringRef, Location> locations_; ///< Each as it was last given.
  StringRef current_;
  std::set<SourcePlace> lines_; ///< Those that have any code.
};

unsigned bytesOf(StringRef opcode) {
  unsigned bits = 32;
  to_integer(opcode.rsplit('.').second.drop_while([](char each) { return !isDigit(each); }), bits);
  return bits / 8 * (opcode.contains(".v4") ? 4 : opcode.contains(".v2") ? 2 : 1);
}

/// A hash of the launch, the block and the warp picks half of the warps, for 20 microseconds.
std::string randomPause() {
  std::string text = "{ .reg .b32 cudalint_h, cudalint_t; .reg .b64 cudalint_g; mov.u64 cudalint_g, %gridid;\n"
                     "cvt.u32.u64 cudalint_h, cudalint_g;\n";
  for (const char *name : {"ctaid.x", "ctaid.y", "ctaid.z", "warpid"})
    text += formatv("mov.u32 cudalint_t, %{0}; mad.lo.u32 cudalint_h, cudalint_h, 2654435761, cudalint_t;\n"
                    "shr.u32 cudalint_t, cudalint_h, 15; xor.b32 cudalint_h, cudalint_h, cudalint_t;\n",
                    name);
  return text + "mul.lo.u32 cudalint_h, cudalint_h, 2654435761; shr.u32 cudalint_h, cudalint_h, 31;\n"
                "mul.lo.u32 cudalint_h, cudalint_h, 20000; nanosleep.u32 cudalint_h; }\n";
}

/// Adds to `kSumOfValuesMet`. An atomic is left out, since its order may vary with no race.
std::string noteOfValue(const Access &access) {
  const StringRef rest = access.opcode.split('.').second;
  if (!access.address.starts_with("%rd") || access.before.contains('@') ||
      !is_contained({"ld", "st"}, access.opcode.split('.').first) || rest.contains("shared") ||
      rest.contains("local") || rest.contains("const"))
    return "";
  return formatv("{{ .reg .pred cudalint_p; .reg .b64 cudalint_v; {0} cudalint_v, {1};\n"
                 "isspacep.global cudalint_p, cudalint_v; @cudalint_p ld.volatile.u{2} cudalint_v, [cudalint_v{3}];\n"
                 "@cudalint_p red.global.add.u64 [{4}], cudalint_v; }\n",
                 rest.contains("global") ? "cvta.global.u64" : "mov.b64", access.address,
                 std::min(bytesOf(access.opcode) * 8, 64U), access.after.split(']').first, kSumOfValuesMet);
}

/// Each new address keeps the alignment of the old, so that ptxas merges the same accesses.
std::string rewritten(const Access &access, Kind kind) {
  const bool isWide = access.address.starts_with("%rd");
  const auto at = [&](StringRef address) { return (access.before + address + access.after).str(); };
  switch (kind) {
  case Kind::Conflicts:
    // With a pitch of 0, all rows of a fragment are one.
    if (access.opcode.starts_with("wmma"))
      return (access.before + access.address + access.after.rsplit(',').first + ", 0;").str();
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
    return (access.opcode.starts_with("bar") ? "nanosleep.u32 1000000;\n" : randomPause() + noteOfValue(access)) +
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
      for (const SourcePlace line = listing.statementAt(place); const Access &access : listing.accesses)
        if (access.isStore() == isStore && access.isChangedBy(change.kind) &&
            any_of(access.frames, [&](const Frame &frame) { return frame.line == line; }))
          changed[access.row] = rewritten(access, change.kind);
  if (changed.empty())
    return createStringError("its instructions cannot be changed by themselves");
  for (const auto &[row, text] : changed)
    listing.rows[row] = text;
  return join(listing.rows, "\n");
}

std::string attributedTo(StringRef ptx, ArrayRef<SourcePlace> lines) {
  const Listing listing(ptx);
  std::set<SourcePlace> wanted;
  for (const SourcePlace &place : lines)
    wanted.insert(listing.statementAt(place));
  std::vector<std::string> rows(listing.rows.begin(), listing.rows.end());
  for (const Access &access : listing.accesses) {
    const auto frame = find_if(access.frames, [&](const Frame &each) { return wanted.contains(each.line); });
    if (frame != access.frames.end() && frame != access.frames.begin())
      rows[access.row] =
          join_items('\n', listing.rows[frame->row], rows[access.row], listing.rows[access.frames[0].row]);
  }
  return join(rows, "\n");
}

} // namespace cudalint
