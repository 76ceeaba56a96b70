#include "driver/report/Identity.h"

#include "driver/workspace/Git.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>
#include <llvm/Support/SHA256.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr size_t kFingerprintBytes = 16;

std::string withoutComments(StringRef line) {
  std::string code;
  while (!line.empty() && !line.starts_with("//"))
    if (line.consume_front("/*")) {
      line = line.split("*/").second;
    } else {
      code += line.front();
      line = line.drop_front();
    }
  return code;
}

} // namespace

std::string repositoryPath(StringRef path) {
  // The working folder's repository comes first, so that a file in a submodule keeps the submodule's folder.
  for (const std::string &root : {repositoryOf(realPathOf(".")), repositoryOf(path)})
    if (isWithin(path, root))
      return path.substr(root.size()).ltrim('/').str();
  return displayPath(path);
}

std::string validUtf8(StringRef text) { return json::isUTF8(text) ? text.str() : json::fixUTF8(text); }

std::string withoutSpaces(StringRef text) {
  text.consume_front("\xEF\xBB\xBF");
  std::string kept = text.str();
  std::erase_if(kept, isSpace);
  return kept;
}

const WrittenKernel *kernelAround(const SourcePlace &place, Sources &sources) {
  for (const WrittenKernel &kernel : sources.kernelsIn(place.file))
    if (kernel.firstLine <= place.line && place.line <= kernel.lastLine)
      return &kernel;
  return nullptr;
}

Identity identityAt(const SourcePlace &place, CheckId check, Sources &sources) {
  const WrittenKernel *kernel = kernelAround(place, sources);
  return {validUtf8(repositoryPath(place.file)), nameOf(check).str(), kernel ? validUtf8(kernel->name) : "",
          validUtf8(withoutSpaces(withoutComments(sources.file(place.file).line(place.line))))};
}

std::string Fingerprints::next(const Identity &identity) {
  const auto hash = SHA256::hash(arrayRefFromStringRef(join_items('\0', identity.file, identity.check, identity.kernel,
                                                                  identity.code, std::to_string(seen_[identity]++))));
  return toHex(ArrayRef(hash).take_front(kFingerprintBytes), /*LowerCase=*/true);
}

std::vector<std::string> fingerprintsOf(ArrayRef<Finding> findings, Sources &sources) {
  Fingerprints fingerprints;
  std::vector<std::string> all;
  for (const Finding &finding : findings) {
    Identity identity = identityAt(finding.place, finding.check, sources);
    if (identity.kernel.empty() && finding.frames.size() > 1)
      identity.kernel = validUtf8(finding.seenIn.kernel);
    all.push_back(fingerprints.next(identity));
  }
  return all;
}

} // namespace cudalint
