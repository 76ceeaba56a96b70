#include "analysis/ptx/Calls.h"

#include "analysis/ptx/InlinePtx.h"
#include "analysis/ptx/Sync.h"

#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include <initializer_list>

namespace cudalint {
namespace {

using llvm::StringRef;

bool startsWithAny(StringRef text, std::initializer_list<StringRef> prefixes) {
  return llvm::any_of(prefixes, [&](StringRef prefix) { return text.starts_with(prefix); });
}

template <typename Mode> CallInfo withMode(CallKind kind, Mode mode, const llvm::Value *members = nullptr) {
  return {.kind = kind, .mode = static_cast<uint8_t>(mode), .members = members};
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
      .Cases({"byte_perm", "fshl", "fshr", "hiloint2double"}, Pick)
      .Default(Opaque);
}

CallInfo classifyAssembly(const llvm::CallBase &call, bool isVolatile) {
  switch (roleOfAssembly(call)) {
  case ptx::Role::Arithmetic: return {.kind = CallKind::Pure, .isEffect = isVolatile};
  case ptx::Role::Packing: return {.kind = CallKind::Pure, .operation = Operation::Pick, .isEffect = isVolatile};
  case ptx::Role::PerThread: return {.kind = CallKind::Opaque, .isEffect = isVolatile};
  case ptx::Role::Fence: return {.kind = CallKind::Fence};
  case ptx::Role::Delay: return kDelay;
  case ptx::Role::Memory: return kOpaque;
  case ptx::Role::Trap: return kTrap;
  case ptx::Role::Unknown: break;
  }
  return kOtherSync;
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

CallInfo classifyVote(StringRef name, const llvm::CallBase &call) {
  if (name.starts_with("redux.") || name.starts_with("match."))
    return name.starts_with("redux.") ? withMode(CallKind::Vote, VoteMode::Other, call.getArgOperand(1))
                                      : withMode(CallKind::Vote, VoteMode::Match, call.getArgOperand(0));
  return withMode(CallKind::Vote,
                  name.contains("ballot")   ? VoteMode::Ballot
                  : name.contains(".any")   ? VoteMode::Any
                  : name.contains(".all")   ? VoteMode::All
                  : name.starts_with("act") ? VoteMode::ActiveMask
                                            : VoteMode::Other,
                  name.ends_with(".sync") ? call.getArgOperand(0) : nullptr);
}

std::optional<CallInfo> classifyNvvm(StringRef name, const llvm::CallBase &call) {
  if (name.consume_front("read.ptx.sreg."))
    return classifySpecialRegister(name);
  if (name.starts_with("barrier.cta.") && name.ends_with(".all") && !name.contains("arrive") && isBarrierZero(call)) {
    CallInfo info = withMode(CallKind::Barrier, name.contains(".popc.")  ? VoteMode::Count
                                                : name.contains(".and.") ? VoteMode::All
                                                : name.contains(".or.")  ? VoteMode::Any
                                                                         : VoteMode::Other);
    info.isAligned = name.contains(".aligned.");
    return info;
  }
  if (name == "bar.warp.sync")
    return withMode(CallKind::WarpSync, SyncMode::Warp, call.getArgOperand(0));
  if (name.starts_with("shfl.sync.") && !call.getType()->isStructTy())
    return withMode(CallKind::Shuffle,
                    name.contains(".idx.")    ? ShuffleMode::Index
                    : name.contains(".up.")   ? ShuffleMode::Up
                    : name.contains(".down.") ? ShuffleMode::Down
                                              : ShuffleMode::Butterfly,
                    call.getArgOperand(0));
  if (startsWithAny(name, {"vote.", "redux.", "match.", "activemask"}))
    return classifyVote(name, call);
  if (startsWithAny(name, {"shfl.", "mma.", "tex.", "tld4.", "suld."}) ||
      (name.starts_with("wmma.") && name.contains(".mma.")))
    return CallInfo{CallKind::Opaque};
  if (startsWithAny(name, {"membar", "fence"}))
    return CallInfo{CallKind::Fence};
  if (startsWithAny(name, {"bar", "mbarrier", "cp.async", "elect", "wgmma", "tcgen05", "mapa"}))
    return kOtherSync;
  if (call.doesNotAccessMemory() && (name.starts_with("prmt") || name.contains("x2")))
    return CallInfo{.kind = CallKind::Pure, .operation = Operation::Pick};
  if (name == "nanosleep")
    return kDelay;
  if (name == "exit")
    return kTrap;
  return std::nullopt;
}

} // namespace

void mark(llvm::Instruction &access, std::initializer_list<StringRef> marks) {
  for (const StringRef kind : marks)
    access.setMetadata(kind, llvm::MDNode::get(access.getContext(), {}));
}

CallInfo classifyCall(const llvm::CallBase &call) {
  if (const auto *assembly = llvm::dyn_cast<llvm::InlineAsm>(call.getCalledOperand()))
    return classifyAssembly(call, assembly->hasSideEffects());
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
  if (name == kSync)
    return {.kind = CallKind::Sync,
            .mode = static_cast<uint8_t>(llvm::cast<llvm::ConstantInt>(call.getArgOperand(0))->getZExtValue()),
            .isEffect = true};
  if (name == kTileSync)
    return withMode(CallKind::WarpSync, SyncMode::Tile, call.getArgOperand(0));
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
