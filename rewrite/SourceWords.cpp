#include "rewrite/SourceWords.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cudalint {
namespace {

using namespace clang;

/// Capitals are taken for the name of another such macro.
bool isPartOfValue(const Token &token) {
  if (!token.is(tok::raw_identifier))
    return !token.isOneOf(tok::semi, tok::equal, tok::l_brace, tok::l_square, tok::period);
  const StringRef word = token.getRawIdentifier();
  return word == word.upper() || llvm::is_contained({"bool", "char", "short", "int", "long", "unsigned", "half",
                                                     "float", "double", "true", "false", "sizeof"},
                                                    word);
}

std::vector<Token> tokensOf(FileID file, const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  Lexer lexer(file, sources.getBufferOrFake(file), sources, context.getLangOpts());
  std::vector<Token> tokens;
  do
    lexer.LexFromRawLexer(tokens.emplace_back());
  while (!tokens.back().is(tok::eof));
  return tokens;
}

} // namespace

bool hasWord(ArrayRef<const Word *> words, StringRef text) {
  return llvm::any_of(words, [&](const Word *word) { return word->text == text; });
}

SourceWords::SourceWords(const TranslationUnit &unit) : unit_(unit) {
  for (const Decl *declaration : unit.userDeclarations())
    addDeclaration(*declaration);
  const SourceManager &sources = unit.context().getSourceManager();
  std::map<const char *, FileID> files;
  for (unsigned index = 0; index < sources.local_sloc_entry_size(); ++index)
    if (const SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(index); entry.isFile())
      if (const SourceLocation start = SourceLocation::getFromRawEncoding(entry.getOffset());
          start.isValid() && unit.isUserCode(start))
        files.try_emplace(sources.getCharacterData(start), sources.getFileID(start));
  for (const FileID file : llvm::make_second_range(files))
    read(file);
  for (const Word &word : words_)
    occurrences_[word.text].push_back(&word);
}

void SourceWords::addDeclaration(const Decl &declaration) {
  if (isa<NamespaceDecl, LinkageSpecDecl, EnumDecl>(declaration))
    for (const Decl *member : cast<DeclContext>(declaration).decls())
      addDeclaration(*member);
  else if (const auto *named = dyn_cast<NamedDecl>(&declaration); named && named->getIdentifier())
    declarations_[named->getName()].push_back(named->getSourceRange());
}

void SourceWords::read(FileID file) {
  const SourceManager &sources = unit_.context().getSourceManager();
  const std::string path = unit_.placeOf(sources.getLocForStartOfFile(file)).file;
  const auto regions = llvm::to_vector(llvm::make_filter_range(
      unit_.record().inactiveRegions, [&](const InactiveRegion &region) { return region.file == path; }));
  const auto isInactive = [&](const Token &token) {
    const unsigned line = regions.empty() ? 0 : sources.getSpellingLineNumber(token.getLocation());
    return llvm::any_of(regions,
                        [&](const InactiveRegion &each) { return each.firstLine < line && line < each.lastLine; });
  };
  const std::vector<Token> tokens = tokensOf(file, unit_.context());
  for (const Token *token = tokens.data(); !token->is(tok::eof); ++token) {
    if (!token->is(tok::raw_identifier))
      continue;
    const StringRef text = token->getRawIdentifier();
    const bool followsHash = token != tokens.data() && token[-1].is(tok::hash) && token[-1].isAtStartOfLine();
    const Word &word = words_.emplace_back(text, token->getLocation(), isInactive(*token),
                                           followsHash && !llvm::is_contained({"define", "undef", "pragma"}, text));
    const Token &next = token[1];
    if (word.isInactive && declarations_.contains(text) &&
        next.isOneOf(tok::equal, tok::semi, tok::l_brace, tok::comma))
      redefined_.insert(text);
    if (!followsHash || text != "define" || !next.is(tok::raw_identifier))
      continue;
    const ArrayRef<Token> body = ArrayRef(&next + 1, &tokens.back()).take_until(std::mem_fn(&Token::isAtStartOfLine));
    macros_[next.getRawIdentifier()].emplace_back(body.empty() ? SourceLocation() : body.front().getLocation(),
                                                  body.empty() ? SourceLocation() : body.back().getLocation());
    if (word.isInactive)
      redefined_.insert(next.getRawIdentifier());
    if (body.empty() || !llvm::all_of(body, isPartOfValue))
      macrosWithCode_.insert(next.getRawIdentifier());
  }
}

std::vector<const Word *> SourceWords::in(SourceRange range, Expansion expansion) const {
  const SourceManager &sources = unit_.context().getSourceManager();
  const SourceRange written = sources.getExpansionRange(range).getAsRange();
  if (written.isInvalid() || !sources.isWrittenInSameFile(written.getBegin(), written.getEnd()))
    return {};
  const auto addressOf = [](const Word &word) { return word.text.data(); };
  const char *const last = sources.getCharacterData(written.getEnd());
  std::vector<const Word *> words;
  for (auto word = std::ranges::lower_bound(words_, sources.getCharacterData(written.getBegin()), {}, addressOf);
       word != words_.end() && addressOf(*word) <= last; ++word)
    words.push_back(&*word);
  return expand(std::move(words), expansion);
}

std::vector<const Word *> SourceWords::expand(std::vector<const Word *> words, Expansion expansion) const {
  llvm::StringSet<> expanded;
  for (size_t next = 0; expansion != Expansion::None && next < words.size(); ++next)
    if (const StringRef name = words[next]->text; expanded.insert(name).second) {
      std::vector<SourceRange> definitions = macros_.lookup(name);
      if (expansion == Expansion::Declarations)
        llvm::append_range(definitions, declarations_.lookup(name));
      for (const SourceRange definition : definitions)
        llvm::append_range(words, in(definition, Expansion::None));
    }
  return words;
}

ArrayRef<const Word *> SourceWords::occurrencesOf(StringRef text) const {
  const auto found = occurrences_.find(text);
  return found == occurrences_.end() ? ArrayRef<const Word *>() : ArrayRef(found->second);
}

bool SourceWords::isInInactiveCode(StringRef text) const {
  return llvm::any_of(occurrencesOf(text), std::mem_fn(&Word::isInactive));
}

bool SourceWords::mayChange(SourceRange range) const {
  return !redefined_.empty() && llvm::any_of(in(range, Expansion::Declarations), [&](const Word *word) {
    return word->isDirective || redefined_.contains(word->text);
  });
}

SourceLocation SourceWords::otherCodeIn(const FunctionDecl &function) const {
  for (const Word *word : in({function.getLocation(), function.getEndLoc()}))
    if (word->isDirective || (redefined_.contains(word->text) && macrosWithCode_.contains(word->text)))
      return word->location;
  return {};
}

} // namespace cudalint
