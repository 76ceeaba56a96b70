#include "frontend/Respelling.h"

#include "frontend/RawTokens.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/MemoryBuffer.h>

namespace cudalint {
namespace {

using namespace llvm;

bool isLineEnd(char each) { return each == '\n' || each == '\r'; }

/// Spares nearly all files the lexer. `std::string_view` finds short words several times as fast as `StringRef`.
bool mayNeedRespelling(std::string_view text) {
  const auto has = [text](std::string_view start, function_ref<bool(StringRef)> isRest) {
    for (size_t at = text.find(start); at != StringRef::npos; at = text.find(start, at + 1))
      if (isRest(text.substr(at + start.size())))
        return true;
    return false;
  };
  const auto isSpacedFrom = [](char next) {
    return [next](StringRef rest) { return !rest.starts_with(next) && rest.ltrim().starts_with(next); };
  };
  return has("<<", isSpacedFrom('<')) || (text.find("<<<") != std::string_view::npos && has(">>", isSpacedFrom('>'))) ||
         has("include", [](StringRef rest) { return rest.take_until(isLineEnd).contains('\\'); }) ||
         (text.find("extern") != std::string_view::npos &&
          has("__shared__", [](StringRef rest) { return !rest.split(';').first.contains("[]"); })) ||
         (text.find("asm") != std::string_view::npos && has(")", isSpacedFrom('"')));
}

/// Such as `extern __shared__ float tile[32]`.
bool declaresSizedShared(const RawToken &beforeExtern, ArrayRef<RawToken> tokens) {
  bool isShared = beforeExtern.text == "__shared__";
  for (const auto &[token, next] : zip(tokens, tokens.drop_front())) {
    if (token.text == "{" || (token.text == "[" && next.text == "]"))
      return false;
    isShared |= token.text == "__shared__";
    if (next.text == ";")
      return isShared && token.text != ")";
  }
  return false;
}

/// Such as `"r"(`.
bool startsOperand(ArrayRef<RawToken> tokens) {
  return tokens.size() > 1 && tokens[0].text.starts_with('"') && tokens[1].text == "(";
}

class Respeller {
public:
  explicit Respeller(StringRef text) : original_(text), text_(text.str()) {}

  std::string run(Compilation compilation) {
    const std::vector<RawToken> tokens = rawTokensOf(original_);
    bool isInLaunch = false, isInDirective = false;
    RawToken before;
    for (ArrayRef<RawToken> rest = tokens; rest.size() > 2; before = rest[0], rest = rest.drop_front()) {
      const RawToken &token = rest[0], &next = rest[1];
      isInDirective = token.startsLine ? token.startsDirective() : isInDirective;
      isInLaunch &= token.text != ";";
      if (token.text == "extern" && compilation == Compilation::WholeProgram && !isInDirective &&
          declaresSizedShared(before, rest)) {
        copy(StringRef("static"), copyOf(token.text.begin()));
      } else if (token.startsDirective() && next.text == "include") {
        turnSlashes(rest[2]);
      } else if (token.text == "<<" && next.text == "<" && before.text != "operator") {
        join(token, next);
        isInLaunch = true;
      } else if (isInLaunch && token.text == ">>" && next.text == ">" && rest[2].text == "(") {
        join(token, next);
      } else if (startsOperand(rest)) {
        separateFromNextOperand(rest.drop_front());
      }
    }
    return std::move(text_);
  }

private:
  char *copyOf(const char *byte) { return &text_[byte - original_.begin()]; }

  /// Moves the third chevron ahead of the space before it.
  void join(const RawToken &pair, const RawToken &single) {
    std::rotate(copyOf(pair.text.end()), copyOf(single.text.begin()), copyOf(single.text.end()));
  }

  void turnSlashes(const RawToken &first) {
    const StringRef name = first.text == "<"
                               ? original_.substr(first.text.begin() - original_.begin()).take_until([](char each) {
                                   return each == '>' || isLineEnd(each);
                                 })
                               : first.text;
    std::replace(copyOf(name.begin()), copyOf(name.end()), '\\', '/');
  }

  /// `tokens` start at the parenthesis of an operand.
  void separateFromNextOperand(ArrayRef<RawToken> tokens) {
    int depth = 0;
    tokens = tokens.drop_until([&](const RawToken &each) {
      return (depth += each.text == "(" ? 1 : each.text == ")" ? -1 : 0) == 0;
    });
    if (tokens.empty() || !startsOperand(tokens.drop_front()))
      return;
    if (char *space = copyOf(tokens[1].text.begin() - 1); *space == ' ' || *space == '\t')
      *space = ',';
  }

  StringRef original_;
  std::string text_;
};

class RespelledFile : public vfs::File {
public:
  RespelledFile(std::unique_ptr<File> file, Compilation compilation)
      : file_(std::move(file)), compilation_(compilation) {}

  ErrorOr<vfs::Status> status() override { return file_->status(); }
  ErrorOr<std::string> getName() override { return file_->getName(); }
  std::error_code close() override { return file_->close(); }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t size, bool, bool isVolatile) override {
    const auto saved = file_->getBuffer(name, size, /*RequiresNullTerminator=*/true, isVolatile);
    if (!saved)
      return saved.getError();
    return respelledCopyOf((*saved)->getBuffer(), name, compilation_);
  }

private:
  std::unique_ptr<File> file_;
  Compilation compilation_;
};

} // namespace

std::optional<std::string> respell(StringRef text, Compilation compilation) {
  if (!mayNeedRespelling(text))
    return std::nullopt;
  std::string respelled = Respeller(text).run(compilation);
  return respelled == text ? std::nullopt : std::optional(std::move(respelled));
}

std::unique_ptr<MemoryBuffer> respelledCopyOf(StringRef text, const Twine &name, Compilation compilation) {
  const std::optional<std::string> respelled = respell(text, compilation);
  return MemoryBuffer::getMemBufferCopy(respelled ? *respelled : text, name);
}

std::unique_ptr<vfs::File> respelled(std::unique_ptr<vfs::File> file, Compilation compilation) {
  return std::make_unique<RespelledFile>(std::move(file), compilation);
}

} // namespace cudalint
