#include "tests/support/Lowered.h"

#include "frontend/TranslationUnit.h"
#include "tests/support/Scratch.h"

#include <gtest/gtest.h>

namespace cudalint::test {

Environment testEnvironment() {
  Environment environment = llvm::cantFail(findEnvironment("none"));
  environment.cache = testCache();
  return environment;
}

LoweredUnit lower(const std::string &source) {
  const std::string file = "/in-memory/input.cu";
  const auto unit = llvm::cantFail(TranslationUnit::parse(
      {.file = file, .projectRoot = "/in-memory", .overlays = {{file, source}}}, testEnvironment()));
  for (const ParseError &error : unit->record().errors)
    ADD_FAILURE() << "line " << error.place.line << ": " << error.message;
  return lowerKernels(*unit, [](const SourcePlace &) { return true; });
}

} // namespace cudalint::test
