#include "validation/gpu/Workspace.h"

#include "validation/gpu/Texture.h"

#include <llvm/Support/Endian.h>
#include <llvm/Support/MemoryBuffer.h>

#include <cmath>

namespace cudalint {
namespace {

using namespace llvm;

constexpr size_t kPieceBytes = 4 << 20;
constexpr uint64_t kMostBytesInCopies = 256 << 20;

/// Making gigabytes of random data would take seconds, so it repeats after this many pieces.
constexpr uint64_t kDistinctPieces = 7;

/// An odd number of elements, so that the repeats fall on no stride that a kernel is likely to confuse.
size_t pieceFor(const BufferPlan &buffer) { return ((kPieceBytes / buffer.stride - 1) | 1) * buffer.stride; }

/// Any bytes that differ count without end, which spares the reading of the rest.
const BufferPlan &plainBytes() {
  static const BufferPlan layout{.stride = 8, .fields = {{0, Scalar::I64}}};
  return layout;
}

} // namespace

Workspace::Workspace(Gpu &gpu, LaunchPlan plan, const Kernel &original, bool hasGuards)
    : gpu_(gpu), plan_(std::move(plan)) {
  gpu.call("cuMemAllocHost_v2", &staging_, 2 * kPieceBytes);
  for (ArgumentPlan &argument : plan_.arguments)
    if (argument.texture) {
      const BufferPlan contents{.stride = 4,
                                .fields = {{0, argument.texture->holdsIntegers ? Scalar::I32 : Scalar::F32}}};
      const Buffer memory{.plan = &contents, .initial = gpu.allocate(kTextureBytes)};
      fill(memory, 0, kTextureBytes);
      argument.bits = makeTexture(gpu, *argument.texture, memory.initial);
    }
  for (const BufferPlan &planned : plan_.buffers) {
    const bool isVariable = !planned.symbol.empty();
    Buffer &buffer =
        buffers_.emplace_back(Buffer{.plan = &planned,
                                     .guard = hasGuards && !isVariable && !planned.address ? kGuardBytes : 0,
                                     .data = planned.lead + planned.bytes});
    buffer.initial = gpu.allocate(buffer.total());
    if (!isVariable)
      buffer.working = {planned.address ? planned.address : gpu.allocate(buffer.total())};
    fill(buffer, 0, buffer.guard);
    fill(buffer, buffer.guard + buffer.data, buffer.guard);
    if (!planned.file.empty()) {
      const auto contents = MemoryBuffer::getFile(planned.file, /*IsText=*/false, /*RequiresNullTerminator=*/false);
      if (!contents || (*contents)->getBufferSize() < planned.fileOffset + planned.bytes)
        gpu.fail("needs " + Twine(planned.bytes) + " bytes from '" + planned.file + "'");
      else
        gpu.call("cuMemcpyHtoD_v2", buffer.initial + buffer.guard + planned.lead,
                 (*contents)->getBufferStart() + planned.fileOffset, size_t{planned.bytes});
    } else if (!planned.keepsInitializer) {
      fill(buffer, buffer.guard, buffer.data);
    } else if (const DeviceAddress address = original.addressOf(planned)) {
      gpu.copy(buffer.initial, address, buffer.data);
    }
  }
  for (const Buffer &buffer : buffers_)
    if (buffer.plan->pointee)
      point(buffer);
}

/// Gives the table's pointers the parts of its pointee in turn.
void Workspace::point(const Buffer &table) {
  const Buffer &pointee = buffers_[*table.plan->pointee];
  std::vector<char> bytes(table.data);
  gpu_.call("cuMemcpyDtoH_v2", bytes.data(), table.initial + table.guard, bytes.size());
  uint64_t part = 0;
  for (uint64_t element = 0; element + table.plan->stride <= bytes.size(); element += table.plan->stride)
    for (const Field &field : table.plan->fields)
      if (field.type == Scalar::Pointer)
        support::endian::write64le(&bytes[element + field.offset],
                                   pointee.working[0] + pointee.guard +
                                       part++ % pointee.plan->parts * pointee.plan->partBytes);
  gpu_.call("cuMemcpyHtoD_v2", table.initial + table.guard, bytes.data(), bytes.size());
}

void Workspace::fill(const Buffer &buffer, uint64_t offset, uint64_t bytes) {
  for (uint64_t done = 0; done < bytes && gpu_.isWorking(); done += pieceFor(*buffer.plan)) {
    const size_t size = std::min(bytes - done, pieceFor(*buffer.plan));
    if (const uint64_t period = kDistinctPieces * pieceFor(*buffer.plan); done >= period) {
      gpu_.copy(buffer.initial + offset + done, buffer.initial + offset + done - period, size);
      continue;
    }
    fillRandomly(*buffer.plan, ++seed_, {staging_, size});
    gpu_.call("cuMemcpyHtoD_v2", buffer.initial + offset + done, staging_, size);
  }
}

DeviceAddress Workspace::workingOf(const Buffer &buffer, const Kernel &kernel, unsigned index) {
  return buffer.working.empty() ? kernel.addressOf(*buffer.plan) : buffer.working[index % buffer.working.size()];
}

void Workspace::restore(const Buffer &buffer, const Kernel &kernel, unsigned index) {
  if (const DeviceAddress address = workingOf(buffer, kernel, index); address && buffer.total())
    gpu_.copy(address, buffer.initial, buffer.total());
}

void Workspace::launch(const Kernel &kernel, unsigned index) {
  std::vector<DeviceAddress> addresses;
  addresses.reserve(buffers_.size());
  for (const Buffer &buffer : buffers_)
    addresses.push_back(buffer.working.empty() ? 0
                                               : workingOf(buffer, kernel, index) + buffer.guard + buffer.plan->lead);
  kernel.launch(plan_, addresses);
}

void Workspace::run(const Kernel &kernel) {
  for (const Buffer &buffer : buffers_)
    restore(buffer, kernel, 0);
  launch(kernel);
  gpu_.wait();
}

Difference Workspace::compare(const BufferPlan &layout, DeviceAddress expected, DeviceAddress actual, uint64_t bytes) {
  Difference difference;
  for (uint64_t done = 0; done < bytes && gpu_.isWorking() && !std::isinf(difference.deviation);
       done += pieceFor(layout)) {
    const size_t size = std::min(bytes - done, pieceFor(layout));
    gpu_.call("cuMemcpyDtoH_v2", staging_, expected + done, size);
    gpu_.call("cuMemcpyDtoH_v2", staging_ + kPieceBytes, actual + done, size);
    difference.add(layout, done, {staging_, size}, {staging_ + kPieceBytes, size});
  }
  return difference;
}

bool Workspace::saveResult(const Kernel &kernel) {
  bool hasChanged = false;
  for (Buffer &buffer : buffers_) {
    const DeviceAddress address = workingOf(buffer, kernel);
    buffer.saved = buffer.initial;
    if (!address || !compare(plainBytes(), buffer.initial, address, buffer.total()).firstByte)
      continue;
    hasChanged = true;
    buffer.isOverwrittenInput = buffer.plan->isRead;
    buffer.saved = gpu_.allocate(buffer.total());
    gpu_.copy(buffer.saved, address, buffer.total());
  }
  return hasChanged;
}

std::vector<Difference> Workspace::compareWithSaved(const Kernel &kernel) {
  std::vector<Difference> differences;
  for (const Buffer &buffer : buffers_) {
    const DeviceAddress address = workingOf(buffer, kernel);
    differences.push_back(
        compare(*buffer.plan, buffer.saved + buffer.guard, address + buffer.guard, address ? buffer.data : 0));
  }
  return differences;
}

std::string Workspace::overrunBuffer() {
  for (const Buffer &buffer : buffers_)
    for (const uint64_t start : {uint64_t{0}, buffer.guard + buffer.data})
      if (buffer.guard &&
          compare(plainBytes(), buffer.initial + start, buffer.working[0] + start, buffer.guard).firstByte)
        return buffer.plan->name;
  return "";
}

unsigned Workspace::reserveLaunches(unsigned count) {
  uint64_t bytes = 1;
  for (const Buffer &buffer : buffers_) {
    if (buffer.isOverwrittenInput && (buffer.working.empty() || buffer.plan->address || buffer.plan->parts))
      return 1;
    bytes += buffer.isOverwrittenInput ? buffer.total() : 0;
  }
  count = std::clamp<uint64_t>(kMostBytesInCopies / bytes, 1, count);
  for (Buffer &buffer : buffers_)
    while (buffer.isOverwrittenInput && buffer.working.size() < count)
      buffer.working.push_back(gpu_.allocate(buffer.total()));
  return count;
}

void Workspace::restoreInputs(const Kernel &kernel, unsigned launches) {
  for (const Buffer &buffer : buffers_)
    for (unsigned index = 0; buffer.isOverwrittenInput && index < launches; ++index)
      restore(buffer, kernel, index);
}

} // namespace cudalint
