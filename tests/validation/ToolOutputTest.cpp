// The samples are cut down from the output of Nsight Compute 2025.3 and of CUDA 13.0's compute-sanitizer.
#include "validation/tools/Cubin.h"
#include "validation/tools/Profiler.h"
#include "validation/tools/Sanitizer.h"

#include <gmock/gmock.h>

namespace cudalint {
namespace {

constexpr const char *kTable = R"csv(==PROF== Disconnected from process 1529
"File Path","/tmp/2/scan.cu"
"Function Name","row_cumsum(float *)"
"Line No","Source","Address","Source","Instructions Executed","L1 Wavefronts Shared","L1 Wavefronts Shared Ideal"
"12","running += line[c]; // "a","b"","-","-","4608","76032","4608"
"","","0x7f74497a0d30","      LDS R13, [R10]","2304","2304","2304"
"","","...","...","-","-","-"
"","","0x7f74497a0f90","      LDS R27, [R0+-0x40]","9,216","73,728","2,304"
"13","total = 0;","-","-","24","0","0"
"","","0x7f74497a0fa0","      MOV R18, RZ","24","0","0"
)csv";

TEST(Profiler, FindsTheWorstInstructionOfALine) {
  const std::optional<RequestCost> cost = worstRequestAt(kTable, {"/src/scan.cu", 12}, Traffic::SharedWavefronts);
  ASSERT_TRUE(cost);
  EXPECT_EQ(cost->measured, 32);
  EXPECT_EQ(cost->ideal, 1);
}

TEST(Profiler, HasNoFigureWhereNothingWasCounted) {
  EXPECT_FALSE(worstRequestAt(kTable, {"/src/scan.cu", 13}, Traffic::SharedWavefronts));
  EXPECT_FALSE(worstRequestAt(kTable, {"/src/other.cu", 12}, Traffic::SharedWavefronts));
  EXPECT_FALSE(worstRequestAt(kTable, {"/src/scan.cu", 12}, Traffic::GlobalSectors));
  EXPECT_FALSE(worstRequestAt("==ERROR== ERR_NVGPUCTRPERM", {"/src/scan.cu", 12}, Traffic::SharedWavefronts));
}

TEST(Sanitizer, CountsReportsAndSeesWhichLineTheyName) {
  const char *log = R"(========= COMPUTE-SANITIZER
========= Error: Race reported between Read access at fold_warp(float *)+0x180 in tail.cu:51
=========     and Write access at fold_warp(float *)+0x1f0 in tail.cu:51 [11160 hazards]
========= RACECHECK SUMMARY: 1 hazard displayed (1 error, 0 warnings)
)";
  EXPECT_EQ(cantFail(readSanitizerLog(log, {"/src/tail.cu", 51})).total, 1U);
  EXPECT_TRUE(cantFail(readSanitizerLog(log, {"/src/tail.cu", 51})).namesLine);
  EXPECT_FALSE(cantFail(readSanitizerLog(log, {"/src/tail.cu", 5})).namesLine);
}

TEST(Sanitizer, ARefusalIsNoCleanRun) {
  EXPECT_THAT(toString(readSanitizerLog("========= Error: Device not supported\n========= ERROR SUMMARY: 1 error\n", {})
                           .takeError()),
              testing::HasSubstr("Device not supported"));
}

TEST(Cubin, NamesAKernelAsTheSourceCan) {
  EXPECT_EQ(sourceNameOf("_ZN2ns12_GLOBAL__N_16reduceIfLi256EEEvPT_"), "ns::reduce<float, 256>");
  EXPECT_EQ(sourceNameOf("plain"), "plain");
}

} // namespace
} // namespace cudalint
