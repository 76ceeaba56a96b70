#include "frontend/Outline.h"

#include "frontend/RawTokens.h"
#include "frontend/TranslationUnit.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace clang;

/// By the file, and then by the offset of the opening brace.
using Braces = std::map<std::string, std::map<unsigned, SourceRange>>;

bool definesType(const DeclContext &scope) {
  return llvm::any_of(scope.decls(), [](const Decl *each) {
    const auto *record = dyn_cast<CXXRecordDecl>(each);
    return record && record->isLambda() ? definesType(*record->getLambdaCallOperator()) : isa<TagDecl>(each);
  });
}

/// Other code may depend on what a `constexpr` function computes, on the type that one returns or defines.
void addBodies(const TranslationUnit &unit, const Decl &declaration, Braces &braces) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
    for (const Decl *member : cast<DeclContext>(declaration).decls())
      addBodies(unit, *member, braces);
  const FunctionDecl *function = declaration.getAsFunction();
  const auto file = function ? braces.find(unit.placeOf(function->getLocation()).file) : braces.end();
  if (file == braces.end() || !function->doesThisDeclarationHaveABody() || !function->getBody() ||
      function->isConstexpr() || function->getDeclaredReturnType()->getContainedDeducedType() || definesType(*function))
    return;
  const SourceManager &sources = unit.context().getSourceManager();
  const SourceRange range = function->getBody()->getSourceRange();
  if (range.getBegin().isFileID() && range.getEnd().isFileID() &&
      sources.isWrittenInSameFile(range.getBegin(), range.getEnd()) &&
      unit.placeOf(range.getBegin()).file == file->first)
    file->second[sources.getFileOffset(range.getBegin())] = range;
}

/// A macro, a packing or an open `#if` outlasts the body.
bool reachesOut(StringRef body) {
  const std::string text = body.str();
  const std::vector<RawToken> tokens = rawTokensOf(text);
  int depth = 0;
  for (const auto &[token, next] : llvm::zip(tokens, llvm::drop_begin(tokens))) {
    const StringRef directive = token.startsDirective() ? next.text : "";
    depth += directive.starts_with("if") ? 1 : directive == "endif" ? -1 : 0;
    if (depth < (directive.starts_with("el") ? 1 : 0) ||
        llvm::is_contained({"define", "undef", "include"}, directive) || token.text == "pack")
      return true;
  }
  return depth != 0;
}

/// Whether the file has one of the rare ways in which a text's meaning, or its lines' numbers, depend on what precedes
/// it.
bool dependsOnPosition(FileID file, const SourceManager &sources) {
  const std::string_view text = sources.getBufferData(file);
  return sources.getSLocEntry(file).getFile().hasLineDirectives() ||
         llvm::any_of(std::array{"COUNTER__", "pop_macro", "builtin_LINE", "source_location"},
                      [&](const char *word) { return text.find(word) != std::string_view::npos; });
}

} // namespace

std::vector<Body>::const_iterator Outline::bodyFrom(const SourcePlace &place) const {
  return llvm::partition_point(
      bodies, [&](const Body &body) { return std::tie(body.file, body.lastLine) < std::tie(place.file, place.line); });
}

std::optional<SourcePlace> Outline::move(SourcePlace place, const Outline &now) const {
  const auto twinOf = [&](auto body) { return now.bodies.begin() + (body - bodies.begin()); };
  const auto next = bodyFrom(place);
  for (auto body = next; body != bodies.end() && body->holds(place); ++body)
    if (body->hash != twinOf(body)->hash)
      return std::nullopt;
  if (next != bodies.begin() && next[-1].file == place.file)
    place.line += twinOf(next - 1)->lastLine - next[-1].lastLine;
  return place;
}

Outline outlineOf(const TranslationUnit &unit, const LoweredUnit &lowered) {
  Braces braces{{unit.input().file, {}}};
  for (const LoweredKernel &kernel : lowered.kernels)
    braces[kernel.place.file];
  const SourceManager &sources = unit.context().getSourceManager();
  if (llvm::none_of(unit.userFiles(), [&](const auto &each) { return dependsOnPosition(each.second, sources); }))
    for (const Decl *declaration : unit.userDeclarations())
      addBodies(unit, *declaration, braces);

  Outline outline;
  std::string frame;
  const auto addToFrame = [&](StringRef text) { frame += std::to_string(llvm::xxh3_64bits(text)) + " "; };
  for (const std::string &path : unit.record().userFiles) {
    const StringRef text = sources.getBufferData(unit.userFiles().lookup(path));
    unsigned done = 0;
    for (const auto &[start, range] : braces[path]) {
      const StringRef body = text.slice(start, sources.getFileOffset(range.getEnd()));
      if (reachesOut(body))
        continue;
      addToFrame(text.slice(std::exchange(done, start + body.size()), start));
      outline.bodies.push_back(
          {path, unit.placeOf(range.getBegin()).line, unit.placeOf(range.getEnd()).line, llvm::xxh3_64bits(body)});
    }
    addToFrame(text.substr(done));
    addToFrame(path);
  }
  for (const SourcePlace &use : unit.lineUses())
    if (const auto body = outline.bodyFrom(use); body != outline.bodies.end() && body->holds(use))
      outline.bodies[body - outline.bodies.begin()].hash += use.line;
    else if (!braces[use.file].empty())
      addToFrame(std::to_string(use.line));
  outline.frame = llvm::xxh3_64bits(frame);
  return outline;
}

} // namespace cudalint
