#include "rewrite/EditList.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace clang;

size_t startOfLine(StringRef source, size_t offset) { return source.take_front(offset).find_last_of("\r\n") + 1; }

size_t startOfNextLine(StringRef source, size_t offset) {
  return std::min(source.find('\n', offset), source.size() - 1) + 1;
}

bool isBlank(StringRef text) { return text.trim().empty(); }

} // namespace

void EditList::refuse(const llvm::Twine &reason) {
  if (refusal_.empty())
    refusal_ = reason.str();
}

Span EditList::spanOf(SourceRange tokens) {
  const SourceManager &sources = unit_->context().getSourceManager();
  const CharSourceRange range =
      Lexer::makeFileCharRange(CharSourceRange::getTokenRange(tokens), sources, unit_->context().getLangOpts());
  if (range.isInvalid() || !unit_->isUserCode(range.getBegin())) {
    refuse(unit_->isUserCode(tokens.getBegin()) ? "it would have to change the body of a macro"
                                                : "it would have to change a library");
    return {};
  }
  return {unit_->placeOf(range.getBegin()).file, sources.getBufferData(sources.getFileID(range.getBegin())),
          sources.getFileOffset(range.getBegin()), sources.getFileOffset(range.getEnd())};
}

Span EditList::spanOfStatement(const Stmt &statement) {
  Span span = spanOf(statement.getSourceRange());
  if (const StringRef rest = span.source.substr(span.end).ltrim(); rest.starts_with(";") && !span.text().ends_with(";"))
    span.end = rest.begin() - span.source.begin() + 1;
  return span;
}

std::string EditList::textOf(const Stmt &node) { return spanOf(node.getSourceRange()).text().str(); }

std::string EditList::operandOf(const Expr &expression) {
  const Expr *written = expression.IgnoreUnlessSpelledInSource();
  const bool isTight =
      isa<ParenExpr>(expression.IgnoreImpCasts()) ||
      !isa<BinaryOperator, AbstractConditionalOperator, CXXOperatorCallExpr, UnaryOperator, CStyleCastExpr>(written);
  return isTight ? textOf(expression) : "(" + textOf(expression) + ")";
}

void EditList::replace(const Span &span, StringRef text) {
  if (span.file.empty())
    return;
  const std::string lines = llvm::join(llvm::split(text, '\n'), span.source.detectEOL());
  const Edit edit{span.file, span.begin, span.end - span.begin, lines};
  if (llvm::is_contained(edits_, edit))
    return;
  for (Edit &other : edits_) {
    if (other.file == edit.file && other.offset == edit.offset && other.length == 0) {
      other = {edit.file, edit.offset, edit.length, other.text + lines};
      return;
    }
    if (other.file == edit.file && other.offset < edit.offset + edit.length &&
        edit.offset < other.offset + other.length)
      return refuse("its edits would overlap");
  }
  edits_.push_back(edit);
}

void EditList::remove(Span span) {
  const size_t first = startOfLine(span.source, span.begin);
  const size_t next = startOfNextLine(span.source, span.end);
  if (isBlank(span.source.slice(first, span.begin)) && isBlank(span.source.slice(span.end, next))) {
    span.begin = first;
    span.end = next;
  } else {
    span.end = std::min(span.source.find_first_not_of(" \t", span.end), span.source.size());
  }
  replace(span, "");
}

void EditList::insertAbove(const Span &span, StringRef lines, bool aboveComments) {
  size_t line = startOfLine(span.source, span.begin);
  if (!isBlank(span.source.slice(line, span.begin).ltrim("\xEF\xBB\xBF")))
    return replace(span.atBegin(), (lines.trim() + " ").str());
  while (aboveComments && line > 0) {
    size_t above = startOfLine(span.source, line - span.source.detectEOL().size());
    const StringRef last = span.source.slice(above, line).trim();
    const size_t opening = last.ends_with("*/") ? span.source.take_front(line).rfind("/*") : StringRef::npos;
    above = opening == StringRef::npos ? above : startOfLine(span.source, opening);
    if (opening == StringRef::npos ? !last.starts_with("//") : !isBlank(span.source.slice(above, opening)))
      break;
    line = above;
  }
  line += line == 0 && span.source.starts_with("\xEF\xBB\xBF") ? 3 : 0;
  replace({span.file, span.source, line, line}, (lines + "\n").str());
}

StringRef EditList::indentOf(const Span &span) {
  return span.source.substr(startOfLine(span.source, span.begin)).take_while([](char c) {
    return c == ' ' || c == '\t';
  });
}

std::string EditList::indentStepOf(const Span &span) {
  const StringRef own = indentOf(span);
  for (size_t line = startOfNextLine(span.source, span.begin); line < span.source.size();
       line = startOfNextLine(span.source, line)) {
    const StringRef indent = indentOf({span.file, span.source, line});
    const StringRef before = span.source.take_front(line).rtrim();
    if (indent.size() > own.size() && indent.starts_with(own) && (before.ends_with("{") || before.ends_with(")")))
      return indent.substr(own.size()).str();
  }
  return own.starts_with("\t") ? "\t" : "    ";
}

std::string EditList::reindent(StringRef text, StringRef from, StringRef to) {
  std::string moved;
  for (auto [index, line] : llvm::enumerate(llvm::to_vector(llvm::split(text, '\n')))) {
    line.consume_back("\r");
    moved += index == 0 ? "" : "\n";
    moved += index > 0 && !line.empty() && line.consume_front(from) ? (to + line).str() : line.str();
  }
  return moved;
}

std::vector<Edit> EditList::finish() const {
  std::vector<Edit> all = edits_;
  llvm::sort(all);
  return all;
}

} // namespace cudalint
