#include "driver/workspace/Configuration.h"

#include "driver/workspace/Choices.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace llvm;

/// Whether the patterns name the file, or a folder that holds it.
bool names(const IgnoreRules &rules, StringRef file) {
  for (StringRef path = file; !path.empty(); path = sys::path::parent_path(path))
    if (rules.ignores(path, path != file))
      return true;
  return false;
}

void apply(const ConfigSection &section, Settings &settings) {
  if (!section.checks.empty())
    cantFail(selectChecks(section.checks, settings.checks.enabled));
  for (const auto &[check, severity] : section.severities)
    settings.severities[check] = severity;
  for (const auto &[field, value] : section.thresholds)
    settings.checks.thresholds.*field = value;
  for (const auto &[kernel, stated] : section.kernels)
    settings.kernels[kernel] = stated;
  settings.flags.append(section.flags);
  if (section.block)
    settings.block = section.block;
}

} // namespace

Severity Settings::severityOf(const Finding &finding) const {
  const auto chosen = severities.find(finding.check);
  if (chosen == severities.end())
    return finding.severity;
  return finding.severity < infoOf(finding.check).severity ? std::min(finding.severity, chosen->second)
                                                           : chosen->second;
}

const Configuration::Loaded *Configuration::load(const std::string &path) {
  const auto [entry, isNew] = loaded_.try_emplace(path);
  Loaded &loaded = entry->second;
  if (!isNew)
    return &loaded;
  if (Error error = ConfigFile::load(path, sources_).moveInto(loaded.file)) {
    const std::string message = toString(std::move(error));
    error_ = error_.empty() ? message : error_;
  }
  loaded.excludes.add(loaded.file.folder, join(loaded.file.excludes, "\n"));
  for (const ConfigSection &section : loaded.file.sections)
    loaded.sectionPaths.emplace_back().add(loaded.file.folder, join(section.paths, "\n"));
  return &loaded;
}

const Configuration::Loaded *Configuration::nearestTo(const std::string &folder) {
  if (given_.configFile == "none" || folder.empty())
    return nullptr;
  if (!given_.configFile.empty())
    return load(realPathOf(given_.configFile));
  if (const auto known = nearest_.find(folder); known != nearest_.end())
    return known->second;
  for (const char *name : kConfigFileNames)
    if (sources_.fileSystem().exists(folder + "/" + name))
      return nearest_[folder] = load(folder + "/" + name);
  return nearest_[folder] = nearestTo(sys::path::parent_path(folder).str());
}

const Configuration::Loaded *Configuration::ofRun() {
  // A hook names other files in each run, and must get the same baseline each time.
  const std::string working = realPathOf(".");
  const std::string first = given_.paths.empty() ? working : realPathOf(given_.paths[0]);
  const Loaded *loaded = isWithin(first, working) ? nearestTo(working) : nullptr;
  return loaded ? loaded : nearestTo(first);
}

const Settings &Configuration::settingsFor(const std::string &file) {
  const auto [entry, isNew] = settings_.try_emplace(file);
  Settings &settings = entry->second;
  if (!isNew)
    return settings;
  // A vendored tree that is excluded cannot let itself back in with a file of its own.
  const Loaded *run = ofRun();
  if (const Loaded *loaded = run && names(run->excludes, file) ? run : nearestTo(sys::path::parent_path(file).str())) {
    settings.isExcluded = names(loaded->excludes, file);
    for (const auto &[section, paths] : zip(loaded->file.sections, loaded->sectionPaths))
      if (section.paths.empty() || names(paths, file))
        apply(section, settings);
  }
  apply({.checks = given_.checks, .flags = given_.flags, .block = given_.block}, settings);
  // The first folder that holds a header wins, so the command line's go first.
  std::vector<std::string> &folders = settings.flags.includeFolders;
  std::rotate(folders.begin(), folders.end() - std::ssize(given_.flags.includeFolders), folders.end());
  return settings;
}

Error Configuration::firstError() const { return error_.empty() ? Error::success() : createStringError(error_); }

const ConfigFile *Configuration::fileOfRun() {
  const Loaded *loaded = ofRun();
  return loaded ? &loaded->file : nullptr;
}

} // namespace cudalint
