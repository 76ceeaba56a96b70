// Builds source edits from AST nodes, in the file's own indentation and line ends.
#pragma once

#include "core/Edit.h"
#include "frontend/TranslationUnit.h"

#include <optional>

namespace clang {
class Expr;
class Stmt;
} // namespace clang

namespace cudalint {

/// Bytes of one of the user's files.
struct Span {
  std::string file;
  llvm::StringRef source; ///< The whole file.
  size_t begin = 0, end = 0;

  llvm::StringRef text() const { return source.slice(begin, end); }
  Span atBegin() const { return {file, source, begin, begin}; }
  Span atEnd() const { return {file, source, end, end}; }
};

class EditList {
public:
  explicit EditList(const TranslationUnit &unit) : unit_(&unit) {}

  /// Where the tokens are written. Code from a macro's body is nowhere, and asking for it refuses the fix.
  Span spanOf(clang::SourceRange tokens);
  /// With the semicolon that ends it.
  Span spanOfStatement(const clang::Stmt &statement);
  std::string textOf(const clang::Stmt &node);
  /// In parentheses, unless it binds as tightly as a name does.
  std::string operandOf(const clang::Expr &expression);

  /// A line feed in `text` becomes the file's line end.
  void replace(const Span &span, llvm::StringRef text);
  /// Takes the line with it, if nothing else is on it.
  void remove(Span span);
  /// Puts `lines` on lines of their own above the span, and above the comment that introduces it if `aboveComments`.
  void insertAbove(const Span &span, llvm::StringRef lines, bool aboveComments = false);

  static llvm::StringRef indentOf(const Span &span);
  /// One level of the file's indentation, going by the lines from the span on.
  static std::string indentStepOf(const Span &span);
  /// Moves all lines but the first from one indentation to another, and ends them with line feeds.
  static std::string reindent(llvm::StringRef text, llvm::StringRef from, llvm::StringRef to);

  /// Keeps the first reason.
  void refuse(const llvm::Twine &reason);
  const std::string &refusal() const { return refusal_; }
  /// Makes the fix unsafe: it is right only if the condition holds.
  void require(const llvm::Twine &condition) { addCondition(condition_, condition.str()); }
  const std::string &condition() const { return condition_; }
  /// The edits in their order.
  std::vector<Edit> finish() const;

private:
  const TranslationUnit *unit_;
  std::vector<Edit> edits_;
  std::string refusal_, condition_;
};

} // namespace cudalint
