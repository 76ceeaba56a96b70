#include "driver/workspace/PythonPrograms.h"

#include "driver/workspace/Tool.h"
#include "frontend/Environment.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/JSON.h>

namespace cudalint {

using namespace llvm;

/// Code that Python could not read.
struct UnreadCode {
  uint64_t offset = 0, end = 0;
  std::string reason;
};

// NOLINTBEGIN(misc-use-anonymous-namespace): JSON's templates find these only beside their types.
static bool fromJSON(const json::Value &value, UnreadCode &code, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("offset", code.offset) && fields.map("end", code.end) &&
         fields.map("reason", code.reason);
}

static bool fromJSON(const json::Value &value, Piece &piece, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("text", piece.text) && fields.map("offset", piece.offset) &&
         fields.map("length", piece.length) && fields.map("quoting", piece.quoting);
}

static bool fromJSON(const json::Value &value, CellLine &line, json::Path path) {
  json::ObjectMapper fields(value, path);
  unsigned cell = 0;
  const bool isValid = fields && fields.map("cell", cell) && fields.map("line", line.number) &&
                       fields.map("offset", line.offset) && fields.map("text", line.text);
  line.number += cell * kMostCellLines;
  return isValid;
}

static bool fromJSON(const json::Value &value, EmbeddedProgram &program, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", program.name) && fields.map("pieces", program.pieces) &&
         fields.map("quotings", program.quotings) && fields.map("options", program.options) &&
         fields.map("isWhole", program.isWhole) && fields.map("problem", program.problem) &&
         fields.map("problemOffset", program.problemOffset) && fields.map("doubt", program.doubt) &&
         fields.map("hasUnseenUse", program.hasUnseenUse) && fields.map("variables", program.variables);
}
// NOLINTEND(misc-use-anonymous-namespace)

namespace {

/// Adds the signature of each kernel, so that it can be listed.
void addUnread(StringRef host, const UnreadCode &code, std::vector<EmbeddedProgram> &programs) {
  StringRef rest = host.slice(code.offset, code.end);
  for (; !(rest = rest.substr(rest.find("__global__"))).empty(); rest = rest.drop_front()) {
    EmbeddedProgram &program = programs.emplace_back(programAt(host, rest.take_front(rest.find_first_of(";{"))));
    program.pieces.push_back({"{}", program.pieces[0].offset});
    program.problem = code.reason;
  }
}

Expected<json::Value> runReader(ArrayRef<PythonFile> files, ArrayRef<PythonFile> unsaved) {
  std::string input;
  for (const auto &[mark, group] : {std::pair("", unsaved), std::pair("read", files)})
    for (const auto &[path, text] : group)
      input += join_items('\0', mark, path, text, "");
  Expected<Environment> environment = findEnvironment("none");
  // With -I and -S, it imports nothing from the working folder, PYTHONPATH or any installed package.
  Expected<std::string> output = environment
                                     ? runTool({"python3", "-I", "-S", "-B", environment->resources + "/python"}, input)
                                     : environment.takeError();
  return output ? json::parse(*output) : output.takeError();
}

} // namespace

std::vector<PythonContents> readPython(ArrayRef<PythonFile> files, ArrayRef<PythonFile> unsaved) {
  std::vector<PythonContents> all(files.size());
  json::Value results = nullptr;
  const std::string failure = toString(runReader(files, unsaved).moveInto(results));
  const json::Array *each = results.getAsArray();
  for (const auto &[index, contents] : enumerate(all)) {
    const StringRef text = files[index].second;
    std::vector<UnreadCode> unread;
    json::Path::Root root;
    if (json::ObjectMapper fields(each && index < each->size() ? (*each)[index] : results, root);
        !fields || !fields.map("programs", contents.programs) || !fields.map("lines", contents.lines) ||
        !fields.map("imports", contents.imports) || !fields.map("unread", unread)) {
      contents = {};
      unread = {{0, text.size(),
                 "Python code could not be read: " + (failure.empty() ? toString(root.getError()) : failure)}};
    }
    for (const UnreadCode &code : unread)
      addUnread(text, code, contents.programs);
  }
  return all;
}

} // namespace cudalint
