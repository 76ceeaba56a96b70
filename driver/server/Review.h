// What an editor shows for one open file: diagnostics, each with its fix and its picture, in the protocol's terms.
#pragma once

#include "driver/engine/Report.h"

#include <llvm/Support/JSON.h>
#include <llvm/Support/LSP/Protocol.h>

namespace cudalint {

struct Mark {
  llvm::lsp::Range range;
  llvm::json::Value diagnostic = nullptr;
  llvm::json::Value action = nullptr; ///< Null if there is no fix.
  std::string hover;                  ///< Markdown. Empty if there is nothing to draw.
};

struct Review {
  std::vector<Mark> marks;
  std::vector<std::string> files; ///< A change to one of these may change the marks.
};

/// The marks of the file at `path`, which the editor knows as `uri`.
Review reviewOf(const Report &report, const std::string &path, const llvm::lsp::URIForFile &uri, Sources &sources);
/// One mark at the top of a file that could not be linted.
Review reviewOf(llvm::Error failure);

llvm::json::Value toJSON(const Mark &mark);
llvm::json::Value toJSON(const Review &review);
bool fromJSON(const llvm::json::Value &value, Mark &mark, llvm::json::Path path);
bool fromJSON(const llvm::json::Value &value, Review &review, llvm::json::Path path);

} // namespace cudalint
