#include "driver/engine/FixChecker.h"

#include "checks/Wording.h"
#include "checks/fixes/Formatting.h"
#include "checks/fixes/Proposal.h"
#include "driver/engine/EditedUnit.h"
#include "driver/engine/Health.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Support/Path.h>

#include <list>

namespace cudalint {
namespace {

/// Findings of one kernel that one rewrite may clear, with the rewrites that are still to be tried.
struct Task {
  size_t kernel = 0;
  std::vector<Finding *> findings;
  std::vector<Candidate> candidates;
  bool needsOwnParse = false;
  bool isFormatted = false; ///< The first candidate is.

  const std::vector<Edit> &edits() const { return candidates[0].fix.edits; }
  bool hasFix() const { return findings[0]->fix.has_value(); }
  bool isSourceOnly() const { return infoOf(findings[0]->check).scope == Scope::Source; }
};

/// The estimates of two versions differ by this much where a loop is stopped at another pass.
constexpr double kLeastSpeedupElsewhere = 0.99;
constexpr size_t kMostAlternatives = 2;

/// A run before a fix, and the same run after it.
using RunPair = std::pair<const KernelFacts *, const KernelFacts *>;

/// The position of the run's instantiation among the kernel's. A fix may change its template arguments.
size_t ordinalOf(const LintedKernel &kernel, const KernelFacts &run) {
  llvm::SmallSetVector<const KernelSource *, 8> sources;
  for (const KernelFacts &each : kernel.runs)
    if (sources.insert(each.source); each.source == run.source)
      break;
  return sources.size();
}

std::vector<RunPair> pairsOf(const LintedKernel &before, const LintedKernel &after) {
  const auto key = [](const KernelFacts &run) {
    return std::tie(run.block, run.guess, run.launch.block, run.launch.grid, run.launch.arguments);
  };
  std::vector<RunPair> pairs;
  for (const KernelFacts &old : before.runs) {
    const bool keepsName =
        llvm::any_of(after.runs, [&](const KernelFacts &now) { return now.source->symbol == old.source->symbol; });
    const KernelFacts *best = nullptr;
    for (const KernelFacts &now : after.runs)
      if (key(old) == key(now) && (!best || old.launch.runsLike(now.launch)) &&
          (keepsName ? now.source->symbol == old.source->symbol : ordinalOf(before, old) == ordinalOf(after, now)))
        best = &now;
    if (best)
      pairs.emplace_back(&old, best);
  }
  return pairs;
}

uint64_t dynamicBytesOf(const KernelFacts &run) {
  uint64_t used = 0;
  for (const SharedBuffer &buffer : run.buffers)
    used = std::max(used, buffer.declaration.isDynamic ? buffer.usedBytes : 0);
  return run.launch.dynamicSharedBytes.value_or(used);
}

/// Adds what the fix does to the launch that showed the finding.
void describeEffect(llvm::ArrayRef<RunPair> pairs, const Finding &finding, Fix &fix) {
  for (const auto &[old, now] : pairs)
    if (old->source->symbol == finding.seenIn.symbol && old->block == finding.seenIn.block &&
        old->launch.runsLike(finding.seenIn.launch) && !fix.speedup) {
      fix.newSymbol = now->source->symbol == old->source->symbol ? "" : now->source->symbol;
      fix.extraDynamicBytes =
          llvm::alignTo(std::max(dynamicBytesOf(*now), dynamicBytesOf(*old)) - dynamicBytesOf(*old), 16);
      if (old->cost && now->cost && finding.share)
        fix.speedup = old->cost->cycles() / now->cost->cycles();
    }
}

class FixChecker {
public:
  FixChecker(const TranslationUnit &unit, const LoweredUnit &lowered, std::vector<LintedKernel> &kernels,
             const FixSettings &settings)
      : unit_(unit), kernels_(kernels), settings_(settings), syntax_(unit, lowered, settings.hints) {}

  void run() {
    for (const LintedKernel &kernel : kernels_)
      for (const SourcePlace &line : kernel.reached)
        kernelsAt_[line].push_back(&kernel);
    for (size_t kernel = 0; kernel < kernels_.size(); ++kernel)
      propose(kernel);
    for (unsigned parses = 0; parses < kMostFixParses && !tasks_.empty(); ++parses) {
      tasks_.sort([](const Task &a, const Task &b) {
        return std::pair(!a.hasFix(), a.findings[0]->severity) > std::pair(!b.hasFix(), b.findings[0]->severity);
      });
      tryBatch();
      tasks_.remove_if([](const Task &task) { return task.candidates.empty(); });
    }
    for (const Task &task : tasks_)
      refuse(task, "other fixes in this file come first; run --fix again");
  }

private:
  static void refuse(const Task &task, const std::string &reason) {
    for (Finding *finding : task.findings)
      finding->whyNoFix = task.hasFix() ? finding->whyNoFix : reason;
  }

  void propose(size_t kernel) {
    LintedKernel &linted = kernels_[kernel];
    settings_.monitor.begin("looking for fixes to kernel '" + linted.result.name + "'");
    std::map<SourcePlace, Task> shared; // One layout serves a whole buffer, and one choice of threads a whole kernel.
    std::vector<Task> own;
    for (Finding &finding : linted.result.findings) {
      if (infoOf(finding.check).hasFix && syntax_.find(finding.seenIn.symbol))
        (finding.conflict                              ? shared[finding.bufferPlace]
         : finding.check == CheckId::UncoalescedAccess ? shared[linted.result.place]
                                                       : own.emplace_back())
            .findings.push_back(&finding);
    }
    llvm::append_range(own, llvm::make_second_range(shared));
    for (Task &task : own) {
      llvm::stable_sort(task.findings, [](const Finding *a, const Finding *b) {
        return std::tie(a->severity, a->share) > std::tie(b->severity, b->share);
      });
      const Finding &finding = *task.findings[0];
      Proposal proposal = proposeFix({finding, syntax_, *syntax_.find(finding.seenIn.symbol), linted.runs});
      std::erase_if(proposal.candidates, [&](const Candidate &candidate) {
        const auto outside = llvm::find_if(candidate.fix.edits,
                                           [&](const Edit &edit) { return !settings_.editable.contains(edit.file); });
        if (outside != candidate.fix.edits.end())
          proposal.refusal = "it would change " + llvm::sys::path::filename(outside->file).str() +
                             ", which is not among the paths given";
        return outside != candidate.fix.edits.end() || candidate.fix.edits.empty();
      });
      refuse(task, proposal.refusal);
      task.kernel = kernel;
      task.candidates = std::move(proposal.candidates);
      if (!task.candidates.empty())
        tasks_.push_back(std::move(task));
    }
  }

  /// The task's own kernel, and those that share its helper or its buffer.
  std::vector<const LintedKernel *> affectedBy(const Task &task) const {
    std::set<const LintedKernel *> others;
    for (const Finding *finding : task.isSourceOnly() ? std::vector<Finding *>() : task.findings)
      for (const SourcePlace &place : {finding->frames[0], finding->bufferPlace})
        if (const auto users = kernelsAt_.find(lineOnly(place)); users != kernelsAt_.end())
          others.insert(users->second.begin(), users->second.end());
    std::vector<const LintedKernel *> affected{&kernels_[task.kernel]};
    others.erase(affected[0]);
    llvm::append_range(affected, others);
    return affected;
  }

  void tryBatch() {
    std::vector<Task *> batch;
    EditSet edits;
    std::set<std::vector<Edit>> fixes;
    std::vector<const LintedKernel *> wanted;
    std::set<const LintedKernel *> taken;
    for (Task &task : tasks_) {
      if (!std::exchange(task.isFormatted, true))
        task.candidates[0].fix.edits = formatted(unit_, task.edits());
      const std::vector<const LintedKernel *> affected = affectedBy(task);
      const bool isShared = fixes.contains(task.edits());
      const bool collides = !task.isSourceOnly() &&
                            llvm::any_of(affected, [&](const LintedKernel *each) { return taken.contains(each); });
      if (!batch.empty() && !isShared &&
          (task.needsOwnParse || batch[0]->needsOwnParse || collides || edits.overlaps(task.edits())))
        continue;
      batch.push_back(&task);
      edits.add(task.edits());
      fixes.insert(task.edits());
      llvm::append_range(wanted, affected);
      if (!task.isSourceOnly())
        taken.insert(affected.begin(), affected.end());
    }

    EditedUnit edited(unit_, edits);
    const bool parses = edited.lint(unit_, wanted, settings_);
    for (Task *task : batch) {
      if (!parses && batch.size() > 1 && !task->needsOwnParse) {
        task->needsOwnParse = true;
        continue;
      }
      const std::string fault = parses ? judge(*task, edited) : "the rewrite would not compile";
      if (!fault.empty())
        refuse(*task, fault);
      const unsigned layout = task->candidates[0].layout;
      task->candidates.erase(task->candidates.begin());
      task->isFormatted = false;
      const bool wantsMore = settings_.listsAlternatives && task->findings[0]->alternatives.size() < kMostAlternatives;
      if (fault.empty())
        std::erase_if(task->candidates, [&](const Candidate &each) { return !wantsMore || each.layout == layout; });
    }
  }

  /// What is wrong with the kernel after the fix, if anything.
  std::string harmTo(const LintedKernel &before, const EditedUnit &edited) const {
    const LintedKernel *after = edited.after(before);
    if (!after || addsGap(modelsOf(before.result.gaps), modelsOf(after->result.gaps)))
      return "the rewritten kernel could not be checked";
    std::vector<Finding> known = before.result.findings;
    for (const KernelFacts &run : before.runs)
      llvm::append_range(known, runChecks(run, withAllErrors(settings_.checks)).findings);
    for (const Finding &finding : after->result.findings)
      if (finding.severity > Severity::Note && llvm::none_of(known, [&](const Finding &old) {
            // What is left takes a larger share of a faster kernel.
            return old.check == finding.check && edited.isSameAccess(old, finding) &&
                   (old.severity >= finding.severity || (old.share && old.weight >= finding.weight));
          }))
        return "the rewrite would cause a new " + nameOf(finding.check).str() + " " + nameOf(finding.severity);
    return "";
  }

  /// Why a performance fix is not worth having, if it is not.
  std::string lossOf(const Task &task, const EditedUnit &edited, std::optional<double> speedup) const {
    for (const LintedKernel *kernel : affectedBy(task))
      for (const auto &[old, now] : pairsOf(*kernel, *edited.after(*kernel)))
        if (old->cost && now->cost && old->cost->cycles() < now->cost->cycles() * kLeastSpeedupElsewhere)
          return "the rewrite is expected to make '" + shortName(old->source->instantiation) + "' slower";
    return speedup && *speedup < task.candidates[0].leastSpeedup
               ? "the rewrite is expected to gain too little for what it adds"
               : "";
  }

  /// Attaches the task's first candidate to the findings that it clears, or returns why it cannot be offered.
  std::string judge(const Task &task, const EditedUnit &edited) const {
    for (const LintedKernel *kernel : affectedBy(task))
      if (std::string harm = harmTo(*kernel, edited); !harm.empty())
        return harm;
    const Candidate &candidate = task.candidates[0];
    const LintedKernel &before = kernels_[task.kernel];
    const LintedKernel &after = *edited.after(before);
    const std::vector<RunPair> pairs = pairsOf(before, after);
    if (candidate.keepsMeaning && pairs.empty())
      return "the rewritten kernel could not be checked";
    if (candidate.keepsMeaning &&
        !llvm::all_of(pairs, [&](const RunPair &runs) { return candidate.keepsMeaning(*runs.first, *runs.second); }))
      return "the rewrite would change which elements the kernel uses";

    const auto isCleared = [&](const Finding *old) {
      return llvm::none_of(after.result.findings, [&](const Finding &now) {
        const unsigned ways = settings_.checks.thresholds.conflictWays;
        const bool isCutToNote =
            old->conflict && now.conflict && old->conflict->cost.ways >= ways && now.conflict->cost.ways < ways;
        return now.check == old->check && now.buffer == old->buffer && edited.isSameAccess(*old, now) && !isCutToNote;
      });
    };
    if (!isCleared(task.findings[0]))
      return "the best rewrite would not remove the finding";
    Fix fix = candidate.fix;
    if (!task.isSourceOnly())
      describeEffect(pairs, *task.findings[0], fix);
    if (task.findings[0]->share && !task.isSourceOnly())
      if (const std::string loss = lossOf(task, edited, fix.speedup); !loss.empty())
        return loss;
    for (const LintedKernel *kernel : affectedBy(task))
      for (const Gap &gap : edited.after(*kernel)->result.gaps)
        if (candidate.addsBarrier &&
            llvm::is_contained({Cause::UnseenCall, Cause::UnknownBarrier, Cause::LockOrFlag}, gap.cause))
          addCondition(fix.condition,
                       "no thread of '" + kernel->result.name + "' waits for another but at a block barrier");
    const bool isFirst = !task.hasFix();
    for (Finding *finding : task.findings) {
      fix.after = candidate.requestAfter ? candidate.requestAfter(*finding) : std::nullopt;
      if (isFirst)
        finding->whyNoFix = isCleared(finding) ? "" : "the best rewrite for its cause leaves this access as it is";
      if (finding->whyNoFix.empty() && isCleared(finding))
        (isFirst ? finding->fix.emplace() : finding->alternatives.emplace_back()) = fix;
    }
    return "";
  }

  const TranslationUnit &unit_;
  std::vector<LintedKernel> &kernels_;
  const FixSettings &settings_;
  UnitSyntax syntax_;
  std::map<SourcePlace, std::vector<const LintedKernel *>> kernelsAt_; ///< By each line that they reach.
  std::list<Task> tasks_;
};

} // namespace

void attachFixes(const TranslationUnit &unit, const LoweredUnit &lowered, std::vector<LintedKernel> &kernels,
                 const FixSettings &settings) {
  bool hasFixable = false;
  for (LintedKernel &kernel : kernels)
    for (Finding &finding : kernel.result.findings) {
      hasFixable |= infoOf(finding.check).hasFix;
      if (!infoOf(finding.check).hasFix && finding.whyNoFix.empty())
        finding.whyNoFix = "it depends on the author's intent";
    }
  if (hasFixable)
    FixChecker(unit, lowered, kernels, settings).run();
}

} // namespace cudalint
