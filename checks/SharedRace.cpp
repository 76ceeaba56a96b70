// shared-race: two threads touch one shared byte, one writing, with no barrier between.
#include "checks/Checks.h"
#include "checks/Wording.h"

namespace cudalint {

namespace {

/// Such as "thread 3 writes 'tile[3]' here". `what` names the element.
std::string sideName(const KernelFacts &kernel, const Race &race, const Race::Side &side, const std::string &what,
                     const std::string &where) {
  const AccessKind kind = kernel.sharedAccesses[side.access].kind;
  return llvm::formatv("{0} {1} {2} {3}{4}", threadName(kernel.block, side.thread),
                       side.isExact ? verbOf(kind) : std::string("may ") + nameOf(kind), what, where,
                       race.isInNextPass && &side == &race.second ? " in the loop's next iteration" : "");
}

/// What is missing between the two accesses, and what to do about it.
struct Diagnosis {
  std::string missing, advice;
};

Diagnosis diagnoseUnfinished(const Race &race, const Unfinished &work, const std::string &file) {
  const std::string subject = std::string(work.kind == AsyncKind::Product ? "the wgmma" : "the copy") +
                              (work.stage ? " for stage " + std::to_string(*work.stage) : "");
  if (work.isWaitedFor)
    return {llvm::formatv("; the wait at {0} ends {1} only for the thread that began it", lineName(work.wait, file),
                          subject),
            llvm::formatv("put {0} after that wait", race.isWithinWarp ? "__syncwarp()" : "a barrier")};
  if (work.kind == AsyncKind::BulkLoad)
    return {"; nothing between the two waits for " + subject,
            "wait for the phase of the mbarrier that the copy completes on"};
  const char *instruction = work.kind == AsyncKind::Product     ? "wgmma.wait_group"
                            : work.kind == AsyncKind::BulkStore ? "cp.async.bulk.wait_group"
                                                                : "cp.async.wait_group";
  if (work.wait.line)
    return {llvm::formatv("; the wait at {0} leaves {1} pending", lineName(work.wait, file), subject),
            "commit it before that wait, and let the wait leave fewer groups pending"};
  return {"; nothing between the two waits for " + subject,
          llvm::formatv("commit it, and wait with {0} before any barrier that hands it over", instruction)};
}

Diagnosis diagnose(const Race &race, const std::string &file) {
  if (race.unfinished)
    return diagnoseUnfinished(race, *race.unfinished, file);
  if (race.isWithinWarp)
    return {race.spansShuffle ? ", with only a shuffle or a vote between, which orders no memory"
                              : ", with no __syncwarp() between",
            "the lanes of a warp need not run in step: separate the accesses with __syncwarp()"};
  if (race.usesOwnBarriers)
    return {", with no barrier between that both threads take part in",
            "let the first thread arrive after its access, at a barrier that the second waits for before its own"};
  return {", with no barrier between", "separate the accesses with __syncthreads(), at a point that all threads reach"};
}

} // namespace

void checkSharedRace(const KernelFacts &kernel, Findings &findings) {
  if (kernel.source->hasGuessedTemplateNumbers)
    return;
  for (const Race &race : kernel.races) {
    const Race::Side *here = &race.second, *there = &race.first;
    if (kernel.sharedAccesses[here->access].where.isBefore(kernel.sharedAccesses[there->access].where))
      std::swap(here, there);
    const SharedAccess &access = kernel.sharedAccesses[here->access];
    const SharedAccess &other = kernel.sharedAccesses[there->access];
    const SharedDeclaration &buffer = kernel.bufferOf(access).declaration;
    const std::string elsewhere = other.where.place.onSameLine(access.where.place)
                                      ? "here too"
                                      : "at " + lineName(other.where.place, access.where.place.file);
    const auto [missing, advice] = diagnose(race, access.where.place.file);
    Finding &finding =
        findings.add(access,
                     llvm::formatv("race on '{0}'{1}", bufferName(kernel, access, &other),
                                   race.isWithinWarp ? " within a warp" : ""),
                     llvm::formatv("{0}{1}; {2}{3}",
                                   race.needsData   ? "with some data, "
                                   : race.needsSize ? "if the tensor copy is as large as it seems, "
                                                    : "",
                                   sideName(kernel, race, *here, elementName(buffer, race.offset), "here"),
                                   sideName(kernel, race, *there, "it", elsewhere), missing),
                     advice);
    const bool isSure = !(race.isWithinWarp && race.isVolatile) && !race.needsData && !race.needsSize &&
                        !race.spansShuffle && !kernel.source->hasGuessedTemplateArguments;
    finding.severity = isSure ? Severity::Error : Severity::Warning;
    finding.weight = race.isWithinWarp ? 0 : 1;
    finding.other = other.where;
    finding.cause = kernel.sharedAccesses[race.leader].where.place;
  }
}

} // namespace cudalint
