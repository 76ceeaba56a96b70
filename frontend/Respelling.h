// Respells what nvcc accepts and Clang does not: `<< <` and `>> >` in a launch, backslashes in an `#include`,
// `extern __shared__` with a size, and operands of assembly with no comma between them.
#pragma once

#include <llvm/Support/VirtualFileSystem.h>

#include <optional>
#include <string>

namespace cudalint {

/// nvcc makes an `extern __shared__` variable with a size static only where no other file could define it.
enum class Compilation : uint8_t { WholeProgram, Separate };

/// Nothing if the text needs no change. All other bytes keep their offsets and lines, so that places and edits hold for
/// the file as it is. `text` must be followed by a null byte.
std::optional<std::string> respell(llvm::StringRef text, Compilation compilation = Compilation::WholeProgram);

std::unique_ptr<llvm::MemoryBuffer> respelledCopyOf(llvm::StringRef text, const llvm::Twine &name,
                                                    Compilation compilation);
std::unique_ptr<llvm::vfs::File> respelled(std::unique_ptr<llvm::vfs::File> file, Compilation compilation);

} // namespace cudalint
