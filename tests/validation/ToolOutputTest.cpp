// The samples are cut down from the output of Nsight Compute 2025.3 and of CUDA 13.0's compute-sanitizer.
#include "validation/tools/Cubin.h"
#include "validation/tools/Profiler.h"
#include "validation/tools/PtxEdit.h"
#include "validation/tools/Sanitizer.h"

#include <gmock/gmock.h>

namespace cudalint {
namespace {

constexpr const char *kTable = R"csv(==PROF== Disconnected from process 1529
"File Path","/tmp/first/2/scan.cu"
"Function Name","row_cumsum(float *)"
"Line No","Source","Address","Source","inst_executed","memory_l1_wavefronts_shared","memory_l1_wavefronts_shared_ideal"
"12","running += line[c]; // "a","b"","-","-","4608","76032","4608"
"","","0x7f74497a0d30","      LDS R13, [R10]","2304","2304","2304"
"","","...","...","-","-","-"
"","","0x7f74497a0f90","      LDS R27, [R0+-0x40]","9,216","73,728","2,304"
"13","total = 0;","-","-","24","0","0"
"","","0x7f74497a0fa0","      MOV R18, RZ","24","0","0"
"File Path","/tmp/second/2/scan.cu"
"Function Name","row_cumsum(float *)"
"Line No","Source","Address","Source","inst_executed","memory_l1_wavefronts_shared","memory_l1_wavefronts_shared_ideal"
"12","running += line[c];","-","-","2304","4608","2304"
"","","0x7f74497b0d30","      LDS R13, [R10]","2304","4608","2304"
)csv";

TEST(Profiler, FindsTheWorstInstructionOfALine) {
  const std::optional<RequestCost> cost =
      worstRequestAt(kTable, "first", {"/src/scan.cu", 12}, Traffic::SharedWavefronts);
  ASSERT_TRUE(cost);
  EXPECT_EQ(cost->measured, 32);
  EXPECT_EQ(cost->ideal, 1);
}

TEST(Profiler, KeepsTwoVersionsApart) {
  EXPECT_EQ(worstRequestAt(kTable, "first", {"/src/scan.cu", 12}, Traffic::SharedWavefronts)->lineTotal, 76032);
  EXPECT_EQ(worstRequestAt(kTable, "second", {"/src/scan.cu", 12}, Traffic::SharedWavefronts)->lineTotal, 4608);
}

TEST(Profiler, HasNoFigureWhereNothingWasCounted) {
  EXPECT_FALSE(worstRequestAt(kTable, "first", {"/src/scan.cu", 13}, Traffic::SharedWavefronts));
  EXPECT_FALSE(worstRequestAt(kTable, "first", {"/src/other.cu", 12}, Traffic::SharedWavefronts));
  EXPECT_FALSE(worstRequestAt(kTable, "first", {"/src/scan.cu", 12}, Traffic::GlobalSectors));
  EXPECT_FALSE(worstRequestAt("==ERROR== ERR_NVGPUCTRPERM", "first", {"/src/scan.cu", 12}, Traffic::SharedWavefronts));
}

TEST(Sanitizer, CountsReportsAndSeesWhichLineTheyName) {
  const char *log = R"(========= COMPUTE-SANITIZER
========= Error: Race reported between Read access at fold_warp(float *)+0x180 in tail.cu:51
=========     and Write access at fold_warp(float *)+0x1f0 in tail.cu:51 [11160 hazards]
========= RACECHECK SUMMARY: 1 hazard displayed (1 error, 0 warnings)
)";
  EXPECT_EQ(cantFail(readSanitizerLog(log)).total, 1U);
  EXPECT_TRUE(cantFail(readSanitizerLog(log)).names({"/src/tail.cu", 51}));
  EXPECT_FALSE(cantFail(readSanitizerLog(log)).names({"/src/tail.cu", 5}));
}

TEST(Sanitizer, TellsAFaultFromItsCallers) {
  const SanitizerReport report = cantFail(readSanitizerLog(R"(========= Invalid __shared__ read of size 4 bytes
=========     at fetch(float *)+0x70 in /tmp/1/tile.cuh:8
=========     by thread (1,0,0) in block (0,0,0)
=========         Device Frame: scan(float *)+0x60 in /tmp/1/scan.cu:20
========= ERROR SUMMARY: 1 error
)"));
  EXPECT_THAT(report.faults, testing::ElementsAre(SourcePlace{"tile.cuh", 8}));
  EXPECT_THAT(report.callers, testing::ElementsAre(SourcePlace{"scan.cu", 20}));
}

TEST(Ptx, GivesAnInlinedAccessTheLineOfItsFinding) {
  const char *ptx = R"(
	.loc	1 20 5
	.loc	2 140 9, function_name $L__info_string0, inlined_at 1 20 5
	ld.shared.f32 	%f1, [%r2+4];
	.loc	1 21 5
	st.shared.f32 	[%r2], %f1;
	.file	1 "/tmp/1/scan.cu"
	.file	2 "/cuda/include/reduce.h"
)";
  EXPECT_THAT(attributedTo(ptx, {{"/src/scan.cu", 20}}), testing::HasSubstr("1 20 5\n\t.loc\t1 20 5\n\tld.shared"));
  EXPECT_EQ(attributedTo(ptx, {{"/src/scan.cu", 21}}), ptx);
}

TEST(Ptx, TakesThePitchOutOfAFragmentsLoad) {
  const char *ptx =
      ".loc 1 7 3\nwmma.load.a.sync.aligned.row.m16n16k16.shared.f16 {%r1, %r2}, [%r3], %r4;\n.file 1 \"k.cu\"";
  EXPECT_THAT(cantFail(changedPtx(ptx, {PtxChange::Kind::Conflicts, {{"k.cu", 7}}})), testing::HasSubstr("[%r3], 0;"));
}

TEST(Sanitizer, ARefusalIsNoCleanRun) {
  EXPECT_THAT(
      toString(
          readSanitizerLog("========= Error: Device not supported\n========= ERROR SUMMARY: 1 error\n").takeError()),
      testing::HasSubstr("Device not supported"));
}

TEST(Sanitizer, KeepsTheFaultsOfAProcessThatDied) {
  const std::string death =
      "========= Error: process didn't terminate successfully\n========= ERROR SUMMARY: 9 errors\n";
  EXPECT_TRUE(
      cantFail(readSanitizerLog("=========     at sum(int *)+0x230 in sum.cu:87\n" + death)).names({"sum.cu", 87}));
  EXPECT_THAT(toString(readSanitizerLog(death).takeError()), testing::HasSubstr("didn't terminate"));
}

TEST(Cubin, NamesAKernelAsTheSourceCan) {
  EXPECT_EQ(sourceNameOf("_ZN2ns12_GLOBAL__N_16reduceIfLi256EEEvPT_"), "ns::reduce<float, 256>");
  EXPECT_EQ(sourceNameOf("plain"), "plain");
}

} // namespace
} // namespace cudalint
