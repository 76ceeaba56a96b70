#include "driver/server/Documents.h"

#include <llvm/Support/FormatVariadic.h>

#include <poll.h>

namespace cudalint {

using namespace llvm;

Document *Documents::find(const lsp::URIForFile &uri) {
  const auto found = open_.find(uri);
  return found == open_.end() ? nullptr : &found->second;
}

void Documents::markStale(Document &document) {
  document.staleSince = ++changes_;
  // Whatever it is linting may have read the old text, and the newest change comes first.
  worker_.reset();
}

void Documents::noteChange(Document &changed) {
  for (auto &answer : std::exchange(changed.waiting, {}))
    answer({});
  for (Document &document : make_second_range(open_))
    if (is_contained(document.review.files, changed.path))
      markStale(document);
  markStale(changed);
}

void Documents::update(const lsp::URIForFile &uri, int64_t version, std::string text) {
  Document &document = open_[uri];
  document.uri = uri;
  document.version = version;
  document.path = realPathOf(uri.file());
  document.text = std::move(text);
  noteChange(document);
}

void Documents::close(const lsp::URIForFile &uri) {
  if (Document *document = find(uri)) {
    noteChange(*document);
    document->review = {};
    publish_(*document);
    open_.erase(uri);
  }
}

void Documents::lintAllAgain() {
  for (Document &document : make_second_range(open_))
    markStale(document);
}

void Documents::startNext() {
  current_ = nullptr;
  for (Document &document : make_second_range(open_))
    if (document.staleSince > (current_ ? current_->staleSince : 0))
      current_ = &document;
  // The limits are for the workers that it starts in turn.
  if (current_)
    worker_.emplace(WorkerLimits{.seconds = 0, .megabytes = 0},
                    [&](WorkerChannel &) { return formatv("{0}", toJSON(lint_(*current_, open_))).str(); });
}

void Documents::finish(Expected<std::string> bytes) {
  worker_.reset();
  Expected<Review> review = bytes ? json::parse<Review>(*bytes) : bytes.takeError();
  current_->review = review ? std::move(*review) : reviewOf(review.takeError());
  current_->staleSince = 0;
  publish_(*current_);
  for (auto &answer : std::exchange(current_->waiting, {}))
    answer(current_->review);
}

void Documents::workUntilReadable(int input) {
  std::array<pollfd, 2> files{{{input, POLLIN, 0}, {-1, POLLIN, 0}}};
  // A burst of changes is read before any work starts.
  for (poll(files.data(), 1, 0); !files[0].revents;) {
    if (!worker_)
      startNext();
    files[1].fd = worker_ ? worker_->pipe() : -1;
    const bool hasFailed = worker_ && files[1].fd < 0;
    poll(files.data(), files.size(), hasFailed ? 0 : -1);
    if (auto result = worker_ && (hasFailed || files[1].revents) ? worker_->advance() : std::nullopt)
      finish(std::move(*result));
  }
}

} // namespace cudalint
