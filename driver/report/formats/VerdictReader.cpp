#include "driver/report/formats/VerdictReader.h"

namespace cudalint {
namespace {

using namespace llvm;

std::string text(const json::Object &object, StringRef key) { return object.getString(key).value_or("").str(); }
double number(const json::Object &object, StringRef key) { return object.getNumber(key).value_or(0); }

std::optional<Timing> timingIn(const json::Object *object) {
  const json::Array *interval = object ? object->getArray("speedup_interval") : nullptr;
  if (!interval || interval->size() != 2)
    return std::nullopt;
  return Timing{.beforeMicroseconds = number(*object, "before_us"),
                .afterMicroseconds = number(*object, "after_us"),
                .speedup = number(*object, "speedup"),
                .low = interval->front().getAsNumber().value_or(0),
                .high = interval->back().getAsNumber().value_or(0),
                .samples = static_cast<unsigned>(number(*object, "samples")),
                .launch = text(*object, "launch"),
                .cache = text(*object, "cache")};
}

std::optional<Resources> resourcesIn(const json::Object *object) {
  if (!object)
    return std::nullopt;
  return Resources{static_cast<unsigned>(number(*object, "registers")),
                   static_cast<uint64_t>(number(*object, "shared_bytes")), number(*object, "occupancy")};
}

} // namespace

Validation readVerdict(const json::Object &object) {
  Validation validation;
  for (const Verdict verdict : {Verdict::Confirmed, Verdict::NoGain, Verdict::Slower, Verdict::FixDiffers})
    if (text(object, "verdict") == nameOf(verdict))
      validation.verdict = verdict;
  validation.reason = text(object, "reason");
  validation.gpu = text(object, "gpu");
  validation.inputs = text(object, "inputs");
  validation.outputs = text(object, "outputs");
  validation.spec = text(object, "spec");
  validation.timing = timingIn(&object);
  validation.fullTiming = timingIn(object.getObject("full_gpu"));
  validation.bound = timingIn(object.getObject("bound"));
  validation.isBuilt = object.getBoolean("built");
  if (const json::Array *rivals = object.getArray("also_timed"))
    for (const json::Value &rival : *rivals)
      validation.rivals.emplace_back(rival.getAsString().value_or(""));
  validation.keptMicroseconds = object.getNumber("kept_us");
  validation.before = resourcesIn(object.getObject("resources_before"));
  validation.after = resourcesIn(object.getObject("resources_after"));
  if (const json::Array *counts = object.getArray("counts"))
    for (const json::Value &value : *counts)
      if (const json::Object *count = value.getAsObject())
        validation.counts.push_back(
            {text(*count, "name"), number(*count, "before"), count->getNumber("after"), count->getNumber("predicted")});
  return validation;
}

} // namespace cudalint
