#include "driver/engine/Hosts.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr const char *kSuitsOtherUses = "it also suits the other uses of this string";

class Mover {
public:
  Mover(Plan &plan, Sources &sources) : plan_(plan), sources_(sources) {}

  std::string hostOf(const std::string &file) const { return sources_.hostOf(file); }

  void move(Finding &finding) const {
    LaunchedKernel &seenIn = finding.seenIn;
    const auto relabelAll = [&](auto &&texts) {
      for (std::string *text : texts)
        *text = relabelled(*text, finding.place.file, hostOf(seenIn.unit));
    };
    relabelAll(std::array{&finding.message, &finding.explanation, &finding.advice, &finding.whyNoFix});
    relabelAll(make_pointer_range(finding.assumptions));
    if (const EmbeddedProgram *program = sources_.programAt(seenIn.unit); program && !program->doubt.empty()) {
      finding.severity = std::min(finding.severity, Severity::Warning);
      finding.assumptions.push_back(program->doubt);
      if (finding.fix)
        addCondition(finding.fix->condition, kSuitsOtherUses);
    }
    if (finding.fix) {
      relabelAll(std::array{&finding.fix->description, &finding.fix->condition});
      if (Error error = move(*finding.fix)) {
        finding.whyNoFix = toString(std::move(error));
        finding.fix.reset();
      }
    }
    for (SourcePlace *place : {&finding.place, &finding.other.place, &finding.bufferPlace, &finding.cause,
                               &seenIn.kernelPlace, &seenIn.launch.place})
      *place = sources_.hostPlaceOf(*place);
    for (SourcePlace &frame : concat<SourcePlace>(finding.frames, finding.other.frames))
      frame = sources_.hostPlaceOf(frame);
  }

  void move(KernelEntry &kernel) const {
    for (Gap &gap : kernel.gaps) {
      if (gap.cause == Cause::NotAnalysed)
        gap.subject = relabelled(gap.subject, kernel.place.file, hostOf(kernel.place.file));
      gap.place = sources_.hostPlaceOf(gap.place);
      gap.other = sources_.hostPlaceOf(gap.other);
    }
    kernel.place = sources_.hostPlaceOf(kernel.place);
  }

  /// Rewrites what `lineName` gave for a place in `file`, or in a program of `host`.
  std::string relabelled(StringRef text, const std::string &file, const std::string &host) const {
    static const Regex kLineName("line ([0-9]+)( of ([#[:alnum:]_.-]*[[:alnum:]]))?|'#[0-9]+\\.cu'");
    std::string result;
    for (SmallVector<StringRef> match; kLineName.match(text, &match);
         text = text.substr(match[0].end() - text.begin())) {
      SourcePlace place{match[3].empty() ? file : host + "/" + match[3].str()};
      result.append(text.begin(), match[0].begin());
      if (match[1].getAsInteger(10, place.line))
        result += "'" + sys::path::filename(host).str() + "'";
      else
        result += sources_.programAt(place.file) ? lineName(sources_.hostPlaceOf(place), hostOf(file)) : match[0].str();
    }
    return result.append(text);
  }

private:
  Error move(Fix &fix) const {
    for (const Edit &edit : std::exchange(fix.edits, {})) {
      const EmbeddedProgram *program = sources_.programAt(edit.file);
      Expected<std::vector<Edit>> edits = program ? program->hostEditsFor(edit, hostOf(edit.file)) : std::vector{edit};
      if (!edits)
        return edits.takeError();
      append_range(fix.edits, *edits);
      const auto isExported = [&](const std::string &name) { return plan_.isNamedElsewhere(name, hostOf(edit.file)); };
      if (program && (program->hasUnseenUse || (!program->isWhole && !fix.sharedNames.empty()) ||
                      any_of(program->variables, isExported)))
        addCondition(fix.condition, kSuitsOtherUses);
    }
    return Error::success();
  }

  Plan &plan_;
  Sources &sources_;
};

/// One string may be part of several programs. A fix was checked only in those that propose it.
void doubtFixesOfSharedStrings(std::vector<Finding> &findings, const Plan &plan, Sources &sources) {
  std::map<std::vector<Edit>, std::map<std::string, std::string>> conditions; // By the unit that proposes the edits.
  for (const Finding &finding : findings)
    if (finding.fix)
      addCondition(conditions[finding.fix->edits][finding.seenIn.unit], finding.fix->condition);
  for (Finding &finding : findings)
    for (const Edit &edit : finding.fix ? finding.fix->edits : std::vector<Edit>())
      for (const auto &[path, program] :
           plan.hosts.contains(edit.file) ? sources.programsIn(edit.file) : EmbeddedPrograms()) {
        const std::map<std::string, std::string> &proposers = conditions[finding.fix->edits];
        // The units that include a header have been compared already.
        if (const size_t uses = StringRef(program.name).ends_with(".cu") ? program.usesOf(edit) : 0)
          addCondition(finding.fix->condition,
                       uses == 1 && proposers.contains(path) ? proposers.at(path) : kSuitsOtherUses);
      }
}

void addUnknownKernels(Report &report, const std::string &host, const CheckSet &checks, Sources &sources) {
  for (const auto &[path, program] : sources.programsIn(host)) {
    if (program.problem.empty())
      continue;
    std::string reason = program.problem;
    if (program.problemOffset)
      reason += " (" + lineName({host, sources.file(host).shownPositionOf(*program.problemOffset).first}, host) + ")";
    for (const WrittenKernel &kernel : sources.scan(path).kernels) {
      const SourcePlace place = sources.hostPlaceOf({path, kernel.line, 1});
      const bool usesShared =
          sources.file(path).lines(kernel.firstLine, kernel.lastLine).find("__shared__") != std::string::npos;
      report.kernels.push_back(
          {kernel.name, place, /*isSkipped=*/true, {{.place = place, .subject = reason}}, usesShared, checks});
    }
  }
}

/// Joins the entries of a kernel that is part of several programs.
void joinKernels(std::vector<KernelEntry> &kernels) {
  const auto key = [](const KernelEntry &kernel) {
    return std::tie(kernel.place.file, kernel.place.line, kernel.name);
  };
  std::ranges::stable_sort(kernels, {}, key);
  for (KernelEntry &kernel : std::exchange(kernels, {})) {
    if (kernels.empty() || key(kernels.back()) != key(kernel)) {
      kernels.push_back(std::move(kernel));
      continue;
    }
    KernelEntry &joined = kernels.back();
    joined.isSkipped &= kernel.isSkipped;
    joined.usesSharedMemory |= kernel.usesSharedMemory;
    if (!joined.isSkipped)
      append_range(joined.gaps, kernel.gaps);
    tidy(joined.gaps);
  }
}

} // namespace

void moveToHosts(Report &report, Plan &plan, Configuration &configuration, Sources &sources) {
  if (plan.hosts.empty())
    return;
  const Mover mover(plan, sources);
  for (Finding &finding : report.findings)
    mover.move(finding);
  doubtFixesOfSharedStrings(report.findings, plan, sources);
  keepWorstOfEachAccess(report.findings);
  for (KernelEntry &kernel : report.kernels)
    mover.move(kernel);
  for (Problem &problem : report.problems)
    problem = {mover.hostOf(problem.file), mover.relabelled(problem.reason, problem.file, mover.hostOf(problem.file))};

  for (const std::string &host : plan.hosts) {
    const CheckSet &checks = report.checksByFile[host] = configuration.settingsFor(host).checks.enabled;
    addUnknownKernels(report, host, checks, sources);
    report.sourceFiles.insert(host);
    for (const std::string &path : make_first_range(sources.programsIn(host))) {
      report.checksByFile.erase(path);
      report.sourceFiles.erase(path);
      if (auto flags = report.assumedFlags.extract(path))
        report.assumedFlags[host] = std::move(flags.mapped());
    }
  }
  report.sourceFiles.insert(sources.imported().begin(), sources.imported().end());
  joinKernels(report.kernels);
  for (UnitHealth &health : make_second_range(report.health))
    for (const std::string &file : std::set(health.files))
      health.files.insert(mover.hostOf(file));
}

} // namespace cudalint
