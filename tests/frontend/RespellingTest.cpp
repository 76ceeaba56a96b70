#include "frontend/Respelling.h"

#include <gtest/gtest.h>

namespace cudalint::test {
namespace {

TEST(Respelling, JoinsTheChevronsOfALaunch) {
  EXPECT_EQ(respell("k << <1, 2 >> > (a);"), "k <<< 1, 2 >>>  (a);");
  EXPECT_EQ(respell("k<<<n >> 1, 2>> >(a);"), "k<<<n >> 1, 2>>> (a);");
  EXPECT_EQ(respell("k<A<int> > <<\n  <1, 2>>>(a);"), "k<A<int> > <<<\n  1, 2>>>(a);");
}

TEST(Respelling, TurnsTheBackslashesOfAnInclude) {
  EXPECT_EQ(respell("#include \"a\\b.h\" // c\\d\n"), "#include \"a/b.h\" // c\\d\n");
  EXPECT_EQ(respell("# include <a\\b.h>\nchar c = '\\n';"), "# include <a/b.h>\nchar c = '\\n';");
  EXPECT_EQ(respell("#include \"a\\b.h\""), "#include \"a/b.h\"");
}

TEST(Respelling, MakesASharedVariableWithASizeStatic) {
  EXPECT_EQ(respell("extern __shared__ float s[4][8];\n"), "static __shared__ float s[4][8];\n");
  EXPECT_EQ(respell("__shared__ extern Tile tile;\n"), "__shared__ static Tile tile;\n");
}

TEST(Respelling, SeparatesTheOperandsOfAssembly) {
  EXPECT_EQ(respell(R"x(asm("" ::"r"(f(a))  "r"(b));)x"), R"x(asm("" ::"r"(f(a)) ,"r"(b));)x");
  EXPECT_EQ(respell(R"x(asm("a" NAME(b) "c" : "=r"(d) : "r"(e));)x"), std::nullopt);
}

TEST(Respelling, LeavesAllElse) {
  for (const char *text :
       {"friend S &operator<< <T>(S &, A<B<C<T>> >(x));", "// k << <1, 2>> >(a);\n", "puts(\"k << <1, 2>> >(a)\");",
        "k<<<1, 2>>>(a); f<A<B<int>> >(a);", "extern __shared__ float s[ ];", "extern __shared__ float s[][32];",
        "#define DECLARE(name) extern __shared__ float name;\n", "extern int n; __shared__ int s[4];",
        "extern \"C\" __global__ void k() { __shared__ int s[4]; }"})
    EXPECT_EQ(respell(text), std::nullopt) << text;
}

} // namespace
} // namespace cudalint::test
