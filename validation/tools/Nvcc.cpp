#include "validation/tools/Nvcc.h"

#include "core/Files.h"
#include "validation/Records.h"
#include "validation/run/PyTorch.h"
#include "validation/tools/Programs.h"
#include "validation/tools/PtxCalls.h"
#include "validation/tools/PtxEdit.h"
#include "validation/tools/Staging.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr const char *kOwnKernels = R"(
__device__ unsigned long long {2};
extern "C" __global__ void {0}() {{}
extern "C" __global__ void {1}(unsigned cudalint_word, unsigned cudalint_count) {{
  extern __shared__ unsigned cudalint_words[];
  for (unsigned cudalint_i = threadIdx.x; cudalint_i < cudalint_count; cudalint_i += blockDim.x)
    ((volatile unsigned *)cudalint_words)[cudalint_i] = cudalint_word;
}
)";

std::string standardFor(const CompileFlags &flags) {
  const StringRef year = StringRef(flags.standard).rsplit("++").second;
  return year.starts_with("2") ? "c++20" : year == "11" || year == "14" ? "c++" + year.str() : kDefaultStandard.str();
}

bool needsLinking(StringRef error) {
  return error.contains("Unresolved extern") || error.contains("separate compilation");
}

const char *adviceOn(StringRef error) {
  if (error.contains("No such file"))
    return isPyTorchHeader(error.split("error: ").second)
               ? "put a python3 that has PyTorch on the PATH, or pass PyTorch's folders with -I"
               : "pass the header's folder with -I, or your compile_commands.json with -p";
  if (error.contains("through a pointer"))
    return "add one, as in `__device__ Callback chosen = myFunction;`";
  if (error.contains("Undefined reference"))
    return "add the file that defines it to the paths";
  if (error.contains("unsupported GNU version") || error.contains("unsupported clang version"))
    return "choose another host compiler, as in `-- -ccbin g++-12`";
  if (error.contains(".target"))
    return "the code needs another architecture; pass it with --arch, on a GPU that has it";
  return "pass the flags of your own build after `--`, or your compile_commands.json with -p";
}

/// The steps of one build: source to PTX, PTX to a cubin and, for relocatable code, cubins to one.
class Build {
public:
  Build(const Nvcc &nvcc, BuildRequest request, std::string folder, bool isRelocatable)
      : nvcc_(nvcc), request_(std::move(request)), folder_(std::move(folder)), staging_(request_, folder_),
        isRelocatable_(isRelocatable) {}

  std::string ptx() const { return folder_ + "/unit.ptx"; }
  std::string object() const { return isRelocatable_ ? folder_ + "/unit.cubin" : cubinIn(folder_); }

  Error compile() {
    std::vector<std::string> options{
        "-ptx", "-o", ptx(), "-std=" + standardFor(request_.flags), "--expt-relaxed-constexpr", "--extended-lambda"};
    Error error = staging_.write(options);
    return error ? std::move(error) : run(options);
  }

  Error assemble() {
    const std::string input = folder_ + "/attributed.ptx";
    Expected<std::string> text = readWholeFile(ptx());
    if (text && request_.needsCallees)
      text = withCallees(*text);
    Error error = text ? writeWholeFile(input, attributedTo(*text, to_vector(make_second_range(request_.lines))))
                       : text.takeError();
    return error ? std::move(error) : run({"-cubin", "-o", object(), input});
  }

  Error link(std::vector<std::string> objects) {
    append_values(objects, object(), "-dlink", "-cubin", "-o", cubinIn(folder_));
    if (!errorToBool(run(objects)))
      return Error::success();
    // Another kernel of the file may call a function that no file in view defines.
    for (const std::string &kernel : concat<const std::string>(request_.kernels, ArrayRef<std::string>("cudalint_")))
      if (isPlainWord(kernel))
        objects.push_back("-Xnvlink=--kernels-used=" + kernel);
    return run(objects);
  }

private:
  Error run(ArrayRef<std::string> options) {
    const CompileFlags &flags = request_.flags;
    const std::string own = flags.architecture.empty() ? kDefaultArchitecture.str() : flags.architecture;
    const bool fitsGpu = nvcc_.architecture.empty() || StringRef(own).rtrim("af") == nvcc_.architecture;
    std::vector<std::string> command{nvcc_.program, "-O3", request_.isUnoptimised ? "-G" : "-lineinfo", "-w",
                                     "-arch=" + (fitsGpu ? own : nvcc_.architecture)};
    if (flags.usesFastMath)
      command.emplace_back("--use_fast_math");
    if (isRelocatable_ && !is_contained(options, "-dlink"))
      command.emplace_back("-rdc=true");
    if (Error error = staging_.addBuildOptions(command))
      return error;
    append_range(command, options);
    Expected<ProgramOutput> output = runProgram(command, folder_ + "/nvcc.log", nvcc_.seconds);
    if (!output)
      return output.takeError();
    return output->status ? createStringError(staging_.withUsersPaths(firstLineWith(
                                output->text, StringRef(output->text).contains("error") ? "error" : "fatal")))
                          : Error::success();
  }

  const Nvcc &nvcc_;
  const BuildRequest request_;
  std::string folder_;
  Staging staging_;
  bool isRelocatable_;
};

std::string folderOfLinked(const std::string &folder, size_t index) { return folder + "/linked" + utostr(index); }

Error buildFromSource(const Nvcc &nvcc, BuildRequest request, const std::string &folder, bool isRelocatable) {
  std::vector<std::string> objects;
  for (const LinkedFile &other : request.linked) {
    Build part(nvcc, {.unit = other.file, .flags = other.flags, .files = request.files},
               folderOfLinked(folder, objects.size()), true);
    Error error = part.compile();
    if ((error = error ? std::move(error) : part.assemble()))
      return error;
    objects.push_back(part.object());
  }
  request.postlude = formatv(kOwnKernels, kEmptyKernel, kPoisonKernel, kSumOfValuesMet);
  Build build(nvcc, std::move(request), folder, isRelocatable);
  Error error = build.compile();
  error = error ? std::move(error) : build.assemble();
  return error || !isRelocatable ? std::move(error) : build.link(objects);
}

Error buildChanged(const Nvcc &nvcc, const BuildRequest &request, const std::string &parent) {
  BuildRequest original = request;
  original.change.reset();
  const std::string source = parent + "/" + original.key();
  const bool isRelocatable = sys::fs::exists(Build(nvcc, {}, source, true).object());
  Build build(nvcc, request, parent + "/" + request.key(), isRelocatable);
  Expected<std::string> ptx = readWholeFile(Build(nvcc, {}, source, isRelocatable).ptx());
  Expected<std::string> edited = ptx ? changedPtx(*ptx, *request.change) : ptx.takeError();
  Error error = edited ? writeWholeFile(build.ptx(), *edited) : edited.takeError();
  error = error ? std::move(error) : build.assemble();
  std::vector<std::string> objects;
  while (objects.size() < request.linked.size())
    objects.push_back(Build(nvcc, {}, folderOfLinked(source, objects.size()), true).object());
  return error || !isRelocatable ? std::move(error) : build.link(objects);
}

unsigned lineAfter(const std::vector<Edit> &edits, const SourcePlace &place, StringRef text) {
  size_t offset = 0;
  for (unsigned line = 1; line < place.line; ++line)
    offset = text.find('\n', offset) + 1;
  offset += std::max(place.column, 1U) - 1;
  unsigned line = place.line;
  for (const Edit &edit : std::set<Edit>(edits.begin(), edits.end()))
    if (edit.file == place.file && edit.offset + edit.length <= offset)
      line += StringRef(edit.text).count('\n') - text.substr(edit.offset, edit.length).count('\n');
  return line;
}

} // namespace

BuildRequest BuildRequest::withEdits(const std::vector<Edit> &edits) const {
  BuildRequest request = *this;
  for (SourcePlace &place : make_second_range(request.lines))
    if (files.contains(place.file))
      place.line = lineAfter(edits, place, files.at(place.file));
  for (const Edit &edit : edits)
    if (files.contains(edit.file) && request.edited.insert(edit.file).second)
      request.files[edit.file] = applyEdits(edit.file, files.at(edit.file), edits);
  return request;
}

std::string BuildRequest::key() const {
  std::vector<std::string> parts{
      unit, prelude, referencedKernel, serialize(lines), serialize(isUnoptimised), serialize(needsCallees)};
  for (const auto &[path, text] : files)
    append_values(parts, path, text);
  if (change)
    parts.push_back(serialize(*change));
  return utohexstr(xxh3_64bits(join(parts, StringRef("\0", 1))), /*LowerCase=*/true);
}

Error Nvcc::build(const BuildRequest &request, const std::string &parent) const {
  if (request.change)
    return buildChanged(*this, request, parent);
  const std::string folder = parent + "/" + request.key();
  const bool isRelocatable = request.flags.isRelocatable || !request.linked.empty();
  std::string failure = toString(buildFromSource(*this, request, folder, isRelocatable));
  // Such a file can only be built as relocatable code, whatever the flags in view say.
  if (!isRelocatable && needsLinking(failure) && !sys::fs::remove_directories(folder))
    failure = toString(buildFromSource(*this, request, folder, true));
  return failure.empty() ? Error::success() : createStringError(failure + "; " + adviceOn(failure));
}

} // namespace cudalint
