// The phrases that several checks share.
#pragma once

#include "core/KernelFacts.h"

#include <llvm/Support/FormatVariadic.h>

namespace cudalint {

/// "reads", "writes" or "updates".
const char *verbOf(AccessKind kind);
const char *participleOf(AccessKind kind);
/// "thread 37", or "thread (5, 1)" in a block of more than one dimension.
std::string threadName(Dim3 block, unsigned thread, WhichBlock which = WhichBlock::First);
/// "thread 5 of block 3", with as many indices as the grid has dimensions.
std::string threadName(const KernelFacts &kernel, const GridThread &thread);
/// "'rows'", or "global memory" where nothing names the buffer.
std::string bufferName(const ThreadAccess &access);
/// "thread 5 of block 3 reads 4 bytes at offset 4000".
std::string describe(const KernelFacts &kernel, const ThreadAccess &access);
/// "the return at line 16" or "the test at line 15".
std::string detourName(const Detour &detour, const SourcePlace &from);
/// "tile[3][4]" for the element at a byte offset, or the offset where the type does not say.
std::string elementName(const SharedDeclaration &buffer, int64_t offset);
/// An instantiation's name, with "..." for the deepest and then the last of its template arguments if it is long.
std::string shortName(llvm::StringRef instantiation);

/// The name that the source uses there: for dynamic shared memory, that of the part, if the lines of the accesses tell.
std::string bufferName(const KernelFacts &kernel, const SharedAccess &access, const SharedAccess *other = nullptr);

} // namespace cudalint
