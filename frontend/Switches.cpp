#include "frontend/Switches.h"

#include "frontend/RawTokens.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/HeaderSearch.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringSet.h>

namespace cudalint {
namespace {

using namespace clang;
using Macros = std::set<std::string>;
/// Any one of these sets activates the code. There is none for code that no macro can activate.
using Choices = std::vector<Macros>;

constexpr size_t kMostChoices = 8;

/// A CUDA build defines neither the compiler's own macros nor those that choose another platform.
bool mayBeSwitch(StringRef name) {
  SmallVector<StringRef> words;
  name.split(words, '_');
  return !name.starts_with("_") && llvm::none_of(words, [](StringRef word) {
    return llvm::is_contained({"HIP", "ROCM", "AMD", "MUSA", "SYCL", "OPENCL", "WIN32", "WIN64", "DOXYGEN"}, word);
  });
}

Choices both(const Choices &outer, const Choices &inner) {
  Choices choices;
  for (const Macros &first : outer)
    for (Macros second : inner)
      if (second.insert(first.begin(), first.end()); choices.size() < kMostChoices)
        choices.push_back(std::move(second));
  return choices;
}

/// Going by its neighbours, since code that is left out cannot be parsed.
bool isDeclared(const RawToken &before, const RawToken &after, bool isInEnum) {
  if (llvm::is_contained({"struct", "class", "union", "enum", "namespace", "concept"}, before.text))
    return true;
  if (isInEnum && llvm::is_contained({"{", ","}, before.text))
    return true;
  const bool followsType = before.isWord ? !llvm::is_contained({"return", "else", "new", "throw", "do"}, before.text)
                                         : llvm::is_contained({"*", "&", ">", "}"}, before.text);
  return followsType && llvm::is_contained({"(", "=", ";", "[", "{", ","}, after.text);
}

class SwitchFinder {
public:
  SwitchFinder(const TranslationUnit &unit, std::set<std::string> &headersRead)
      : unit_(unit), headersRead_(headersRead), preprocessor_(unit.compiler().getPreprocessor()) {
    for (const ParseError &error : unit.record().errors)
      if (!error.missingName.empty())
        missing_.insert(error.missingName);
  }

  Choices find() {
    if (missing_.empty())
      return {};
    for (const InactiveRegion &region : unit_.record().inactiveRegions)
      if (const OptionalFileEntryRef file = preprocessor_.getFileManager().getOptionalFileRef(region.file)) {
        SourceManager &sources = preprocessor_.getSourceManager();
        const FileID id = unit_.userFiles().lookup(region.file);
        const auto offsetOf = [&](unsigned line) {
          return sources.getFileOffset(sources.translateLineCol(id, line, 1));
        };
        read(sources.getBufferData(id).slice(offsetOf(region.firstLine), offsetOf(region.lastLine)).str(), *file, {{}});
      }
    auto ranked = declared_.takeVector();
    llvm::stable_sort(ranked, [](const auto &a, const auto &b) { return a.second.size() > b.second.size(); });
    const auto choices = llvm::make_first_range(ranked);
    return {choices.begin(), choices.end()};
  }

private:
  /// A condition is taken to need all the undefined macros that it asks for, or with `||` any of them. A wrong choice
  /// costs only a parse.
  Choices choicesOf(ArrayRef<RawToken> condition) const {
    Macros needed;
    Choices each;
    bool isEither = false, isNegated = false, isForeign = false;
    for (const auto &[index, token] : llvm::enumerate(condition)) {
      isEither |= token.text == "||";
      isNegated = token.text == "!" || (isNegated && token.text != "&&" && token.text != "||");
      const bool standsAlone =
          index + 1 == condition.size() || llvm::is_contained({")", "&&", "||"}, condition[index + 1].text);
      if (!token.isWord || !standsAlone || isNegated || preprocessor_.isMacroDefined(token.text))
        continue;
      const bool isRefused =
          !mayBeSwitch(token.text) || llvm::is_contained(unit_.input().flags.macros, ("-U" + token.text).str());
      isForeign |= isRefused;
      if (!isRefused && needed.insert(token.text.str()).second)
        each.push_back({token.text.str()});
    }
    if (isEither && !each.empty())
      return each;
    return isForeign || (condition.size() == 1 && condition[0].text == "0") ? Choices() : Choices{needed};
  }

  void note(const RawToken &name, const Choices &choices) {
    for (const Macros &macros : missing_.contains(name.text) ? ArrayRef(choices) : ArrayRef<Macros>())
      if (!macros.empty())
        declared_[macros].insert(name.text.str());
  }

  void readHeader(ArrayRef<RawToken> operand, FileEntryRef includer, const Choices &choices) {
    const StringRef written(operand.front().text.begin(), operand.back().text.end() - operand.front().text.begin());
    const OptionalFileEntryRef file = preprocessor_.getHeaderSearchInfo().LookupFile(
        written.trim("\"<>"), {}, written.starts_with("<"), nullptr, nullptr, {{includer, includer.getDir()}}, nullptr,
        nullptr, nullptr, nullptr, nullptr, nullptr);
    if (!file || !isWithin(realPathOf(file->getName()), unit_.input().projectRoot) ||
        !read_.emplace(file->getUID(), choices).second)
      return;
    headersRead_.insert(realPathOf(file->getName()));
    if (const auto text = preprocessor_.getSourceManager().getMemoryBufferForFileOrNone(*file))
      read(text->getBuffer().str(), *file, choices);
  }

  /// `open` has the choices for the whole text, and then for each conditional around the directive.
  void readDirective(StringRef name, ArrayRef<RawToken> operand, FileEntryRef file, std::vector<Choices> &open) {
    if ((name == "endif" || name.starts_with("el")) && open.size() > 1)
      open.pop_back();
    if (name == "if" || name == "ifdef" || name == "elif")
      open.push_back(both(open.back(), choicesOf(operand)));
    else if (name.starts_with("if") || name.starts_with("el"))
      open.push_back(open.back());
    else if (name == "define" && !operand.empty())
      note(operand[0], open.back());
    else if (name == "include" && !operand.empty() && !open.back().empty())
      readHeader(operand, file, open.back());
  }

  void read(const std::string &text, FileEntryRef file, const Choices &choices) {
    const std::vector<RawToken> tokens = rawTokensOf(text);
    std::vector<Choices> open{choices};
    RawToken before;
    bool isInEnum = false;
    for (ArrayRef<RawToken> rest = tokens; rest.size() > 1; rest = rest.drop_front())
      if (rest[0].startsDirective()) {
        const ArrayRef<RawToken> line =
            rest.drop_front().take_until([](const RawToken &each) { return each.startsLine; });
        if (!line.empty())
          readDirective(line[0].text, line.drop_front(), file, open);
        rest = rest.drop_front(line.size());
      } else {
        isInEnum = rest[0].text == "enum" || (isInEnum && rest[0].text != ";");
        if (rest[0].isWord && isDeclared(before, rest[1], isInEnum))
          note(rest[0], open.back());
        before = rest[0];
      }
  }

  const TranslationUnit &unit_;
  std::set<std::string> &headersRead_;
  Preprocessor &preprocessor_;
  llvm::StringSet<> missing_;
  std::set<std::pair<unsigned, Choices>> read_;
  llvm::MapVector<Macros, std::set<std::string>, std::map<Macros, unsigned>> declared_;
};

} // namespace

Choices switchesToTry(const TranslationUnit &unit, std::set<std::string> &headersRead) {
  return SwitchFinder(unit, headersRead).find();
}

} // namespace cudalint
