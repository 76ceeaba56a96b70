#include "driver/cli/Commands.h"

#include "checks/Pages.h"
#include "driver/cli/Delivery.h"
#include "driver/cli/ShardRunners.h"
#include "driver/server/Server.h"
#include "driver/workspace/Choices.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace llvm;

/// The shards say what was analysed, and `own` how to report it.
Expected<Options> optionsOfMerge(const Options &own, const ShardData &shards) {
  Expected<Options> options = parseOptions(shards.arguments);
  if (!options)
    return options;
  options->command = Command::Merge;
  options->shard.reset();
  options->dump = {};
  options->outputs = own.outputs;
  options->showsBanks = own.showsBanks;
  options->failOn = own.failOn;
  options->showsUnchecked = own.showsUnchecked;
  options->requiredChecks = own.requiredChecks;
  options->isStrict = own.isStrict;
  options->newBaseline = own.newBaseline;
  options->workers.jobs = own.workers.jobs;
  for (const char *option : {"fail-on", "strict", "require-checked"})
    options->stated.erase(option);
  options->stated.insert(own.stated.begin(), own.stated.end());
  return options;
}

} // namespace

Expected<ExitStatus> lintCommand(Options options) {
  Workbench bench(std::move(options));
  if (Error error = bench.open())
    return error;
  if (!bench.options.shard)
    return fixAndDeliver(bench, [&] { return bench.lint(); });
  ShardData shards;
  ShareRunner present(bench.runner(), shards, *bench.options.shard);
  SameShareRunner earlier(bench.workers, shards);
  return fixAndDeliver(bench, [&] { return bench.lint(present, earlier); }, &shards);
}

Expected<ExitStatus> mergeCommand(const Options &own) {
  Expected<ShardData> shards = ShardData::gather(own.lint.paths);
  Expected<Options> options = shards ? optionsOfMerge(own, *shards) : shards.takeError();
  if (!options)
    return options.takeError();
  Workbench bench(std::move(*options));
  if (Error error = bench.open())
    return error;
  MergeRunner present(bench.workers, *shards);
  return fixAndDeliver(bench, [&] {
    Expected<Report> report = bench.lint(present, bench.workers);
    if (report)
      shards->restoreVerdicts(*report);
    return report;
  });
}

ExitStatus serverCommand(const Options &options) {
  const auto lint = [&](const Document &document, const OpenDocuments &open) {
    Workbench bench(options);
    bench.options.lint.paths = {document.path};
    for (const Document &each : make_second_range(open))
      bench.sources.replace(each.path, each.text);
    Error error = bench.open();
    Expected<Report> report = error ? std::move(error) : bench.lint();
    return report ? reviewOf(*report, document.path, document.uri, bench.sources) : reviewOf(report.takeError());
  };
  // The protocol asks for this status when the editor goes without a word.
  return serveEditor(lint) ? kClean : kFindings;
}

Expected<ExitStatus> explainCommand(const Options &options) {
  if (options.lint.paths.empty())
    for (const CheckInfo &check : allChecks())
      outs() << formatv("{0,-21} {1,-8} {2}{3}\n", check.name, nameOf(check.severity), check.summary,
                        check.isOnByDefault ? "" : " (off by default)");
  for (const std::string &name : options.lint.paths) {
    const CheckInfo *check = findCheck(name);
    if (!check)
      return unknownCheck(name);
    outs() << pageOf(check->id);
  }
  return kClean;
}

} // namespace cudalint
