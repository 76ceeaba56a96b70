#include "frontend/CompileDatabase.h"

#include "core/Files.h"
#include "core/Paths.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/Path.h>

#include <set>

namespace cudalint {

using namespace llvm;

namespace {

constexpr StringLiteral kFileName = "/compile_commands.json";

struct Command {
  std::string folder, file;
  std::vector<std::string> words;
};

/// Build tools add members of their own, which are passed over.
bool fromJSON(const json::Value &value, Command &command, json::Path path) {
  json::ObjectMapper mapper(value, path);
  if (!mapper || !mapper.map("directory", command.folder) || !mapper.map("file", command.file))
    return false;
  if (value.getAsObject()->get("arguments"))
    return mapper.map("arguments", command.words);
  std::string line;
  if (!mapper.map("command", line))
    return false;
  command.words = wordsOfCommand(line);
  return true;
}

} // namespace

Expected<CompileDatabase> CompileDatabase::load(StringRef path, vfs::FileSystem &files) {
  const std::string file = isFolder(files, path) ? (path + kFileName).str() : path.str();
  const auto bytes = files.getBufferForFile(file);
  if (!bytes)
    return createStringError("cannot read '" + file + "': " + bytes.getError().message());
  StringRef text = (*bytes)->getBuffer();
  text.consume_front("\xEF\xBB\xBF");
  Expected<json::Value> parsed = json::parse(json::isUTF8(text) ? text.str() : json::fixUTF8(text));
  if (!parsed)
    return createStringError("'" + file + "' is not valid JSON: " + toString(parsed.takeError()));
  std::vector<Command> commands;
  if (json::Path::Root root("commands"); !fromJSON(*parsed, commands, root))
    return createStringError("'" + file + "' is not a compile database: " + toString(root.getError()));

  CompileDatabase database;
  for (const Command &command : commands) {
    SmallString<256> folder(command.folder);
    sys::path::make_absolute(sys::path::parent_path(realPathOf(file)), folder);
    SmallString<256> source(command.file);
    sys::path::make_absolute(folder, source);
    CompileFlags flags = FlagTranslator(folder.str().str()).translateCommand(command.words);
    if (flags.isCuda || source.ends_with(".cu"))
      database.files_.try_emplace(realPathOf(source), std::move(flags));
  }
  return database;
}

std::string CompileDatabase::findIn(StringRef root, vfs::FileSystem &files) {
  std::set<std::string> builds;
  std::error_code error;
  for (const char *parent : {"", "/build", "/out", "/out/build"})
    for (vfs::directory_iterator entry = files.dir_begin(root + parent, error), end; entry != end && !error;
         entry.increment(error))
      if (*parent || sys::path::filename(entry->path()).contains("build"))
        builds.insert(entry->path().str());
  std::vector<std::string> folders{root.str(), (root + "/build").str(), (root + "/out").str()};
  append_range(folders, builds);
  const auto found = find_if(folders, [&](const std::string &folder) { return files.exists(folder + kFileName); });
  return found == folders.end() ? "" : *found;
}

const CompileFlags *CompileDatabase::flagsFor(StringRef file) const {
  if (const auto own = files_.find(file); own != files_.end())
    return &own->second;
  const auto nearest = max_element(
      files_, [&](const auto &a, const auto &b) { return sharedDepth(a.first, file) < sharedDepth(b.first, file); });
  return nearest == files_.end() ? nullptr : &nearest->second;
}

} // namespace cudalint
