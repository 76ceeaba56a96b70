// The formulas and conditions that the host interpreter keeps, and the solver that meets those conditions.
#include "analysis/search/Solver.h"
#include "tests/support/Lowered.h"

#include <gmock/gmock.h>

#include <random>

namespace cudalint::test {
namespace {

using Values = std::map<std::string, int64_t>;

Point pointOf(const LaunchFamily &family, const Values &values) {
  Point point;
  for (const Input &input : family.inputs)
    point.push_back(values.contains(input.name) ? std::optional(values.at(input.name)) : std::nullopt);
  return point;
}

/// The launches of `k`, each of which has one family.
class Family {
public:
  explicit Family(const std::string &host)
      : launches_(lower("#include <algorithm>\n#include <cassert>\n#include <cstdlib>\n"
                        "__global__ void k(float *p, int n) { p[n] = 0; }\nextern int input();\n" +
                        host)
                      .kernels.at(0)
                      .instantiations.at(0)
                      .launches) {}

  /// "grid block bytes n", with a question mark for what is not known, or "refused".
  std::string at(const Values &values) const {
    for (const Launch &written : launches_) {
      const LaunchFamily &family = written.families.at(0);
      const Point point = pointOf(family, values);
      Evaluation terms(family, point);
      if (llvm::any_of(family.conditions, [&](TermId condition) { return terms.of(condition).isFalse(); }))
        continue;
      const Launch launch = terms.complete(written);
      const auto text = [](const auto &number) { return number ? std::to_string(*number) : "?"; };
      return (launch.grid ? launch.grid->text() : "?") + " " + (launch.block ? launch.block->text() : "?") + " " +
             text(launch.dynamicSharedBytes) + " " + (launch.argumentAt(1) ? text(launch.argumentAt(1)->integer) : "?");
    }
    return "refused";
  }

  /// Empty if the host code lets nothing through.
  Values nearest(const Values &wish) const {
    Values values;
    const Point point = Solver(formulas()).nearest(pointOf(formulas(), wish), Solver::Demand::Launch).value_or(Point());
    for (const auto &[input, value] : llvm::zip(formulas().inputs, point))
      if (value)
        values[input.name] = *value;
    return values;
  }

  const LaunchFamily &formulas() const { return launches_.at(0).families.at(0); }

private:
  std::vector<Launch> launches_;
};

TEST(Families, ChangeGridBlockBytesAndArgumentsTogether) {
  const Family family(
      "void f(float *p, int n) { int b = std::min(n, 256); k<<<(n + b - 1) / b, b, b * 4>>>(p, n * 2); }");
  EXPECT_EQ(family.at({{"n", 1000}}), "4 256 1024 2000");
  EXPECT_EQ(family.at({{"n", 7}}), "1 7 28 14");
  EXPECT_EQ(family.at({}), "? ? ? ?");
}

TEST(Families, KeepTheConditionsOnTheWayToTheLaunch) {
  for (const char *guard : {"if (n > 100) return;", "assert(n <= 100);", "if (n > 100) throw 1;", "if (n <= 100)",
                            "if (!(n <= 100)) exit(1);", "do { if (n > 100) abort(); } while (0);"}) {
    const Family family(std::string("void f(float *p, int n) { ") + guard + " k<<<1, 32>>>(p, n); }");
    EXPECT_EQ(family.at({{"n", 100}}), "1 32 0 100") << guard;
    EXPECT_EQ(family.at({{"n", 101}}), "refused") << guard;
  }
}

TEST(Families, CompareUnsignedNumbersAsSuch) {
  EXPECT_EQ(Family("void f(size_t n) { if (n > ~size_t(0) - 4) throw 1; k<<<1, 32>>>(0, n); }").at({{"n", 9}}),
            "1 32 0 9");
}

TEST(Families, FollowALoopThatRoundsUp) {
  const Family family("void f(float *p, int n) { int b = 32; while (b < n) b *= 2; k<<<1, b>>>(p, n); }");
  EXPECT_EQ(family.at({{"n", 5}}), "1 32 0 5");
  EXPECT_EQ(family.at({{"n", 129}}), "1 256 0 129");
}

TEST(Families, NameInputsAsTheHostCodeDoes) {
  EXPECT_EQ(
      Family("int main(int, char **argv) { int rows = atoi(argv[1]); k<<<rows, 32>>>(0, rows); }").at({{"rows", 3}}),
      "3 32 0 3");
  EXPECT_EQ(Family("struct P { int rows; }; void f(const P &s) { k<<<s.rows, 32>>>(0, 1); }").at({{"s.rows", 3}}),
            "3 32 0 1");
}

TEST(Families, MarkWhatTheyCouldNotFollowAsLost) {
  const Family family("void f(float *p, int n) { k<<<n, 32>>>(p, input()); }");
  ASSERT_THAT(family.formulas().inputs, testing::SizeIs(2));
  for (const Input &input : family.formulas().inputs)
    EXPECT_EQ(input.isLost, input.name != "n") << input.name;
}

TEST(Solver, StaysAsNearToTheWishAsTheHostCodeAllows) {
  EXPECT_EQ(Family("void f(int n) { assert(n <= 100); k<<<1, 32>>>(0, n); }").nearest({{"n", 101}}),
            (Values{{"n", 100}}));
  EXPECT_EQ(Family("void f(int n) { k<<<1, n>>>(0, n); }").nearest({{"n", 4096}}), (Values{{"n", 1024}}));
  EXPECT_EQ(Family("void f(int n) { if (n * n < 0 && n > 0) k<<<1, 32>>>(0, n); }").nearest({{"n", 8}}), Values());
}

TEST(Solver, GivesOnlyPointsThatTheHostCodeLetsThrough) {
  const Family family(
      "void f(int a, int b) { assert(a % 48 == 0 && b < a); if (b >= 3) k<<<a / 48, dim3(b, 4)>>>(0, a); }");
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): a failure must be repeatable.
  for (int round = 0; round < 50; ++round) {
    const Values found = family.nearest({{"a", 1 + random() % 5000}, {"b", 1 + random() % 5000}});
    ASSERT_THAT(found, testing::SizeIs(2));
    const int64_t a = found.at("a"), b = found.at("b");
    EXPECT_TRUE(a % 48 == 0 && b < a && b >= 3 && b <= 256) << a << " " << b;
  }
}

} // namespace
} // namespace cudalint::test
