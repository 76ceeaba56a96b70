#include "validation/tools/Programs.h"

#include "core/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Program.h>

namespace cudalint {

using namespace llvm;

std::string findTool(StringRef name, const std::string &toolkit) {
  if (const std::string own = toolkit + "/bin/" + name.str(); !toolkit.empty() && sys::fs::can_execute(own))
    return own;
  const ErrorOr<std::string> found = sys::findProgramByName(name);
  return found ? *found : "";
}

Expected<ProgramOutput> runProgram(ArrayRef<std::string> command, const std::string &log, unsigned seconds) {
  if (Error error = writeWholeFile(log, ""))
    return error;
  const std::vector<StringRef> arguments(command.begin(), command.end());
  std::string problem;
  const int status = sys::ExecuteAndWait(command[0], arguments, std::nullopt,
                                         {StringRef(), StringRef(log), StringRef(log)}, seconds, 0, &problem);
  const StringRef name = sys::path::filename(command[0]);
  if (status < 0 && StringRef(problem).contains("timed out"))
    return createStringError(name + " took more than " + Twine(seconds) + " s");
  if (status < 0)
    return createStringError(name + " failed: " + problem);
  Expected<std::string> text = readWholeFile(log);
  if (!text)
    return text.takeError();
  return ProgramOutput{status, std::move(*text)};
}

std::string firstLineWith(StringRef text, StringRef word) {
  for (const StringRef line : split(text, '\n'))
    if (line.contains_insensitive(word))
      return line.trim().str();
  return text.trim().split('\n').first.str();
}

} // namespace cudalint
