#include "driver/engine/Plan.h"

#include "core/Files.h"
#include "driver/workspace/FileSearch.h"

#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>

namespace cudalint {

using namespace llvm;

Error Plan::addPath(const std::string &written) {
  vfs::FileSystem &files = sources_.fileSystem();
  const std::string path = realPathOf(written);
  if (const std::error_code error = files.status(path).getError())
    return createStringError("cannot read '" + written + "': " + error.message());
  search.paths.push_back(path);
  const std::string root = projectRootOf(path, files);
  if (!trees_.contains(root)) {
    const std::string database = settings_.database.empty() ? CompileDatabase::findIn(root, files) : settings_.database;
    Expected<CompileDatabase> loaded = database.empty() ? CompileDatabase() : CompileDatabase::load(database, files);
    if (!loaded)
      return loaded.takeError();
    trees_.emplace(root, Tree{{root, sources_}, std::move(*loaded)});
  }
  if (isFolder(files, path)) {
    FoundSources found = findSources(path, root, files);
    given.merge(found.files);
    given.merge(found.pythonFiles);
    for (const auto &[folder, reason] : found.unreadable)
      if (!isExcluded(folder + "/*"))
        problems.push_back({folder, "the folder cannot be read: " + reason});
    search.hasLeftOut |= found.hasLeftOut;
    if (!found.whyNotTracked.empty())
      search.whyNotTracked = found.whyNotTracked;
  } else {
    given.insert(path);
    named_.insert(path);
  }
  return Error::success();
}

/// The innermost tree that holds the file. A link may lead out of them all, and then any will do.
Plan::Tree &Plan::treeOf(const std::string &file) {
  const auto holder = find_if(reverse(trees_), [&](const auto &tree) { return isWithin(file, tree.first); });
  return holder == trees_.rend() ? trees_.begin()->second : holder->second;
}

bool Plan::isCompiled(const std::string &file) {
  return StringRef(file).ends_with_insensitive(".cu") || treeOf(file).database.cudaFiles().contains(file);
}

CompileFlags Plan::flagsFor(const std::string &file) {
  const CompileFlags *recorded = treeOf(file).database.flagsFor(file);
  CompileFlags flags = recorded ? *recorded : CompileFlags();
  if (const EmbeddedProgram *program = sources_.programAt(file)) {
    const std::string folder = sys::path::parent_path(sources_.hostOf(file)).str();
    flags = FlagTranslator(folder).translateFlags(program->options);
    flags.includeFolders.push_back(folder);
  }
  flags.append(configuration_.settingsFor(file).flags);
  return flags;
}

Project::Includes &Plan::includesOf(const std::string &file) {
  const auto [entry, isNew] = includes_.try_emplace(file);
  if (isNew)
    entry->second = treeOf(file).project.includesOf(file, flagsFor(file).includeFolders);
  return entry->second;
}

std::vector<std::string> Plan::includersOf(const std::string &header) {
  std::vector<std::string> includers;
  // Few files include one that is compiled, and searching for its name is much quicker than following their includes.
  const std::string_view name = sys::path::filename(header);
  if (isCompiled(header) && none_of(treeOf(header).project.files(), [&](const std::string &file) {
        return sources_.file(file).text.find(name) != std::string::npos &&
               any_of(sources_.scan(file).includes,
                      [&](const WrittenInclude &each) { return each.name.ends_with(name); });
      }))
    return includers;
  for (const std::string &file : treeOf(header).project.files())
    if (file != header && isCompiled(file) && includesOf(file).files.contains(header) &&
        !includesOf(header).files.contains(file))
      includers.push_back(file);
  const std::vector<std::string> all = includers;
  std::erase_if(includers, [&](const std::string &fragment) {
    return any_of(all, [&](const std::string &file) {
      return includesOf(file).files.contains(fragment) && !includesOf(fragment).files.contains(file);
    });
  });
  const auto rank = [&](const std::string &file) {
    return std::pair(sys::path::stem(file) == sys::path::stem(header), sharedDepth(file, header));
  };
  stable_sort(includers, [&](const std::string &a, const std::string &b) { return rank(a) > rank(b); });
  return includers;
}

bool Plan::hasUnparsedIncluder(const std::string &header) {
  return any_of(includersOf(header), [&](const std::string &file) {
    return none_of(jobs, [&](const UnitJob &job) { return job.input.file == file; });
  });
}

std::set<std::string> Plan::chooseUnits() {
  const auto reach = [&](const std::string &file) -> const std::set<std::string> & { return includesOf(file).files; };
  std::set<std::string> wanted;
  for (const std::string &file : given) {
    const bool isCuda = isCompiled(file) || named_.contains(file) || file.ends_with(".cuh");
    if (const SourceFile &read = sources_.file(file); read.isUnreadable || (isCuda && !read.problem.empty()))
      problems.push_back({file, read.problem});
    else if (isCompiled(file) || named_.contains(file) ||
             (StringRef(sources_.file(file).text).contains("__global__") && !sources_.scan(file).kernels.empty()))
      wanted.insert(file);
  }
  std::set<std::string> included;
  for (const std::string &file : wanted) {
    reported.insert(reach(file).begin(), reach(file).end());
    for (const std::string &other : reach(file))
      if (wanted.contains(other) && !reach(other).contains(file))
        included.insert(other);
  }

  std::set<std::string> units;
  for (const std::string &file : wanted) {
    if (included.contains(file) && !treeOf(file).database.cudaFiles().contains(file))
      continue;
    // Finding includers means reading the whole project, which a file that launches its own kernels is spared.
    const bool standsAlone = isCompiled(file) && (sources_.scan(file).mentionsLaunches || !named_.contains(file));
    const std::vector<std::string> includers = standsAlone ? std::vector<std::string>() : includersOf(file);
    units.insert(includers.begin(), includers.begin() + std::min<ptrdiff_t>(std::ssize(includers), kMostIncluders));
    if (includers.empty())
      units.insert(file);
  }
  return units;
}

CompileFlags Plan::flagsToParse(const std::string &file) {
  CompileFlags flags = flagsFor(file);
  // Clang searches a folder that is named twice in its later place, which would change the order of the user's.
  copy_if(includesOf(file).folders, std::back_inserter(flags.guessedFolders),
          [&](const std::string &folder) { return !is_contained(flags.includeFolders, folder); });
  return flags;
}

/// Prepares the job to read the file, and to have findings in it.
void Plan::addFile(const std::string &file, UnitJob &job) {
  if (const auto text = sources_.replaced().find(file); text != sources_.replaced().end())
    job.input.overlays.insert(*text);
  else if (sources_.programAt(file))
    job.input.overlays[file] = sources_.file(file).text;
  // A header may have checks of its own. The findings of those that a file lacks are dropped later.
  const CheckSet &own = configuration_.settingsFor(file).checks.enabled;
  job.checks.enabled.insert(own.begin(), own.end());
}

UnitJob Plan::jobFor(const std::string &file) {
  Tree &tree = treeOf(file);
  const Project::Includes &includes = includesOf(file);
  const Settings &settings = configuration_.settingsFor(file);
  UnitJob job{.input = {.file = file, .flags = flagsToParse(file), .projectRoot = tree.project.root()},
              .hints = {.fallback = settings.block},
              .checks = settings_.findsAllErrors ? withAllErrors(settings.checks) : settings.checks,
              .reaches = includes.files,
              .listsAlternatives = settings_.listsAlternatives};
  // A kernel's header may be one that only the flags lead to.
  copy_if(settings_.observedLaunches, std::back_inserter(job.hints.observed), [&](const ObservedLaunch &launch) {
    return includes.files.contains(launch.file) || !isWithin(launch.file, tree.project.root());
  });
  for (const std::string &each : includes.files) {
    // A symbolic link may lead out of the paths.
    if (given.contains(each) && any_of(search.paths, [&](const std::string &path) { return isWithin(each, path); }))
      job.editable.insert(each);
    addFile(each, job);
    const Settings &own = configuration_.settingsFor(each);
    for (const WrittenKernel &kernel : sources_.scan(each).kernels) {
      StatedLaunches stated = kernel.stated;
      if (const auto configured = own.kernels.find(kernel.name); configured != own.kernels.end()) {
        append_range(stated.blocks, configured->second.blocks);
        // Values in a comment replace those of the configuration, so the limit on each holds for the whole.
        if (stated.values.empty())
          stated.values = configured->second.values;
      }
      if (!stated.empty())
        job.hints.stated[{each, kernel.line}] = stated;
    }
  }
  return job;
}

bool Plan::addParsedFiles(UnitJob &job, const std::set<std::string> &parsed) {
  const std::string file = job.input.file;
  for (const std::string &each : parsed)
    if (!job.reaches.contains(each) &&
        (given.contains(each) || sources_.replaced().contains(each) || treeOf(file).project.holds(each))) {
      includesOf(file).files.insert(each);
      if (reported.contains(file) && !isExcluded(each))
        reported.insert(each);
    }
  if (includesOf(file).files == job.reaches)
    return false;
  job = jobFor(file);
  return true;
}

std::set<std::string> Plan::definersOf(const std::string &name, const UnitJob &caller) {
  Tree &tree = treeOf(caller.input.file);
  const auto [entry, isNew] = definers_.try_emplace({tree.project.root(), name});
  if (isNew)
    copy_if(tree.project.files(), std::inserter(entry->second, entry->second.end()),
            [&](const std::string &file) { return mayDefineFunction(sources_.file(file).text, name); });
  std::set<std::string> units;
  for (const std::string &file : entry->second) {
    if (caller.reaches.contains(file))
      continue;
    const std::vector<std::string> includers = isCompiled(file) ? std::vector{file} : includersOf(file);
    units.insert(includers.begin(), includers.end());
  }
  const auto prefer = [&](function_ref<bool(const std::string &)> isLikelier) {
    if (any_of(units, isLikelier))
      std::erase_if(units, std::not_fn(isLikelier));
  };
  prefer([&](const std::string &file) { return tree.database.cudaFiles().contains(file); });
  // Separate programs in one tree may reuse a name.
  prefer([&](const std::string &file) { return isWithin(file, sys::path::parent_path(caller.input.file)); });
  return units.size() <= kMostDefiners ? units : std::set<std::string>();
}

bool Plan::linkDefinitions(UnitJob &job, const std::set<std::string> &names) {
  const size_t before = job.input.linked.size();
  for (const std::string &name : names)
    for (const std::string &file : definersOf(name, job))
      if (none_of(job.input.linked, [&](const LinkedFile &each) { return each.file == file; })) {
        job.input.linked.push_back({file, flagsToParse(file)});
        for (const std::string &each : includesOf(file).files)
          addFile(each, job);
      }
  return job.input.linked.size() > before;
}

/// Puts the programs inside files among the given ones, and takes out Python's own files.
void Plan::addEmbeddedPrograms() {
  sources_.findPrograms(given);
  for (const std::string &file : std::set(given)) {
    for (const auto &[path, program] : sources_.programsIn(file)) {
      hosts.insert(file);
      if (program.problem.empty())
        given.insert(path);
    }
    if (!isPython(file))
      continue;
    given.erase(file);
    const SourceFile &read = sources_.file(file);
    if (named_.contains(file) && !read.problem.empty())
      problems.push_back({file, read.problem});
  }
}

bool Plan::isNamedElsewhere(const std::string &variable, const std::string &host) {
  Project &project = treeOf(host).project;
  const auto wholeWord = [](StringRef word) { return "[[:<:]]" + Regex::escape(word) + "[[:>:]]"; };
  const Regex use(wholeWord(variable)),
      importOfHost("(from|import) .*" + wholeWord(sys::path::stem(host)), Regex::Newline);
  return any_of(isPython(host) ? project.pythonFiles() : project.files(), [&](const std::string &file) {
    const StringRef text = sources_.file(file).text;
    return file != host && text.contains(variable) && use.match(text) && (!isPython(host) || importOfHost.match(text));
  });
}

Expected<Plan> Plan::make(const LintSettings &settings, Configuration &configuration, Sources &sources) {
  Plan plan(settings, configuration, sources);
  for (const std::string &path : settings.pathsOrDefault())
    if (Error error = plan.addPath(path))
      return error;
  const auto isExcluded = [&](const std::string &file) { return plan.isExcluded(file); };
  plan.search.excludedFiles = std::erase_if(plan.given, isExcluded);
  plan.search.files = plan.given.size();
  plan.addEmbeddedPrograms();
  for (const std::string &file : plan.chooseUnits()) {
    UnitJob job = plan.jobFor(file);
    // With flags from elsewhere, a header that the project does not hold may bring kernels.
    const CompileFlags &flags = job.input.flags;
    if (!flags.includeFolders.empty() || !flags.macros.empty() || !flags.forcedIncludes.empty() ||
        any_of(job.reaches, [&](const std::string &each) {
          return sources.scan(each).mentionsKernels || sources.scan(each).mentionsLaunches;
        }))
      plan.jobs.push_back(std::move(job));
  }
  std::erase_if(plan.reported, isExcluded);
  if (Error error = configuration.firstError())
    return error;
  for (const std::string &file : plan.reported) {
    if (sources.file(file).isUnreadable && !plan.given.contains(file))
      plan.problems.push_back({file, sources.file(file).problem});
    for (const auto &[line, advice] : sources.scan(file).badComments)
      plan.problems.push_back({file, "line " + std::to_string(line) + ": " + advice});
  }
  return plan;
}

} // namespace cudalint
