// Edits a kernel to leave some work out, and to make the compiler keep work that is unused.
#pragma once

#include "validation/Preparation.h"

namespace cudalint {

class TranslationUnit;

/// At the end of a variable's scope, its value is compared with one that the compiler cannot know. That costs a few
/// instructions and no store.
constexpr const char *kKeepPrelude = R"(
__device__ unsigned cudalint_key = 0x9E3779B9u, cudalint_sink;
template <typename T, bool isShared> struct cudalint_keep {
  const T &value;
  __device__ ~cudalint_keep() {
    const unsigned key = cudalint_key;
    const unsigned char *bytes = (const unsigned char *)&value;
    unsigned hash = threadIdx.x;
    if (isShared) {
      hash += bytes[(key + threadIdx.x) % sizeof(T)];
    } else {
#pragma unroll
      for (unsigned i = 0; i < sizeof(T); ++i)
        hash = hash * 257 + bytes[i];
    }
    if (hash == key)
      cudalint_sink = hash;
  }
};
template <bool isShared, typename T> __device__ cudalint_keep<T, isShared> cudalint_keeping(const T &value) {
  return {value};
}
)";

/// For an `unused-result` finding. The lists are empty where the source does not allow the edit.
DeadCodeEdits editDeadCode(const TranslationUnit &unit, const Finding &finding);

/// Ends the innermost loop around the place after its first pass. Empty where the source does not allow that.
std::vector<Edit> editToOnePass(const TranslationUnit &unit, const SourcePlace &place);

} // namespace cudalint
