#include "driver/server/Server.h"

#include "core/Version.h"

#include <llvm/Support/LSP/Transport.h>

#include <unistd.h>

namespace cudalint {
namespace {

using namespace llvm;
using json::Array;
using json::Object;
using Reply = lsp::Callback<json::Value>;

/// Lets the documents work while no message comes. The server so needs no thread, which would make `fork` unsafe.
class WorkingInput : public lsp::JSONTransportInput {
public:
  /// A buffer could hold a message that `poll` does not see.
  explicit WorkingInput(Documents &documents) : documents_(documents) {
    std::ignore = setvbuf(stdin, nullptr, _IONBF, 0);
  }

  bool hasError() const override { return file_.hasError(); }
  bool isEndOfInput() const override { return file_.isEndOfInput(); }
  LogicalResult readDelimitedMessage(std::string &) override { return failure(); }
  LogicalResult readStandardMessage(std::string &message) override {
    documents_.workUntilReadable(STDIN_FILENO);
    return file_.readStandardMessage(message);
  }

private:
  Documents &documents_;
  lsp::JSONTransportInputOverFile file_{stdin};
};

/// What a hover and a code action ask. LLVM's own types refuse a whole request for any URI in it that is not a file's.
struct Question {
  lsp::URIForFile uri;
  lsp::Position position;
  lsp::Range range;
  std::vector<std::string> kinds; ///< Of the actions that are wanted. With none, all are.
};

bool fromJSON(const json::Value &value, Question &question, json::Path path) {
  const Object *fields = value.getAsObject();
  const Object *document = fields ? fields->getObject("textDocument") : nullptr;
  if (!document)
    return false;
  question.uri =
      expectedToOptional(lsp::URIForFile::fromURI(document->getString("uri").value_or(""))).value_or(question.uri);
  const json::Value *context = fields->get("context");
  json::ObjectMapper own(value, path);
  return own.mapOptional("position", question.position) && own.mapOptional("range", question.range) &&
         (!context || !context->getAsObject() || !context->getAsObject()->getArray("only") ||
          json::ObjectMapper(*context, path).map("only", question.kinds));
}

/// Some editors ask about a cursor, and others about whole lines.
bool sharesLine(const lsp::Range &a, const lsp::Range &b) {
  return a.start.line <= b.end.line && b.start.line <= a.end.line;
}

class Server {
public:
  explicit Server(LintDocument lint)
      : documents_(std::move(lint), [this](const Document &document) { publish(document); }),
        transport_(std::make_unique<WorkingInput>(documents_), outs()) {}

  bool run() {
    lsp::MessageHandler handler(transport_);
    handler.method("initialize", this, &Server::initialize);
    handler.method("shutdown", this, &Server::shutDown);
    handler.method("textDocument/codeAction", this, &Server::listActions);
    handler.method("textDocument/hover", this, &Server::hover);
    handler.notification("textDocument/didOpen", this, &Server::open);
    handler.notification("textDocument/didChange", this, &Server::change);
    handler.notification("textDocument/didClose", this, &Server::close);
    handler.notification("textDocument/didSave", this, &Server::noteDiskChange);
    handler.notification("workspace/didChangeWatchedFiles", this, &Server::noteDiskChange);
    return !errorToBool(transport_.run(handler)) && isShutDown_;
  }

private:
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): the handler takes members.
  void initialize(const lsp::NoParams &, Reply reply) {
    const Object sync{
        {"openClose", true}, {"change", static_cast<int>(lsp::TextDocumentSyncKind::Full)}, {"save", true}};
    reply(Object{{"serverInfo", Object{{"name", "cudalint"}, {"version", version()}}},
                 {"capabilities", Object{{"textDocumentSync", Object(sync)},
                                         {"codeActionProvider", Object{{"codeActionKinds", Array{"quickfix"}}}},
                                         {"hoverProvider", true}}}});
  }

  void shutDown(const lsp::NoParams &, Reply reply) {
    isShutDown_ = true;
    reply(nullptr);
  }

  void open(const lsp::DidOpenTextDocumentParams &opened) {
    documents_.update(opened.textDocument.uri, opened.textDocument.version, opened.textDocument.text);
  }

  void change(const lsp::DidChangeTextDocumentParams &changed) {
    if (!changed.contentChanges.empty())
      documents_.update(changed.textDocument.uri, changed.textDocument.version, changed.contentChanges.back().text);
  }

  void close(const lsp::DidCloseTextDocumentParams &closed) { documents_.close(closed.textDocument.uri); }
  void noteDiskChange(const lsp::NoParams &) { documents_.lintAllAgain(); }

  void publish(const Document &document) {
    Array diagnostics;
    for (const Mark &mark : document.review.marks)
      diagnostics.push_back(mark.diagnostic);
    transport_.notify(
        "textDocument/publishDiagnostics",
        Object{{"uri", document.uri}, {"version", document.version}, {"diagnostics", std::move(diagnostics)}});
  }

  /// The edits must be for the present text, so the answer waits for its review.
  void listActions(const Question &request, Reply reply) {
    auto answer = [range = request.range, reply = std::move(reply)](const Review &review) mutable {
      Array actions;
      for (const Mark &mark : review.marks)
        if (const Object *action = mark.action.getAsObject();
            action && sharesLine(mark.range, range) && none_of(actions, [&](const json::Value &other) {
              return *other.getAsObject()->get("edit") == *action->get("edit");
            }))
          actions.push_back(mark.action);
      reply(std::move(actions));
    };
    Document *document = documents_.find(request.uri);
    if (!document || (!request.kinds.empty() && !is_contained(request.kinds, "quickfix")))
      answer({});
    else if (document->staleSince)
      document->waiting.emplace_back(std::move(answer));
    else
      answer(document->review);
  }

  /// It does not wait, since an editor shows nothing until all of its servers have answered.
  void hover(const Question &request, Reply reply) {
    const Document *document = documents_.find(request.uri);
    for (const Mark &mark : document && !document->staleSince ? ArrayRef(document->review.marks) : ArrayRef<Mark>())
      if (!mark.hover.empty() && mark.range.contains(request.position))
        return reply(
            Object{{"range", mark.range}, {"contents", lsp::MarkupContent{lsp::MarkupKind::Markdown, mark.hover}}});
    reply(nullptr);
  }

  Documents documents_;
  lsp::JSONTransport transport_;
  bool isShutDown_ = false;
};

} // namespace

bool serveEditor(LintDocument lint) { return Server(std::move(lint)).run(); }

} // namespace cudalint
