#include "driver/report/formats/HtmlIndex.h"

#include "driver/report/Identity.h"
#include "driver/report/formats/Presentation.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr StringLiteral kStyle = R"(
fieldset { border: 0; padding: 0; margin: .5rem 0; display: flex; flex-wrap: wrap; gap: .3rem; align-items: center; }
legend { float: left; width: 3.5rem; color: var(--dim); } fieldset input { position: absolute; opacity: 0; }
label { border: 1px solid var(--rule); border-radius: 1rem; padding: .05rem .7rem; cursor: pointer; }
label:has(:checked) { background: var(--ink); color: var(--page); } label:has(:focus-visible) { outline: 2px solid; }
.scroll { overflow-x: auto; margin: 1rem 0; } thead, tbody { display: contents; }
table { display: grid; grid-template-columns: auto auto minmax(12rem, 3fr) minmax(9rem, 2fr); grid-auto-columns: auto;
  min-width: 56rem; }
tr { display: grid; grid-template-columns: subgrid; grid-column: 1 / span var(--columns);
  border-bottom: 1px solid var(--rule); }
th, td { text-align: left; padding: .3rem .5rem; } td:not(.wide) { white-space: nowrap; } td small { display: none; }
.kernel { background: var(--shade); } .kernel th { grid-column: 1 / -1; font-weight: 400; } .kernel b { color: var(--ink); }
body:not(:has(#by-kernel:checked)) { .kernel { display: none; } td small { display: block; color: var(--dim); } }
)";

struct Order {
  StringLiteral id, label;
  bool (*isBefore)(const Finding &, const Finding &); ///< Ties stay in the order of the report.
};

double speedupOf(const Finding &finding) {
  if (finding.validation && finding.validation->timing)
    return finding.validation->timing->speedup;
  return finding.fix ? finding.fix->speedup.value_or(1) : 0;
}

constexpr auto kOrders = std::to_array<Order>({
    {"rank", "worst first", [](const Finding &, const Finding &) { return false; }},
    {"share", "share", [](const Finding &a, const Finding &b) { return a.share > b.share; }},
    {"gain", "gain of the fix", [](const Finding &a, const Finding &b) { return speedupOf(a) > speedupOf(b); }},
    {"check", "check", [](const Finding &a, const Finding &b) { return nameOf(a.check) < nameOf(b.check); }},
    {"place", "place", [](const Finding &a, const Finding &b) { return a.place < b.place; }},
});

/// Each is a class, and the words on its button.
std::vector<std::string> filtersOf(const Finding &finding) {
  return {nameOf(finding.severity), finding.fix ? "has-fix" : "", nameOf(finding.check).str(),
          finding.validation ? nameOf(finding.validation->verdict) : ""};
}

std::string button(StringRef group, StringRef id, StringRef label, bool isChecked = false) {
  return formatv(R"(<label><input type="radio" name="{0}" id="{0}-{1}"{2}>{3}</label>)", group, id,
                 isChecked ? " checked" : "", label);
}

void writeControls(ArrayRef<const Finding *> ranked, raw_ostream &out) {
  std::string rules, orders = button("by", "kernel", "kernel", true), filters = button("show", "all", "all", true);
  for (const Order &order : kOrders) {
    orders += button("by", order.id, order.label);
    rules += formatv("body:has(#by-{0}:checked) tbody tr {{ order: var(--{0}); }\n", order.id);
  }
  std::map<std::pair<size_t, std::string>, size_t> counts;
  for (const Finding *finding : ranked)
    for (const auto &[kind, name] : enumerate(filtersOf(*finding)))
      if (!name.empty())
        ++counts[{kind, name}];
  for (const auto &[filter, count] : counts) {
    filters += button("show", filter.second, formatv("{0} ({1})", filter.second, count).str());
    rules += formatv(
        "body:has(#show-{0}:checked) :is(.finding:not(.is-{0}), tbody:not(:has(.is-{0}))) {{ display: none; }\n",
        filter.second);
  }
  out << "<style>" << kStyle << rules << "</style>\n<fieldset><legend>Order</legend>" << orders
      << "</fieldset>\n<fieldset><legend>Show</legend>" << filters << "</fieldset>\n";
}

/// For each finding, its position in every order.
std::vector<std::string> positionsOf(ArrayRef<const Finding *> ranked) {
  std::vector<std::string> positions(ranked.size());
  for (const Order &order : kOrders) {
    auto sorted = to_vector(seq(ranked.size()));
    stable_sort(sorted, [&](size_t a, size_t b) { return order.isBefore(*ranked[a], *ranked[b]); });
    for (const auto &[position, index] : enumerate(sorted))
      positions[index] += formatv("--{0}:{1};", order.id, position + 1);
  }
  return positions;
}

} // namespace

std::string filterClassesOf(const Finding &finding) {
  std::string classes = "finding";
  for (const std::string &name : filtersOf(finding))
    classes += name.empty() ? "" : " is-" + name;
  return classes;
}

void writeHtmlIndex(ArrayRef<const Finding *> ranked, raw_ostream &out) {
  const bool hasVerdicts = any_of(ranked, [](const Finding *finding) { return finding->validation.has_value(); });
  const std::vector<std::string> positions = positionsOf(ranked);
  using Kernel = std::pair<SourcePlace, std::string>;
  MapVector<Kernel, std::vector<size_t>, std::map<Kernel, unsigned>> kernels;
  for (const auto &[index, finding] : enumerate(ranked))
    kernels[{finding->seenIn.kernelPlace, finding->seenIn.kernel}].push_back(index);

  writeControls(ranked, out);
  out << formatv(R"(<div class="scroll"><table style="--columns:{0}"><thead><tr>)", hasVerdicts ? 8 : 7)
      << "<th>#<th>Severity<th>Finding<th>Place<th>Check<th>Share<th>Fix" << (hasVerdicts ? "<th>GPU" : "")
      << "</thead>\n";
  for (const auto &[kernel, indices] : kernels) {
    out << formatv(R"(<tbody><tr class="kernel"><th><code><b>{0}</b> {1}:{2}</code>)", escapeHtml(kernel.second),
                   escapeHtml(shownPath(kernel.first.file, repositoryPath)), lineLabelOf(kernel.first));
    for (const size_t index : indices) {
      const Finding &finding = *ranked[index];
      out << formatv("\n<tr class=\"{0}\" style=\"{1}\"><td>{2}<td class=\"{3}\">{3}", filterClassesOf(finding),
                     positions[index], index + 1, nameOf(finding.severity))
          << formatv(R"(<td class="wide"><a href="#finding-{0}">{1}</a><small>{2}</small>)", index + 1,
                     escapeHtml(finding.message), escapeHtml(kernel.second))
          << formatv(R"(<td class="wide"><code>{0}</code><td>{1}<td>{2}<td>{3})",
                     escapeHtml(locationOf(finding.place, repositoryPath)), nameOf(finding.check),
                     shortShareOf(finding), shortFixOf(finding))
          << (hasVerdicts ? R"(<td class="wide">)" + shortVerdictOf(finding) : "");
    }
    out << "</tbody>\n";
  }
  out << "</table></div>\n";
}

} // namespace cudalint
