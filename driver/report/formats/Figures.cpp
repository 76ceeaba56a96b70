#include "driver/report/formats/Figures.h"

#include "driver/report/formats/BankMap.h"
#include "driver/report/formats/Formats.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kCellWidth = 16, kCellHeight = 12, kMapMargin = 30;
constexpr unsigned kMapWidth = kMapMargin + kBanks * kCellWidth;
constexpr double kBarStart = 80, kBarLength = 300;

void openFigure(StringRef kind, const std::string &caption, size_t height, raw_ostream &out) {
  out << formatv(
      R"(<figure class="{0}"><figcaption>{1}</figcaption><svg role="img" aria-label="{1}" viewBox="0 0 {2} {3}">)",
      kind, escapeHtml(caption), kMapWidth, height);
}

void label(StringRef kind, double x, double y, const std::string &text, raw_ostream &out) {
  out << formatv(R"(<text class="{0}" x="{1:f0}" y="{2:f0}">{3}</text>)", kind, x, y, text);
}

void drawCell(const Conflict &conflict, const Wavefront &wavefront, unsigned bank, size_t top, raw_ostream &out) {
  std::vector<std::string> lanes;
  for (unsigned lane = 0; lane < kWarpSize; ++lane)
    if (wavefront.lanes[bank] >> lane & 1U)
      lanes.push_back(formatv("lane {0} at byte {1}", lane, conflict.request.offsets[lane]));
  const unsigned left = kMapMargin + bank * kCellWidth;
  out << formatv(
      R"(<g><title>bank {0}: {1}</title><rect class="{2}" x="{3}" y="{4}" width="{5}" height="{6}" rx="2"/>)", bank,
      join(lanes, ", "), wavefront.isExtra ? "waits" : "served", left, top, kCellWidth - 1, kCellHeight - 1);
  label("lane", left + (kCellWidth - 1) / 2.0, top + kCellHeight - 3, cellLabel(wavefront.lanes[bank]), out);
  out << "</g>";
}

} // namespace

void drawBankMap(const std::string &caption, const Conflict &conflict, raw_ostream &out) {
  const std::vector<Wavefront> map = bankMapOf(conflict);
  openFigure("banks", caption, (map.size() + 1) * kCellHeight, out);
  label("end", kMapMargin - 4, kCellHeight - 3, "bank", out);
  for (unsigned bank = 0; bank < kBanks; ++bank)
    label("middle", kMapMargin + (bank + 0.5) * kCellWidth, kCellHeight - 3, std::to_string(bank), out);
  for (const auto &[row, wavefront] : enumerate(map)) {
    const size_t top = (row + 1) * kCellHeight;
    label("end", kMapMargin - 4, top + kCellHeight - 3, std::to_string(row + 1), out);
    // One dashed line stands for a row of idle cells, which keeps a page of many conflicts small.
    out << formatv(R"(<path class="idle" d="M{0} {1}.5H{2}" stroke-width="{3}" stroke-dasharray="{4} 1"/>)", kMapMargin,
                   top + kCellHeight / 2 - 1, kMapWidth, kCellHeight - 1, kCellWidth - 1);
    for (unsigned bank = 0; bank < kBanks; ++bank)
      if (wavefront.lanes[bank])
        drawCell(conflict, wavefront, bank, top, out);
  }
  out << "</svg></figure>\n";
}

void drawTiming(const std::string &caption, const Timing &timing, raw_ostream &out) {
  openFigure("timing", caption, 84, out);
  const double longest = std::max({timing.beforeMicroseconds, timing.afterMicroseconds, 1e-9});
  const auto bar = [&](const char *name, const char *kind, double microseconds, double top) {
    const double length = microseconds / longest * kBarLength;
    label("end", kBarStart - 8, top + 12, name, out);
    out << formatv(R"(<rect class="{0}" x="{1:f0}" y="{2:f0}" width="{3:f1}" height="16" rx="2"/>)", kind, kBarStart,
                   top, length);
    label("start", kBarStart + length + 8, top + 12, formatv("{0:f1} µs", microseconds), out);
  };
  bar("before", "waits", timing.beforeMicroseconds, 2);
  bar("after", "served", timing.afterMicroseconds, 22);

  const double least = std::min(timing.low, 1.0) - 0.05;
  const double most = std::max(timing.high, 1.0) + 0.05;
  const auto at = [&](double speedup) { return kBarStart + (speedup - least) / (most - least) * kBarLength; };
  label("end", kBarStart - 8, 60, "speed-up", out);
  out << formatv(R"(<path class="axis" d="M{0:f0} 56h{1:f0}M{2:f1} 48v16"/>)", kBarStart, kBarLength, at(1))
      << formatv(R"(<path class="interval" d="M{0:f1} 50v12m0 -6H{1:f1}m0 -6v12"/><circle cx="{2:f1}" cy="56" r="3"/>)",
                 at(timing.low), at(timing.high), at(timing.speedup));
  label("middle", at(1), 77, "1×", out);
  label("start", kBarStart + kBarLength + 8, 60,
        formatv("{0:f2}× ({1:f3} to {2:f3})", timing.speedup, timing.low, timing.high), out);
  out << "</svg></figure>\n";
}

} // namespace cudalint
