#include "driver/workspace/Sources.h"

#include "driver/workspace/FileSearch.h"
#include "driver/workspace/PythonPrograms.h"
#include "driver/workspace/RawStrings.h"

#include <llvm/Support/MemoryBuffer.h>

namespace cudalint {

using namespace llvm;

constexpr size_t kDeepestOpenBraces = 16;

SourceFile &Sources::load(const std::string &path) {
  const auto [entry, isNew] = files_.try_emplace(path);
  if (isNew)
    entry->second = SourceFile::read(path);
  return entry->second;
}

const SourceFile &Sources::file(const std::string &path) {
  // Its cells come with its programs.
  if (isNotebook(path))
    findPrograms({path});
  return load(path);
}

const SourceScan &Sources::scan(const std::string &path) {
  const auto [entry, isNew] = scans_.try_emplace(path);
  if (isNew && !isPython(path))
    entry->second = scanSource(file(path).text);
  return entry->second;
}

void Sources::forgetPrograms(const std::string &host) {
  kernels_.erase(host);
  if (const auto found = programs_.extract(host))
    for (const std::string &program : make_first_range(found.mapped())) {
      files_.erase(program);
      scans_.erase(program);
      hosts_.erase(program);
    }
}

void Sources::replace(const std::string &path, std::string text) {
  forgetPrograms(path);
  while (imported_.contains(path) && !programs_.empty())
    forgetPrograms(std::string(programs_.begin()->first));
  files_[path] = {path, text};
  scans_.erase(path);
  fileSystem_.reset();
  replaced_[path] = std::move(text);
}

vfs::FileSystem &Sources::fileSystem() {
  if (!fileSystem_) {
    const auto memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
    for (const auto &[path, text] : replaced_)
      memory->addFile(path, 0, MemoryBuffer::getMemBuffer(text, path));
    fileSystem_ = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(vfs::getRealFileSystem());
    fileSystem_->pushOverlay(memory);
  }
  return *fileSystem_;
}

void Sources::addPrograms(const std::string &host, std::vector<EmbeddedProgram> programs) {
  // A later cell that writes a file replaces the earlier one, so it is the one to include.
  for (size_t number = programs.size(); number > 0; --number) {
    EmbeddedProgram &program = programs[number - 1];
    program.renameOwnLibraryTypes();
    // A kernel that begins here and ends elsewhere can still be listed.
    const Piece ending{"\n" + std::string(kDeepestOpenBraces, '}'), program.hostOffsetOf(UINT64_MAX)};
    if (!program.isWhole && scanSource(program.text()).kernels.empty()) {
      if (scanSource(program.text() + ending.text).kernels.empty())
        continue;
      program.pieces.push_back(ending);
      program.problem = "the string holds only a part of it";
    }
    const std::string text = program.text();
    if (program.name.empty() || programs_[host].contains(host + "/" + program.name))
      program.name = "#" + std::to_string(number) + ".cu";
    const std::string path = host + "/" + program.name;
    files_[path] = {path, text};
    hosts_[path] = host;
    programs_[host][path] = std::move(program);
  }
}

void Sources::findPrograms(const std::set<std::string> &hosts) {
  std::vector<PythonFile> scripts, unsaved;
  for (const std::string &host : hosts) {
    const StringRef text = load(host).text;
    if (!programs_.try_emplace(host).second || programAt(host) || !text.contains("__global__"))
      continue;
    if (isPython(host))
      scripts.emplace_back(host, text);
    else
      addPrograms(host, programsInRawStrings(text));
  }
  if (scripts.empty())
    return;
  for (const std::string &path : make_first_range(replaced_))
    if (isPython(path))
      unsaved.emplace_back(path, load(path).text);
  std::vector<PythonContents> all = readPython(scripts, unsaved);
  for (auto [script, contents] : zip(scripts, all)) {
    load(script.first).cellLines = std::move(contents.lines);
    imported_.insert(contents.imports.begin(), contents.imports.end());
    addPrograms(script.first, std::move(contents.programs));
  }
}

const EmbeddedPrograms &Sources::programsIn(const std::string &host) {
  findPrograms({host});
  return programs_.at(host);
}

const EmbeddedProgram *Sources::programAt(const std::string &path) const {
  const auto host = hosts_.find(path);
  return host == hosts_.end() ? nullptr : &programs_.at(host->second).at(path);
}

SourcePlace Sources::hostPlaceOf(const SourcePlace &place) {
  const EmbeddedProgram *program = programAt(place.file);
  if (!program)
    return place;
  const std::string host = hostOf(place.file);
  if (!place.line)
    return {host};
  const auto [line, column] =
      file(host).shownPositionOf(program->hostOffsetOf(file(place.file).offsetOf(place.line, place.column)));
  return {host, line, place.column ? column : 0};
}

const std::vector<WrittenKernel> &Sources::kernelsIn(const std::string &path) {
  const auto [entry, isNew] = kernels_.try_emplace(path);
  if (!isNew)
    return entry->second;
  entry->second = scan(path).kernels;
  for (const std::string &program : make_first_range(programsIn(path)))
    for (WrittenKernel kernel : scan(program).kernels) {
      for (unsigned *line : {&kernel.line, &kernel.firstLine, &kernel.lastLine})
        *line = hostPlaceOf({program, *line}).line;
      entry->second.push_back(std::move(kernel));
    }
  return entry->second;
}

} // namespace cudalint
