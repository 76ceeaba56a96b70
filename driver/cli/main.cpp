// The cudalint command.
#include "driver/cli/Commands.h"
#include "driver/cli/Outputs.h"
#include "driver/report/formats/Formats.h"

namespace cudalint {
namespace {

llvm::Expected<ExitStatus> run(llvm::ArrayRef<std::string> arguments) {
  llvm::Expected<Options> options = parseOptions(arguments);
  if (llvm::Error error = options ? checkOutputs(*options) : options.takeError())
    return error;
  switch (options->command) {
  case Command::Lint: return lintCommand(std::move(*options));
  case Command::Validate: return validateCommand(std::move(*options));
  case Command::Merge: return mergeCommand(*options);
  case Command::Server: return serverCommand(*options);
  case Command::Explain: break;
  }
  return explainCommand(*options);
}

} // namespace
} // namespace cudalint

int main(int count, const char **arguments) {
  llvm::Expected<cudalint::ExitStatus> status =
      cudalint::run(std::vector<std::string>(arguments + 1, arguments + count));
  if (status)
    return *status;
  // LLVM's option parser prints some of its errors by itself.
  if (const std::string message = toString(status.takeError()); !message.empty())
    llvm::errs() << "cudalint: error: " << cudalint::printable(message) << "\n";
  return cudalint::kFailed;
}
