#include "driver/validate/Validator.h"

namespace cudalint {

llvm::Expected<std::unique_ptr<Validator>> Validator::create(const Options &, const Environment &, Sources &) {
  return llvm::createStringError("this build cannot use a GPU");
}

bool hasConfirmedFix(const Finding &finding) {
  return finding.fix && finding.validation && finding.validation->verdict == Verdict::Confirmed;
}

llvm::Error runTrialFile(const std::string &) { return llvm::createStringError("this build cannot use a GPU"); }

} // namespace cudalint
