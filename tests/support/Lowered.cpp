#include "tests/support/Lowered.h"

#include "frontend/TranslationUnit.h"
#include "tests/support/Scratch.h"

#include <gtest/gtest.h>

namespace cudalint::test {

LoweredUnit lower(const std::string &source) {
  const Scratch scratch;
  scratch.write("input.cu", source);
  Environment environment = llvm::cantFail(findEnvironment("none"));
  environment.cache = testCache();
  const auto unit = llvm::cantFail(
      TranslationUnit::parse({.file = scratch.path("input.cu"), .projectRoot = scratch.path()}, environment));
  for (const ParseError &error : unit->record().errors)
    ADD_FAILURE() << "line " << error.place.line << ": " << error.message;
  return lowerKernels(*unit, [](const SourcePlace &) { return true; });
}

} // namespace cudalint::test
