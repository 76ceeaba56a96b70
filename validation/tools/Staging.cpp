#include "validation/tools/Staging.h"

#include "core/Files.h"
#include "validation/tools/Cubin.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Path.h>

namespace cudalint {

using namespace llvm;

bool isPlainWord(StringRef text) {
  return all_of(text, [](char each) { return isAlnum(each) || StringRef("_=.,:/-+").contains(each); });
}

Error Staging::addBuildOptions(std::vector<std::string> &command) {
  for (StringRef option : request_.flags.buildOptions) {
    if (isPlainWord(option))
      command.push_back(option.str());
    else if (option.consume_front("-ccbin=") && isPlainWord(sys::path::filename(option)))
      command.push_back("-ccbin=" + linkTo(sys::path::parent_path(option).str(), false) + "/" +
                        sys::path::filename(option).str());
    else
      return createStringError("the option '" + option + "' has characters that nvcc would hand to a shell");
  }
  return Error::success();
}

Error Staging::write(std::vector<std::string> &command) {
  std::string checks;
  for (const auto &[path, text] : request_.files) {
    const std::string mark = "CUDALINT_READ_" + utostr(checks.size());
    const bool isEdited = request_.edited.contains(path) &&
                          none_of(request_.linked, [&](const LinkedFile &each) { return each.file == path; });
    if (isEdited)
      checks += "#ifndef " + mark + "\n#error a header that the fix edits is reached through a link\n#endif\n";
    if (Error error = writeWholeFile(copyOf(path), isEdited ? formatv("{0}\n\n#define {1}\n", text, mark).str() : text))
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
  text += includeOf(request_.unit) + checks + request_.postlude;
  if (!request_.referencedKernel.empty())
    text +=
        "const void *cudalint_kernel() { return (const void *)&" + sourceNameOf(request_.referencedKernel) + "; }\n";
  command.push_back(folder_ + "/unit.cu");
  return failure_ ? createFileError(folder_, failure_) : writeWholeFile(command.back(), text);
}

std::string Staging::withUsersPaths(std::string message) const {
  for (const auto &[link, path] : links_)
    if (const size_t at = message.find(link + "/"); at != std::string::npos)
      message.replace(at, link.size(), path);
  return message;
}

std::string Staging::linkTo(const std::string &path, bool isCopy) {
  const std::string link = folder_ + "/" + utostr(links_.size());
  std::error_code error = sys::fs::create_directories(isCopy ? copyOf(path) : folder_);
  error = error ? error : sys::fs::create_link(isCopy ? copyOf(path) : path, link);
  failure_ = failure_ ? failure_ : error;
  links_[link] = path;
  return link;
}

void Staging::addFolders(StringRef option, StringRef prefix, ArrayRef<std::string> folders,
                         std::vector<std::string> &command) {
  for (const std::string &path : folders)
    for (const bool isCopy : {true, false})
      append_values(command, option.str(), prefix.str() + linkTo(path, isCopy));
}

std::string Staging::includeOf(const std::string &file) {
  if (!sys::path::is_absolute(file))
    return "#include \"" + file + "\"\n";
  return "#include \"" + linkTo(sys::path::parent_path(file).str(), request_.files.contains(file)) + "/" +
         sys::path::filename(file).str() + "\"\n";
}

std::string Staging::macros(std::vector<std::string> &command) const {
  std::string text;
  for (const StringRef macro : request_.flags.macros) {
    const auto [name, value] = macro.drop_front(2).split('=');
    if (text.empty() && isPlainWord(macro) && !macro.contains(','))
      command.push_back(macro.str());
    else if (macro.starts_with("-U"))
      text += formatv("#undef {0}\n", name);
    else
      text += formatv("#define {0} {1}\n", name, macro.contains('=') ? value : "1");
  }
  return text;
}

} // namespace cudalint
