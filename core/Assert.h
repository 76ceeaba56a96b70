// Assertions that stay on in release builds. In a worker, a failed one costs one file and is named in the report.
#pragma once

namespace cudalint {

[[noreturn]] void failAssertion(const char *condition, const char *file, unsigned line);

} // namespace cudalint

#define CUDALINT_ASSERT(condition)                                                                                     \
  (__builtin_expect(static_cast<bool>(condition), 1) ? void() : cudalint::failAssertion(#condition, __FILE__, __LINE__))
