// Guards the precompiled preludes in the cache with a checksum beside each, since Clang crashes on a damaged one.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace cudalint {

/// In hexadecimal, and long enough to stand for the bytes.
std::string longHashOf(llvm::StringRef bytes);
/// The path, without an extension, of what the cache keeps for a key.
std::string cacheEntry(const std::string &cache, llvm::StringRef key);
std::string hashOfFile(const std::string &path);

void writeChecksum(const std::string &path);
/// False for a file that is missing, or has no checksum. It is read only if its size or time has changed.
bool matchesChecksum(const std::string &path);
/// Reads each file in the folder that has a checksum. Returns whether any was damaged.
bool removeDamagedFiles(const std::string &folder);

} // namespace cudalint
