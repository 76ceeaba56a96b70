// Makes an access through a cast pointer as aligned as its new type, which is how nvcc reads it.
#pragma once

namespace clang {
class FunctionDecl;
} // namespace clang

namespace cudalint {

/// Clang sees through `*(float4 *)&tile[i]` to the alignment of `tile[i]`, and would emit four accesses where nvcc
/// emits one. This rewrites the function's casts so that it cannot.
void trustCastAlignment(const clang::FunctionDecl &function);

} // namespace cudalint
