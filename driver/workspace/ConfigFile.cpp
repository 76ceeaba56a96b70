#include "driver/workspace/ConfigFile.h"

#include "driver/workspace/Choices.h"
#include "driver/workspace/YamlTree.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/GlobPattern.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/StringSaver.h>
#include <llvm/Support/YAMLParser.h>

namespace cudalint {
namespace {

using namespace llvm;
using Kind = YamlNode::Kind;

constexpr unsigned kConfigVersion = 1;

/// Goes on after a mistake, and remembers the first.
class Reader {
public:
  explicit Reader(std::string folder) : file_{.folder = std::move(folder)} {}

  Expected<ConfigFile> read(const YamlNode &root) {
    // A later release's file should be refused for its version, and not for the first new key in it.
    for (const YamlNode &entry : root.children)
      if (entry.key == "version" && number(entry) > kConfigVersion)
        fail(entry, "version " + entry.text + " needs a newer cudalint");
    ConfigSection top;
    Keys keys = keysOf(top);
    keys.insert({
        {"version", [](const YamlNode &) {}},
        {"exclude", [&](const YamlNode &node) { file_.excludes = patterns(node); }},
        {"overrides", [&](const YamlNode &node) { readOverrides(node); }},
        {"fail-on",
         [&](const YamlNode &node) { check(node, chooseLevel("fail-on", text(node), file_.failOn.emplace())); }},
        {"require-checked",
         [&](const YamlNode &node) {
           check(node, selectRequiredChecks(join(texts(node), ","), file_.requiredChecks.emplace()));
         }},
        {"strict", [&](const YamlNode &node) { file_.isStrict = truth(node); }},
        {"report-unused-nolint", [&](const YamlNode &node) { file_.reportsUnusedNolint = truth(node); }},
        {"baseline", [&](const YamlNode &node) { file_.baseline = path(node); }},
        {"launches", [&](const YamlNode &node) { file_.launches = path(node); }},
        {"compile-commands", [&](const YamlNode &node) { file_.database = path(node); }},
        {"cuda-path", [&](const YamlNode &node) { file_.cudaPath = node.text == "none" ? node.text : path(node); }},
    });
    readKeys(root, keys);
    file_.sections.insert(file_.sections.begin(), std::move(top));
    if (!problem_.empty())
      return createStringError(problem_);
    return std::move(file_);
  }

private:
  using Keys = std::map<StringRef, std::function<void(const YamlNode &)>>;

  void fail(const YamlNode &node, const Twine &message) {
    if (problem_.empty())
      problem_ = (Twine(node.line) + ": " + message).str();
  }
  void check(const YamlNode &node, Error error) {
    if (error)
      fail(node, toString(std::move(error)));
  }
  void expected(const YamlNode &node, const char *what) {
    fail(node, (node.key.empty() ? "expected " : "'" + node.key + "' needs ") + what);
  }

  ArrayRef<YamlNode> entries(const YamlNode &node) {
    if (node.kind == Kind::Scalar || node.kind == Kind::List)
      expected(node, "lines of the form `key: value`");
    return node.kind == Kind::Map ? ArrayRef(node.children) : ArrayRef<YamlNode>();
  }

  void readKeys(const YamlNode &node, const Keys &keys) {
    for (const YamlNode &entry : entries(node))
      if (const auto key = keys.find(entry.key); key == keys.end())
        fail(entry, "unknown key '" + entry.key + "'; the nearest is '" +
                        nearestOf(entry.key, to_vector(make_first_range(keys))) + "'");
      else if (entry.kind != Kind::Null)
        key->second(entry);
  }

  std::string text(const YamlNode &node) {
    if (node.kind != Kind::Scalar)
      expected(node, "a single value");
    return node.text;
  }

  /// One value counts as a list of one.
  static ArrayRef<YamlNode> items(const YamlNode &node) {
    return node.kind == Kind::List ? ArrayRef(node.children) : ArrayRef(node);
  }

  std::vector<std::string> texts(const YamlNode &node) {
    std::vector<std::string> all;
    for (const YamlNode &item : items(node))
      all.push_back(text(item));
    return all;
  }

  unsigned number(const YamlNode &node) {
    unsigned value = 0;
    if (StringRef(text(node)).getAsInteger(10, value) || value == 0)
      expected(node, "a whole number from 1");
    return value;
  }

  bool truth(const YamlNode &node) {
    const std::optional<bool> value = yaml::parseBool(text(node));
    if (!value)
      expected(node, "true or false");
    return value.value_or(false);
  }

  std::string path(const YamlNode &node) {
    return realPathOf(sys::path::is_absolute(text(node)) ? node.text : file_.folder + "/" + node.text);
  }

  std::vector<std::string> patterns(const YamlNode &node) {
    std::vector<std::string> all;
    for (const YamlNode &item : items(node)) {
      if (Error error = GlobPattern::create(text(item)).takeError())
        fail(item, "'" + item.text + "' is not a pattern: " + toString(std::move(error)));
      // In .gitignore's syntax "./a" would match nothing, where "/a" is what is meant.
      all.push_back(item.text.starts_with("./") ? item.text.substr(1) : item.text);
    }
    return all;
  }

  Dim3 shape(const YamlNode &node) {
    const std::optional<Dim3> block = parseBlockShape(join(texts(node), ","));
    if (!block)
      expected(node, "a shape such as 256 or [32, 8], with at most 1024 threads");
    return block.value_or(Dim3());
  }

  void readChecks(const YamlNode &node, ConfigSection &section) {
    CheckSet ignored;
    for (const YamlNode &item : items(node))
      check(item, selectChecks(text(item), ignored));
    section.checks = join(texts(node), ",");
  }

  void readSeverities(const YamlNode &node, ConfigSection &section) {
    for (const YamlNode &entry : entries(node)) {
      const CheckInfo *named = findCheck(entry.key);
      if (!named)
        check(entry, unknownCheck(entry.key));
      const std::array all{Severity::Error, Severity::Warning, Severity::Note};
      const auto *const severity = find_if(all, [&](Severity each) { return entry.text == nameOf(each); });
      if (severity == all.end())
        fail(entry,
             "'" + entry.text + "' is not a severity; use error, warning or note, or turn the check off in `checks`");
      else if (named)
        section.severities[named->id] = *severity;
    }
  }

  void readThresholds(const YamlNode &node, ConfigSection &section) {
    const auto into = [&](unsigned Thresholds::*field) {
      return [&, field](const YamlNode &value) { section.thresholds.emplace_back(field, number(value)); };
    };
    readKeys(node, {{"conflict-ways", into(&Thresholds::conflictWays)},
                    {"fill-elements", into(&Thresholds::fillElements)},
                    {"sector-ratio", into(&Thresholds::sectorRatio)}});
  }

  void readFlags(const YamlNode &node, ConfigSection &section) {
    std::vector<std::string> flags = texts(node);
    if (node.kind == Kind::Scalar) {
      BumpPtrAllocator memory;
      StringSaver saver(memory);
      SmallVector<const char *> words;
      cl::TokenizeGNUCommandLine(node.text, saver, words);
      flags.assign(words.begin(), words.end());
    }
    section.flags.append(FlagTranslator(file_.folder).translateFlags(flags));
  }

  void readArchitecture(const YamlNode &node, ConfigSection &section) {
    if (!isKnownArchitecture(text(node)))
      expected(node, "a GPU architecture, such as sm_90");
    section.flags.architecture = node.text;
  }

  void readArguments(const YamlNode &node, StatedLaunches &stated) {
    for (const YamlNode &argument : entries(node)) {
      std::vector<int64_t> &values = stated.values[argument.key];
      if (items(argument).empty() || !all_of(items(argument), [&](const YamlNode &item) {
            return item.kind == Kind::Scalar && parseStatedValue(item.text, values.emplace_back());
          }))
        expected(argument, "a whole number, or a list of them");
    }
    if (stated.hasTooManyValues())
      fail(node, kTooManyValues);
  }

  void readKernels(const YamlNode &node, ConfigSection &section) {
    for (const YamlNode &kernel : entries(node)) {
      if (StringRef(kernel.key).find_first_of(":<(") != StringRef::npos)
        fail(kernel, "write the kernel's name alone, without a namespace or arguments");
      StatedLaunches &stated = section.kernels[kernel.key];
      readKeys(kernel, {{"arguments", [&](const YamlNode &value) { readArguments(value, stated); }},
                        {"block", [&](const YamlNode &value) { stated.blocks.push_back(shape(value)); }},
                        {"blocks", [&](const YamlNode &list) {
                           for (const YamlNode &value : items(list))
                             stated.blocks.push_back(shape(value));
                         }}});
    }
  }

  Keys keysOf(ConfigSection &section) {
    const auto with = [&](void (Reader::*read)(const YamlNode &, ConfigSection &)) {
      return [this, read, &section](const YamlNode &node) { (this->*read)(node, section); };
    };
    return {{"checks", with(&Reader::readChecks)},
            {"severity", with(&Reader::readSeverities)},
            {"thresholds", with(&Reader::readThresholds)},
            {"flags", with(&Reader::readFlags)},
            {"arch", with(&Reader::readArchitecture)},
            {"kernels", with(&Reader::readKernels)},
            {"block", [this, &section](const YamlNode &node) { section.block = shape(node); }}};
  }

  void readOverrides(const YamlNode &node) {
    for (const YamlNode &item : items(node)) {
      ConfigSection &section = file_.sections.emplace_back();
      Keys keys = keysOf(section);
      keys["paths"] = [&](const YamlNode &value) { section.paths = patterns(value); };
      readKeys(item, keys);
      if (section.paths.empty())
        fail(item, "an override needs `paths`");
    }
  }

  ConfigFile file_;
  std::string problem_;
};

} // namespace

Expected<ConfigFile> ConfigFile::load(const std::string &path, Sources &sources) {
  const SourceFile &source = sources.file(path);
  if (!source.problem.empty())
    return createStringError("cannot read '" + displayPath(path) + "': " + source.problem);
  Expected<YamlNode> root = parseYaml(source.text);
  Expected<ConfigFile> file = root ? Reader(sys::path::parent_path(path).str()).read(*root) : root.takeError();
  if (!file)
    return createStringError(displayPath(path) + ":" + toString(file.takeError()));
  return file;
}

} // namespace cudalint
