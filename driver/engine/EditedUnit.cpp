#include "driver/engine/EditedUnit.h"

#include "frontend/TranslationUnit.h"

#include <llvm/Support/MemoryBuffer.h>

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

EditedUnit::EditedUnit(const TranslationUnit &original, std::vector<Edit> edits)
    : input_(original.input()), edits_(std::move(edits)) {
  llvm::sort(edits_);
  edits_.erase(llvm::unique(edits_), edits_.end());
  for (const Edit &edit : edits_)
    if (!texts_.contains(edit.file)) {
      const auto overlay = input_.overlays.find(edit.file);
      const auto saved = llvm::MemoryBuffer::getFile(edit.file);
      texts_[edit.file] = overlay != input_.overlays.end() ? overlay->second : saved ? (*saved)->getBuffer().str() : "";
      input_.overlays[edit.file] = applyEdits(edit.file, texts_[edit.file], edits_);
    }
}

std::pair<unsigned, unsigned> EditedUnit::linesOf(const SourcePlace &place) const {
  int64_t first = place.line;
  int64_t last = place.line;
  for (const Edit &edit : edits_) {
    if (edit.file != place.file)
      continue;
    const llvm::StringRef text = texts_.at(edit.file);
    const size_t start = text.take_front(edit.offset).count('\n') + 1;
    const llvm::StringRef old = text.substr(edit.offset, edit.length);
    const auto growth = static_cast<int64_t>(llvm::StringRef(edit.text).count('\n') - old.count('\n'));
    const bool isWholeLines = (old.empty() || old.ends_with("\n")) && (edit.text.empty() || edit.text.ends_with("\n"));
    if (start + old.count('\n') < place.line + (isWholeLines ? 1 : 0)) {
      first += growth;
      last += growth;
    } else if (start <= place.line) {
      first -= static_cast<int64_t>(place.line - start);
      last += static_cast<int64_t>(start + llvm::StringRef(edit.text).count('\n') - place.line);
    }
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
  lowered_.emplace(lowerKernels(
      **unit,
      [&](const SourcePlace &place) {
        return llvm::any_of(wanted, [&](const LintedKernel *kernel) { return isMoved(kernel->result.place, place); });
      },
      [&](const llvm::Twine &activity) { monitor.begin(activity); }));
  kernels_ = lintKernels(*lowered_, {hints, withAllErrors(settings.checks), monitor, /*checksFix=*/true});
  return true;
}

const LintedKernel *EditedUnit::after(const LintedKernel &before) const {
  const auto found = llvm::find_if(kernels_, [&](const LintedKernel &each) {
    return each.result.name == before.result.name && isMoved(before.result.place, each.result.place);
  });
  return found == kernels_.end() ? nullptr : &*found;
}

} // namespace cudalint
