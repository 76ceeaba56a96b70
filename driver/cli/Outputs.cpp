#include "driver/cli/Outputs.h"

#include "driver/report/Baseline.h"
#include "driver/report/formats/Formats.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Process.h>

namespace cudalint {

using namespace llvm;

/// GitHub refuses a longer comment, and a longer summary.
constexpr size_t kLongestComment = 65'536;
constexpr size_t kLongestSummary = 1'000'000;

Error checkOutputFolders(const Options &options) {
  std::vector<StringRef> files{options.newBaseline, options.validation.newLaunchFile};
  for (const Output &output : options.outputs)
    files.emplace_back(output.file);
  for (const StringRef file : files)
    if (const StringRef folder = sys::path::parent_path(file); !folder.empty() && !sys::fs::is_directory(folder))
      return createStringError("cannot write '" + file + "': there is no folder '" + folder + "'");
  return Error::success();
}

Error writeFile(const std::string &path, function_ref<void(raw_ostream &)> write, bool appends) {
  std::error_code error;
  raw_fd_ostream out(path, error, appends ? sys::fs::OF_Append : sys::fs::OF_None);
  if (!error) {
    out.enable_colors(out.has_colors() && sys::Process::GetEnv("NO_COLOR").value_or("").empty());
    write(out);
    out.flush();
    error = out.error();
    out.clear_error();
  }
  return error ? createStringError("cannot write '" + path + "': " + error.message()) : Error::success();
}

Error writeReport(const Output &output, const Options &options, const Report &report, Sources &sources,
                  const json::Value &shard) {
  Error error = writeFile(output.file, [&](raw_ostream &out) {
    switch (output.format) {
    case Format::Text: return writeText(report, sources, options.showsBanks, out);
    case Format::Json: return writeJson(report, sources, shard, out);
    case Format::Sarif: return writeSarif(report, sources, out);
    case Format::Github: return writeGithub(report, sources, out);
    case Format::Gitlab: return writeGitlab(report, sources, out);
    case Format::Markdown: return writeMarkdown(report, sources, kLongestComment, out);
    case Format::Html: return writeHtml(report, sources, out);
    }
  });
  const std::string summary = sys::Process::GetEnv("GITHUB_STEP_SUMMARY").value_or("");
  if (error || output.format != Format::Github || summary.empty())
    return error;
  return writeFile(
      summary, [&](raw_ostream &out) { writeMarkdown(report, sources, kLongestSummary, out); }, /*appends=*/true);
}

Error moveToBaseline(Report &report, Sources &sources, const std::string &path) {
  const Baseline baseline(report.findings, sources);
  report.hidden.byBaseline = std::exchange(report.findings, {}).size();
  return writeFile(path, [&](raw_ostream &out) { baseline.write(out); });
}

} // namespace cudalint
