#include "driver/workspace/LaunchFile.h"

#include "core/Files.h"
#include "core/Paths.h"
#include "core/YamlTraits.h"

#include <llvm/Support/Path.h>

#include <filesystem>

namespace cudalint {
namespace {

constexpr unsigned kLaunchFileVersion = 1;

struct LaunchFile {
  unsigned version = 0;
  std::vector<ObservedLaunch> launches;
};

} // namespace
} // namespace cudalint

LLVM_YAML_IS_SEQUENCE_VECTOR(cudalint::ObservedLaunch)
LLVM_YAML_IS_STRING_MAP(std::string)

template <> struct llvm::yaml::MappingTraits<cudalint::ObservedLaunch> {
  static void mapping(IO &io, cudalint::ObservedLaunch &launch) {
    io.mapRequired("file", launch.file);
    io.mapOptional("kernel", launch.instantiation);
    io.mapRequired("symbol", launch.symbol);
    io.mapRequired("grid", launch.grid);
    io.mapRequired("block", launch.block);
    io.mapOptional("shared-bytes", launch.sharedBytes, 0U);
    io.mapOptional("arguments", launch.arguments);
  }
  static std::string validate(IO &, cudalint::ObservedLaunch &launch) {
    for (const auto &[name, value] : launch.arguments)
      if (double number = 0; value.empty() || !to_float(value, number))
        return "the argument '" + name + "' needs a number";
    return launch.block.isValidBlock() ? "" : "a block has at most 1024 threads";
  }
};

template <> struct llvm::yaml::MappingTraits<cudalint::LaunchFile> {
  static void mapping(IO &io, cudalint::LaunchFile &file) {
    if (cudalint::mapVersion(io, file.version, cudalint::kLaunchFileVersion))
      io.mapRequired("launches", file.launches);
  }
};

namespace cudalint {

using namespace llvm;

static std::string folderOf(const std::string &path) { return realPathOf(sys::path::parent_path(realPathOf(path))); }

Expected<std::vector<ObservedLaunch>> readLaunchFile(const std::string &path) {
  Expected<std::string> text = readWholeFile(path);
  if (!text)
    return text.takeError();
  Expected<LaunchFile> file = parseYaml<LaunchFile>(*text);
  if (!file || file->version != kLaunchFileVersion)
    return createStringError(
        path + " is not a file of launches: " + (file ? "it has no 'version'" : toString(file.takeError())));
  for (ObservedLaunch &launch : file->launches)
    launch.file = realPathOf((std::filesystem::path(folderOf(path)) / launch.file).string());
  return file->launches;
}

Error writeLaunchFile(const std::string &path, std::vector<ObservedLaunch> launches) {
  stable_sort(launches, [](const ObservedLaunch &a, const ObservedLaunch &b) {
    return std::tie(a.file, a.symbol) < std::tie(b.file, b.symbol);
  });
  for (ObservedLaunch &launch : launches)
    launch.file = std::filesystem::path(launch.file).lexically_relative(folderOf(path)).string();
  std::string text =
      "# Launches that `cudalint validate --run` saw. Name this file under `launches` in .cudalint.yaml.\n";
  raw_string_ostream stream(text);
  LaunchFile file{kLaunchFileVersion, std::move(launches)};
  yaml::Output out(stream);
  out << file;
  return writeWholeFile(realPathOf(path), text);
}

std::vector<ObservedLaunch> mergeLaunches(std::vector<ObservedLaunch> older, ArrayRef<ObservedLaunch> newer) {
  std::erase_if(older, [&](const ObservedLaunch &old) {
    return any_of(newer,
                  [&](const ObservedLaunch &each) { return each.file == old.file && each.symbol == old.symbol; });
  });
  append_range(older, newer);
  return older;
}

} // namespace cudalint
