// The conflicts of wmma's loads and stores, against Nsight Compute's counts on an H100.
#include "frontend/Environment.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint::test {
namespace {

using llvm::StringRef;

constexpr std::array kPitches{128, 144, 160, 192, 352};

/// A kernel on one line. `form` is a row of the table.
std::string kernelFor(llvm::ArrayRef<StringRef> form, int pitch, size_t number) {
  const StringRef use = form[3], type = form[4], layout = form[5];
  const char *element = llvm::StringSwitch<const char *>(type)
                            .Case("half", "__half")
                            .Case("bf16", "__nv_bfloat16")
                            .Case("s8", "signed char")
                            .Case("int", "int")
                            .Case("double", "double")
                            .Default("float");
  const std::string fragment =
      use < "c" ? llvm::formatv("fragment<matrix_{0}, {1}, {2}, {3}, {4}, {5}_major>", use, form[0], form[1], form[2],
                                type == "tf32" ? "precision::tf32" : element, layout)
                      .str()
                : llvm::formatv("fragment<accumulator, {0}, {1}, {2}, {3}>", form[0], form[1], form[2], element).str();
  const std::string rest =
      llvm::formatv("{0} / sizeof({1}){2}", pitch, element, use < "c" ? "" : (", mem_" + layout + "_major").str());
  return llvm::formatv(
      "__global__ void __launch_bounds__(32) k{0}({1} *g) {{ {1} f = *g; {2}; }\n", number, fragment,
      use == "d" ? llvm::formatv("store_matrix_sync(({0} *)s, f, {1}); g->x[0] = *({0} *)s", element, rest).str()
                 : llvm::formatv("load_matrix_sync(f, ({0} *)s, {1}); *g = f", element, rest).str());
}

class Fragments : public testing::TestWithParam<bool> {};

TEST_P(Fragments, HaveTheMeasuredConflicts) {
  if (GetParam() && llvm::cantFail(findEnvironment("")).toolkit.empty())
    GTEST_SKIP() << "no CUDA toolkit";
  std::string source = "#include <mma.h>\nusing namespace nvcuda::wmma; extern __shared__ char s[];\n";
  std::map<std::string, double> expected; // The wavefronts as a multiple of the fewest, by kernel.
  const std::string table = readFile(inputPath("hardware/h100_wmma_wavefronts.tsv"));
  size_t kernels = 0;
  for (const StringRef line : llvm::drop_begin(llvm::split(StringRef(table).trim(), '\n'))) {
    const auto form = llvm::to_vector(llvm::split(line, '\t'));
    // These are read byte by byte, which is not modelled.
    if (form[4] == "s8" && (form[3] == "a") != (form[5] == "row"))
      continue;
    const auto counts = llvm::to_vector(
        llvm::map_range(llvm::drop_begin(form, 6), [](StringRef cell) { return std::stod(cell.str()); }));
    for (const auto &[pitch, count] : llvm::zip(kPitches, counts)) {
      source += kernelFor(form, pitch, ++kernels);
      if (count > *llvm::min_element(counts))
        expected["k" + std::to_string(kernels)] = count / *llvm::min_element(counts);
    }
  }
  const Scratch scratch;
  scratch.write("a.cu", source);
  std::map<std::string, double> found;
  const llvm::json::Object report = scratch
                                        .shell(std::string("cudalint --format json --block 32 --checks bank-conflict") +
                                               (GetParam() ? "" : " --cuda-path none"))
                                        .json();
  for (const llvm::json::Value &each : *report.getArray("findings")) {
    const llvm::json::Object &finding = *each.getAsObject();
    found[finding.getString("kernel")->str()] = *finding.getNumber("wavefronts") / *finding.getNumber("ideal");
  }
  EXPECT_EQ(kernels, 410U);
  EXPECT_THAT(found, testing::ContainerEq(expected));
}

INSTANTIATE_TEST_SUITE_P(WithAndWithoutTheToolkit, Fragments, testing::Bool());

} // namespace
} // namespace cudalint::test
