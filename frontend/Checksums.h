// Guards the precompiled headers in the cache with a checksum beside each, since Clang crashes on a damaged one.
#pragma once

#include <string>

namespace cudalint {

void writeChecksum(const std::string &path);
/// False for a file that is missing, or has no checksum. It is read only if its size or time has changed.
bool matchesChecksum(const std::string &path);
/// Reads each file in the folder that has a checksum. Returns whether any was damaged.
bool removeDamagedFiles(const std::string &folder);

} // namespace cudalint
