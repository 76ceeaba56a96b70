#include "rewrite/SourceWords.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace clang;

std::vector<Token> tokensOf(FileID file, const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  Lexer lexer(file, sources.getBufferOrFake(file), sources, context.getLangOpts());
  std::vector<Token> tokens;
  do
    lexer.LexFromRawLexer(tokens.emplace_back());
  while (!tokens.back().is(tok::eof));
  return tokens;
}

/// `tokens` start after the macro's name.
Macro macroOf(ArrayRef<Token> tokens, bool isInactive) {
  const ArrayRef<Token> body = tokens.take_until(std::mem_fn(&Token::isAtStartOfLine));
  if (body.empty())
    return {{}, isInactive};
  return {
      {body.front().getLocation(), body.back().getLocation()}, isInactive, llvm::none_of(body, [](const Token &each) {
        return each.isOneOf(tok::semi, tok::equal, tok::l_brace, tok::l_square, tok::period);
      })};
}

} // namespace

bool hasWord(ArrayRef<const Word *> words, StringRef text) {
  return llvm::any_of(words, [&](const Word *word) { return word->text == text; });
}

SourceWords::SourceWords(const TranslationUnit &unit) : unit_(unit) {
  for (const Decl *declaration : unit.userDeclarations())
    addDeclaration(*declaration);
  for (const std::string &path : llvm::make_first_range(unit.userFiles()))
    files_.insert(path);
  for (const FileID file : llvm::make_second_range(unit.userFiles()))
    for (const std::string &header : read(file, /*isWhollyInactive=*/false))
      readHeader(header, file);
  const auto address = [](const Word &word) { return word.text.begin(); };
  std::ranges::sort(words_, {}, address);
  // File by file, so that their order does not depend on where in memory each file is.
  for (const auto &[first, count] : readFiles_)
    for (const Word &word : ArrayRef(&*std::ranges::lower_bound(words_, first, {}, address), count))
      occurrences_[word.text].push_back(&word);
}

const char *SourceWords::addressOf(SourceLocation location) const {
  return unit_.context().getSourceManager().getCharacterData(location);
}

void SourceWords::addDeclaration(const Decl &declaration) {
  if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(declaration)) {
    for (const Decl *member : cast<DeclContext>(declaration).decls())
      addDeclaration(*member);
  } else if (const auto *named = dyn_cast<NamedDecl>(&declaration); named && named->getEndLoc().isValid()) {
    declarations_[named->getNameAsString()].push_back(named);
    declarationsByEnd_[addressOf(unit_.context().getSourceManager().getExpansionRange(named->getEndLoc()).getEnd())] =
        named;
  }
}

void SourceWords::readHeader(const std::string &name, FileID includer) {
  SourceManager &sources = unit_.context().getSourceManager();
  const CompileFlags &flags = unit_.input().flags;
  std::vector<std::string> folders{
      llvm::sys::path::parent_path(unit_.placeOf(sources.getLocForStartOfFile(includer)).file).str()};
  llvm::append_range(folders, llvm::concat<const std::string>(flags.includeFolders, flags.guessedFolders));
  for (const std::string &folder : folders)
    if (const OptionalFileEntryRef entry =
            sources.getFileManager().getOptionalFileRef((llvm::Twine(folder) + "/" + name).str())) {
      const FileID file = files_.contains(realPathOf(entry->getName()))
                              ? FileID()
                              : sources.createFileID(*entry, SourceLocation(), SrcMgr::C_User);
      if (const std::string path = file.isValid() ? unit_.placeOf(sources.getLocForStartOfFile(file)).file : "";
          !path.empty() && files_.insert(path).second)
        for (const std::string &header : read(file, /*isWhollyInactive=*/true))
          readHeader(header, file);
      return;
    }
}

std::vector<std::string> SourceWords::read(FileID file, bool isWhollyInactive) {
  const SourceManager &sources = unit_.context().getSourceManager();
  const std::string path = unit_.placeOf(sources.getLocForStartOfFile(file)).file;
  const auto regions = llvm::to_vector(llvm::make_filter_range(
      unit_.record().inactiveRegions, [&](const InactiveRegion &region) { return region.file == path; }));
  const std::vector<Token> tokens = tokensOf(file, unit_.context());
  const size_t first = words_.size();
  std::vector<std::string> headers;
  bool isInDirective = false, isInactiveCodeOpen = false;
  for (const Token *token = tokens.data(); !token->is(tok::eof); ++token) {
    const unsigned line = regions.empty() ? 0 : sources.getSpellingLineNumber(token->getLocation());
    const bool isInactive = isWhollyInactive || llvm::any_of(regions, [&](const InactiveRegion &each) {
                              return each.firstLine < line && line < each.lastLine;
                            });
    isInDirective = token->isAtStartOfLine() ? token->is(tok::hash) : isInDirective;
    const bool continuesInactiveCode = isInactiveCodeOpen;
    if (!isInDirective)
      isInactiveCodeOpen = isInactive && !token->isOneOf(tok::semi, tok::l_brace, tok::r_brace);
    if (words_.size() > first) {
      words_.back().endsStatement |= token->is(tok::semi);
      words_.back().opensLaunch |= token->is(tok::lesslessless);
    }
    if (!token->is(tok::raw_identifier))
      continue;
    const StringRef text = token->getRawIdentifier();
    const Token &next = token[1];
    const bool followsHash = isInDirective && token[-1].is(tok::hash) && token[-1].isAtStartOfLine();
    words_.push_back({.text = text,
                      .location = token->getLocation(),
                      .next = next.getKind(),
                      .isInactive = isInactive,
                      .isDirective = followsHash && !llvm::is_contained({"define", "undef", "pragma"}, text),
                      .continuesInactiveCode = continuesInactiveCode});
    if (followsHash && text == "define" && next.is(tok::raw_identifier))
      macros_[next.getRawIdentifier()].push_back(macroOf({&next + 1, &tokens.back()}, isInactive));
    if (followsHash && text == "include" && isInactive && next.isOneOf(tok::string_literal, tok::less))
      headers.push_back(StringRef(addressOf(next.getLocation()) + 1)
                            .take_until([](char each) { return each == '"' || each == '>' || each == '\n'; })
                            .str());
  }
  if (words_.size() > first) {
    words_.back().endsStatement = true;
    readFiles_.emplace_back(words_[first].text.begin(), words_.size() - first);
  }
  return headers;
}

Words SourceWords::in(SourceRange range, Expansion expansion) const {
  const SourceManager &sources = unit_.context().getSourceManager();
  const SourceRange written = sources.getExpansionRange(range).getAsRange();
  if (written.isInvalid() || !sources.isWrittenInSameFile(written.getBegin(), written.getEnd()))
    return {};
  const char *const last = addressOf(written.getEnd());
  Words words;
  for (auto word = std::ranges::lower_bound(words_, addressOf(written.getBegin()), {},
                                            [](const Word &each) { return each.text.begin(); });
       word != words_.end() && word->text.begin() <= last; ++word)
    words.push_back(&*word);
  return expand(std::move(words), expansion);
}

Words SourceWords::expand(Words words, Expansion expansion) const {
  llvm::StringSet<> expanded;
  for (size_t next = 0; expansion != Expansion::None && next < words.size(); ++next)
    if (const StringRef name = words[next]->text; expanded.insert(name).second) {
      for (const Macro &macro : macrosNamed(name))
        llvm::append_range(words, in(macro.body, Expansion::None));
      if (expansion == Expansion::Declarations)
        for (const NamedDecl *declaration : declarationsNamed(name))
          llvm::append_range(words, in(declaration->getSourceRange(), Expansion::None));
    }
  return words;
}

Words SourceWords::restOfStatement(const Word &word) const {
  Words words{&word};
  while (!words.back()->endsStatement)
    words.push_back(words.back() + 1);
  return words;
}

const NamedDecl *SourceWords::declarationAround(const Word &word) const {
  const SourceManager &sources = unit_.context().getSourceManager();
  const auto found = declarationsByEnd_.lower_bound(word.text.begin());
  if (found == declarationsByEnd_.end())
    return nullptr;
  const SourceLocation begin = sources.getExpansionLoc(found->second->getBeginLoc());
  return begin.isValid() && sources.isWrittenInSameFile(begin, word.location) && begin <= word.location ? found->second
                                                                                                        : nullptr;
}

} // namespace cudalint
