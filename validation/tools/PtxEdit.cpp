#include "validation/tools/PtxEdit.h"

#include "validation/tools/Profiler.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace cudalint {
namespace {

using namespace llvm;
using Kind = CostRemoval::Kind;

/// Of a shared address: those that choose the bank, and those that choose the block of a cluster.
constexpr int32_t kBankAndBlockBits = ~0xFFFF80;

/// A load, a store or a copy whose address is a register, with or without a constant.
struct Access {
  size_t row = 0;
  StringRef before, address, after; ///< The row's text.
  StringRef opcode;
  bool isStore = false;
  std::vector<SourcePlace> lines; ///< Its own, and those of the calls that were inlined. Files have only their names.
};

/// `lines` gets those that have any code.
std::vector<Access> accessesIn(ArrayRef<StringRef> rows, Kind kind, std::set<SourcePlace> &lines) {
  const bool isGlobal = kind == Kind::Scattering || kind == Kind::Contention;
  const Regex file(R"re(^[[:space:]]*\.file[[:space:]]+([0-9]+) "([^"]*)")re");
  const Regex location(R"(^[[:space:]]*\.loc[[:space:]]+([0-9]+ [0-9]+ [0-9]+)(.*inlined_at ([0-9]+ [0-9]+ [0-9]+))?)");
  const Regex instruction(
      R"(^([[:space:]]*(@!?%[a-z0-9]+ )?((ld|st|atom|red|cp\.async\.c)[a-z0-9.:_A-Z]*)[^[;]*\[)(%r[d]?[0-9]+)(.*;.*)$)");
  std::map<StringRef, StringRef> files, callers;
  SmallVector<StringRef> parts;
  for (const StringRef row : rows)
    if (row.contains(".file") && file.match(row, &parts))
      files[parts[1]] = sys::path::filename(parts[2]);
  std::vector<Access> accesses;
  StringRef current;
  const auto lineOf = [&](StringRef place) {
    const auto [number, rest] = place.split(' ');
    SourcePlace line{files[number].str()};
    to_integer(rest.split(' ').first, line.line);
    return line;
  };
  for (const auto &[index, row] : enumerate(rows)) {
    if (row.contains(".loc") && location.match(row, &parts)) {
      callers[current = parts[1]] = parts[3];
      lines.insert(lineOf(current));
    }
    if (!row.contains(isGlobal ? ".global" : ".shared") || !instruction.match(row, &parts) ||
        (isGlobal && parts[4].starts_with("cp")) ||
        (parts[4] == "atom" || parts[4] == "red") != (kind == Kind::Contention))
      continue;
    Access &access = accesses.emplace_back(index, parts[1], parts[5], parts[6], parts[3], parts[4] != "ld");
    for (StringRef place = current; !place.empty() && access.lines.size() <= callers.size(); place = callers[place])
      access.lines.push_back(lineOf(place));
  }
  return accesses;
}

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
  case Kind::SharedTrip:
    // No grid is that deep, which ptxas cannot know.
    return formatv("{{ .reg .pred cudalint_p; .reg .b32 cudalint_z; mov.u32 cudalint_z, %nctaid.z;\n"
                   "setp.eq.u32 cudalint_p, cudalint_z, 65521;\n{0}{1}\n}",
                   access.before.contains('@') ? "" : "@cudalint_p ", at(access.address));
  }
  return at(access.address);
}

} // namespace

Expected<std::string> withoutCost(StringRef ptx, const CostRemoval &removal) {
  SmallVector<StringRef> rows;
  ptx.split(rows, '\n');
  std::set<SourcePlace> lines;
  const std::vector<Access> accesses = accessesIn(rows, removal.kind, lines);
  std::map<size_t, std::string> changed;
  for (const bool isStore : {false, true})
    for (const SourcePlace &place : isStore ? removal.stores : removal.loads) {
      SourcePlace line{sys::path::filename(place.file).str(), place.line};
      while (!lines.contains(line) && place.line - line.line + 1 < std::min(place.line, kLongestStatement))
        --line.line;
      for (const Access &access : accesses)
        if (access.isStore == isStore && is_contained(access.lines, line))
          changed[access.row] = rewritten(access, removal.kind);
    }
  if (changed.empty())
    return createStringError("its instructions cannot be changed by themselves");
  for (const auto &[row, text] : changed)
    rows[row] = text;
  return join(rows, "\n");
}

} // namespace cudalint
