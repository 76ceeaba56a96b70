#include "tests/support/Lowered.h"

#include <gmock/gmock.h>

namespace cudalint::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

/// Each launch of `k` as "block dynamic-bytes n", with a question mark for what is not known.
std::vector<std::string> launches(const std::string &host) {
  const LoweredUnit unit = lower("__global__ void k(float *p, int n) { p[n] = 0; }\nextern int input();\n" + host);
  const auto text = [](const auto &number) { return number ? std::to_string(*number) : "?"; };
  std::vector<std::string> lines;
  for (const Launch &launch : unit.kernels.at(0).instantiations.at(0).launches)
    lines.push_back((launch.block ? launch.block->text() : "?") + " " + text(launch.dynamicSharedBytes) + " " +
                    (launch.argumentAt(1) ? text(launch.argumentAt(1)->integer) : "?"));
  return lines;
}

/// The launches with `b` threads, where `b` is 32 before the code.
std::vector<std::string> blocksAfter(const std::string &code, const std::string &declarations = "") {
  return launches("#include <algorithm>\n#include <functional>\n#include <tuple>\n#include <vector>\n" + declarations +
                  "void f(float *p, int n) { int b = 32; " + code + " k<<<1, b>>>(p, 0); }");
}

TEST(Launches, FollowConstantsAndVariables) {
  EXPECT_THAT(launches("#define B 64\nvoid f(float *p) { k<<<1, B, B * sizeof(float)>>>(p, 3); }"),
              ElementsAre("64 256 3"));
  EXPECT_THAT(launches("void f(float *p) { dim3 b(32); b.y = 4; int n = 2; n <<= 3; k<<<1, b>>>(p, n); }"),
              ElementsAre("32x4 0 16"));
  EXPECT_THAT(launches("const dim3 b{8, 8, 2}; int n = 5; void f(float *p) { k<<<1, b>>>(p, n); }"),
              ElementsAre("8x8x2 0 5"));
  EXPECT_THAT(launches("template <int B> void g(float *p) { k<<<1, B>>>(p, B / 2); } void f(float *p) { g<96>(p); }"),
              ElementsAre("96 0 48"));
  EXPECT_THAT(launches("int up(int a, int b) { return (a + b - 1) / b * b; } void f(float *p) { k<<<1, std::min(up(70, "
                       "32), 512)>>>(p, 0); }"),
              ElementsAre("96 0 0"));
}

TEST(Launches, ForgetWhatOtherCodeMayChange) {
  EXPECT_THAT(launches("void set(int *); void f(float *p) { int b = 32; set(&b); k<<<1, b>>>(p, input()); }"),
              ElementsAre("? 0 ?"));
  EXPECT_THAT(launches("int b = 32; void g() { b = 64; } void f(float *p) { k<<<1, b>>>(p, 1); }"),
              ElementsAre("? 0 1"));
  EXPECT_THAT(launches("void f(float *p) { int b = 1; while (b < input()) b *= 2; k<<<1, b>>>(p, 1); }"),
              ElementsAre("? 0 1"));
}

TEST(Launches, KeepAlternativesInStep) {
  EXPECT_THAT(launches("void f(float *p) { int b = input() ? 64 : 256; k<<<1, b, b * 4>>>(p, b + 1); }"),
              UnorderedElementsAre("64 256 65", "256 1024 257"));
  EXPECT_THAT(launches("void f(float *p) { for (int b : {32, 64}) k<<<1, b>>>(p, b); }"),
              ElementsAre("32 0 32", "64 0 64"));
  EXPECT_THAT(
      launches("void f(float *p, int b) { switch (b) { case 128: k<<<1, b>>>(p, 0); break; default: break; } }"),
      ElementsAre("128 0 0"));
}

TEST(Launches, KnowWhatWasComputedFromANumberBeforeItWasTested) {
  EXPECT_THAT(launches("void f(float *p, int n) { dim3 b(n / 8); int bytes = n * 2, last = n - 1;\n"
                       "  switch (n) { case 512: k<<<1, b, bytes>>>(p, last); } }"),
              ElementsAre("64 1024 511"));
  EXPECT_THAT(launches("void f(float *p, int n) { int b = n / 8; if (n != 256L) return; k<<<1, b>>>(p, 0); }"),
              ElementsAre("32 0 0"));
  EXPECT_THAT(launches("void f(float *p, int n) { int b = n / 8; if ((char)n == 64 || n == 512) k<<<1, b>>>(p, 0); }"),
              ElementsAre("? 0 0"));
  EXPECT_THAT(launches("void f(float *p, int n) { int b = n / 8; if ((char)n == 64) k<<<1, b>>>(p, 0); }"),
              ElementsAre("? 0 0"));
}

TEST(Launches, AreNotMadeWhereAPinnedNumberFailsAnotherTest) {
  EXPECT_THAT(launches("void g(float *p, int b) { if (b <= 64) k<<<1, b>>>(p, 0); }\n"
                       "void f(float *p, int n) { int b = n / 8; switch (n) { case 512: g(p, b); break;\n"
                       "  case 1024: g(p, b); } }"),
              ElementsAre("64 0 0"));
  EXPECT_THAT(launches("void f(float *p, int n) { unsigned u = n; int b = n < 0 ? 64 : 128;\n"
                       "  if (u == 0xffffffffu) k<<<1, b>>>(p, 0); }"),
              ElementsAre("64 0 0"));
}

TEST(Launches, PinTheSizeOfAnEarlierAllocation) {
  const LoweredUnit unit = lower("__global__ void k(float *p) { *p = 0; }\n"
                                 "void f(int n) { float *p; cudaMalloc(&p, n * 2); float *q = p + n / 4;\n"
                                 "  if (n == 64) k<<<1, 1>>>(q); }");
  const LaunchArgument &pointer = unit.kernels.at(0).instantiations.at(0).launches.at(0).arguments.at(0);
  EXPECT_EQ(pointer.bytes, 128U);
  EXPECT_EQ(pointer.start, 64);
}

TEST(Launches, TreatTheLargestUnsignedNumbersAsLarge) {
  EXPECT_THAT(launches("void f(float *p, size_t z) { int b = z >> 58, n = z % 1000;\n"
                       "  if (z == (size_t)-1) k<<<1, b>>>(p, n); }"),
              ElementsAre("63 0 615"));
  EXPECT_THAT(launches("void f(float *p) { size_t most = -1, n = 64; k<<<1, n < most ? n : 32>>>(p, most >> 60); }"),
              ElementsAre("64 0 15"));
}

TEST(Launches, FollowEveryJump) {
  const auto both = UnorderedElementsAre("32 0 0", "64 0 0");
  EXPECT_THAT(blocksAfter("if (n) goto go; b = 64; go:"), both);
  EXPECT_THAT(blocksAfter("goto in; if (n) { b = 16; in: b *= 2; }"), ElementsAre("64 0 0"));
  EXPECT_THAT(blocksAfter("again: b *= 2; if (b < n) goto again;"), ElementsAre("? 0 0"));
  EXPECT_THAT(blocksAfter("switch (int m = 5; m) { case 1 ... 9: b = 64; }"), ElementsAre("64 0 0"));
  EXPECT_THAT(blocksAfter("switch (n) case 1: b = 64;"), both);
  EXPECT_THAT(blocksAfter("switch (n) { case 1: { return; case 2: b = 64; } }"), both);
  EXPECT_THAT(blocksAfter("try { if (n) throw 1; } catch (int) { b = 64; }"), both);
  EXPECT_THAT(blocksAfter("try { b = 64; input(); } catch (...) { return; }"), ElementsAre("64 0 0"));
  EXPECT_THAT(blocksAfter("try { b = 16; input(); b = 64; input(); } catch (...) {}"),
              UnorderedElementsAre("64 0 0", "? 0 0"));
  EXPECT_THAT(blocksAfter("try { b = 64; input(); return; } catch (...) {}"), ElementsAre("64 0 0"));
  EXPECT_THAT(blocksAfter("try { if (b > 64) throw 1; } catch (...) { b = 128; }"), ElementsAre("32 0 0"));
  EXPECT_THAT(blocksAfter("if (n) goto large; if (0) { large: b = 64; }"), both);
  EXPECT_THAT(blocksAfter("int &same = b; again: same *= 2; if (b < n) goto again;"), ElementsAre("? 0 0"));
}

TEST(Launches, KeepNoValueThatOnlyAnImpossiblePathHas) {
  EXPECT_THAT(blocksAfter("while (true) if (input()) { b = 64; break; }"), ElementsAre("? 0 0"));
  EXPECT_THAT(blocksAfter("for (int t = 1; t < 999; ++t) if (t * t >= 4096) { b = t; break; }"), ElementsAre("? 0 0"));
  EXPECT_THAT(blocksAfter("for (int t = 1; t < 999; ++t) if (t * t >= 4096) { b = t; goto go; } go:"),
              ElementsAre("? 0 0"));
  EXPECT_THAT(
      blocksAfter("b = [] { input(); for (int t = 1; t < 999; ++t) if (t * t >= 4096) return 64; return 16; }();"),
      ElementsAre("? 0 0"));
  EXPECT_THAT(blocksAfter("if (n > 64) b = 1024; if (n >= 32) return;"), ElementsAre("32 0 0"));
  EXPECT_THAT(blocksAfter("if (n > 64) b = 1024; if (n >= 66) return;"), UnorderedElementsAre("32 0 0", "1024 0 0"));
  EXPECT_THAT(blocksAfter("switch (n) { case 0: case 1: b = 128; } if (n < 2) b /= 2;"),
              UnorderedElementsAre("64 0 0", "32 0 0", "16 0 0"));
}

TEST(Launches, DoNotPassASwitchWhoseCasesCoverEveryValue) {
  for (const char *selector : {"n & 1", "n % 2U", "n > 5", "(long)(n & 1)", "mode"})
    EXPECT_THAT(blocksAfter("enum Mode { A, B } mode = Mode(n); switch (" + std::string(selector) +
                            ") { case A: b = 64; break; case B: b = 128; }"),
                UnorderedElementsAre("64 0 0", "128 0 0"))
        << selector;
  for (const char *selector : {"n & 3", "n % 2", "n % 3U", "(Mode)n"})
    EXPECT_THAT(blocksAfter("enum Mode { A, B }; switch (" + std::string(selector) +
                            ") { case 0: b = 64; break; case 1: b = 128; }"),
                UnorderedElementsAre("32 0 0", "64 0 0", "128 0 0"))
        << selector;
}

TEST(Launches, KeepWhatIsSetAfterALongLoopThatTestsErrorCodes) {
  EXPECT_THAT(
      blocksAfter("if (plan(b)) return;",
                  "int plan(int &b) { for (int i = 0; i < 99; ++i) if (input()) return 1; b = 64; return 0; }\n"),
      ElementsAre("64 0 0"));
}

TEST(Launches, SeeAValueThatOnlyALatePassOfALoopSets) {
  for (const char *step : {"if (i == 50) b = 64;", "b = c; c = d; d = i == 50 ? 64 : 32;"})
    EXPECT_THAT(launches("void f(float *p) { int b = 32, c = 32, d = 32;\n"
                         "  for (int i = 0; i < 99; ++i) { k<<<1, b>>>(p, 0); " +
                         std::string(step) + " } }"),
                ElementsAre("32 0 0", "? 0 0"))
        << step;
}

TEST(Launches, RunDestructorsOnEveryWayOut) {
  const std::string guard = "struct Twice { int &x; ~Twice() { x *= 2; } }; struct Outer { Twice inner; }; ";
  for (const char *code : {"{ Twice t{b}; }", "{ Outer o{{b}}; }", "b = 16; { Twice t{b}, u{b}; }",
                           "while (true) { Twice t{b}; break; }", "[&] { Twice t{b}; return; }();",
                           "b = 16; for (int i = 0; i < 2; ++i) { Twice t{b}; continue; }", "b = 64; Twice t{b};"})
    EXPECT_THAT(blocksAfter(code, guard), ElementsAre("64 0 0")) << code;
}

TEST(Launches, ForgetANumberWhoseAddressOtherCodeKept) {
  for (const char *code :
       {"void keep(int *); keep(&b); b = 32; input();", "extern int **table; table[0] = &b; *table[1] = 64;",
        "std::vector<int *> all; int *const to = &b; all.push_back(to); *all[0] = 64;",
        "struct O { std::vector<int *> all; int x; O() { all.push_back(&x); x = 32; } } o; *o.all[0] = 64; b = o.x;",
        "std::vector<std::function<void()>> v; v.push_back([&] { b = 64; }); b = 32; for (auto &e : v) e();",
        "auto same = std::ref(b); b = 32; same.get() = n;"})
    EXPECT_THAT(blocksAfter(code), ElementsAre("? 0 0")) << code;
  for (const char *code : {"void keep(int *); input(); keep(&b); b = 64;", "void set(int &); set(b); b = 64; input();",
                           "void show(const int *); b = 64; show(&b); input();"})
    EXPECT_THAT(blocksAfter(code), ElementsAre("64 0 0")) << code;
}

TEST(Launches, KeepTheCopiesOfTwoClosuresApart) {
  EXPECT_THAT(blocksAfter("auto make = [](int x) { return [=] { return x; }; };\n"
                          "auto first = make(64), second = make(128); b = first() + second();"),
              ElementsAre("192 0 0"));
  EXPECT_THAT(blocksAfter("auto make = [](int x) { const int y = x * 2; return [=] { return y; }; };\n"
                          "auto first = make(32), second = make(64); b = first();"),
              ElementsAre("64 0 0"));
  EXPECT_THAT(blocksAfter("S s; auto get = s.getter(); s.x = 16; b = get();",
                          "struct S { int x = 64; auto getter() { return [*this] { return x; }; } };\n"),
              ElementsAre("64 0 0"));
  EXPECT_THAT(blocksAfter("[&same = b] { same = 64; }();"), ElementsAre("64 0 0"));
}

TEST(Launches, SeeEveryStore) {
  for (const char *code :
       {"int a[2] = {32, 32}; a[n]++; b = a[1];", "int a[2] = {32, 32}; *(a + 1) = 64; b = a[1];",
        "int a[3] = {32, 32, 32}, *q = &a[1]; q[1] = 64; b = a[2];",
        "struct { int x; } a[2] = {{32}, {32}}; a[n].x = 64; b = a[1].x;", "std::tie(b, n) = std::pair(n, n);",
        "struct S { int x = 32; void set() { x = 64; } } s; auto call = &S::set; (s.*call)(); b = s.x;",
        "struct S { int x = 32; } s; auto field = &S::x; s.*field = 64; b = s.x;",
        "union { int x, y; } u; u.x = 32; u.y = 64; b = u.x;",
        "struct { int *to; } option{&b}; void parse(void *); parse(&option);",
        "int a[2]{}; std::for_each(a, a + 2, [&](int x) { b += x; });",
        "int a[2]{}; std::for_each(a, a + 2, [&](auto x) { b += x; });",
        "struct { int x = 32, a[2]; void add() { std::for_each(a, a + 2, [&](int) { ++x; }); } } s; s.add(); b = s.x;"})
    EXPECT_THAT(blocksAfter(code), ElementsAre("? 0 0")) << code;
  for (const char *code :
       {"int a[2] = {16, 32}; for (int &x : a) x *= 2; b = a[1];",
        "struct { int x, y; } s{1, 32}; auto &[x, y] = s; y = 64; b = s.y;",
        "std::function<void()> twice = [&] { b *= 2; }; b = 16; twice(); twice();",
        "int c = 64; auto get = [=] { return c; }; c = 16; b = get();", "b = 64; [b]() mutable { b = 16; }();"})
    EXPECT_THAT(blocksAfter(code), ElementsAre("64 0 0")) << code;
}

TEST(Launches, KnowWhichFunctionIsCalledOrSayThatTheyDoNot) {
  const std::string base = "struct A { virtual int size() const { return 32; } };\n";
  const std::string call = "void f(float *p, A &a) { k<<<1, a.size()>>>(p, 0); }";
  EXPECT_THAT(launches(base + call), ElementsAre("32 0 0"));
  EXPECT_THAT(launches(base + "struct B : A { int size() const override { return 64; } };\n" + call),
              ElementsAre("? 0 0"));
  EXPECT_THAT(
      launches("void g(float *p, int b) { k<<<1, b>>>(p, 0); } void x(float *p) { g(p, 64); } void y(float *) {}\n"
               "void f(float *p) { g(p, 32); (input() ? x : y)(p); }"),
      ElementsAre("32 0 0", "? 0 0"));
  EXPECT_THAT(launches("template <class F> void time(F run) { run(); }\n"
                       "struct S { int b = 32; void go(float *p) { time([&] { b = 64; }); k<<<1, b>>>(p, 0); } };\n"
                       "void f(float *p) { S().go(p); }"),
              ElementsAre("64 0 0"));
}

TEST(Launches, TakeNoValueFromAnotherCallOrFile) {
  EXPECT_THAT(launches("void f(float *p, int n) { static int b = n / 8; if (n == 512) k<<<1, b>>>(p, 0); }"),
              ElementsAre("? 0 0"));
  EXPECT_THAT(launches("void f(float *p) { const int w = 8; static int b = w * w; k<<<1, b>>>(p, 0); }"),
              ElementsAre("64 0 0"));
  EXPECT_THAT(launches("extern int b; int b = 32, n = 5; void f(float *p) { input(); k<<<1, b>>>(p, n); }"),
              ElementsAre("? 0 5"));
  EXPECT_THAT(launches("void g(float *p, int b) { k<<<1, b>>>(p, 0); if (b < 512) g(p, b * 2); }\n"
                       "void f(float *p) { g(p, 32); }"),
              ElementsAre("32 0 0", "? 0 0"));
}

TEST(Launches, LeaveOutAlternativesThatTheirPathRulesOut) {
  EXPECT_THAT(
      launches("void f(float *p) { const size_t b = max(min(input(), 1024), 2); if (b == 2) k<<<1, b>>>(p, 0); }"),
      testing::Not(testing::Contains("1024 0 0")));
}

TEST(Launches, GoThroughPointersWrappersAndTheRuntime) {
  EXPECT_THAT(launches("void f(float *p) { auto *run = input() ? k : nullptr; run<<<1, 32>>>(p, 1); }"),
              ElementsAre("32 0 1"));
  EXPECT_THAT(launches("struct Shape { dim3 block; Shape(int x) : block(x, 2) {} };\n"
                       "template <class K, class... A> void go(K kernel, const Shape &s, A &&...a) { kernel<<<1, "
                       "s.block>>>(std::forward<A>(a)...); }\n"
                       "void f(float *p) { go(k, Shape(16), p, 7); }"),
              ElementsAre("16x2 0 7"));
  EXPECT_THAT(launches("void f(float *p) { int b = 64; auto go = [&](auto n) { k<<<1, b>>>(p, n); }; go(9); }"),
              ElementsAre("64 0 9"));
  EXPECT_THAT(launches("void f(float *p) { int n = 4; void *a[] = {&p, &n}; cudaLaunchKernel((void *)k, 1, dim3(8, 8), "
                       "a, 16, 0); }"),
              ElementsAre("8x8 16 4"));
  EXPECT_THAT(
      launches(
          "void f(float *p) { int n = 4; void *a[] = {&p, &n}; cudaLaunchCooperativeKernel((void *)k, 1, 128, a); }"),
      ElementsAre("128 0 4"));
  EXPECT_THAT(launches("void f(float *p) { cudaLaunchConfig_t c = {}; c.blockDim = 256; c.dynamicSmemBytes = 8; "
                       "cudaLaunchKernelEx(&c, k, p, 2); }"),
              ElementsAre("256 8 2"));
}

TEST(Launches, KnowInheritedAndZeroedFields) {
  const auto fieldsAfter = [](const std::string &setup) {
    const LoweredUnit unit = lower("struct A { int a; }; struct B { int b; }; struct P : A, B { int c; };\n"
                                   "class Q : public A { int hidden; public: int c; }; struct R : A { R(); };\n"
                                   "template <class T> __global__ void k(T t) {} void f() { " +
                                   setup + "; k<<<1, 1>>>(t); }");
    std::string fields;
    for (const LaunchArgument &field : unit.kernels.at(0).instantiations.at(0).launches.at(0).arguments)
      fields += std::to_string(field.offset) + "=" + std::to_string(field.integer.value_or(-1)) + " ";
    return fields;
  };
  EXPECT_EQ(fieldsAfter("P t{{1}, {2}, 3}"), "0=1 4=2 8=3 ");
  EXPECT_EQ(fieldsAfter("P t{}; t.b = 5"), "0=0 4=5 8=0 ");
  EXPECT_EQ(fieldsAfter("Q t{}; t.c = 5"), "0=0 4=0 8=5 ");
  EXPECT_EQ(fieldsAfter("P t; t.b = 5"), "4=5 ");
  EXPECT_EQ(fieldsAfter("R t{}"), "");
  std::string many = "struct { int first";
  for (int field = 0; field < 100; ++field)
    many += ", f" + std::to_string(field);
  EXPECT_THAT(fieldsAfter(many + "; } t{}; t.first = 5"), testing::StartsWith("0=5 4=0 "));
}

TEST(Launches, KnowTheSizeOfAnAllocation) {
  const LoweredUnit unit = lower("__global__ void k(float *p) { *p = 0; } void f() { float *p; cudaMalloc((void **)&p, "
                                 "40 * sizeof *p); k<<<1, 1>>>(p); }");
  EXPECT_EQ(unit.kernels.at(0).instantiations.at(0).launches.at(0).arguments.at(0).bytes, 160U);
}

} // namespace
} // namespace cudalint::test
