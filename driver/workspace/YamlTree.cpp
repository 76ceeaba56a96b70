#include "driver/workspace/YamlTree.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Support/YAMLParser.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kDeepest = 16;

class TreeBuilder {
public:
  Expected<YamlNode> build(StringRef text) {
    if (size_t offset = 0; !json::isUTF8(text, &offset))
      return createStringError(Twine(text.take_front(offset).count('\n') + 1) +
                               ": this line is not UTF-8; save the file in that encoding");
    manager_.setDiagHandler(
        [](const SMDiagnostic &diagnostic, void *self) {
          static_cast<TreeBuilder *>(self)->fail(diagnostic.getLineNo(), "not valid YAML: " + diagnostic.getMessage());
        },
        this);
    yaml::Stream stream(text, manager_);
    YamlNode root;
    for (yaml::Document &document : stream) {
      YamlNode node = convert(document.getRoot(), 0);
      if (root.kind == YamlNode::Kind::Null)
        root = std::move(node);
      else if (node.kind != YamlNode::Kind::Null)
        fail(node.line, "a second document starts here; remove the `---` before it");
      if (!problem_.empty())
        break;
    }
    if (!problem_.empty())
      return createStringError(problem_);
    return root;
  }

private:
  void fail(unsigned line, const Twine &message) {
    if (problem_.empty())
      problem_ = (Twine(line) + ": " + message).str();
  }

  YamlNode convert(yaml::Node *node, unsigned depth) {
    YamlNode tree;
    if (!node || !problem_.empty())
      return tree;
    if (const SMLoc start = node->getSourceRange().Start; manager_.FindBufferContainingLoc(start))
      tree.line = manager_.FindLineNumber(start);
    if (depth > kDeepest) {
      fail(tree.line, "the nesting is too deep");
    } else if (const auto *scalar = dyn_cast<yaml::ScalarNode>(node)) {
      SmallString<64> storage;
      tree.kind = is_contained({"null", "~"}, scalar->getRawValue()) ? YamlNode::Kind::Null : YamlNode::Kind::Scalar;
      tree.text = scalar->getValue(storage).str();
    } else if (const auto *block = dyn_cast<yaml::BlockScalarNode>(node)) {
      tree.kind = YamlNode::Kind::Scalar;
      tree.text = block->getValue().str();
    } else if (auto *list = dyn_cast<yaml::SequenceNode>(node)) {
      tree.kind = YamlNode::Kind::List;
      for (yaml::Node &item : *list)
        tree.children.push_back(convert(&item, depth + 1));
    } else if (auto *map = dyn_cast<yaml::MappingNode>(node)) {
      tree.kind = YamlNode::Kind::Map;
      for (yaml::KeyValueNode &entry : *map)
        addEntry(entry, tree, depth + 1);
    }
    if (isa<yaml::AliasNode>(node) || !node->getRawTag().empty())
      fail(tree.line, "aliases and tags are not supported; put quotes around a pattern that starts with * or !");
    return tree;
  }

  void addEntry(yaml::KeyValueNode &entry, YamlNode &map, unsigned depth) {
    const YamlNode key = convert(entry.getKey(), depth);
    if (any_of(map.children, [&](const YamlNode &other) { return other.key == key.text; }))
      fail(key.line, "'" + key.text + "' is given twice");
    YamlNode &value = map.children.emplace_back(convert(entry.getValue(), depth));
    value.key = key.text;
    value.line = key.line;
  }

  SourceMgr manager_;
  std::string problem_;
};

} // namespace

Expected<YamlNode> parseYaml(StringRef text) { return TreeBuilder().build(text); }

} // namespace cudalint
