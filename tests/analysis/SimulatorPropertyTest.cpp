// Random kernels: the simulator's addresses must equal those from evaluating the same expressions directly.
#include "analysis/sim/Simulator.h"
#include "tests/support/Lowered.h"

#include <gmock/gmock.h>
#include <llvm/Support/FormatVariadic.h>

#include <random>

namespace cudalint::test {
namespace {

using llvm::formatv;

constexpr unsigned kElements = 1021;

/// One thread's variables: its three indices, the kernel's argument, `v`, and the loop counters.
using Variables = std::vector<uint32_t>;
constexpr std::array kNames{"threadIdx.x", "threadIdx.y", "threadIdx.z", "n", "v", "i0", "i1", "i2"};
constexpr size_t kV = 4;

struct Expression {
  std::string text;
  std::function<uint32_t(const Variables &)> value;
};

enum class Flow : uint8_t { Next, Break, Continue, Return };
struct Statement {
  std::string text;
  std::function<Flow(Variables &, std::vector<int64_t> &)> run;
};

class Generator {
public:
  explicit Generator(unsigned seed) : random_(seed) {}

  Expression expression(unsigned depth, size_t variables) {
    if (depth == 0 || below(5) == 0) {
      const uint32_t number = below(4) == 0 ? random_() : below(40);
      const size_t index = below(variables);
      if (below(3) == 0)
        return {formatv("{0}u", number), [=](const Variables &) { return number; }};
      return {kNames[index], [=](const Variables &all) { return all[index]; }};
    }
    using Operation = std::pair<const char *, uint32_t (*)(uint32_t, uint32_t)>;
    static const std::vector<Operation> kOperations{
        {"({0} + {1})", [](uint32_t a, uint32_t b) { return a + b; }},
        {"({0} - {1})", [](uint32_t a, uint32_t b) { return a - b; }},
        {"({0} * {1})", [](uint32_t a, uint32_t b) { return a * b; }},
        {"({0} ^ {1})", [](uint32_t a, uint32_t b) { return a ^ b; }},
        {"({0} & {1})", [](uint32_t a, uint32_t b) { return a & b; }},
        {"({0} | {1})", [](uint32_t a, uint32_t b) { return a | b; }},
        {"({0} / ({1} % 7 + 1))", [](uint32_t a, uint32_t b) { return a / (b % 7 + 1); }},
        {"({0} % ({1} % 37 + 1))", [](uint32_t a, uint32_t b) { return a % (b % 37 + 1); }},
        {"({0} << {1} % 32)", [](uint32_t a, uint32_t b) { return a << b % 32; }},
        {"({0} >> {1} % 32)", [](uint32_t a, uint32_t b) { return a >> b % 32; }},
        {"unsigned(int({0}) >> {1} % 32)",
         [](uint32_t a, uint32_t b) -> uint32_t { return static_cast<int>(a) >> b % 32; }},
        {"unsigned(int({0}) / int({1} % 5 + 2))",
         [](uint32_t a, uint32_t b) -> uint32_t { return static_cast<int>(a) / static_cast<int>(b % 5 + 2); }},
        {"unsigned(short({0}) + (unsigned char)({1}))",
         [](uint32_t a, uint32_t b) -> uint32_t { return static_cast<short>(a) + static_cast<unsigned char>(b); }},
        {"min({0}, {1})", [](uint32_t a, uint32_t b) { return std::min(a, b); }},
        {"unsigned({0} < {1})", [](uint32_t a, uint32_t b) -> uint32_t { return a < b; }},
        {"unsigned(int({0}) >= int({1}))",
         [](uint32_t a, uint32_t b) -> uint32_t { return static_cast<int>(a) >= static_cast<int>(b); }},
        {"({0} % 2 ? {1} : 3u)", [](uint32_t a, uint32_t b) { return a % 2 ? b : 3; }},
        {"unsigned(({0} & 1) && ({1} & 2))", [](uint32_t a, uint32_t b) -> uint32_t { return (a & 1) && (b & 2); }},
    };
    const Operation &operation = kOperations[below(kOperations.size())];
    const Expression a = expression(depth - 1, variables);
    const Expression b = expression(depth - 1, variables);
    return {formatv(operation.first, a.text, b.text),
            [=](const Variables &all) { return operation.second(a.value(all), b.value(all)); }};
  }

  Statement block(unsigned depth, size_t variables) {
    std::vector<Statement> parts;
    std::string text;
    for (unsigned count = 1 + below(3); count > 0; --count)
      text += parts.emplace_back(statement(depth, variables)).text + " ";
    return {"{ " + text + "}", [=](Variables &all, std::vector<int64_t> &stores) {
              for (const Statement &part : parts)
                if (const Flow flow = part.run(all, stores); flow != Flow::Next)
                  return flow;
              return Flow::Next;
            }};
  }

private:
  uint32_t below(size_t limit) { return random_() % limit; }

  Statement loop(const Expression &count, unsigned depth, size_t variables) {
    const Statement body = block(depth - 1, variables + 1);
    return {formatv("for (unsigned {0} = 0, end = {1} % 4; {0} < end; {0}++) {2}", kNames[variables], count.text,
                    body.text),
            [=](Variables &all, std::vector<int64_t> &stores) {
              Flow flow = Flow::Next;
              const uint32_t end = count.value(all) % 4;
              for (all[variables] = 0; all[variables] < end && flow != Flow::Break && flow != Flow::Return;
                   ++all[variables])
                flow = body.run(all, stores);
              return flow == Flow::Return ? flow : Flow::Next;
            }};
  }

  Statement statement(unsigned depth, size_t variables) {
    const Expression value = expression(3, variables);
    const unsigned kind = below(depth == 0 ? 4 : 8);
    if (kind < 2)
      return {formatv("s[{0} % {1}] = 1;", value.text, kElements), [=](Variables &all, std::vector<int64_t> &stores) {
                stores.push_back(value.value(all) % kElements * 4);
                return Flow::Next;
              }};
    if (kind == 2)
      return {"v = " + value.text + ";",
              [=](Variables &all, std::vector<int64_t> &) { return all[kV] = value.value(all), Flow::Next; }};
    if (kind == 3) {
      const auto flow = static_cast<Flow>(variables > kV + 1 ? 1 + below(3) : 3);
      return {formatv("if ({0} % 5 == 1) {1};", value.text,
                      std::array{"", "break", "continue", "return"}[static_cast<size_t>(flow)]),
              [=](Variables &all, std::vector<int64_t> &) { return value.value(all) % 5 == 1 ? flow : Flow::Next; }};
    }
    if (kind >= 6)
      return loop(value, depth, variables);
    const Statement yes = block(depth - 1, variables);
    const Statement no = block(depth - 1, variables);
    return {formatv("if ({0} % 3) {1} else {2}", value.text, yes.text, no.text),
            [=](Variables &all, std::vector<int64_t> &stores) {
              return (value.value(all) % 3 ? yes : no).run(all, stores);
            }};
  }

  std::mt19937 random_;
};

TEST(SimulatorProperty, AddressesEqualThoseOfDirectEvaluation) {
  constexpr unsigned kKernels = 200;
  constexpr std::array kBlocks{Dim3{64}, Dim3{16, 4}, Dim3{5, 3, 3}, Dim3{100}};
  std::vector<Statement> bodies;
  std::string source;
  for (unsigned seed = 0; seed < kKernels; ++seed)
    source += formatv("__global__ void k{0}(unsigned n) {{ __shared__ volatile int s[{1}]; unsigned v = 7; {2} }\n",
                      seed, kElements, bodies.emplace_back(Generator(seed).block(3, kV + 1)).text);
  const LoweredUnit unit = lower(source);
  ASSERT_EQ(unit.kernels.size(), kKernels);

  Flattener flattener(*unit.module);
  size_t compared = 0;
  for (unsigned seed = 0; seed < kKernels; ++seed) {
    const LoweredInstantiation &kernel = unit.kernels[seed].instantiations.at(0);
    const Dim3 block = kBlocks[seed % kBlocks.size()];
    const auto prepared = llvm::cantFail(PreparedKernel::create(flattener, *kernel.function, kernel.source));
    const std::unique_ptr<Trace> trace =
        simulate(*prepared, {{.block = block, .arguments = {{.integer = seed}}}, block});
    std::vector<std::vector<int64_t>> simulated(block.count());
    for (const Event &event : trace->events)
      if (trace->isAccess(event, Space::Shared))
        trace->threadsOf(event).forEach(
            [&](unsigned thread) { simulated[thread].push_back(trace->offsetOf(event, thread)); });
    for (unsigned thread = 0; thread < block.count(); ++thread) {
      Variables variables{thread % block.x, thread / block.x % block.y, thread / block.x / block.y, seed, 7, 0, 0, 0};
      std::vector<int64_t> direct;
      bodies[seed].run(variables, direct);
      ASSERT_EQ(simulated[thread], direct) << "seed " << seed << ", thread " << thread << ": " << bodies[seed].text;
      compared += direct.size();
    }
  }
  EXPECT_GT(compared, 10'000U);
}

} // namespace
} // namespace cudalint::test
