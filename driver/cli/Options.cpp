#include "driver/cli/Options.h"

#include "core/Paths.h"
#include "core/Version.h"
#include "driver/cli/ValidateCommandLine.h"
#include "driver/workspace/Choices.h"
#include "frontend/SourceScan.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Threading.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr const char *kOverview = R"(finds races, overruns and wasted work in CUDA kernels

  cudalint [PATH...] [options] [-- compiler flags]   lint files and folders; the default is .
  cudalint validate [PATH...] [options]              confirm the findings on a GPU; this runs your kernels
  cudalint validate [PATH...] --run 'COMMAND'        the same on your program's own launches
  cudalint merge REPORT... [options]                 join the JSON reports of --shard runs
  cudalint - --stdin-filename PATH [options]         lint standard input as that file
  cudalint lsp [options]                             serve an editor, on standard input and output
  cudalint explain CHECK                             describe a check; without one, list them

  Exit status: 0 when nothing reaches --fail-on, 1 for findings, 2 when cudalint could not do its job.
)";

/// The options as LLVM's parser wants them. Values are strings wherever its own error would not name the choices.
struct CommandLine {
  cl::OptionCategory group{"Options"};
  cl::cat in{group};
  cl::list<std::string> paths{cl::Positional, cl::desc("[PATH...]"), in};
  cl::list<std::string> formats{
      "format", cl::desc("text, json, sarif, github, gitlab, markdown or html; repeat it with =FILE for several"),
      cl::value_desc("FORMAT[=FILE]"), in};
  cl::list<std::string> files{"o", cl::desc("Write the report to a file"), cl::value_desc("FILE"), in};
  cl::opt<std::string> stdinFile{"stdin-filename", cl::desc("The file that standard input stands for"),
                                 cl::value_desc("PATH"), in};
  // Some editors pass this to every language server.
  cl::opt<bool> stdio{"stdio", cl::Hidden, in};
  cl::opt<bool> showBanks{"show-banks", cl::desc("Draw the lanes of each conflict against the banks"), in};
  cl::opt<std::string> config{"config", cl::desc("Use this file in place of the nearest .cudalint.yaml"),
                              cl::value_desc("FILE|none"), in};
  cl::opt<std::string> baseline{"baseline", cl::desc("Leave out the findings that this file lists"),
                                cl::value_desc("FILE|none"), in};
  cl::opt<std::string> newBaseline{"write-baseline", cl::desc("List the present findings in this file"),
                                   cl::value_desc("FILE"), in};
  cl::opt<std::string> since{"since", cl::desc("Report only on kernels that have changed since this git revision"),
                             cl::value_desc("REV"), in};
  cl::opt<bool> unusedNolint{"report-unused-nolint", cl::desc("Report NOLINT comments that suppress nothing"), in};
  cl::opt<std::string> shard{"shard", cl::desc("Do part I of N, counted from 1, for `cudalint merge`"),
                             cl::value_desc("I/N"), in};
  cl::list<std::string> checks{"checks", cl::desc("Only these checks, or all but those with a minus"),
                               cl::value_desc("a,b,-c"), in};
  cl::opt<std::string> failOn{"fail-on", cl::desc("error, warning (the default), note or never"),
                              cl::value_desc("LEVEL"), cl::init("warning"), in};
  cl::opt<bool> strict{"strict", cl::desc("Also fail when a kernel is skipped"), in};
  cl::list<std::string> required{"require-checked",
                                 cl::desc("Also fail when one of these checks passed over part of a kernel"),
                                 cl::value_desc("a,b|all"), in};
  cl::opt<bool> showUnchecked{"show-unchecked", cl::desc("List what the checks passed over in each kernel, and why"),
                              in};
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
  cl::list<std::string> dump{"dump", cl::CommaSeparated,
                             cl::desc("Print these stages of the analysis to standard error"),
                             cl::value_desc("ir,program,launches,trace,facts"), in};
  cl::opt<std::string> dumpKernel{"dump-kernel", cl::desc("With --dump, print only the kernels of this name"),
                                  cl::value_desc("NAME"), in};
};

Error readOutputs(const CommandLine &line, std::vector<Output> &outputs) {
  std::vector<Output> named;
  for (const StringRef value : line.formats) {
    const auto [name, file] = value.split('=');
    Output &output = (value.contains('=') ? named : outputs).emplace_back();
    if (value.contains('='))
      output.file = file;
    if (Error error = choose("--format", name,
                             {{"text", Format::Text},
                              {"json", Format::Json},
                              {"sarif", Format::Sarif},
                              {"github", Format::Github},
                              {"gitlab", Format::Gitlab},
                              {"markdown", Format::Markdown},
                              {"html", Format::Html}},
                             output.format))
      return error;
  }
  // Each --format may have its own -o. Otherwise the last of each wins, as with any other option.
  if (outputs.empty() || outputs.size() != line.files.size())
    outputs = {outputs.empty() ? Output() : outputs.back()};
  for (auto [output, file] : zip(reverse(outputs), reverse(line.files)))
    output.file = file;
  append_range(outputs, named);
  std::set<std::string> files;
  for (const Output &output : outputs)
    if (output.file.empty())
      return createStringError("the name of a report's file is empty");
    else if (!files.insert(output.file == "-" ? output.file : realPathOf(output.file)).second)
      return createStringError("two reports would go to '" + output.file + "'");
  return Error::success();
}

Error readShard(StringRef text, Options &options) {
  Shard &shard = options.shard.emplace();
  const auto [index, count] = text.split('/');
  if (index.getAsInteger(10, shard.index) || count.getAsInteger(10, shard.count) || shard.index < 1 ||
      shard.index > shard.count)
    return createStringError("'" + text + "' is not a value of --shard; use I/N, with I from 1 to N");
  if (options.fixMode != FixMode::None || !options.newBaseline.empty() || !options.validation.command.empty())
    return createStringError(
        "--fix, --diff, --run and --write-baseline need the whole run, so they cannot go with --shard");
  return Error::success();
}

Error readDump(const CommandLine &line, DumpSettings &dump) {
  using enum DumpStage;
  for (const std::string &name : line.dump) {
    DumpStage stage = Ir;
    if (Error error = choose(
            "--dump", name,
            {{"ir", Ir}, {"program", Program}, {"launches", Launches}, {"trace", Trace}, {"facts", Facts}}, stage))
      return error;
    dump.stages.insert(stage);
  }
  dump.kernel = line.dumpKernel;
  return dump.stages.empty() && !dump.kernel.empty() ? createStringError("--dump-kernel goes with --dump")
                                                     : Error::success();
}

Error checkOptionsOfMerge(const Options &options) {
  for (const StringRef name : options.stated)
    if (!is_contained({"format", "o", "show-banks", "show-unchecked", "fail-on", "strict", "require-checked",
                       "write-baseline", "j"},
                      name))
      return createStringError(Twine(name.size() > 1 ? "--" : "-") + name +
                               " is not an option of `cudalint merge`, which takes the rest from the shards");
  return Error::success();
}

Error checkOptionsOfServer(const Options &options) {
  for (const char *name : {"format", "o", "fix", "diff", "write-baseline", "shard", "dump", "stdin-filename"})
    if (options.stated.contains(name))
      return createStringError(Twine(name[1] ? "--" : "-") + name + " is not an option of `cudalint lsp`");
  return options.lint.paths.empty()
             ? Error::success()
             : createStringError("`cudalint lsp` takes no paths; it lints what the editor opens");
}

Error readStandardInput(const CommandLine &line, Options &options) {
  std::vector<std::string> &paths = options.lint.paths;
  if (!is_contained(paths, "-") && !line.stdinFile.getNumOccurrences())
    return Error::success();
  if (options.command != Command::Lint || options.shard || paths.size() > 1 || (!paths.empty() && paths[0] != "-"))
    return createStringError("standard input is linted by itself, as in `cudalint - --stdin-filename PATH`");
  if (options.fixMode == FixMode::Apply)
    for (Output &output : options.outputs)
      output.file = output.file == "-" ? "/dev/stderr" : output.file;
  options.stdinFile = realPathOf(line.stdinFile.empty() ? "stdin.cu" : line.stdinFile.getValue());
  paths = {options.stdinFile};
  return sys::fs::is_directory(options.stdinFile) ? createStringError("--stdin-filename names a folder")
                                                  : Error::success();
}

Error readFlags(const CommandLine &line, ArrayRef<std::string> compilerFlags, Options &options) {
  std::vector<std::string> flags;
  for (const std::string &folder : line.includes)
    append_values(flags, "-I", folder);
  for (const std::string &macro : line.macros)
    append_values(flags, "-D", macro);
  append_range(flags, compilerFlags);
  options.lint.flags = FlagTranslator(realPathOf(".")).translateFlags(flags);
  if (!line.architecture.empty() && !isKnownArchitecture(line.architecture))
    return createStringError("'" + line.architecture + "' is not a GPU architecture, such as sm_90");
  if (!line.architecture.empty())
    options.lint.flags.architecture = line.architecture;
  if (line.block.getNumOccurrences() && !(options.lint.block = parseBlockShape(line.block)))
    return createStringError("'" + line.block +
                             "' is not a value of --block; use X[,Y[,Z]], with at most 1024 threads");
  return Error::success();
}

} // namespace

Expected<Options> parseOptions(ArrayRef<std::string> arguments) {
  Options options{.arguments = arguments.vec()};
  for (const auto &[name, command] : {std::pair("validate", Command::Validate), std::pair("merge", Command::Merge),
                                      std::pair("lsp", Command::Server), std::pair("explain", Command::Explain)})
    if (!arguments.empty() && arguments[0] == name)
      options.command = command;
  arguments = arguments.drop_front(options.command == Command::Lint ? 0 : 1);
  std::vector<const char *> own{"cudalint"};
  while (!arguments.empty() && arguments[0] != "--")
    own.push_back(arguments.consume_front().c_str());

  // The libraries register hundreds of options of their own.
  cl::ResetCommandLineParser();
  CommandLine line;
  ValidateCommandLine validateLine;
  // The parser must forget these options while they still exist, or a second parse would touch them.
  const scope_exit forget(cl::ResetCommandLineParser);
  cl::SetVersionPrinter([](raw_ostream &out) { out << "cudalint " << version() << "\n"; });
  cl::HideUnrelatedOptions({&line.group, &validateLine.group});
  std::string problem;
  if (raw_string_ostream problems(problem);
      !cl::ParseCommandLineOptions(static_cast<int>(own.size()), own.data(), kOverview, &problems))
    return createStringError(StringRef(problem).split(": ").second.split('\n').first);

  options.lint.paths = line.paths;
  for (const auto &entry : cl::getRegisteredOptions())
    if (entry.second->getNumOccurrences())
      options.stated.insert(entry.second->ArgStr.str());
  options.showsBanks = line.showBanks;
  options.showsUnchecked = line.showUnchecked;
  options.lint.configFile = line.config;
  options.lint.checks = join(line.checks, ",");
  options.baseline = line.baseline == "none" ? "" : line.baseline.getValue();
  options.newBaseline = line.newBaseline;
  options.since = line.since;
  options.reportsUnusedNolint = line.unusedNolint;
  options.isStrict = line.strict;
  options.lint.database = line.database;
  options.cudaPath = line.cudaPath;
  options.fixMode = line.diff ? FixMode::Diff : line.fix ? FixMode::Apply : FixMode::None;
  options.lint.findsAllErrors = options.fixMode != FixMode::None;
  options.allowsUnsafeFixes = line.unsafeFixes;
  options.workers = {line.jobs ? line.jobs : hardware_concurrency().compute_thread_count(), line.timeLimit,
                     line.memoryLimit};
  options.usesCache = !line.noCache;
  if (Error error = validateLine.read(options.command == Command::Validate).moveInto(options.validation))
    return error;
  if (Error error = readOutputs(line, options.outputs))
    return error;
  if (Error error = readDump(line, options.dump))
    return error;
  if (Error error = chooseLevel("--fail-on", line.failOn, options.failOn))
    return error;
  CheckSet enabled;
  if (Error error = line.checks.empty() ? Error::success() : selectChecks(options.lint.checks, enabled))
    return error;
  if (Error error = line.required.empty() ? Error::success()
                                          : selectRequiredChecks(join(line.required, ","), options.requiredChecks))
    return error;
  if (Error error = readFlags(line, arguments.drop_front(arguments.empty() ? 0 : 1), options))
    return error;
  if (Error error = line.shard.getNumOccurrences() ? readShard(line.shard, options) : Error::success())
    return error;
  if (Error error = options.command == Command::Merge ? checkOptionsOfMerge(options) : Error::success())
    return error;
  if (Error error =
          options.command == Command::Server ? checkOptionsOfServer(options) : readStandardInput(line, options))
    return error;
  // `merge` finds each fix again, and could not know which one a shard's GPU chose.
  options.lint.listsAlternatives =
      options.command == Command::Validate && !options.validation.compilesOnly && !options.shard;
  return options;
}

} // namespace cudalint
