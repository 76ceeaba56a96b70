#include "core/BankModel.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint::test {
namespace {

struct Measurement {
  std::string operation;
  WarpRequest request;
  unsigned wavefronts = 0;
};

std::vector<Measurement> readTable(const std::string &name) {
  std::vector<Measurement> rows;
  const std::string text = readFile(inputPath("hardware/" + name));
  for (const llvm::StringRef line : llvm::drop_begin(llvm::split(llvm::StringRef(text).trim(), '\n'))) {
    llvm::SmallVector<llvm::StringRef> cells;
    llvm::SplitString(line, cells);
    Measurement &row = rows.emplace_back(Measurement{cells[0].str()});
    row.request.kind = cells[0].contains("matrix") ? RequestKind::Matrix
                       : cells[0] == "ld"          ? RequestKind::Load
                                                   : RequestKind::Store;
    row.request.width = std::stoi(cells[1].str());
    row.wavefronts = std::stoi(cells[2].str());
    const unsigned lanes = cells[0].contains(".x1") ? 8 : cells[0].contains(".x2") ? 16 : kWarpSize;
    for (unsigned lane = 0; lane < lanes; ++lane) {
      row.request.offsets[lane] = std::stoi(cells[4 + lane].str());
      row.request.active |= (row.request.offsets[lane] >= 0 ? 1U : 0U) << lane;
    }
  }
  return rows;
}

TEST(BankModel, GivesEveryMeasuredLoadAndStore) {
  const std::vector<Measurement> rows = readTable("h100_wavefronts.tsv");
  EXPECT_EQ(rows.size(), 961U);
  for (const auto &[index, row] : llvm::enumerate(rows))
    EXPECT_EQ(bankCostOf(row.request).wavefronts, row.wavefronts) << "line " << index + 2;
}

TEST(BankModel, GivesEveryMeasuredMatrixAccess) {
  std::vector<Measurement> rows = readTable("h200_matrix_wavefronts.tsv");
  std::erase_if(rows, [](const Measurement &row) { return row.request.kind != RequestKind::Matrix; });
  EXPECT_EQ(rows.size(), 820U);
  for (const Measurement &row : rows)
    EXPECT_EQ(bankCostOf(row.request).wavefronts, row.wavefronts) << row.operation;
}

TEST(BankModel, NeverOverstatesAnAsynchronousCopy) {
  unsigned compared = 0;
  for (const Measurement &row : readTable("h200_matrix_wavefronts.tsv")) {
    if (row.request.kind == RequestKind::Matrix)
      continue;
    EXPECT_LE(bankCostOf(row.request).wavefronts, row.wavefronts);
    ++compared;
  }
  EXPECT_EQ(compared, 243U);
}

/// A kernel on one line, which makes the row's request from a constant table of offsets.
std::string kernelFor(const Measurement &row, size_t index) {
  const std::map<unsigned, const char *> types{{1, "char"}, {2, "short"}, {4, "int"}, {8, "long long"}, {16, "int4"}};
  const char *type = types.at(row.request.width);
  const std::string element = llvm::formatv("*({0} *)(pool + at)", type);
  std::string access = row.operation == "ld" ? "io[threadIdx.x] = " + element : element + " = io[threadIdx.x]";
  if (row.request.kind == RequestKind::Matrix)
    access =
        R"({ int4 &r = io[threadIdx.x]; asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];")"
        R"( : "=r"(r.x), "=r"(r.y), "=r"(r.z), "=r"(r.w) : "r"((unsigned)__cvta_generic_to_shared(pool + at))); })";
  return llvm::formatv("const __constant__ int table{0}[] = {{{1:$[,]}}; __global__ void row{0}({2} *io) {{ __shared__ "
                       "__align__(16) char pool[49152]; "
                       "int at = table{0}[threadIdx.x]; if (at >= 0) {3}; __syncthreads(); *(char *)io = pool[0]; }\n",
                       index, llvm::make_range(row.request.offsets.begin(), row.request.offsets.end()), type, access);
}

TEST(BankModel, MeasuredRowsHoldEndToEnd) {
  std::vector<Measurement> sample;
  for (const char *table : {"h100_wavefronts.tsv", "h200_matrix_wavefronts.tsv"})
    for (const auto &[index, row] : llvm::enumerate(readTable(table)))
      if (index % 5 == 0 && (row.operation.size() == 2 || row.operation == "ldmatrix.x4"))
        sample.push_back(row);
  std::string source;
  std::map<int64_t, int64_t> expected;
  for (const auto &[index, row] : llvm::enumerate(sample)) {
    source += kernelFor(row, index);
    // The counters call it a conflict when a contiguous wide load has idle lanes, though it costs no more for that.
    const bool isContiguous = llvm::all_of(llvm::enumerate(row.request.offsets), [&](const auto &lane) {
      return lane.value() < 0 || lane.value() == static_cast<int64_t>(lane.index() * row.request.width);
    });
    if (row.wavefronts > bankCostOf(row.request).ideal && !isContiguous)
      expected[index + 1] = row.wavefronts;
  }
  const Scratch scratch;
  scratch.write("rows.cu", source);
  const llvm::json::Object report = scratch.lint("--block 32 --checks bank-conflict").json();
  std::map<int64_t, int64_t> found;
  for (const llvm::json::Value &finding : *report.getArray("findings"))
    found[*finding.getAsObject()->getInteger("line")] = *finding.getAsObject()->getInteger("wavefronts");
  EXPECT_GT(expected.size(), 80U);
  EXPECT_EQ(found, expected);
}

} // namespace
} // namespace cudalint::test
