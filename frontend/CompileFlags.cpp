#include "frontend/CompileFlags.h"

#include "frontend/Environment.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>
#include <llvm/Support/StringSaver.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kDeepestOptionsFile = 8;

/// An option that takes a value: after a space or `=`, or joined where `mayJoin` is set.
struct ValueOption {
  StringLiteral name, alias;
  bool mayJoin = false;
  bool changesBuild = false; ///< It goes into `CompileFlags::buildOptions`.
};

// Longer names come before the short ones that they start with.
constexpr std::array kValueOptions = std::to_array<ValueOption>({
    {"-isystem", "--system-include", true},
    {"-include", "--pre-include"},
    {"-iquote", "-idirafter", true},
    {"-optf", "--options-file"},
    {"-gencode", "--generate-code"},
    {"-arch", "--gpu-architecture"},
    {"--cuda-gpu-arch", "--offload-arch"},
    {"-std", "--std"},
    {"-rdc", "--relocatable-device-code"},
    {"-Xcompiler", "--compiler-options"},
    {"-ccbin", "--compiler-bindir", false, true},
    {"-Xptxas", "--ptxas-options", false, true},
    {"-Xnvlink", "--nvlink-options", false, true},
    {"-Xcicc", "--cicc-options", false, true},
    {"-maxrregcount", "--maxrregcount", false, true},
    {"-ftz", "--ftz", false, true},
    {"-fmad", "--fmad", false, true},
    {"-prec-div", "--prec-div", false, true},
    {"-prec-sqrt", "--prec-sqrt", false, true},
    {"-dopt", "--dopt", false, true},
    {"-Ofc", "--Ofast-compile", false, true},
    {"-jtd", "--jump-table-density", false, true},
    {"-default-stream", "--default-stream", false, true},
    {"-ftemplate-depth", "--ftemplate-depth", false, true},
    {"-device-stack-protector", "--device-stack-protector", false, true},
    {"-static-global-template-stub", "--static-global-template-stub", false, true},
    // These are read only so that their values are not taken for flags.
    {"-code", "--gpu-code"},
    {"-Xcudafe", "-Xclang"},
    {"-Xlinker", "--linker-options"},
    {"-Xfatbin", "-Xcuda-ptxas"},
    {"-o", "--output-file"},
    {"-MF", "--dependency-output"},
    {"-MT", "--dependency-target-name"},
    {"-x", "--x", true},
    {"-I", "--include-path", true},
    {"-D", "--define-macro", true},
    {"-U", "--undefine-macro", true},
});

/// The same for the options that take no value, without their dashes.
constexpr std::array<StringLiteral, 13> kBuildSwitches{"allow-unsupported-compiler",
                                                       "G",
                                                       "device-debug",
                                                       "restrict",
                                                       "extra-device-vectorization",
                                                       "ewp",
                                                       "extensible-whole-program",
                                                       "noeh",
                                                       "no-exceptions",
                                                       "nohdinitlist",
                                                       "no-host-device-initializer-list",
                                                       "nohdmoveforward",
                                                       "no-host-device-move-forward"};

} // namespace

std::vector<std::string> wordsOfCommand(StringRef text) {
  BumpPtrAllocator allocator;
  StringSaver saver(allocator);
  SmallVector<const char *> words;
  cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

bool isKnownArchitecture(StringRef name) {
  const std::optional<Architecture> architecture = Architecture::parse(name);
  return architecture && architecture->name() == name;
}

Architecture CompileFlags::architectureOrDefault() const {
  return Architecture::parse(architecture).value_or(*Architecture::parse(kDefaultArchitecture));
}

void CompileFlags::append(const CompileFlags &later) {
  append_range(macros, later.macros);
  append_range(includeFolders, later.includeFolders);
  append_range(systemFolders, later.systemFolders);
  append_range(guessedFolders, later.guessedFolders);
  append_range(forcedIncludes, later.forcedIncludes);
  append_range(buildOptions, later.buildOptions);
  standard = later.standard.empty() ? standard : later.standard;
  architecture = later.architecture.empty() ? architecture : later.architecture;
  usesFastMath |= later.usesFastMath;
  isRelocatable |= later.isRelocatable;
}

CompileFlags FlagTranslator::translateCommand(ArrayRef<std::string> command) {
  const auto *firstFlag =
      find_if(command, [](StringRef word) { return word.starts_with("-") || word.starts_with("@"); });
  splitsAtCommas_ =
      std::any_of(command.begin(), firstFlag, [](StringRef word) { return sys::path::stem(word) == "nvcc"; });
  return translateFlags({firstFlag, command.end()});
}

CompileFlags FlagTranslator::translateFlags(ArrayRef<std::string> flags) {
  read(flags, 0);
  // The newest has the most code enabled.
  if (const auto newest = std::max(std::exchange(lastArchOption_, {}), std::exchange(newestOfOthers_, {})))
    flags_.architecture = newest->name();
  return std::exchange(flags_, {});
}

void FlagTranslator::read(ArrayRef<std::string> flags, unsigned depth) {
  for (size_t index = 0; index < flags.size(); ++index) {
    const StringRef flag = flags[index];
    if (flag.starts_with("@"))
      readFile(flag.drop_front(), depth);
    flags_.usesFastMath |= is_contained({"--use_fast_math", "-use_fast_math", "-fcuda-approx-transcendentals"}, flag);
    flags_.isRelocatable |= is_contained({"-dc", "--device-c", "-fgpu-rdc", "-fcuda-rdc"}, flag);
    if (flag == "-G" || flag == "--device-debug")
      flags_.macros.emplace_back("-D__CUDACC_DEBUG__");
    if (flag.ends_with("-expt-relaxed-constexpr"))
      flags_.macros.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
    if (flag.ends_with("-extended-lambda"))
      flags_.macros.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
    if (flag.starts_with("-") && is_contained(kBuildSwitches, flag.ltrim('-')))
      keepForBuild(flag, "");

    for (const ValueOption &option : kValueOptions) {
      StringRef value = flag;
      if (!value.consume_front(option.alias) && !value.consume_front(option.name))
        continue;
      if (value.empty() && index + 1 < flags.size())
        value = flags[++index];
      else if (!value.consume_front("=") && !option.mayJoin)
        continue;
      option.changesBuild ? keepForBuild(option.name, value) : apply(option.name, value, depth);
      break;
    }
  }
}

/// The host compiler also preprocesses the device side, and its target and dialect choose what the headers define.
void FlagTranslator::readHostOptions(ArrayRef<std::string> options, unsigned depth) {
  for (const StringRef option : options)
    if (option.starts_with("-m") || option == "-fopenmp" || option.ends_with("signed-char"))
      keepForBuild("-Xcompiler", option);
  const SaveAndRestore inHostOptions(isOfHostCompiler_, true);
  read(options, depth);
}

void FlagTranslator::readFile(StringRef path, unsigned depth) {
  const std::string real = pathOf(path);
  // A pipe or a device might never end, and nor would a file that names itself.
  if (depth >= kDeepestOptionsFile || !sys::fs::is_regular_file(real) || is_contained(openFiles_, real))
    return;
  openFiles_.push_back(real);
  if (const auto file = MemoryBuffer::getFile(real))
    read(wordsOfCommand((*file)->getBuffer()), depth + 1);
  openFiles_.pop_back();
}

void FlagTranslator::apply(StringRef option, StringRef value, unsigned depth) {
  if (is_contained({"-gencode", "-arch", "--cuda-gpu-arch"}, option))
    return readArchitecture(option, value);
  if (option == "-std" && value.contains("++"))
    flags_.standard = value.str();
  flags_.isRelocatable |= option == "-rdc" && value == "true";
  flags_.isCuda |= option == "-x" && (value == "cu" || value == "cuda");
  for (const std::string &item : listOf(value))
    if (option == "-D" || option == "-U")
      flags_.macros.push_back((option + item).str());
    else if (option == "-I" || option == "-iquote")
      flags_.includeFolders.push_back(pathOf(item));
    else if (option == "-isystem")
      flags_.systemFolders.push_back(pathOf(item));
    else if (option == "-include")
      flags_.forcedIncludes.push_back(sys::fs::exists(pathOf(item)) ? pathOf(item) : item);
    else if (option == "-optf")
      readFile(item, depth);
    else if (option == "-Xcompiler" && depth < kDeepestOptionsFile)
      readHostOptions(wordsOfCommand(item), depth + 1);
}

void FlagTranslator::keepForBuild(StringRef option, StringRef value) {
  // Clang and the host compiler give some of these names other meanings.
  if (!splitsAtCommas_ || isOfHostCompiler_)
    return;
  if (option == "-ccbin" || value.empty())
    return flags_.buildOptions.push_back(
        value.empty()
            ? option.str()
            : "-ccbin=" + (value.contains('/') && !value.starts_with("/") ? folder_ + "/" : "") + value.str());
  for (const std::string &word : wordsOfCommand(value))
    flags_.buildOptions.push_back(option.str() + "=" + word);
}

/// Only the virtual architectures count, since `code=` changes nothing in how the source is read.
void FlagTranslator::readArchitecture(StringRef option, StringRef value) {
  if (option == "-arch") {
    lastArchOption_ = Architecture::parse(value);
    return;
  }
  for (StringRef name : split(value, ','))
    if (name = name.trim('"'); option != "-gencode" || name.consume_front("arch="))
      newestOfOthers_ = std::max(newestOfOthers_, Architecture::parse(name.trim('"')));
}

std::vector<std::string> FlagTranslator::listOf(StringRef value) const {
  std::vector<std::string> items(1);
  bool isQuoted = false;
  int nesting = 0;
  for (size_t index = 0; index < value.size(); ++index) {
    const char next = value[index];
    isQuoted ^= next == '"';
    nesting += next == '(' ? 1 : next == ')' ? -1 : 0;
    if (splitsAtCommas_ && value.substr(index).starts_with("\\,"))
      items.back() += value[++index];
    else if (splitsAtCommas_ && next == ',' && !isQuoted && nesting == 0)
      items.emplace_back();
    else
      items.back() += next;
  }
  std::erase(items, "");
  return items;
}

std::string FlagTranslator::pathOf(StringRef path) const {
  path = path.trim('"');
  return sys::path::is_absolute(path) ? realPathOf(path) : realPathOf(folder_ + "/" + path);
}

} // namespace cudalint
