#include "frontend/SourceScan.h"

#include "frontend/RawTokens.h"
#include "frontend/Respelling.h"

#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>

namespace cudalint {
namespace {

using namespace clang;

/// Reads "dim = 64, 128, params.rows = 3". Returns what is wrong with it, if anything.
std::string readValues(StringRef text, StatedLaunches &stated) {
  StatedLaunches read = stated;
  StringRef name;
  for (StringRef item : llvm::split(text, ',')) {
    if (item.contains('='))
      std::tie(name, item) = item.split('=');
    int64_t value = 0;
    if (name.trim().empty() || !parseStatedValue(item, value))
      return "write the values as values(NAME = N[, N...]), with whole numbers";
    read.values[name.trim().str()].push_back(value);
  }
  if (read.hasTooManyValues())
    return kTooManyValues;
  stated = std::move(read);
  return "";
}

class Scanner {
public:
  explicit Scanner(StringRef text)
      : text_(text), options_(rawLexingOptions()), lexer_({}, options_, text.begin(), text.begin(), text.end()) {
    lexer_.SetCommentRetentionState(true);
  }

  SourceScan scan() {
    scan_.mentionsLaunches = text_.contains("<<<") || text_.contains("cudaLaunch");
    bool isInDirective = false;
    for (next(); token_.isNot(tok::eof); next()) {
      isInDirective = token_.isAtStartOfLine() ? token_.is(tok::hash) : isInDirective;
      scan_.mentionsKernels |= spelling_ == "__global__";
      if (token_.is(tok::comment))
        readComment();
      else if (token_.is(tok::hash) && token_.isAtStartOfLine())
        readDirective();
      else if (!isInDirective)
        readCode();
    }
    return std::move(scan_);
  }

private:
  enum class State : uint8_t { Outside, InSignature, InBody };

  void next() {
    lexer_.LexFromRawLexer(token_);
    spelling_ = {lexer_.getBufferLocation() - token_.getLength(), token_.getLength()};
  }

  unsigned line() {
    for (; counted_ < static_cast<size_t>(spelling_.begin() - text_.begin()); ++counted_)
      line_ += text_[counted_] == '\n' || (text_[counted_] == '\r' && text_.data()[counted_ + 1] != '\n') ? 1 : 0;
    return line_;
  }

  void readDirective() {
    StringRef rest = StringRef(spelling_.end(), text_.end() - spelling_.end())
                         .take_until([](char c) { return c == '\n' || c == '\r'; })
                         .ltrim();
    if (!rest.consume_front("include"))
      return;
    rest = rest.ltrim();
    if (const bool isQuoted = rest.starts_with("\""); isQuoted || rest.starts_with("<")) {
      SmallString<64> name(rest.drop_front().split(isQuoted ? '"' : '>').first);
      llvm::sys::path::remove_dots(name);
      scan_.includes.push_back({name.str().str(), isQuoted});
    }
  }

  void readComment() {
    StringRef rest = spelling_.ltrim("/*! \t");
    if (!rest.consume_front("cudalint:"))
      return;
    const bool followsKernel =
        state_ == State::Outside && !scan_.kernels.empty() && scan_.kernels.back().lastLine == line();
    StatedLaunches &stated = (followsKernel ? scan_.kernels.back() : kernel_).stated;
    for (rest = rest.ltrim(); rest.starts_with("block") || rest.starts_with("values");
         rest = rest.split(')').second.ltrim(",; \t")) {
      const StringRef operands = rest.split('(').second.split(')').first;
      if (rest.starts_with("values")) {
        if (const std::string problem = readValues(operands, stated); !problem.empty())
          scan_.badComments.emplace_back(line(), problem);
      } else if (const std::optional<Dim3> shape = parseBlockShape(operands)) {
        stated.blocks.push_back(*shape);
      } else {
        scan_.badComments.emplace_back(line(), "write the shape as block(X[, Y[, Z]]), with at most 1024 threads");
      }
      // What follows a statement may be prose.
      if (const StringRef word = rest.split(')').second.ltrim(",; \t").split('(').first.rtrim();
          word != "block" && word != "values")
        break;
    }
  }

  void readCode() {
    if (spelling_ == "__global__") {
      // Alternative signatures in preprocessor branches can leave a brace open; a new kernel ends the last.
      if (state_ == State::InBody)
        finishKernel();
      state_ = State::InSignature;
      depth_ = 0;
      kernel_.firstLine = line();
    } else if (state_ == State::InSignature) {
      readSignature();
    } else if (state_ == State::InBody) {
      depth_ += token_.is(tok::l_brace) ? 1 : token_.is(tok::r_brace) ? -1 : 0;
      if (depth_ == 0)
        finishKernel();
    }
  }

  /// The name is the word before the last parenthesis, once attributes and template arguments are passed over.
  void readSignature() {
    if (token_.is(tok::l_paren) && depth_ == 0 && !isAttribute(word_)) {
      kernel_.name = word_.str();
      kernel_.line = wordLine_;
    }
    depth_ += token_.is(tok::l_paren) ? 1 : token_.is(tok::r_paren) ? -1 : 0;
    if (depth_ > 0)
      return;
    angles_ += token_.is(tok::less) ? 1 : token_.is(tok::greater) ? -1 : token_.is(tok::greatergreater) ? -2 : 0;
    if (token_.is(tok::raw_identifier) && angles_ <= 0) {
      word_ = spelling_;
      wordLine_ = line();
    }
    if (token_.isOneOf(tok::semi, tok::l_brace)) {
      state_ = token_.is(tok::l_brace) && !kernel_.name.empty() ? State::InBody : State::Outside;
      depth_ = 1;
      angles_ = 0;
    }
  }

  static bool isAttribute(StringRef word) {
    return (word.starts_with("__") && word.ends_with("__")) || word == "noexcept" || word == "requires";
  }

  void finishKernel() {
    kernel_.lastLine = line();
    scan_.kernels.push_back(std::exchange(kernel_, {}));
    state_ = State::Outside;
  }

  StringRef text_;
  LangOptions options_;
  Lexer lexer_;
  Token token_{};
  StringRef spelling_, word_;
  size_t counted_ = 0;
  unsigned line_ = 1, wordLine_ = 0;
  State state_ = State::Outside;
  int depth_ = 0, angles_ = 0;
  WrittenKernel kernel_;
  SourceScan scan_;
};

} // namespace

SourceScan scanSource(StringRef text) {
  const std::optional<std::string> respelled = respell(text);
  return Scanner(respelled ? *respelled : text).scan();
}

bool mayDefineFunction(StringRef text, StringRef name) {
  if (!text.contains(name))
    return false;
  const std::vector<RawToken> tokens = rawTokensOf(text);
  for (ArrayRef<RawToken> rest = tokens; rest.size() > 1; rest = rest.drop_front()) {
    if (rest[0].text != name || (name != "operator" && rest[1].text != "(" && rest[1].text != "<"))
      continue;
    int depth = 0;
    for (const auto &[token, next] : llvm::zip(rest, rest.drop_front())) {
      depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
      if (token.text == ";" || depth < 0)
        break;
      if (token.text == ")" && depth == 0 && llvm::is_contained({"{", ":", "const", "noexcept", "->"}, next.text))
        return true;
    }
  }
  return false;
}

bool parseStatedValue(StringRef text, int64_t &value) {
  text = text.trim();
  value = text == "true" ? 1 : 0;
  return text == "true" || text == "false" || !text.getAsInteger(10, value);
}

std::optional<Dim3> parseBlockShape(StringRef text) {
  SmallVector<StringRef> parts;
  text.split(parts, ',');
  std::array<uint32_t, 3> sizes{1, 1, 1};
  for (const auto &[axis, part] : llvm::enumerate(parts))
    if (axis >= sizes.size() || part.trim().getAsInteger(10, sizes[axis]))
      return std::nullopt;
  const Dim3 shape{sizes[0], sizes[1], sizes[2]};
  return shape.isValidBlock() ? std::optional(shape) : std::nullopt;
}

} // namespace cudalint
