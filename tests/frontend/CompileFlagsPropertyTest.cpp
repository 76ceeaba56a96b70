// Random command lines. CUDALINT_FLAG_ROUNDS=N makes a longer run.
#include "frontend/CompileFlags.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

#include <random>

namespace cudalint::test {
namespace {

using Words = std::vector<std::string>;

class CompileFlagsProperty : public testing::Test {
protected:
  static unsigned rounds() {
    const char *chosen = std::getenv("CUDALINT_FLAG_ROUNDS");
    return chosen ? std::stoul(chosen) : 2'000;
  }
  size_t below(size_t limit) { return random_() % limit; }
  std::string oneOf(std::initializer_list<const char *> choices) { return choices.begin()[below(choices.size())]; }
  static CompileFlags translate(const Words &words) { return FlagTranslator("/nowhere").translateCommand(words); }

  /// In any of the spellings that nvcc takes.
  void addOption(Words &words, const std::string &shortName, const std::string &longName, const std::string &value) {
    const std::string name = below(2) ? shortName : longName;
    if (below(2))
      llvm::append_values(words, name, value);
    else
      words.push_back(name + (name.size() == 2 && below(2) ? "" : "=") + value);
  }

private:
  std::mt19937 random_{20'240'229}; // NOLINT(bugprone-random-generator-seed): a failure must be repeatable.
};

TEST_F(CompileFlagsProperty, ReadsBackWhatWasWritten) {
  for (unsigned round = 0; round < rounds(); ++round) {
    Words words{"nvcc"}, macros, folders;
    std::optional<Architecture> newest;
    for (size_t count = below(12); count > 0; --count) {
      const std::string name = oneOf({"A", "arch", "B=1", "C=f(1,2)", "std", "D=\"a,b\""});
      const std::string gpu = oneOf({"75", "90", "90a", "100", "100f", "100a", "120f"});
      switch (below(5)) {
      case 0:
        addOption(words, "-D", "--define-macro", name);
        macros.push_back("-D" + name);
        break;
      case 1:
        addOption(words, "-I", "--include-path", "in" + gpu);
        folders.push_back("/nowhere/in" + gpu);
        break;
      case 2:
        addOption(words, "-gencode", "--generate-code",
                  "arch=compute_" + gpu + oneOf({",code=sm_121", ",code=[sm_121,lto_121]"}));
        newest = std::max(newest, Architecture::parse("sm_" + gpu));
        break;
      case 3: addOption(words, "-Xptxas", "--linker-options", oneOf({"-DX", "-Iy", "-arch=sm_121"})); break;
      default: words.push_back(oneOf({"-O3", "-c", "a.cu", "-lineinfo", "-dlto", "-w", "--threads=4", "-shared"}));
      }
    }
    SCOPED_TRACE(llvm::join(words, " "));
    const CompileFlags flags = translate(words);
    ASSERT_EQ(flags.macros, macros);
    ASSERT_EQ(flags.includeFolders, folders);
    ASSERT_EQ(flags.architecture, newest ? newest->name() : "");
  }
}

TEST_F(CompileFlagsProperty, GivesClangOnlyWhatItAcceptsWhateverTheBytes) {
  for (unsigned round = 0; round < rounds(); ++round) {
    std::string line = oneOf({"nvcc ", "clang++ ", ""});
    for (size_t count = below(24); count > 0; --count)
      line += below(8)
                  ? oneOf({" ",           " ",       " -D", " -U", " -I",        " -std=", " -arch=",  " -Xcompiler=",
                           " -gencode ",  " -optf ", " @",  " -x", " -include ", "arch=",  "compute_", "sm_",
                           "c++",         "gnu++",   "17",  "2a",  "90",         "100",    "a",        "f",
                           "99999999999", ",",       "\\",  "\"",  "'",          "(",      ")",        "="})
                  : std::string(1, static_cast<char>(below(256)));
    SCOPED_TRACE(line);
    const CompileFlags flags = translate(wordsOfCommand(line));
    ASSERT_TRUE(flags.architecture.empty() || isKnownArchitecture(flags.architecture));
    // A bare `-D` would take the next of Clang's arguments for its value.
    for (const llvm::StringRef macro : flags.macros)
      ASSERT_TRUE((macro.starts_with("-D") || macro.starts_with("-U")) && macro.size() > 2 && macro[2] != '\0');
    for (const std::string &folder : flags.includeFolders)
      ASSERT_TRUE(folder.starts_with("/"));
  }
}

} // namespace
} // namespace cudalint::test
