#include "validation/run/Signature.h"

#include "analysis/search/LaunchChoice.h"
#include "validation/tools/Cubin.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Format.h>

#include <cmath>
#include <cstring>

namespace cudalint {
namespace {

using namespace llvm;

/// A larger integer is an address, a seed or padding, and would differ in the next run.
constexpr int64_t kLargestFact = int64_t{1} << 32;

std::vector<ArgumentPlan> withValues(std::vector<ArgumentPlan> arguments, const observer::Parameters &parameters) {
  for (ArgumentPlan &argument : arguments) {
    argument.bits = 0;
    std::memcpy(&argument.bits, &parameters[argument.parameter][argument.offset], bytesOf(argument.type));
    if (isInteger(argument.type))
      argument.bits = SignExtend64(argument.bits, bytesOf(argument.type) * 8);
  }
  return arguments;
}

/// The type matters only where the original differs from itself, and that is nearly always in sums of floats.
BufferPlan unknownBuffer(std::string name) {
  return {.name = std::move(name), .stride = bytesOf(Scalar::F32), .fields = {{0, Scalar::F32}}};
}

std::optional<std::string> factOf(const ArgumentPlan &argument) {
  const double value = decode(argument.type, argument.bits);
  std::string text;
  if (isReal(argument.type) && std::isfinite(value))
    raw_string_ostream(text) << format(argument.type == Scalar::F64 ? "%.17g" : "%.9g", value);
  else if (isInteger(argument.type) ? std::abs(value) <= kLargestFact : argument.bits == 0)
    text = valueText(argument);
  return text.empty() ? std::nullopt : std::optional(text);
}

} // namespace

bool Signature::fits(const observer::Parameters &parameters) const {
  return std::ranges::equal(parameters, layout.parameterBytes, {}, &std::string::size);
}

LaunchPlan Signature::planOf(const LaunchGroup &group) const {
  const Snapshot &snapshot = *group.snapshot;
  LaunchPlan plan{.grid = dim3Of(group.shape.grid),
                  .block = dim3Of(group.shape.block),
                  .sharedBytes = group.shape.sharedBytes,
                  .parameterBytes = layout.parameterBytes,
                  .arguments = withValues(layout.arguments, snapshot.parameters),
                  .origin = "the arguments and memory of a launch of " + instantiation + " in the program"};
  plan.isCooperative = layout.isCooperative;
  plan.cluster = group.cluster;
  for (const std::string &parameter : snapshot.parameters)
    plan.capturedParameters.push_back(toHex(parameter));
  std::map<uint64_t, BufferPlan> pointedTo;
  for (ArgumentPlan &argument : plan.arguments)
    if (const std::optional<unsigned> buffer = std::exchange(argument.buffer, std::nullopt))
      pointedTo.try_emplace(argument.bits, layout.buffers[*buffer]).first->second.isRead |=
          layout.buffers[*buffer].isRead;

  uint64_t fileOffset = 0;
  const auto add = [&](BufferPlan buffer, uint64_t address, uint64_t bytes) {
    buffer.bytes = bytes;
    buffer.lead = 0;
    buffer.file = snapshot.file;
    buffer.fileOffset = std::exchange(fileOffset, fileOffset + bytes);
    buffer.address = address;
    plan.buffers.push_back(std::move(buffer));
  };
  for (const auto &[start, bytes, variable] : snapshot.regions) {
    if (!variable.empty()) {
      const std::string name = sourceNameOf(variable);
      const auto known =
          find_if(layout.buffers, [&](const BufferPlan &each) { return !each.symbol.empty() && each.name == name; });
      add(known == layout.buffers.end() ? unknownBuffer(name) : *known, 0, bytes);
      plan.buffers.back().symbol = variable;
      continue;
    }
    for (uint64_t address = start; address < start + bytes; address += plan.buffers.back().bytes) {
      const auto next = pointedTo.upper_bound(address);
      add(pointedTo.contains(address) ? pointedTo[address] : unknownBuffer("0x" + utohexstr(address, true)), address,
          (next == pointedTo.end() ? start + bytes : std::min(next->first, start + bytes)) - address);
    }
  }
  return plan;
}

std::vector<ObservedLaunch> Signature::launchesOf(const LaunchGroups &groups) const {
  std::vector<ObservedLaunch> launches;
  const auto add = [&](const ObservedLaunch &launch) {
    const size_t alike = count_if(launches, [&](const ObservedLaunch &other) { return other.block == launch.block; });
    if (alike < kMostLaunchesOfShape && launches.size() < kMostLaunches && !is_contained(launches, launch))
      launches.push_back(launch);
  };
  for (const LaunchGroup *group : groups) {
    const ObservedLaunch bare{place.file,
                              instantiation,
                              symbol,
                              dim3Of(group->shape.grid),
                              dim3Of(group->shape.block),
                              group->shape.sharedBytes};
    // The driver turned down a launch that was asked for and never ran.
    if (!bare.block.isValidBlock() || !bare.grid.count())
      continue;
    if (group->arguments.empty())
      add(bare);
    for (const observer::Parameters &parameters : group->arguments) {
      ObservedLaunch launch = bare;
      for (const ArgumentPlan &argument : withValues(layout.arguments, parameters))
        if (const std::optional<std::string> fact = factOf(argument))
          launch.arguments[argument.position] = *fact;
      add(launch);
    }
  }
  return launches;
}

} // namespace cudalint
