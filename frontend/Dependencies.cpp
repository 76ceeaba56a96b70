#include "frontend/Dependencies.h"

#include "frontend/Checksums.h"
#include "frontend/Environment.h"

#include <llvm/Support/FileSystem.h>

namespace cudalint {

std::string Dependency::state() const {
  if (kind == Kind::Target)
    return llvm::sys::fs::exists(path) ? realPathOf(path) : "";
  return kind == Kind::Stamp ? stampOf(path) : hashOfFile(path);
}

std::set<Dependency> dependenciesOf(const ParseRecord &record) {
  std::set<Dependency> dependencies;
  for (const std::string &file : record.allUserFiles())
    dependencies.insert({Dependency::Kind::Contents, file});
  for (const std::string &file : record.libraryFiles)
    dependencies.insert({Dependency::Kind::Stamp, file});
  // A header that appears where the preprocessor looked in vain changes the file as much as an edit does.
  for (const std::string &path : llvm::make_first_range(record.lookups))
    dependencies.insert({Dependency::Kind::Target, path});
  return dependencies;
}

} // namespace cudalint
