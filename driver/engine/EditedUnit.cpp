#include "driver/engine/EditedUnit.h"

#include "driver/workspace/SourceFile.h"
#include "frontend/TranslationUnit.h"

namespace cudalint {
namespace {

/// Passes on the activities, but nothing that is made of text which the user did not write.
class FixMonitor : public Monitor {
public:
  explicit FixMonitor(Monitor &outer) : outer_(outer) {}
  void begin(const llvm::Twine &activity) override { outer_.begin(activity + " to check a fix"); }

private:
  Monitor &outer_;
};

} // namespace

EditedUnit::EditedUnit(const TranslationUnit &original, const EditSet &edits) : input_(original.input()) {
  for (const auto &[file, own] : byFile(edits.inOrder())) {
    const std::string text = input_.overlays.contains(file) ? input_.overlays[file] : SourceFile::read(file).text;
    input_.overlays[file] = applyEdits(file, text, own);
    int64_t line = 1, growth = 0;
    uint64_t counted = 0;
    for (const Edit &edit : own) {
      const auto breaksIn = [](llvm::StringRef part) { return static_cast<int64_t>(part.count('\n')); };
      line += breaksIn(llvm::StringRef(text).slice(std::exchange(counted, edit.offset), edit.offset));
      const llvm::StringRef old = llvm::StringRef(text).substr(edit.offset, edit.length);
      const bool isWholeLines =
          (old.empty() || old.ends_with("\n")) && (edit.text.empty() || edit.text.ends_with("\n"));
      const int64_t before = std::exchange(growth, growth + breaksIn(edit.text) - breaksIn(old));
      changes_[file].push_back(
          {line, line + breaksIn(old) + (isWholeLines ? 0 : 1), breaksIn(edit.text), before, growth});
    }
  }
}

std::pair<unsigned, unsigned> EditedUnit::linesOf(const SourcePlace &place) const {
  const auto found = changes_.find(place.file);
  if (found == changes_.end())
    return {place.line, place.line};
  const std::vector<LineChange> &changes = found->second;
  const int64_t line = place.line;
  auto change = std::ranges::upper_bound(changes, line, {}, &LineChange::first);
  const auto end = change;
  while (change != changes.begin() && change[-1].end >= line)
    --change;
  int64_t first = line + (change == changes.begin() ? 0 : change[-1].growthAfter), last = first;
  for (const LineChange &each : llvm::make_range(change, end)) {
    const bool isBefore = each.end <= line;
    first += isBefore ? each.growthAfter - each.growthBefore : each.first - line;
    last += isBefore ? each.growthAfter - each.growthBefore : each.first + each.addedBreaks - line;
  }
  return {first, last};
}

bool EditedUnit::isMoved(const SourcePlace &old, const SourcePlace &now) const {
  const auto [first, last] = linesOf(old);
  return old.file == now.file && first <= now.line && now.line <= last;
}

bool EditedUnit::isSameAccess(const Finding &old, const Finding &now) const {
  const auto isOnChain = [&](const SourcePlace &frame) { return isMoved(old.place, frame); };
  const auto wasOnChain = [&](const SourcePlace &frame) { return isMoved(frame, now.place); };
  return isMoved(old.frames[0], now.frames[0]) &&
         (llvm::any_of(now.frames, isOnChain) || llvm::any_of(old.frames, wasOnChain));
}

bool EditedUnit::lint(const TranslationUnit &original, llvm::ArrayRef<const LintedKernel *> wanted,
                      const FixSettings &settings) {
  FixMonitor monitor(settings.monitor);
  monitor.begin("parsing");
  auto unit = llvm::expectedToOptional(TranslationUnit::parse(input_, settings.environment));
  if (!unit || (*unit)->record().errors.size() > original.record().errors.size())
    return false;
  LaunchHints hints = settings.hints;
  hints.stated.clear();
  for (const auto &[place, stated] : settings.hints.stated)
    for (auto [line, last] = linesOf({place.first, place.second}); line <= last; ++line)
      hints.stated[{place.first, line}] = stated;
  std::set<SourcePlace> wantedLines;
  for (const LintedKernel *kernel : wanted)
    for (auto [line, last] = linesOf(kernel->result.place); line <= last; ++line)
      wantedLines.insert({kernel->result.place.file, line});
  lowered_.emplace(lowerKernels(
      **unit, [&](const SourcePlace &place) { return wantedLines.contains(lineOnly(place)); },
      [&](const llvm::Twine &activity) { monitor.begin(activity); }));
  kernels_ = lintKernels(*lowered_, {hints, settings.checks, monitor, /*checksFix=*/true});
  for (const LintedKernel &kernel : kernels_)
    kernelsByPlace_.emplace(lineOnly(kernel.result.place), &kernel);
  return true;
}

const LintedKernel *EditedUnit::after(const LintedKernel &before) const {
  const SourcePlace &place = before.result.place;
  for (auto each = kernelsByPlace_.lower_bound({place.file, linesOf(place).first});
       each != kernelsByPlace_.end() && isMoved(place, each->first); ++each)
    if (each->second->result.name == before.result.name)
      return each->second;
  return nullptr;
}

} // namespace cudalint
