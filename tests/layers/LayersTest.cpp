// Who may include whom. docs/architecture.md has the same table in words.
#include "driver/workspace/FileSearch.h"
#include "driver/workspace/Sources.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/Support/Path.h>

namespace cudalint::test {
namespace {

using llvm::StringRef;

struct Layer {
  StringRef folder;
  std::vector<StringRef> mayInclude; ///< Beside its own files: folders with all below them, and libraries.
};

std::vector<Layer> layers() {
  std::vector<Layer> all{
      {"core/", {"llvm/ADT/", "llvm/Support/"}},
      {"frontend/", {"core/", "clang/", "llvm/"}},
      {"rewrite/", {"core/", "frontend/", "clang/", "llvm/"}},
      {"checks/", {"core/", "llvm/ADT/", "llvm/Support/"}},
      {"checks/fixes/", {"core/", "checks/", "rewrite/", "frontend/", "clang/", "llvm/"}},
      {"observer/", {}},
      {"validation/", {"core/", "analysis/", "frontend/", "rewrite/", "observer/", "clang/", "llvm/"}},
      {"driver/workspace/", {"core/", "frontend/", "checks/", "llvm/"}},
  };
  // In each of these, a folder may also include those before it.
  const auto addStack = [&](std::vector<StringRef> below, std::initializer_list<StringRef> folders) {
    for (const StringRef folder : folders) {
      all.push_back({folder, below});
      below.push_back(folder);
    }
  };
  addStack({"core/", "llvm/"}, {"analysis/values/", "analysis/ptx/", "analysis/ir/", "analysis/program/",
                                "analysis/sim/", "analysis/models/", "analysis/search/"});
  addStack({"core/", "analysis/", "frontend/", "checks/", "driver/workspace/", "llvm/"},
           {"driver/engine/", "driver/report/"});
  addStack({"core/", "frontend/", "checks/", "observer/", "validation/", "driver/workspace/", "driver/engine/",
            "driver/report/", "llvm/"},
           {"driver/validate/", "driver/server/", "driver/cli/"});
  return all;
}

/// The innermost, or null.
const Layer *layerOf(StringRef path) {
  static const std::vector<Layer> kLayers = layers();
  const Layer *best = nullptr;
  for (const Layer &layer : kLayers)
    if (path.starts_with(layer.folder) && (!best || layer.folder.size() > best->folder.size()))
      best = &layer;
  return best;
}

bool mayInclude(StringRef file, const WrittenInclude &include) {
  const StringRef name = include.name;
  const bool isOfSystem = !include.isQuoted && !name.starts_with("llvm/") && !name.starts_with("clang/");
  const Layer *layer = layerOf(file);
  return layer && (isOfSystem || name.ends_with(".inc") || layerOf(name) == layer ||
                   llvm::any_of(layer->mayInclude, [&](StringRef folder) { return name.starts_with(folder); }));
}

TEST(Layers, EachFileIncludesOnlyWhatItsFolderMay) {
  const std::string root = realPathOf(CUDALINT_SOURCE_DIR);
  Sources sources;
  std::vector<std::string> broken;
  size_t includes = 0;
  for (const std::string &path : findSources(root, root).files) {
    const StringRef file = StringRef(path).drop_front(root.size() + 1);
    if (file.starts_with("test") || file.starts_with("frontend/headers/") || file.ends_with(".cu"))
      continue;
    for (const WrittenInclude &include : sources.scan(path).includes)
      if (++includes; !mayInclude(file, include))
        broken.push_back(file.str() + " includes " + include.name);
  }
  EXPECT_THAT(broken, testing::IsEmpty());
  EXPECT_GT(includes, 500U);
}

TEST(Layers, RefuseAnIncludeThatGoesTheWrongWay) {
  EXPECT_TRUE(mayInclude("analysis/sim/Memory.cpp", {"analysis/ir/Slice.h", true}));
  EXPECT_FALSE(mayInclude("analysis/ir/Slice.cpp", {"analysis/sim/Memory.h", true}));
  EXPECT_FALSE(mayInclude("analysis/ir/Slice.cpp", {"clang/AST/Decl.h", false}));
  EXPECT_FALSE(mayInclude("checks/Checks.cpp", {"checks/fixes/Proposal.h", true}));
  EXPECT_FALSE(mayInclude("observer/Reach.cpp", {"core/Launch.h", true}));
  EXPECT_FALSE(mayInclude("analysis/Loose.cpp", {"vector", false}));
}

} // namespace
} // namespace cudalint::test
