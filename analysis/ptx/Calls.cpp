#include "analysis/ptx/Calls.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include <initializer_list>

namespace cudalint {
namespace {

using llvm::StringRef;

bool containsAny(StringRef text, std::initializer_list<StringRef> parts) {
  return llvm::any_of(parts, [&](StringRef part) { return text.contains(part); });
}

bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

template <typename Mode> CallInfo withMode(CallKind kind, Mode mode) {
  return {.kind = kind, .mode = static_cast<uint8_t>(mode)};
}

constexpr CallInfo kOpaque{.kind = CallKind::Opaque, .isEffect = true, .exposesPointers = true};
constexpr CallInfo kOtherSync{.kind = CallKind::OtherSync, .isEffect = true, .exposesPointers = true};
constexpr CallInfo kTrap{.kind = CallKind::Trap, .isEffect = true};
constexpr CallInfo kDelay{.kind = CallKind::Delay, .isEffect = true};

/// `name` is that of a libdevice function or an intrinsic, without its prefix and its type suffix.
Operation operationNamed(StringRef name) {
  using enum Operation;
  return llvm::StringSwitch<Operation>(name)
      .Cases({"min", "llmin", "smin"}, SMin)
      .Cases({"max", "llmax", "smax"}, SMax)
      .Cases({"umin", "ullmin"}, UMin)
      .Cases({"umax", "ullmax"}, UMax)
      .Cases({"abs", "llabs"}, Abs)
      .Cases({"mul24", "umul24"}, Mul)
      .Case("umulhi", UMulHi)
      .Case("mulhi", SMulHi)
      .Cases({"popc", "popcll", "ctpop"}, PopCount)
      .Cases({"clz", "clzll", "ctlz"}, LeadingZeros)
      .Case("cttz", TrailingZeros)
      .Cases({"ffs", "ffsll"}, FirstSet)
      .Cases({"brev", "bitreverse"}, BitReverse)
      .Cases({"fminf", "fmin", "minnum"}, FMin)
      .Cases({"fmaxf", "fmax", "maxnum"}, FMax)
      .Cases({"floorf", "floor"}, Floor)
      .Cases({"ceilf", "ceil"}, Ceil)
      .Cases({"sqrtf", "sqrt"}, Sqrt)
      .Cases({"log2f", "log2", "fast_log2f"}, Log2)
      .Cases({"exp2f", "exp2"}, Exp2)
      .Cases({"powf", "pow", "fast_powf"}, Pow)
      .Default(Opaque);
}

CallInfo classifyAssembly(const llvm::InlineAsm &assembly) {
  const StringRef text = assembly.getAsmString();
  if (containsAny(text, {"%clock", "%globaltimer", "nanosleep"}))
    return kDelay;
  if (containsAny(text, {"trap;", "exit;"}))
    return kTrap;
  if (containsAny(text, {"bar.", "barrier", "cp.async.bulk", "cp.reduce", "wgmma", "tcgen05", "elect."}))
    return text.contains("membar") ? CallInfo{.kind = CallKind::Fence} : kOtherSync;
  if (containsAny(text, {"fence", "cp.async.wait", "cp.async.commit"}))
    return {.kind = CallKind::Fence};
  if (text.contains('[') || (text.trim().empty() && assembly.hasSideEffects()))
    return kOpaque;
  CallInfo info = text.contains(".sync") ? withMode(CallKind::Vote, VoteMode::Other) : CallInfo{CallKind::Pure};
  // Special registers and warp-wide instructions give a thread a result that its own operands do not determine.
  if (containsAny(text, {"mma.", "movmatrix", "shfl", "%lanemask", "%warpid", "%tid", "%laneid", "activemask"}))
    info = {.kind = CallKind::Opaque};
  info.isEffect = assembly.hasSideEffects();
  return info;
}

CallInfo classifySpecialRegister(StringRef name) {
  if (startsWithAny(name, {"clock", "globaltimer"}))
    return kDelay;
  const auto [stem, axis] = name.split('.');
  const auto which = llvm::StringSwitch<std::optional<SpecialRegister>>(stem)
                         .Case("tid", SpecialRegister::ThreadIndex)
                         .Case("ntid", SpecialRegister::BlockSize)
                         .Case("ctaid", SpecialRegister::BlockIndex)
                         .Case("nctaid", SpecialRegister::GridSize)
                         .Case("laneid", SpecialRegister::LaneId)
                         .Case("warpsize", SpecialRegister::WarpSize)
                         .Default(std::nullopt);
  if (name == "lanemask.lt")
    return withMode(CallKind::SpecialRegister, SpecialRegister::LaneMaskBelow);
  if (!which)
    return {.kind = startsWithAny(name, {"lanemask", "warpid"}) ? CallKind::Opaque : CallKind::Pure};
  CallInfo info = withMode(CallKind::SpecialRegister, *which);
  info.axis = axis.empty() ? 0 : axis[0] - 'x';
  return info;
}

bool isBarrierZero(const llvm::CallBase &call) {
  const auto *id = llvm::dyn_cast<llvm::ConstantInt>(call.getArgOperand(0));
  return id && id->isZero();
}

std::optional<CallInfo> classifyNvvm(StringRef name, const llvm::CallBase &call) {
  if (name.consume_front("read.ptx.sreg."))
    return classifySpecialRegister(name);
  if (name.starts_with("barrier.cta.") && name.ends_with(".all") && !name.contains("arrive") && isBarrierZero(call))
    return withMode(CallKind::Barrier, name.contains(".popc.")  ? VoteMode::Count
                                       : name.contains(".and.") ? VoteMode::All
                                       : name.contains(".or.")  ? VoteMode::Any
                                                                : VoteMode::Other);
  if (name == "bar.warp.sync")
    return CallInfo{CallKind::WarpSync};
  if (name.starts_with("shfl.sync.") && !call.getType()->isStructTy())
    return withMode(CallKind::Shuffle, name.contains(".idx.")    ? ShuffleMode::Index
                                       : name.contains(".up.")   ? ShuffleMode::Up
                                       : name.contains(".down.") ? ShuffleMode::Down
                                                                 : ShuffleMode::Butterfly);
  if (startsWithAny(name, {"vote.", "redux.", "activemask"}))
    return withMode(CallKind::Vote, name.contains("ballot")   ? VoteMode::Ballot
                                    : name.contains(".any")   ? VoteMode::Any
                                    : name.contains(".all")   ? VoteMode::All
                                    : name.starts_with("act") ? VoteMode::ActiveMask
                                                              : VoteMode::Other);
  if (startsWithAny(name, {"shfl.", "match.", "mma.", "tex.", "tld4.", "suld."}) ||
      (name.starts_with("wmma.") && name.contains(".mma.")))
    return CallInfo{CallKind::Opaque};
  if (startsWithAny(name, {"membar", "fence", "cp.async.wait", "cp.async.commit"}))
    return CallInfo{CallKind::Fence};
  if (startsWithAny(name, {"bar", "mbarrier", "cp.async", "elect", "wgmma", "tcgen05", "mapa"}))
    return kOtherSync;
  if (name == "nanosleep")
    return kDelay;
  if (name == "exit")
    return kTrap;
  return std::nullopt;
}

} // namespace

CallInfo classifyCall(const llvm::CallBase &call) {
  if (const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand()))
    return classifyAssembly(*assembly);
  if (llvm::isa<llvm::MemTransferInst>(call))
    return {CallKind::Copy};
  if (llvm::isa<llvm::MemSetInst>(call))
    return {CallKind::Fill};
  if (const auto *intrinsic = llvm::dyn_cast<llvm::IntrinsicInst>(&call))
    if (intrinsic->isAssumeLikeIntrinsic() && call.getType()->isVoidTy())
      return {CallKind::Ignored};

  const llvm::Function *callee = call.getCalledFunction();
  StringRef name = callee ? callee->getName() : "";
  if (name == "llvm.trap" || name == "__assertfail" || name == "__assert_fail")
    return kTrap;
  if (name.consume_front("llvm.nvvm."))
    if (const std::optional<CallInfo> info = classifyNvvm(name, call))
      return *info;

  const bool takesPointer =
      llvm::any_of(call.args(), [](const llvm::Use &use) { return use->getType()->isPointerTy(); });
  if (name.consume_front("__nv_") && !takesPointer && !call.getType()->isVoidTy())
    return {.kind = CallKind::Pure, .operation = operationNamed(name)};
  if (call.doesNotAccessMemory() && !takesPointer)
    return {.kind = CallKind::Pure,
            .operation = name.consume_front("llvm.") ? operationNamed(name.split('.').first) : Operation::Opaque};

  CallInfo info = kOpaque;
  info.isEffect = !call.onlyReadsMemory();
  info.isUnseenCode = !callee || !callee->isDeclaration();
  if (call.doesNotAccessMemory())
    info.exposesPointers = false;
  return info;
}

} // namespace cudalint
