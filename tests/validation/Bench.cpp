#include "tests/validation/Bench.h"

#include "driver/engine/Lint.h"
#include "driver/engine/WorkerRunner.h"
#include "driver/validate/Validator.h"
#include "validation/gpu/Gpu.h"
#include "validation/planning/PrepareUnit.h"

#include <gtest/gtest.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint::test {

using namespace llvm;

static Environment environmentOfTests() {
  setenv("CUDALINT_CACHE_DIR", testCache().c_str(), /*replace=*/1);
  return cantFail(findEnvironment(""));
}

bool hasNvcc() { return sys::fs::can_execute(cantFail(findEnvironment("")).toolkit + "/bin/nvcc"); }

bool hasGpu() { return hasNvcc() && !errorToBool(Gpu::open().takeError()); }

std::string launchedTranspose(unsigned side) {
  return kTranspose + formatv(R"(void run() {{
  float *in, *out;
  cudaMalloc(&in, 4 * {0} * {0});
  cudaMalloc(&out, 4 * {0} * {0});
  transpose<<<dim3({0} / 32, {0} / 32), dim3(32, 8)>>>(in, out, {0});
})",
                              side)
                          .str();
}

Bench::Bench(const std::string &source, const std::string &check)
    : options{.lint = {.paths = {scratch.path()}, .checks = check}, .workers = {.jobs = 4, .megabytes = 0}},
      environment_(environmentOfTests()) {
  scratch.write("kernel.cu", source);
  options.validation = {.usesCounters = false, .program = CUDALINT_BINARY_DIR "/bin/cudalint"};
  WorkerRunner workers(environment_, options.workers, options.usesCache);
  report = cantFail(lint(options.lint, sources_, workers));
}

Preparation Bench::prepare(const std::string &spec) {
  if (report.findings.empty())
    return {.problem = "there is no finding"};
  scratch.write("spec.yaml", spec);
  const Spec stated = spec.empty() ? Spec() : cantFail(Spec::read(scratch.path("spec.yaml")));
  return prepareUnit(report.units[0].input, environment_, {&report.findings[0]}, &stated).findings[0];
}

void Bench::plantFix(const std::string &from, const std::string &to) {
  const size_t offset = scratch.read("kernel.cu").find(from);
  ASSERT_NE(offset, std::string::npos);
  report.findings.at(0).fix = {.edits = {{scratch.path("kernel.cu"), offset, from.size(), to}}};
}

Validation Bench::validate() {
  cantFail(cantFail(Validator::create(options.validation, options.workers, environment_, sources_))->validate(report));
  return *report.findings.at(0).validation;
}

} // namespace cudalint::test
