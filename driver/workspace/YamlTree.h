// A YAML file as a tree of plain values that remember their lines.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace cudalint {

struct YamlNode {
  enum class Kind : uint8_t { Null, Scalar, List, Map };

  Kind kind = Kind::Null;
  unsigned line = 1; ///< That of its key, where it has one.
  std::string key;
  std::string text;
  std::vector<YamlNode> children;
};

/// The error starts with the line's number and a colon.
llvm::Expected<YamlNode> parseYaml(llvm::StringRef text);

} // namespace cudalint
