// The files that are open in an editor. It lints one at a time in a child process, which it stops if its work goes
// stale.
#pragma once

#include "driver/engine/Workers.h"
#include "driver/server/Review.h"

#include <llvm/ADT/FunctionExtras.h>

namespace cudalint {

struct Document {
  llvm::lsp::URIForFile uri;
  int64_t version = 0;
  std::string path; ///< Its real path.
  std::string text;
  Review review;
  /// When it last became stale, counted in changes. It is 0 while the review is of the present texts.
  uint64_t staleSince = 0;
  /// Each is called once, with the next review, or with an empty one if the text changes first.
  std::vector<llvm::unique_function<void(const Review &)>> waiting;
};

using OpenDocuments = std::map<llvm::lsp::URIForFile, Document>;
/// Called in the child.
using LintDocument = std::function<Review(const Document &, const OpenDocuments &)>;

class Documents {
public:
  Documents(LintDocument lint, std::function<void(const Document &)> publish)
      : lint_(std::move(lint)), publish_(std::move(publish)) {}

  /// Null unless it is open.
  Document *find(const llvm::lsp::URIForFile &uri);
  /// Opens it, if it is not open.
  void update(const llvm::lsp::URIForFile &uri, int64_t version, std::string text);
  void close(const llvm::lsp::URIForFile &uri);
  /// For a change on the disk, which may be to the configuration.
  void lintAllAgain();
  /// Lints stale documents, the newest first, and returns as soon as the file descriptor has something to read.
  void workUntilReadable(int input);

private:
  void markStale(Document &document);
  void noteChange(Document &changed);
  void startNext();
  void finish(llvm::Expected<std::string> bytes);

  LintDocument lint_;
  std::function<void(const Document &)> publish_;
  OpenDocuments open_;
  uint64_t changes_ = 0;
  std::optional<Worker> worker_;
  Document *current_ = nullptr; ///< The worker's.
};

} // namespace cudalint
