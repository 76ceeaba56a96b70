#include "driver/cli/Shards.h"

#include "driver/engine/Records.h"
#include "driver/report/Identity.h"
#include "driver/report/formats/VerdictReader.h"
#include "driver/workspace/Git.h"
#include "driver/workspace/JsonFile.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Base64.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace llvm;

/// What CUDA's headers cost every file, as a length of source.
constexpr uint64_t kBytesOfAnyFile = 50'000;

/// Stored results are private to one build. Copies of it on other machines differ in their times, not their bytes.
std::string hashOfProgram() {
  const auto program = MemoryBuffer::getFile(sys::fs::getMainExecutable("cudalint", nullptr), false, false);
  return program ? utohexstr(xxh3_64bits((*program)->getBuffer())) : "";
}

std::string rootOfRun() {
  const std::string repository = repositoryOf(realPathOf("."));
  return repository.empty() ? realPathOf(".") : repository;
}

std::string keyOf(const UnitJob &job) {
  return validUtf8(repositoryPath(job.input.file)) + (job.isSecondPass ? " again" : "");
}

/// Each machine may keep the checkout in another folder.
void relocate(UnitResult &result, const std::string &from, const std::string &to) {
  const auto move = [&](std::string &path) {
    if (isWithin(path, from))
      path.replace(0, from.size(), to);
  };
  for (KernelResult &kernel : result.kernels) {
    move(kernel.place.file);
    for (Gap &gap : kernel.gaps) {
      move(gap.place.file);
      move(gap.other.file);
    }
    for (Finding &finding : kernel.findings) {
      for (std::string *path :
           {&finding.place.file, &finding.cause.file, &finding.bufferPlace.file, &finding.seenIn.kernelPlace.file,
            &finding.seenIn.unit, &finding.seenIn.launch.place.file, &finding.other.place.file})
        move(*path);
      for (SourcePlace &frame : concat<SourcePlace>(finding.frames, finding.other.frames))
        move(frame.file);
      for (Edit &edit : finding.fix ? MutableArrayRef(finding.fix->edits) : MutableArrayRef<Edit>())
        move(edit.file);
    }
  }
  for (std::vector<Launch> &launches : make_second_range(result.foreignLaunches))
    for (Launch &launch : launches)
      move(launch.place.file);
  for (ParseError &error : result.record.errors)
    move(error.place.file);
  for (InactiveRegion &region : result.record.inactiveRegions)
    move(region.file);
  for (std::set<std::string> *files : {&result.record.userFiles, &result.record.otherUserFiles})
    for (std::string file : std::exchange(*files, {})) {
      move(file);
      files->insert(file);
    }
}

/// The shard, from 1, that parses each job.
std::vector<unsigned> shardsOfJobs(ArrayRef<UnitJob> jobs, unsigned count, Sources &sources) {
  std::vector<std::pair<uint64_t, size_t>> longestFirst;
  for (const auto &[index, job] : enumerate(jobs))
    longestFirst.emplace_back(kBytesOfAnyFile + bytesOf(job, sources), index);
  stable_sort(longestFirst, [](const auto &a, const auto &b) { return a.first > b.first; });
  std::vector<uint64_t> loads(std::min<size_t>(count, jobs.size()));
  std::vector<unsigned> shards(jobs.size());
  for (const auto &[bytes, index] : longestFirst) {
    const auto lightest = min_element(loads);
    *lightest += bytes;
    shards[index] = lightest - loads.begin() + 1;
  }
  return shards;
}

} // namespace

void keepJobs(Plan &plan, function_ref<bool(const UnitJob &)> keeps) {
  std::erase_if(plan.jobs, std::not_fn(keeps));
  std::set<std::string> reached;
  for (const UnitJob &job : plan.jobs)
    reached.insert(job.reaches.begin(), job.reaches.end());
  std::erase_if(plan.reported, [&](const std::string &file) { return !reached.contains(file); });
}

void keepShareOfJobs(Plan &plan, Shard shard, Sources &sources) {
  std::set<std::string> own;
  for (const auto &[job, index] : zip(plan.jobs, shardsOfJobs(plan.jobs, shard.count, sources)))
    if (index == shard.index)
      own.insert(job.input.file);
  keepJobs(plan, [&](const UnitJob &job) { return own.contains(job.input.file); });
}

void keepShareOfKernels(Report &report, Shard shard) {
  // The findings of one kernel stay together, since they share its build and its inputs.
  std::map<std::pair<std::string, unsigned>, size_t> order;
  const auto isElsewhere = [&](const SourcePlace &kernel) {
    return order.try_emplace({kernel.file, kernel.line}, order.size()).first->second % shard.count + 1 != shard.index;
  };
  std::erase_if(report.findings, [&](const Finding &finding) { return isElsewhere(finding.seenIn.kernelPlace); });
  std::erase_if(report.kernels, [&](const KernelEntry &kernel) { return isElsewhere(kernel.place); });
}

Error ShardData::agreeOn(const Plan &plan, Sources &sources) {
  std::string inputs;
  for (const UnitJob &job : plan.jobs) {
    inputs += keyOf(job);
    for (const std::string &file : job.reaches)
      inputs += utohexstr(sources.file(file).hash);
    // The rest of a job holds paths, which may differ from machine to machine.
    UnitJob settings{.hints = {.observed = job.hints.observed, .fallback = job.hints.fallback}, .checks = job.checks};
    settings.input.flags = {.macros = job.input.flags.macros,
                            .standard = job.input.flags.standard,
                            .architecture = job.input.flags.architecture};
    for (const auto &[kernel, stated] : job.hints.stated)
      settings.hints.stated[{repositoryPath(kernel.first), kernel.second}] = stated;
    for (ObservedLaunch &launch : settings.hints.observed)
      launch.file = repositoryPath(launch.file);
    inputs += serialize(settings);
  }
  inputs = utohexstr(xxh3_64bits(inputs));
  if (!inputs_.empty() && inputs != inputs_)
    return createStringError("the shards saw other sources or settings; merge in a checkout of the same commit, from "
                             "the same folder of it");
  inputs_ = inputs;
  return Error::success();
}

void ShardData::add(const UnitJob &job, const UnitResult &result) { results_[keyOf(job)] = result; }

const UnitResult *ShardData::resultOf(const UnitJob &job) const {
  const auto found = results_.find(keyOf(job));
  return found == results_.end() ? nullptr : &found->second;
}

void ShardData::restoreVerdicts(Report &report) const {
  for (Finding &finding : report.findings)
    if (const auto found =
            verdicts_.find({validUtf8(displayPath(finding.place.file)), finding.place.line, nameOf(finding.check).str(),
                            validUtf8(finding.seenIn.instantiation), validUtf8(finding.buffer)});
        found != verdicts_.end())
      finding.validation = found->second;
}

json::Object ShardData::toJson(const Options &options) const {
  json::Object results;
  for (const auto &[key, result] : results_)
    results[key] = encodeBase64(serialize(result));
  return json::Object{{"index", options.shard->index},
                      {"count", options.shard->count},
                      {"arguments", json::Array(map_range(options.arguments, validUtf8))},
                      {"program", hashOfProgram()},
                      {"inputs", inputs_},
                      {"root", validUtf8(rootOfRun())},
                      {"results", std::move(results)}};
}

Error ShardData::read(const json::Object &report, const json::Object &shard) {
  const json::Object *results = shard.getObject("results");
  const json::Array *findings = report.getArray("findings");
  std::vector<std::string> words;
  json::Path::Root root;
  if (!results || !findings || !shard.get("arguments") || !fromJSON(*shard.get("arguments"), words, root) ||
      words.empty())
    return createStringError("is damaged");
  const std::string inputs = shard.getString("inputs").value_or("?").str();
  if (!arguments.empty() && (inputs != inputs_ || (words[0] == "validate") != (arguments[0] == "validate")))
    return createStringError("comes from another command, or other sources, than the first report");
  if (arguments.empty())
    arguments = words;
  inputs_ = inputs;

  for (const auto &[key, value] : *results) {
    std::vector<char> bytes;
    consumeError(decodeBase64(value.getAsString().value_or(""), bytes));
    std::optional<UnitResult> result = expectedToOptional(deserialize<UnitResult>({bytes.data(), bytes.size()}));
    if (!result)
      return createStringError("is damaged");
    relocate(*result, shard.getString("root").value_or("").str(), rootOfRun());
    results_[key.str()] = std::move(*result);
  }
  for (const json::Value &value : *findings)
    if (const json::Object *finding = value.getAsObject(); finding && finding->getObject("validation"))
      verdicts_[{finding->getString("file").value_or("").str(), finding->getInteger("line").value_or(0),
                 finding->getString("check").value_or("").str(), finding->getString("instantiation").value_or("").str(),
                 finding->getString("buffer").value_or("").str()}] = readVerdict(*finding->getObject("validation"));
  return Error::success();
}

Expected<ShardData> ShardData::gather(ArrayRef<std::string> files) {
  if (files.empty())
    return createStringError("merge needs the JSON report of each shard");
  const std::string program = hashOfProgram();
  ShardData data;
  std::set<int64_t> seen;
  int64_t count = 0;
  for (const std::string &file : files) {
    Expected<json::Object> report = readJsonObject(file);
    if (!report)
      return report.takeError();
    const auto refuse = [&](const Twine &reason) { return createStringError("'" + file + "' " + reason); };
    const json::Object *shard = report->getObject("shard");
    if (!shard || !shard->getInteger("index") || !shard->getInteger("count"))
      return refuse("is not a shard's report; make one with --shard I/N --format json");
    if (shard->getString("program") != program)
      return refuse("was written by another build of cudalint");
    if (!seen.empty() && shard->getInteger("count") != count)
      return refuse(
          formatv("is one of {0} shards, and the first report one of {1}", *shard->getInteger("count"), count));
    count = *shard->getInteger("count");
    if (!seen.insert(*shard->getInteger("index")).second)
      return refuse(formatv("repeats shard {0}", *shard->getInteger("index")));
    if (Error error = data.read(*report, *shard))
      return refuse(toString(std::move(error)));
  }
  for (int64_t index = 1; index <= count; ++index)
    if (!seen.contains(index))
      return createStringError(formatv("the report of shard {0}/{1} is missing", index, count));
  return data;
}

} // namespace cudalint
