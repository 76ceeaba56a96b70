// Inline PTX: its parser, the roles of what is left as assembly, and the values of what is lowered.
#include "analysis/ptx/InlinePtx.h"
#include "tests/support/TestKernel.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using namespace ptx;
using testing::ElementsAre;
using testing::SizeIs;
using Kind = Operand::Kind;

TEST(PtxSyntax, PartsStatementsFromCommentsLabelsAndBraces) {
  const Assembly assembly = *parse("{ .reg .pred p; // bar.sync 0;\n again${:uid}: /* ; */ @!p ld.shared::cta.v2.s8 "
                                   "{$0, _}, [${1:x}+-4]; @p bra again${:uid}; }");
  ASSERT_THAT(assembly.statements, SizeIs(2));
  const Statement &load = assembly.statements[0];
  EXPECT_EQ(std::tuple(load.opcode, load.predicate->symbol), std::tuple("ld.shared::cta.v2.s8", '!'));
  EXPECT_EQ(std::tuple(load.types().at(0).bits, load.types().at(0).isSigned), std::tuple(8U, true));
  EXPECT_EQ(load.operands.at(0).elements()[1].kind, Kind::Sink);
  EXPECT_EQ(load.operands.at(1).parts.at(0).parts.at(0).number, 1U);
  const Operand &label = assembly.statements[1].operands.at(0);
  EXPECT_EQ(std::tuple(label.kind, label.number), std::tuple(Kind::Label, 0U));
}

TEST(PtxSyntax, GivesEachScopeItsOwnRegisters) {
  const Assembly assembly = *parse(".reg .b16 t<2>; { .reg.u64 t1; neg.s64 t1, t0; } not.b16 t1, t2;");
  EXPECT_THAT(assembly.registerBits, ElementsAre(16, 16, 64));
  EXPECT_EQ(assembly.statements.at(0).operands[0].number, 2U);
  EXPECT_EQ(assembly.statements.at(1).operands[0].number, 1U);
  EXPECT_EQ(assembly.statements.at(1).operands[1].kind, Kind::Name);
}

TEST(PtxRoles, ComeFromEveryStatementAndFromNoComment) {
  for (const auto &[text, role] :
       std::vector<std::pair<const char *, Role>>{{"add.f32 $0, $1, 0f3F800000; // trap;", Role::Arithmetic},
                                                  {"fma.rn.f16x2 $0, $1, $2, $3;", Role::Packing},
                                                  {"mov.u32 $0, %warpid;", Role::PerThread},
                                                  {"mov.u32 $0, %clock_hi;", Role::Delay},
                                                  {"fence.mbarrier_init.release.cluster;", Role::Fence},
                                                  {"cp.async.bulk.prefetch.L2.global [$0], 16;", Role::Memory},
                                                  {"trap;", Role::Trap},
                                                  {"@outside trap;", Role::Memory},
                                                  {"membar.cta; bar.sync 1, 64;", Role::Unknown},
                                                  {"cp.async.bulk.wait_group 0;", Role::Unknown},
                                                  {"st.shared.u32 [buffer], $0;", Role::Unknown},
                                                  {"bra elsewhere;", Role::Unknown},
                                                  {"invented.u32 $0;", Role::Unknown},
                                                  {"add.u32 $0, (;", Role::Unknown}})
    EXPECT_EQ(roleOf(text, /*isVolatile=*/true), role) << text;
}

/// The value that thread 5 gets in `%0`, where `%1` is the thread's index, `%2` is -3 and `%3` is the immediate -4.
int64_t resultOf(const std::string &text) {
  const TestKernel kernel(
      "__shared__ volatile char s[1]; int r; asm(\"{ .reg .pred p, q; .reg .b16 h, k; .reg .b64 w; " + text +
      R"( }" : "=r"(r) : "r"(t), "r"(-3), "n"(-4)); s[r] = 1;)");
  return kernel.offsetsOf(5).at(0);
}

TEST(PtxLowering, ComputesWhatTheInstructionsDo) {
  for (const auto &[text, result] : std::vector<std::pair<const char *, int64_t>>{
           {"mad.lo.s32 %0, %1, %2, %3 * 2 + 1;", -22},
           {"mul.wide.s32 w, %1, %2; shr.s64 w, w, 32; cvt.u32.u64 %0, w;", -1},
           {"mul.hi.u32 %0, %1, %2;", 4},
           {"shr.u32 %0, %2, 28;", 15},
           {"shr.s32 %0, %2, 40;", -1},
           {"shl.b32 %0, %1, 32;", 0},
           {"min.u32 %0, %1, %2;", 5},
           {"min.s32 %0, %1, %2;", -3},
           {"cvt.s32.s8 %0, 0xf0;", -16},
           {"cvt.u32.u8 %0, %2;", 253},
           {"bfe.u32 %0, %2, 1, 3;", 6},
           {"bfi.b32 %0, %1, 0xfff, 4, 4;", 0xf5f},
           {"mov.b32 {h, k}, 0x10002; mov.b32 %0, {k, h};", 0x20001},
           {"setp.lt.s32 p, %2, %1; selp.s32 %0, 1, 2, p;", 1},
           {"setp.lt.u32 p|q, %2, %1; mov.u32 %0, 7; @p mov.u32 %0, 8; @!q mov.u32 %0, 9;", 7},
           {"mov.u32 %0, 0; more: add.u32 %0, %0, 2; setp.lt.u32 p, %0, %1; @p bra more;", 6},
           {"shfl.sync.up.b32 %0|p, %1, 2, 0, -1; @p add.s32 %0, %0, 100;", 103},
           {"shfl.sync.up.b32 %0|p, %1, 6, 0, -1; @p add.s32 %0, %0, 100;", 5},
           {"setp.ge.u32 p, %%laneid, 2; vote.sync.ballot.b32 %0, !p, -1;", 3},
           {"setp.lt.u32 p, %1, 40; bar.red.popc.u32 %0, 0, p;", 40},
           {"ex2.approx.f16 h, k; add.s32 %0, %1, 1;", 6}})
    EXPECT_EQ(resultOf(text), result) << text;
}

} // namespace
} // namespace cudalint::test
