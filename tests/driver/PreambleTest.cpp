#include "frontend/Preamble.h"
#include "frontend/Environment.h"
#include "tests/support/Kernels.h"
#include "tests/support/Scratch.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

TEST(PreambleBounds, EndAtTheLastIncludeBeforeCodeOrAValue) {
  EXPECT_EQ(preambleOf("// x\n#include <a>\n#include \"b\" // y\nint i;\n#include <c>\n;"),
            "// x\n#include <a>\n#include \"b\"");
  EXPECT_EQ(preambleOf("#define ON\n#include <a>\n#define N 4\n#include <b>\n;"), "#define ON\n#include <a>");
  EXPECT_EQ(preambleOf("#include <a>\nnamespace b = c::d;\n#include <e>\n;"),
            "#include <a>\nnamespace b = c::d;\n#include <e>");
  EXPECT_EQ(preambleOf("#if A\n#include <a>\n#endif\n#if B\n#include <b>\nint i;\n#endif\n"),
            "#if A\n#include <a>\n#endif");
  EXPECT_EQ(preambleOf("#ifndef GUARD\n#define GUARD\n#include <a>\nint i;\n#endif\n"), "");
  EXPECT_EQ(preambleOf("namespace a {\n#include <a>\n}\n"), "");
}

class Preambles : public testing::Test, public Scratch {
protected:
  void writeLarge(const std::string &name, const std::string &text) const {
    write(name, "#pragma once\n" + text + "// " + std::string(40'000, '.') + "\n");
  }
  CommandResult lintAfresh(const std::string &arguments = "") const {
    return shell("CUDALINT_CACHE_DIR=../cache cudalint --cuda-path none --format json --no-cache -j1 " + arguments);
  }
  int count() const { return std::stoi(shell("ls ../cache | grep -c -- '-.*-.*\\.pch$'").out); }
  /// Lints until the preamble has been made and used. No report may differ from that without a cache.
  CommandResult settle(const std::string &arguments = "") const {
    const CommandResult plain = shell("CUDALINT_CACHE_DIR= cudalint --cuda-path none --format json " + arguments);
    for (int run = 0; run < 3; ++run)
      EXPECT_EQ(lintAfresh(arguments).out, plain.out);
    return plain;
  }
};

TEST_F(Preambles, AreMadeAtTheSecondParseAndSharedByFilesThatOpenAlike) {
  writeLarge("large.h", "#define PITCH 33\n");
  write("a.cu", "#include \"large.h\"\n" + columnRead("a", "PITCH") + launchOf("a"));
  lintAfresh();
  EXPECT_EQ(count(), 0);
  write("b.cu", "#include \"large.h\"\n" + columnRead("b", "PITCH - 1") + launchOf("b"));
  EXPECT_THAT(settle().findings(), testing::ElementsAre("b.cu:5 bank-conflict"));
  EXPECT_EQ(count(), 1);
}

TEST_F(Preambles, NoticeAnEditToAHeaderAndANewHeader) {
  writeLarge("../include/large.h", "#define PITCH 33\n");
  write("a.cu", "#include \"large.h\"\n" + columnRead("k", "PITCH") + launchOf());
  EXPECT_THAT(settle("-I ../include").findings(), IsEmpty());
  shell(
      "cp -p ../include/large.h ../time && sed -i s/33/32/ ../include/large.h && touch -r ../time ../include/large.h");
  EXPECT_THAT(settle("-I ../include").findings(), SizeIs(1));
  write("large.h", "#define PITCH 35\n");
  EXPECT_THAT(settle("-I ../include").findings(), IsEmpty());
}

TEST_F(Preambles, KeepKernelsFixesAndTheOrderOfInstantiationsInHeaders) {
  std::string launches;
  for (const char *number : {"7", "3", "9", "1", "5"})
    launches += "k<" + std::string(number) + "><<<1, dim3(32, 32)>>>(out);\n";
  writeLarge("large.cuh", "#define UNROLL #pragma unroll\n#ifdef OTHER\n__global__ void hidden() {}\n#endif\n"
                          "template <int N> " +
                              columnRead() + "inline void run(float *out) {\n" + launches + "}\n");
  write("a.cu", "#include \"large.cuh\"\n#include \"missing.h\"\n#include \"large.cuh\"\n"
                "__global__ void own(float *out) {\n  UNROLL\n  for (int i = 0; i < 4; ++i) out[i] = __GNUC__;\n}\n");
  const CommandResult report = settle();
  EXPECT_THAT(report.out, HasSubstr("\"instantiation\": \"k<7>\""));
  EXPECT_THAT(report.out, HasSubstr("\"edits\""));
  EXPECT_THAT(report.kernels(), testing::UnorderedElementsAre("own analysed", "k analysed", "hidden skipped"));
  EXPECT_EQ(count(), 1);
}

TEST_F(Preambles, KeepWhatTheHeadersDidToTheMacrosOfTheCommandLine) {
  writeLarge("large.h", "#undef PITCH\n#define PITCH 33\n");
  write("a.cu", "#include \"large.h\"\n" + columnRead("k", "PITCH") + launchOf());
  EXPECT_THAT(settle("-DPITCH=32").findings(), IsEmpty());
  EXPECT_EQ(count(), 1);
}

TEST_F(Preambles, KeepTheCounterAndAreNotMadeWhileAPragmaIsPushed) {
  writeLarge("large.h", "#define PITCH 33\n#pragma push_macro(\"PITCH\")\n#undef PITCH\n");
  write("a.cu", "#include \"large.h\"\n#pragma pop_macro(\"PITCH\")\n" + columnRead("k", "PITCH") + launchOf());
  EXPECT_THAT(settle().kernels(), testing::ElementsAre("k analysed"));
  EXPECT_EQ(count(), 0);
  writeLarge("large.h", "enum { kFirst = __COUNTER__ };\n");
  write("a.cu", "#include \"large.h\"\n" + columnRead("k", "32 + __COUNTER__") + launchOf());
  EXPECT_THAT(settle().findings(), IsEmpty());
  EXPECT_EQ(count(), 1);
}

TEST_F(Preambles, KeepTheTypesOfThrustsTuples) {
  if (llvm::cantFail(findEnvironment("")).toolkit.empty())
    GTEST_SKIP() << "no CUDA toolkit";
  writeLarge("large.cuh", "#include <thrust/tuple.h>\n__device__ inline float second(float3 a) {\n"
                          "  const auto both = thrust::make_tuple(1, a);\n"
                          "  const float3 b = thrust::get<1>(both);\n  return b.x;\n}\n");
  write("a.cu", "#include \"large.cuh\"\n__global__ void k(float *out, float3 a) { *out = second(a); }\n");
  for (int run = 0; run < 2; ++run)
    EXPECT_EQ(shell("cudalint --no-cache --dump=ir 2>/dev/null").status, 0);
}

TEST_F(Preambles, AreNotMadeOfHeadersWithErrorsAndSurviveDamage) {
  writeLarge("large.h", "Unknown broken;\n");
  write("a.cu", "#include \"large.h\"\n" + columnRead() + launchOf());
  settle();
  EXPECT_EQ(count(), 0);
  writeLarge("large.h", "");
  const std::string expected = settle().out;
  ASSERT_EQ(shell("truncate -s 1000 ../cache/*-*-*.pch").status, 0);
  EXPECT_EQ(lintAfresh().out, expected);
  // This damage keeps the size and the date, and Clang would not notice it.
  ASSERT_EQ(shell("f=$(echo ../cache/*-*-*.pch) && cp -p $f ../sound && sed -i s/large.h/lorge.h/ $f && "
                  "touch -r ../sound $f && ! cmp $f ../sound")
                .status,
            0);
  EXPECT_EQ(lintAfresh().out, expected);
  EXPECT_EQ(shell("cmp ../cache/*-*-*.pch ../sound").status, 0);
}

} // namespace
} // namespace cudalint::test
