#include "driver/Options.h"

#include "frontend/Environment.h"
#include "frontend/SourceScan.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Threading.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr const char *kOverview = R"(finds wasted work and shared-memory faults in CUDA kernels

  cudalint [PATH...] [options] [-- compiler flags]   lint files and folders; the default is .
  cudalint validate [PATH...] [options]              confirm the findings on a GPU; this runs your kernels
  cudalint explain CHECK                             describe a check; without one, list them

  Exit status: 0 when nothing reaches --fail-on, 1 for findings, 2 when cudalint could not do its job.
)";

/// The options as LLVM's parser wants them. Values are strings wherever its own error would not name the choices.
struct CommandLine {
  cl::OptionCategory group{"Options"};
  cl::cat in{group};
  cl::list<std::string> paths{cl::Positional, cl::desc("[PATH...]"), in};
  cl::opt<std::string> format{"format", cl::desc("text or json"), cl::value_desc("FORMAT"), cl::init("text"), in};
  cl::opt<std::string> output{"o", cl::desc("Write the report to a file"), cl::value_desc("FILE"), cl::init("-"), in};
  cl::list<std::string> checks{"checks", cl::desc("Only these checks, or all but those with a minus"),
                               cl::value_desc("a,b,-c"), in};
  cl::opt<std::string> failOn{"fail-on", cl::desc("error, warning (the default), note or never"),
                              cl::value_desc("LEVEL"), cl::init("warning"), in};
  cl::opt<bool> strict{"strict", cl::desc("Also fail when a kernel is skipped"), in};
  cl::opt<std::string> database{"p", cl::desc("The folder of compile_commands.json"), cl::value_desc("DIR"), in};
  cl::list<std::string> includes{"I", cl::Prefix, cl::desc("Search this folder for headers"), cl::value_desc("DIR"),
                                 in};
  cl::list<std::string> macros{"D", cl::Prefix, cl::desc("Define a macro"), cl::value_desc("NAME[=VALUE]"), in};
  cl::opt<std::string> architecture{"arch", cl::desc("The GPU architecture to parse for"), cl::value_desc("sm_90"), in};
  cl::opt<std::string> block{"block", cl::desc("The block shape for kernels with no known launch"),
                             cl::value_desc("X[,Y[,Z]]"), in};
  cl::opt<std::string> cudaPath{"cuda-path", cl::desc("The CUDA toolkit, or none for the built-in headers"),
                                cl::value_desc("DIR|none"), in};
  cl::opt<bool> fix{"fix", cl::desc("Apply the safe fixes"), in};
  cl::opt<bool> diff{"diff", cl::desc("Print the fixes as a patch, and change nothing"), in};
  cl::opt<bool> unsafeFixes{"unsafe-fixes", cl::desc("With --fix or --diff, also take the fixes that have a condition"),
                            in};
  cl::opt<unsigned> jobs{"j", cl::Prefix, cl::desc("Files to analyse at once; the default is one a core"),
                         cl::value_desc("N"), in};
  cl::opt<unsigned> timeLimit{"time-limit", cl::desc("The longest that one file may take"), cl::value_desc("SECONDS"),
                              cl::init(WorkerLimits().seconds), in};
  cl::opt<unsigned> memoryLimit{"memory-limit", cl::desc("The most memory that one file may take"),
                                cl::value_desc("MB"), cl::init(WorkerLimits().megabytes), in};
  cl::opt<bool> noCache{"no-cache", cl::desc("Ignore stored results; precompiled headers are still used"), in};
};

template <typename Value>
Error choose(StringRef option, StringRef given, std::initializer_list<std::pair<StringRef, Value>> choices,
             Value &value) {
  for (const auto &[name, each] : choices)
    if (name == given) {
      value = each;
      return Error::success();
    }
  return createStringError("'" + given + "' is not a value of " + option + "; use one of " +
                           join(make_first_range(choices), ", "));
}

Error readFlags(const CommandLine &line, ArrayRef<const char *> compilerFlags, Options &options) {
  std::vector<std::string> flags;
  for (const std::string &folder : line.includes)
    append_values(flags, "-I", folder);
  for (const std::string &macro : line.macros)
    append_values(flags, "-D", macro);
  append_range(flags, compilerFlags);
  options.flags = FlagTranslator(realPathOf(".")).translateFlags(flags);
  if (!line.architecture.empty() && !isKnownArchitecture(line.architecture))
    return createStringError("'" + line.architecture + "' is not a GPU architecture, such as sm_90");
  if (!line.architecture.empty())
    options.flags.architecture = line.architecture;
  if (line.block.getNumOccurrences() && !(options.block = parseBlockShape(line.block)))
    return createStringError("'" + line.block +
                             "' is not a value of --block; use X[,Y[,Z]], with at most 1024 threads");
  return Error::success();
}

} // namespace

Error unknownCheck(StringRef name) {
  const Check *nearest = min_element(allChecks(), [&](const Check &a, const Check &b) {
    return a.name.edit_distance(name) < b.name.edit_distance(name);
  });
  return createStringError("unknown check '" + name + "'; the nearest is '" + nearest->name + "'");
}

Error selectChecks(StringRef list, std::set<std::string, std::less<>> &enabled) {
  SmallVector<StringRef> names;
  SplitString(list, names, ", ");
  if (names.empty())
    return createStringError("the list of checks is empty");
  if (any_of(names, [](StringRef name) { return !name.starts_with("-"); }))
    enabled.clear();
  for (const bool removes : {false, true})
    for (StringRef name : names) {
      if (name.consume_front("-") != removes)
        continue;
      if (name != "all" && !findCheck(name))
        return unknownCheck(name);
      for (const Check &check : allChecks())
        if ((name == "all" || name == check.name) && removes)
          enabled.erase(check.name.str());
        else if (name == "all" || name == check.name)
          enabled.insert(check.name.str());
    }
  return Error::success();
}

Expected<Options> parseOptions(ArrayRef<const char *> arguments) {
  Options options{.checks = defaultCheckSettings()};
  const auto *const dashes = find(arguments, StringRef("--"));
  std::vector<const char *> own(arguments.begin(), dashes);
  own[0] = "cudalint";
  if (own.size() > 1 && (StringRef(own[1]) == "explain" || StringRef(own[1]) == "validate")) {
    options.command = StringRef(own[1]) == "explain" ? Command::Explain : Command::Validate;
    own.erase(own.begin() + 1);
  }

  // The libraries register hundreds of options of their own.
  cl::ResetCommandLineParser();
  CommandLine line;
  ValidateCommandLine validateLine;
  cl::SetVersionPrinter([](raw_ostream &out) { out << "cudalint " CUDALINT_VERSION "\n"; });
  cl::HideUnrelatedOptions({&line.group, &validateLine.group});
  std::string problem;
  if (raw_string_ostream problems(problem);
      !cl::ParseCommandLineOptions(static_cast<int>(own.size()), own.data(), kOverview, &problems))
    return createStringError(StringRef(problem).split(": ").second.split('\n').first);

  options.paths = line.paths;
  options.output = line.output;
  options.isStrict = line.strict;
  options.database = line.database;
  options.cudaPath = line.cudaPath;
  options.fixMode = line.diff ? FixMode::Diff : line.fix ? FixMode::Apply : FixMode::None;
  options.allowsUnsafeFixes = line.unsafeFixes;
  options.workers = {line.jobs ? line.jobs : hardware_concurrency().compute_thread_count(), line.timeLimit,
                     line.memoryLimit};
  options.usesCache = !line.noCache;
  if (Error error = validateLine.read(options.command == Command::Validate).moveInto(options.validation))
    return error;
  if (Error error = choose("--format", line.format, {{"text", Format::Text}, {"json", Format::Json}}, options.format))
    return error;
  if (Error error = choose<std::optional<Severity>>("--fail-on", line.failOn,
                                                    {{"error", Severity::Error},
                                                     {"warning", Severity::Warning},
                                                     {"note", Severity::Note},
                                                     {"never", std::nullopt}},
                                                    options.failOn))
    return error;
  if (Error error =
          line.checks.empty() ? Error::success() : selectChecks(join(line.checks, ","), options.checks.enabled))
    return error;
  if (Error error = readFlags(line, {dashes + (dashes == arguments.end() ? 0 : 1), arguments.end()}, options))
    return error;
  return options;
}

} // namespace cudalint
