#include "analysis/program/PrintProgram.h"

#include "analysis/ir/Places.h"
#include "analysis/program/AddressSpace.h"
#include "analysis/ptx/Calls.h"

#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace llvm;

constexpr std::array kStepNames{"compute", "move", "select",  "special",  "unknown", "choose",
                                "shuffle", "vote", "barrier", "syncwarp", "sync",    "fence",
                                "trap",    "load", "store",   "atomic",   "copy",    "fill"};
static_assert(kStepNames.size() == static_cast<size_t>(StepKind::Fill) + 1);

constexpr std::array kOperationNames{
    "add",  "sub",    "mul",    "shl",   "and",  "or",   "xor",  "lshr", "ashr", "udiv", "sdiv", "urem", "srem",  "eq",
    "ne",   "ult",    "ule",    "slt",   "sle",  "smin", "smax", "umin", "umax", "abs",  "popc", "clz",  "ctz",   "ffs",
    "brev", "umulhi", "smulhi", "trunc", "zext", "fadd", "fsub", "fmul", "fdiv", "fneg", "feq",  "fne",  "flt",   "fle",
    "fmin", "fmax",   "floor",  "ceil",  "sqrt", "log2", "exp2", "pow",  "itof", "ftoi", "ftof", "pick", "opaque"};
static_assert(kOperationNames.size() == static_cast<size_t>(Operation::Opaque) + 1);

constexpr std::array kRegisterNames{"threadIdx", "blockDim", "blockIdx",   "gridDim",
                                    "laneid",    "warpSize", "lanemask_lt"};

class ProgramPrinter {
public:
  ProgramPrinter(const PreparedKernel &kernel, raw_ostream &out)
      : kernel_(kernel), program_(kernel.program(Detail::Addresses)), out_(out) {}

  void print() {
    for (const auto &[parameter, slot] : zip(kernel_.source.parameters, program_.parameters))
      out_ << "r" << slot << " = parameter " << parameter.name << "\n";
    for (const auto &[index, block] : enumerate(program_.blocks)) {
      out_ << "b" << index << ":";
      if (block.loopEnd)
        out_ << " loop to b" << block.loopEnd - 1;
      out_ << "\n";
      for (const Step &step : block.steps)
        print(step);
      for (const Edge &edge : block.edges)
        print(edge, &edge == &block.edges.back() ? kNoSlot : block.condition);
    }
  }

private:
  std::string nameOf(Slot slot) const {
    const ThreadValue value = program_.registers[slot].base;
    if (!isKnown(value))
      return "r" + utostr(slot);
    const ArrayRef<MemoryObject> objects = kernel_.graph.objects.all();
    if (const ObjectId id = objectNear(value); id && id < objects.size() && value == addressOf(id, objects[id].space))
      return "&" + objectName(kernel_.source, objects, id);
    return itostr(static_cast<int64_t>(value));
  }

  void print(const Step &step) {
    out_ << "  " << (step.out == kNoSlot ? "" : "r" + utostr(step.out) + " = ");
    if (step.kind == StepKind::Compute)
      out_ << kOperationNames[static_cast<size_t>(step.operation)] << "." << unsigned{step.width};
    else if (step.kind == StepKind::SpecialRegister)
      out_ << kRegisterNames.at(step.mode)
           << (step.mode <= static_cast<uint8_t>(SpecialRegister::GridSize) ? std::array{".x", ".y", ".z"}.at(step.axis)
                                                                            : "");
    else if (step.kind == StepKind::Sync)
      out_ << nameOfSync(static_cast<SyncOp>(step.mode));
    else
      out_ << kStepNames[static_cast<size_t>(step.kind)];
    ListSeparator comma(",");
    for (const Slot slot : {step.a, step.b, step.c, step.members})
      if (slot != kNoSlot)
        out_ << comma << " " << nameOf(slot);
    if (step.kind == StepKind::Barrier || step.kind == StepKind::Sync || step.kind >= StepKind::Load)
      out_ << "  ; "
           << lineName(placeOf(*program_.sites[step.site].instruction, kernel_.source).place,
                       kernel_.source.place.file);
    out_ << "\n";
  }

  void print(const Edge &edge, Slot condition) {
    out_ << "  goto b" << edge.target;
    if (condition != kNoSlot)
      out_ << " if " << nameOf(condition)
           << (edge.when == kTrue ? "" : " == " + itostr(static_cast<int64_t>(edge.when)));
    for (const auto &[to, from] : edge.moves)
      out_ << ", r" << to << " = " << nameOf(from);
    out_ << "\n";
  }

  const PreparedKernel &kernel_;
  const Program &program_;
  raw_ostream &out_;
};

} // namespace

const char *nameOfSync(SyncOp op) {
  constexpr std::array kNames{"unknown wait",  "commit",       "wait for groups",     "init",   "arrive",
                              "drop",          "expect bytes", "arrive after copies", "issued", "arrive at named",
                              "wait at named", "wait for own", "wait for parity"};
  static_assert(kNames.size() == static_cast<size_t>(SyncOp::WaitForParity) + 1);
  return kNames[static_cast<size_t>(op)];
}

std::string objectName(const KernelSource &source, ArrayRef<MemoryObject> objects, ObjectId id) {
  const std::string name = nameOf(objects[id], source);
  return name.empty() ? "object " + utostr(id) : name;
}

void printProgram(const PreparedKernel &kernel, raw_ostream &out) { ProgramPrinter(kernel, out).print(); }

} // namespace cudalint
