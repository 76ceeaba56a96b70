#include "driver/cli/Outputs.h"

#include "core/Files.h"
#include "driver/report/Baseline.h"
#include "driver/report/Repeats.h"
#include "driver/report/formats/Formats.h"
#include "driver/workspace/ConfigFile.h"
#include "driver/workspace/FileSearch.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace cudalint {
namespace {

using namespace llvm;

/// GitHub refuses a longer comment, and a longer summary.
constexpr size_t kLongestComment = 65'536;
constexpr size_t kLongestSummary = 1'000'000;

/// Standard output, a device or a pipe. `/dev/stdout` is one even where it leads to a regular file.
bool isStream(StringRef path) {
  return path == "-" || path.starts_with("/dev/std") || path.starts_with("/dev/fd/") || path.starts_with("/proc/") ||
         (sys::fs::exists(path) && !sys::fs::is_regular_file(path));
}

std::vector<std::string> outputFilesOf(const Options &options) {
  std::vector<std::string> files{options.newBaseline, options.validation.newLaunchFile};
  for (const Output &output : options.outputs)
    files.push_back(output.file);
  std::erase_if(files, [](const std::string &file) { return file.empty() || isStream(file); });
  return files;
}

/// An option whose file name was forgotten takes the first source of a glob, which is then not among the paths.
bool isSourceOfRun(const std::string &file, const Options &options) {
  const std::string real = realPathOf(file);
  const auto isLike = [&](const std::string &path) {
    return sys::fs::is_regular_file(path) &&
           (sys::fs::equivalent(path, file) ||
            (sys::path::has_extension(path) && sys::path::extension(path) == sys::path::extension(file)));
  };
  const bool isUnlintedSource =
      is_contained({".hip", ".cuda", ".cuinc", ".tcc", ".txx", ".ptx"}, sys::path::extension(real));
  return sys::fs::exists(file) &&
         (isUnlintedSource || isPython(real) || hasSourceExtension(file) || hasSourceExtension(real) ||
          (options.command != Command::Merge && any_of(options.lint.paths, isLike)));
}

bool isSettingsFile(const std::string &file, const Options &options) {
  const StringRef name = sys::path::filename(file);
  const auto isSame = [&](const std::string &input) { return sys::fs::equivalent(input, file); };
  return (sys::fs::exists(file) && (is_contained(kConfigFileNames, name) || name == "compile_commands.json")) ||
         any_of(options.arguments,
                [&](const std::string &each) { return each.starts_with('@') && isSame(each.substr(1)); }) ||
         isSame(options.lint.configFile) || isSame(options.lint.database) ||
         (isSame(options.baseline) && file != options.newBaseline) ||
         (isSame(options.launchFile) && file != options.validation.newLaunchFile);
}

Error refuseSource(const std::string &file) {
  return createStringError("will not overwrite the source file '" + file + "'; is the name of an output missing?");
}

} // namespace

Error checkOutputs(const Options &options) {
  for (const std::string &file : outputFilesOf(options)) {
    if (const StringRef folder = sys::path::parent_path(file); !folder.empty() && !sys::fs::is_directory(folder))
      return createStringError("cannot write '" + file + "': there is no folder '" + folder + "'");
    if (isSourceOfRun(file, options))
      return refuseSource(file);
    if (isSettingsFile(file, options))
      return createStringError("will not overwrite '" + file + "', which cudalint reads");
  }
  return Error::success();
}

Error checkOutputs(const Options &options, const Report &report) {
  for (const std::string &file : outputFilesOf(options))
    if (sys::fs::exists(file) &&
        any_of(report.sourceFiles, [&](const std::string &source) { return sys::fs::equivalent(source, file); }))
      return refuseSource(file);
  // By now the configuration has named its own files.
  return checkOutputs(options);
}

Error writeFile(const std::string &path, function_ref<void(raw_ostream &)> write, bool appends) {
  const auto failure = [&](const std::string &reason) {
    return createStringError("cannot write '" + path + "': " + reason);
  };
  if (!appends && !isStream(path)) {
    std::string text;
    raw_string_ostream out(text);
    write(out);
    Error error = replaceFile(path, text);
    return error ? failure(toString(std::move(error))) : Error::success();
  }
  std::error_code error;
  raw_fd_ostream out(path, error, appends ? sys::fs::OF_Append : sys::fs::OF_None);
  if (!error) {
    out.enable_colors(out.has_colors() && sys::Process::GetEnv("NO_COLOR").value_or("").empty());
    write(out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  return error ? failure(error.message()) : Error::success();
}

Error writeReport(const Output &output, const Options &options, const Report &report, Sources &sources,
                  const json::Value &shard) {
  Error error = writeFile(output.file, [&](raw_ostream &out) {
    switch (output.format) {
    case Format::Text: return writeText(withoutRepeats(report), sources, options.showsBanks, out);
    case Format::Json: return writeJson(report, sources, shard, out);
    case Format::Sarif: return writeSarif(report, sources, out);
    case Format::Github: return writeGithub(withoutRepeats(report), sources, out);
    case Format::Gitlab: return writeGitlab(report, sources, out);
    case Format::Markdown: return writeMarkdown(withoutRepeats(report), sources, kLongestComment, out);
    case Format::Html: return writeHtml(withoutRepeats(report), sources, out);
    }
  });
  const std::string summary = sys::Process::GetEnv("GITHUB_STEP_SUMMARY").value_or("");
  if (error || output.format != Format::Github || summary.empty())
    return error;
  return writeFile(
      summary, [&](raw_ostream &out) { writeMarkdown(withoutRepeats(report), sources, kLongestSummary, out); },
      /*appends=*/true);
}

Error moveToBaseline(Report &report, Sources &sources, const std::string &path) {
  const Baseline baseline(report.findings, sources);
  report.hidden.byBaseline = std::exchange(report.findings, {}).size();
  return writeFile(path, [&](raw_ostream &out) { baseline.write(out); });
}

} // namespace cudalint
