#include "validation/tools/Nvcc.h"

#include "core/Edit.h"
#include "core/Files.h"
#include "validation/tools/Cubin.h"
#include "validation/tools/Programs.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace llvm;

/// nvcc hands its arguments to a shell, so none of the user's text may be among them. Folders go in as numbered links,
/// and the unit and unusual macros through a file that includes it.
class Staging {
public:
  Staging(const BuildRequest &request, std::string folder) : request_(request), folder_(std::move(folder)) {}

  Error write(std::vector<std::string> &command) {
    std::string checks;
    for (const auto &[path, text] : request_.files) {
      const std::string mark = "CUDALINT_READ_" + utostr(checks.size());
      const bool isEdited = request_.edited.contains(path);
      if (isEdited)
        checks += "#ifndef " + mark + "\n#error a header that the fix edits is reached through a link\n#endif\n";
      if (Error error =
              writeWholeFile(copyOf(path), isEdited ? formatv("{0}\n\n#define {1}\n", text, mark).str() : text))
        return error;
    }
    addFolders("-I", "", request_.flags.includeFolders, command);
    addFolders("-isystem", "", request_.flags.systemFolders, command);
    addFolders("-Xcompiler", "-idirafter,", request_.flags.guessedFolders, command);
    // For what the unit includes only when nvcc compiles it.
    addFolders("-Xcompiler", "-idirafter,", {sys::path::parent_path(request_.unit).str()}, command);

    std::string text = macros(command) + request_.prelude;
    for (const std::string &file : request_.flags.forcedIncludes)
      text += includeOf(file);
    text += includeOf(request_.unit) + checks + "extern \"C\" __global__ void " + kEmptyKernel + "() {}\n";
    if (!request_.referencedKernel.empty())
      text +=
          "const void *cudalint_kernel() { return (const void *)&" + sourceNameOf(request_.referencedKernel) + "; }\n";
    command.push_back(folder_ + "/unit.cu");
    return failure_ ? createFileError(folder_, failure_) : writeWholeFile(command.back(), text);
  }

  std::string withUsersPaths(std::string message) const {
    for (const auto &[link, path] : links_)
      if (const size_t at = message.find(link + "/"); at != std::string::npos)
        message.replace(at, link.size(), path);
    return message;
  }

private:
  std::string copyOf(const std::string &path) const { return folder_ + "/copy" + path; }

  std::string linkTo(const std::string &path, bool isCopy) {
    const std::string link = folder_ + "/" + utostr(links_.size());
    std::error_code error = isCopy ? sys::fs::create_directories(copyOf(path)) : std::error_code();
    error = error ? error : sys::fs::create_link(isCopy ? copyOf(path) : path, link);
    failure_ = failure_ ? failure_ : error;
    links_[link] = path;
    return link;
  }

  void addFolders(StringRef option, StringRef prefix, ArrayRef<std::string> folders,
                  std::vector<std::string> &command) {
    for (const std::string &path : folders)
      for (const bool isCopy : {true, false})
        append_values(command, option.str(), prefix.str() + linkTo(path, isCopy));
  }

  std::string includeOf(const std::string &file) {
    if (!sys::path::is_absolute(file))
      return "#include \"" + file + "\"\n";
    return "#include \"" + linkTo(sys::path::parent_path(file).str(), request_.files.contains(file)) + "/" +
           sys::path::filename(file).str() + "\"\n";
  }

  std::string macros(std::vector<std::string> &command) const {
    std::string text;
    for (const StringRef macro : request_.flags.macros) {
      const auto [name, value] = macro.drop_front(2).split('=');
      if (text.empty() && all_of(macro, [](char each) { return isAlnum(each) || StringRef("_=.-+").contains(each); }))
        command.push_back(macro.str());
      else if (macro.starts_with("-U"))
        text += formatv("#undef {0}\n", name);
      else
        text += formatv("#define {0} {1}\n", name, macro.contains('=') ? value : "1");
    }
    return text;
  }

  const BuildRequest &request_;
  std::string folder_;
  std::map<std::string, std::string> links_;
  std::error_code failure_;
};

std::string standardFor(const CompileFlags &flags) {
  const StringRef year = StringRef(flags.standard).rsplit("++").second;
  return year.starts_with("2") ? "c++20" : year == "11" || year == "14" ? "c++" + year.str() : kDefaultStandard.str();
}

} // namespace

BuildRequest BuildRequest::withEdits(const std::vector<Edit> &edits) const {
  BuildRequest request = *this;
  for (const Edit &edit : edits)
    if (files.contains(edit.file) && request.edited.insert(edit.file).second)
      request.files[edit.file] = applyEdits(edit.file, files.at(edit.file), edits);
  return request;
}

std::string BuildRequest::key() const {
  std::vector<std::string> parts{unit, prelude, referencedKernel};
  for (const auto &[path, text] : files)
    append_values(parts, path, text);
  return utohexstr(xxh3_64bits(join(parts, StringRef("\0", 1))), /*LowerCase=*/true);
}

Error Nvcc::build(const BuildRequest &request, const std::string &folder) const {
  const CompileFlags &flags = request.flags;
  const std::string own = flags.architecture.empty() ? kDefaultArchitecture.str() : flags.architecture;
  const bool fitsGpu = architecture.empty() || StringRef(own).rtrim("af") == architecture;
  std::vector<std::string> command{program, "-cubin", "-O3", "-lineinfo", "-w", "-o", cubinIn(folder)};
  append_values(command, "-arch=" + (fitsGpu ? own : architecture), "-std=" + standardFor(flags),
                "--expt-relaxed-constexpr", "--extended-lambda");
  if (flags.usesFastMath)
    command.emplace_back("--use_fast_math");
  Staging staging(request, folder);
  if (Error error = staging.write(command))
    return error;
  Expected<ProgramOutput> output = runProgram(command, folder + "/nvcc.log", seconds);
  if (!output)
    return output.takeError();
  return output->status ? createStringError(staging.withUsersPaths(firstLineWith(output->text, "error")))
                        : Error::success();
}

} // namespace cudalint
