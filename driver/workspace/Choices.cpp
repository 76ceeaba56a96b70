#include "driver/workspace/Choices.h"

namespace cudalint {

using namespace llvm;

StringRef nearestOf(StringRef name, ArrayRef<StringRef> names) {
  return *min_element(names, [&](StringRef a, StringRef b) {
    return a.edit_distance_insensitive(name) < b.edit_distance_insensitive(name);
  });
}

StringRef nearestCheck(StringRef name) {
  return nearestOf(name,
                   to_vector(map_range(allChecks(), [](const CheckInfo &check) -> StringRef { return check.name; })));
}

Error unknownCheck(StringRef name) {
  return createStringError("unknown check '" + name + "'; the nearest is '" + nearestCheck(name) + "'");
}

Error chooseLevel(StringRef option, StringRef given, std::optional<Severity> &level) {
  return choose<std::optional<Severity>>(
      option, given,
      {{"error", Severity::Error}, {"warning", Severity::Warning}, {"note", Severity::Note}, {"never", std::nullopt}},
      level);
}

Error selectChecks(StringRef list, CheckSet &enabled) {
  SmallVector<StringRef> names;
  SplitString(list, names, ", ");
  if (names.empty())
    return createStringError("the list of checks is empty");
  if (any_of(names, [](StringRef name) { return !name.starts_with("-"); }))
    enabled.clear();
  for (const bool removes : {false, true})
    for (StringRef name : names) {
      if (name.consume_front("-") != removes)
        continue;
      if (name != "all" && !findCheck(name))
        return unknownCheck(name);
      for (const CheckInfo &check : allChecks())
        if ((name == "all" || name == check.name) && removes)
          enabled.erase(check.id);
        else if (name == "all" || name == check.name)
          enabled.insert(check.id);
    }
  return Error::success();
}

Error selectRequiredChecks(StringRef list, CheckSet &required) {
  cantFail(selectChecks("all", required));
  return selectChecks(list, required);
}

} // namespace cudalint
