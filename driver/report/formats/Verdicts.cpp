#include "driver/report/formats/Verdicts.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

#include <cmath>
#include <map>

namespace cudalint {
namespace {

using namespace llvm;

std::string valid(StringRef text) { return json::isUTF8(text) ? text.str() : json::fixUTF8(text); }

/// Digits past these are noise.
double rounded(double value) { return std::round(value * 1e4) / 1e4; }

std::string textOf(const Timing &timing) {
  return formatv("{0:f2}x ({1:f3} to {2:f3}), {3:f1} to {4:f1} us", timing.speedup, timing.low, timing.high,
                 timing.beforeMicroseconds, timing.afterMicroseconds);
}

std::string textOf(const Resources &resources) {
  return formatv("{0} registers, {1} shared bytes, {2:f0}% occupancy", resources.registers, resources.sharedBytes,
                 resources.occupancy * 100);
}

std::string textOf(const Count &count) {
  const auto figure = [](double value) {
    return formatv(value == std::floor(value) ? "{0:f0}" : "{0:f2}", value).str();
  };
  return count.name + ": " + figure(count.before) +
         (count.predicted ? " (predicted " + figure(*count.predicted) + ")" : "") +
         (count.after ? ", and " + figure(*count.after) + " with the fix" : "");
}

json::Object jsonOf(const Timing &timing) {
  return json::Object{{"before_us", rounded(timing.beforeMicroseconds)},
                      {"after_us", rounded(timing.afterMicroseconds)},
                      {"speedup", rounded(timing.speedup)},
                      {"speedup_interval", json::Array{rounded(timing.low), rounded(timing.high)}},
                      {"samples", timing.samples},
                      {"launch", timing.launch},
                      {"cache", timing.cache}};
}

json::Object jsonOf(const Resources &resources) {
  return json::Object{{"registers", resources.registers},
                      {"shared_bytes", resources.sharedBytes},
                      {"occupancy", rounded(resources.occupancy)}};
}

json::Object jsonOf(const Count &count) {
  json::Object object{{"name", count.name}, {"before", rounded(count.before)}};
  if (count.after)
    object["after"] = rounded(*count.after);
  if (count.predicted)
    object["predicted"] = rounded(*count.predicted);
  return object;
}

json::Object jsonOf(const Usage &usage) {
  json::Object object{{"calls", usage.calls}, {"gpu_us", rounded(usage.microseconds)}};
  if (usage.savedMicroseconds) {
    object["saved_us"] = rounded(*usage.savedMicroseconds);
    object["measured_us"] = rounded(usage.measuredMicroseconds);
  }
  return object;
}

std::string textOf(const Usage &usage) {
  const double share = 100 * usage.measuredMicroseconds / usage.microseconds;
  return formatv("in the program: {0} call{1}, {2}", usage.calls, usage.calls == 1 ? "" : "s",
                 durationText(usage.microseconds))
             .str() +
         (usage.savedMicroseconds && share < 99 ? formatv(", of which the replays stand for {0:f0}%", share).str()
                                                : "");
}

} // namespace

std::string durationText(double microseconds) {
  const auto [value, unit] = microseconds >= 1e6   ? std::pair(microseconds / 1e6, "s")
                             : microseconds >= 1e3 ? std::pair(microseconds / 1e3, "ms")
                                                   : std::pair(microseconds, "us");
  return formatv(value >= 100 || value == 0 ? "{0:f0} {1}" : value >= 10 ? "{0:f1} {1}" : "{0:f2} {1}", value, unit);
}

double savedMicrosecondsOf(const Finding &finding) {
  return finding.validation && finding.validation->usage ? finding.validation->usage->savedMicroseconds.value_or(0) : 0;
}

std::string savingOf(const Validation &validation) {
  const double saved = validation.usage ? validation.usage->savedMicroseconds.value_or(0) : 0;
  if (saved == 0)
    return "";
  return formatv("{0} {1} {2} the program's {3} of GPU time", saved > 0 ? "saves" : "adds",
                 durationText(std::abs(saved)), saved > 0 ? "of" : "to",
                 durationText(validation.usage->programMicroseconds));
}

std::string verdictLine(const Validation &validation) {
  std::vector<std::string> parts;
  if (const std::string saving = savingOf(validation); !saving.empty())
    parts.push_back(saving);
  if (validation.timing)
    parts.push_back(textOf(*validation.timing));
  if (validation.fullTiming)
    parts.push_back("on a full GPU " + textOf(*validation.fullTiming));
  if (validation.bound)
    parts.push_back("a fix could gain at most " + textOf(*validation.bound));
  if (!validation.reason.empty())
    parts.push_back(validation.reason);
  return std::string(nameOf(validation.verdict)) + (parts.empty() ? "" : ": ") + join(parts, "; ");
}

std::vector<std::string> verdictDetails(const Validation &validation) {
  std::vector<std::string> lines;
  if (validation.usage)
    lines.push_back(textOf(*validation.usage));
  for (const std::optional<Timing> &timing : {validation.timing, validation.fullTiming, validation.bound})
    if (timing)
      lines.push_back(formatv("timed on {0}: {1}, {2} samples, {3}", validation.gpu, timing->launch, timing->samples,
                              timing->cache));
  for (const std::string &rival : validation.rivals)
    lines.push_back("also timed: " + rival);
  if (!validation.inputs.empty())
    lines.push_back("inputs: " + validation.inputs);
  if (!validation.outputs.empty())
    lines.push_back("outputs: " + validation.outputs);
  if (validation.before)
    lines.push_back(textOf(*validation.before) +
                    (validation.after ? "; with the fix " + textOf(*validation.after) : ""));
  if (validation.keptMicroseconds)
    lines.push_back(formatv("a version that keeps the result takes {0:f1} us", *validation.keptMicroseconds));
  for (const Count &count : validation.counts)
    lines.push_back(textOf(count));
  SmallVector<StringRef> spec;
  StringRef(validation.spec).split(spec, '\n', -1, /*KeepEmpty=*/false);
  for (const StringRef line : spec)
    lines.push_back("  " + line.str());
  return lines;
}

json::Object verdictJson(const Validation &validation) {
  json::Object object = validation.timing ? jsonOf(*validation.timing) : json::Object();
  object["verdict"] = nameOf(validation.verdict);
  for (const auto &[key, text] : {std::pair("reason", &validation.reason), std::pair("gpu", &validation.gpu),
                                  std::pair("inputs", &validation.inputs), std::pair("outputs", &validation.outputs),
                                  std::pair("spec", &validation.spec)})
    if (!text->empty())
      object[key] = valid(*text);
  if (validation.fullTiming)
    object["full_gpu"] = jsonOf(*validation.fullTiming);
  if (validation.bound)
    object["bound"] = jsonOf(*validation.bound);
  if (validation.isBuilt)
    object["built"] = *validation.isBuilt;
  if (!validation.rivals.empty())
    object["also_timed"] =
        json::Array(map_range(validation.rivals, [](StringRef each) { return json::Value(valid(each)); }));
  if (validation.usage)
    object["run"] = jsonOf(*validation.usage);
  if (validation.keptMicroseconds)
    object["kept_us"] = rounded(*validation.keptMicroseconds);
  if (validation.before)
    object["resources_before"] = jsonOf(*validation.before);
  if (validation.after)
    object["resources_after"] = jsonOf(*validation.after);
  if (!validation.counts.empty())
    object["counts"] =
        json::Array(map_range(validation.counts, [](const Count &count) { return json::Value(jsonOf(count)); }));
  return object;
}

std::string verdictTotals(ArrayRef<Finding> findings) {
  std::map<Verdict, unsigned> totals;
  for (const Finding &finding : findings)
    if (finding.validation)
      ++totals[finding.validation->verdict];
  std::vector<std::string> parts;
  parts.reserve(totals.size());
  for (const auto &[verdict, count] : totals)
    parts.push_back(formatv("{0} {1}", count, nameOf(verdict)));
  const auto counted = [&](bool isBuilt) {
    return count_if(findings,
                    [&](const Finding &each) { return each.validation && each.validation->isBuilt == isBuilt; });
  };
  return join(parts, ", ") + (counted(true) + counted(false)
                                  ? formatv("; {0} built, {1} not built", counted(true), counted(false)).str()
                                  : "");
}

} // namespace cudalint
