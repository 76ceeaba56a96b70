#include "analysis/ptx/InlinePtx.h"

#include "analysis/ptx/Emitter.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace cudalint {
namespace {

using namespace llvm;
using namespace ptx;

/// Spares parsing a text each time that its call is classified.
constexpr StringLiteral kRoleMark = "cudalint.role";

void markRole(CallInst &call, Role role) {
  Constant *number = ConstantInt::get(Type::getInt8Ty(call.getContext()), static_cast<uint8_t>(role));
  call.setMetadata(kRoleMark, MDNode::get(call.getContext(), ConstantAsMetadata::get(number)));
}

void appendRegisters(Emitter &ir, const Operand &operand, SmallVectorImpl<Value *> &values) {
  if (operand.kind == Operand::Kind::Argument || operand.kind == Operand::Kind::Register)
    values.push_back(ir.contentsOf(operand));
  for (const Operand &part : operand.parts)
    appendRegisters(ir, part, values);
}

/// Emits a statement that has no lowering as assembly that takes its sources and returns its results.
void keep(Emitter &ir, const Statement &statement, bool isVolatile) {
  const Role role = roleOf(statement);
  // Unknown operations may use their registers in any way, and the carry flag joins one statement to the next.
  if (role == Role::Unknown || statement.has("cc") || operationOf(statement).lower == lowerBranch)
    return ir.spoil();
  ArrayRef<Operand> sources = statement.operands;
  SmallVector<const Operand *> targets;
  SmallVector<Type *> types;
  if (operationOf(statement).hasResult && !sources.empty() && sources[0].kind != Operand::Kind::Address)
    for (const Operand &target : sources.consume_front().elements()) {
      if (target.kind == Operand::Kind::Sink)
        continue;
      if (!ir.typeOf(target))
        return ir.spoil();
      targets.push_back(&target);
      types.push_back(ir.typeOf(target));
    }
  SmallVector<Value *> inputs;
  for (const Operand &source : sources)
    appendRegisters(ir, source, inputs);

  SmallVector<StringRef> constraints(targets.size(), "=r");
  constraints.append(inputs.size(), "r");
  Type *result = types.empty()       ? ir.getVoidTy()
                 : types.size() == 1 ? types[0]
                                     : StructType::get(ir.getContext(), types);
  auto *type = FunctionType::get(result, to_vector(map_range(inputs, std::mem_fn(&Value::getType))), false);
  CallInst *call = ir.CreateCall(InlineAsm::get(type, statement.opcode, join(constraints, ","), isVolatile), inputs);
  markRole(*call, role);
  for (const auto &[index, target] : enumerate(targets))
    ir.write(*target, targets.size() == 1 ? call : ir.CreateExtractValue(call, index));
}

/// Whether the function's body says more than the role of the whole text would.
bool emitBody(Emitter &ir, const Assembly &assembly, bool isVolatile) {
  DenseSet<uint64_t> labelled;
  for (const Statement &statement : assembly.statements)
    for (const Operand &operand : statement.operands)
      if (operand.kind == Operand::Kind::Label)
        labelled.insert(operand.number);
  bool isWorthwhile = false;
  for (const auto &[index, statement] : enumerate(assembly.statements)) {
    ir.moveTo(index, labelled.contains(index));
    const auto emit = [&, &statement = statement] {
      // An operand may be pasted into the opcode, whose meaning is then open.
      Lowering *lower = StringRef(statement.opcode).contains('$') ? nullptr : operationOf(statement).lower;
      if (lower && lower(ir, statement))
        isWorthwhile = true;
      else
        keep(ir, statement, isVolatile);
    };
    statement.predicate ? ir.emitIf(ir.readPredicate(*statement.predicate), emit) : emit();
  }
  ir.moveTo(assembly.statements.size(), labelled.contains(assembly.statements.size()));
  return ir.finish() && isWorthwhile;
}

std::vector<ConstantInt *> constantsOf(const CallInst &call) {
  std::vector<ConstantInt *> constants;
  for (Value *argument : call.args())
    constants.push_back(dyn_cast<ConstantInt>(argument));
  return constants;
}

Function *translate(CallInst &call, StringRef text, StringRef constraints, bool isVolatile) {
  const std::optional<Assembly> assembly = parse(text);
  if (!assembly)
    return nullptr;
  Function *function =
      Function::Create(call.getFunctionType(), GlobalValue::InternalLinkage, "cudalint.ptx", call.getModule());
  if (Emitter ir(*function, *assembly, InlineAsm::ParseConstraints(constraints), constantsOf(call));
      emitBody(ir, *assembly, isVolatile))
    return function;
  function->eraseFromParent();
  return nullptr;
}

/// What replaces the calls to one callee: a function, or a role for assembly that is left.
struct Replacement {
  Function *function = nullptr;
  std::optional<Role> role;
};

Replacement replacementFor(CallInst &call) {
  if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
    Function *function =
        translate(call, assembly->getAsmString(), assembly->getConstraintString(), assembly->hasSideEffects());
    return {function, function ? std::nullopt : std::optional(roleOfAssembly(call))};
  }
  const StringRef name = call.getCalledFunction() ? call.getCalledFunction()->getName() : "";
  if (SmallVector<StringRef> match; name.starts_with("llvm.nvvm.cp.async.c") &&
                                    Regex(R"(async\.(c[ag])\.shared\.global\.([0-9]+))").match(name, &match))
    return {translate(call, ("cp.async." + match[1] + " [$0], [$1], " + match[2]).str(), "l,l", true)};
  return {};
}

} // namespace

void expandInlinePtx(Module &module) {
  SmallVector<CallInst *> calls;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction);
          call && !call->hasMetadata(kRoleMark) && (call->isInlineAsm() || isa<IntrinsicInst>(call)))
        calls.push_back(call);

  std::map<std::tuple<Value *, FunctionType *, std::vector<ConstantInt *>>, Replacement> replacements;
  for (CallInst *call : calls) {
    const auto [entry, isNew] =
        replacements.try_emplace({call->getCalledOperand(), call->getFunctionType(), constantsOf(*call)});
    if (isNew)
      entry->second = replacementFor(*call);
    if (const auto &[function, role] = entry->second; function) {
      call->setCalledFunction(function);
      call->setAttributes({});
    } else if (role) {
      markRole(*call, *role);
    }
  }
}

Role roleOfAssembly(const CallBase &call) {
  if (const MDNode *mark = call.getMetadata(kRoleMark))
    return static_cast<Role>(mdconst::extract<ConstantInt>(mark->getOperand(0))->getZExtValue());
  const auto &assembly = *cast<InlineAsm>(call.getCalledOperand());
  return roleOf(assembly.getAsmString(), assembly.hasSideEffects());
}

} // namespace cudalint
