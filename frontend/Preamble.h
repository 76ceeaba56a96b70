// A file's preamble is the `#include` lines that open it. Files in one folder that open alike share it, precompiled.
#pragma once

#include "frontend/Dependencies.h"
#include "frontend/ParseErrors.h"

namespace cudalint {

/// The start of the text, up to the last `#include` that comes before any code and any macro with a value. It may be
/// empty. Nothing that a finding or a fix could point at is in it.
llvm::StringRef preambleOf(llvm::StringRef text);

/// What a parse has seen so far that bears on how the rest of the file, or the file again, is parsed.
struct ParseSigns {
  std::vector<MissingInclude> missingIncludes;
  /// Macros that expand to a pragma, and its text as a literal, which a precompiled header does not keep.
  std::map<std::string, std::string> pragmaMacros;
  unsigned counter = 0; ///< The next value of `__COUNTER__`.
  bool hasLibrarySwitch = false, hasAlgorithmsSwitch = false;
  bool mayUseAlgorithms = false;
  bool usesAssumedValue = false; ///< An assumed macro is more than a switch, so its value matters.
  bool hostMayDiffer = false;
};

/// A precompiled preamble, with all that its parse noted beside the AST.
struct Preamble {
  std::string path;
  ParseRecord record;
  ParseSigns signs;
  std::vector<std::pair<std::string, unsigned>> fileStarts; ///< The user's files, and where each begins.
  std::vector<uint64_t> declarations;                       ///< Clang's numbers for the user's top-level ones.
  std::vector<uint64_t> specializations;                    ///< Of the user's templates, in the order of their making.
};

/// The cache's entry for one preamble, parsed in one way.
class PreambleEntry {
public:
  /// `overlays` are the texts that will be parsed in place of files.
  PreambleEntry(const std::string &cache, llvm::StringRef key, const std::map<std::string, std::string> &overlays);

  /// Precompiling costs more than one parse saves, so it waits until the same headers are parsed a second time.
  bool isWorthMaking() const { return state_ == State::Seen; }
  /// It includes Thrust or CUB, so a parse with another prelude would be given up.
  bool wantsAlgorithms() const { return state_ == State::WantsAlgorithms; }
  const std::optional<Preamble> &preamble() const { return preamble_; }

  /// `record` is of the whole of `file`, parsed without a precompiled preamble.
  void noteParsed(ParseRecord record, const std::string &file);
  void noteWantsAlgorithms(const ParseRecord &record) { write(state_ = State::WantsAlgorithms, record); }
  /// `bytes` are the precompiled header, or empty if the preamble cannot be precompiled.
  void store(Preamble preamble, llvm::StringRef bytes);

private:
  enum class State : uint8_t { Unknown, Seen, Made, Unusable, WantsAlgorithms };
  struct Stored;

  /// It is named by its contents, since another process may be making it too. That also shows any damage.
  std::string pathFor(const std::string &hash) const { return stem_ + "-" + hash + ".pch"; }
  bool isOverlaid(const DependencyStates &dependencies) const;
  void write(State state, const ParseRecord &record);

  std::string stem_;
  const std::map<std::string, std::string> &overlays_;
  State state_ = State::Unknown;
  DependencyStates dependencies_; ///< As they were when the entry was read.
  std::optional<Preamble> preamble_;
};

} // namespace cudalint
