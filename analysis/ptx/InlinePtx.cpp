#include "analysis/ptx/InlinePtx.h"

#include "analysis/ptx/Calls.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/Regex.h>

#include <map>

namespace cudalint {
namespace {

using namespace llvm;

constexpr unsigned kSharedAddressSpace = 3;
constexpr unsigned kMatrixRowBytes = 16;

/// One instruction, such as `@p ld.shared.v2.f32 {$0, $1}, [$2+8]`.
struct Statement {
  StringRef predicate;
  SmallVector<StringRef> opcode; ///< Split at the dots.
  SmallVector<StringRef> operands;

  bool has(StringRef part) const {
    return any_of(opcode, [&](StringRef mine) { return mine.split("::").first == part; });
  }
};

SmallVector<StringRef> splitOperands(StringRef text) {
  SmallVector<StringRef> operands;
  for (text = text.trim(); !text.empty(); text = text.ltrim(", \t\r\n")) {
    const size_t end = std::min(text.find(',', text.starts_with("{") ? text.find('}') : 0), text.size());
    operands.push_back(text.take_front(end).trim());
    text = text.drop_front(end);
  }
  return operands;
}

SmallVector<Statement> parse(StringRef text) {
  SmallVector<Statement> statements;
  for (StringRef line : split(text, ';')) {
    line = line.ltrim("{} \t\r\n");
    if (line.empty() || line.starts_with(".reg"))
      continue;
    Statement &statement = statements.emplace_back();
    if (line.consume_front("@"))
      std::tie(statement.predicate, line) = getToken(line);
    const auto [opcode, operands] = getToken(line, " \t\r\n[{");
    opcode.split(statement.opcode, '.');
    statement.operands = splitOperands(operands);
  }
  return statements;
}

/// Builds the body of a function that takes the statement's inputs and returns its outputs.
class Translator {
public:
  explicit Translator(Function &function)
      : function_(function), builder_(BasicBlock::Create(function.getContext(), "", &function)) {}

  bool translate(StringRef text, const InlineAsm::ConstraintInfoVector &constraints) {
    unsigned outputs = 0;
    unsigned inputs = 0;
    for (const auto &[index, constraint] : enumerate(constraints)) {
      if (constraint.isIndirect)
        return false;
      if (constraint.Type == InlineAsm::isOutput)
        ++outputs;
      if (constraint.Type != InlineAsm::isInput)
        continue;
      const bool isTied = isDigit(constraint.Codes[0][0]);
      registers_["$" + (isTied ? constraint.Codes[0] : utostr(index))] = function_.getArg(inputs++);
    }
    const SmallVector<Statement> statements = parse(text);
    return !statements.empty() && all_of(statements, [&](const Statement &each) { return guarded(each); }) &&
           finish(outputs);
  }

private:
  Value *convert(Value *value, Type *type) {
    if (value->getType() == type)
      return value;
    if (value->getType()->isPointerTy())
      value = builder_.CreatePtrToInt(value, builder_.getInt64Ty());
    value = builder_.CreateBitCast(value, builder_.getIntNTy(value->getType()->getPrimitiveSizeInBits()));
    if (type->isPointerTy())
      return builder_.CreateIntToPtr(builder_.CreateZExt(value, builder_.getInt64Ty()), type);
    return builder_.CreateBitCast(builder_.CreateZExtOrTrunc(value, builder_.getIntNTy(type->getPrimitiveSizeInBits())),
                                  type);
  }

  Value *read(StringRef operand, Type *type) {
    operand = operand.trim();
    if (int64_t number = 0; !operand.getAsInteger(0, number))
      return convert(builder_.getInt64(number), type);
    Value *value = registers_.lookup(operand);
    if (!value && operand.consume_front("%")) {
      std::string name = ("llvm.nvvm.read.ptx.sreg." + operand).str();
      std::replace(name.end() - static_cast<ptrdiff_t>(operand.size()), name.end(), '_', '.');
      if (const Intrinsic::ID id = Intrinsic::lookupIntrinsicID(name))
        value = builder_.CreateIntrinsic(id, {});
    }
    return value && value->getType()->isSingleValueType() ? convert(value, type) : nullptr;
  }

  Value *address(StringRef operand, bool isShared) {
    const auto [base, offset] = operand.trim("[] ").split('+');
    Value *pointer = read(base, builder_.getPtrTy(isShared ? kSharedAddressSpace : 0));
    Value *bytes = offset.empty() ? builder_.getInt64(0) : read(offset, builder_.getInt64Ty());
    return pointer && bytes ? builder_.CreatePtrAdd(pointer, bytes) : nullptr;
  }

  /// The integer type of the size that the opcode's last part names.
  Type *typeOf(const Statement &statement) {
    unsigned bits = 0;
    const bool isSized = !statement.opcode.back().drop_front().getAsInteger(10, bits);
    return isSized && is_contained({8U, 16U, 32U, 64U}, bits) ? builder_.getIntNTy(bits) : nullptr;
  }

  void mark(Instruction *access, StringRef kind) { access->setMetadata(kind, MDNode::get(function_.getContext(), {})); }

  bool guarded(const Statement &statement) {
    if (statement.predicate.empty())
      return emit(statement);
    StringRef name = statement.predicate;
    const bool isNegated = name.consume_front("!");
    Value *condition = read(name, builder_.getInt1Ty());
    return condition && emitIf(isNegated ? builder_.CreateNot(condition) : condition, [&] { return emit(statement); });
  }

  bool emitIf(Value *condition, function_ref<bool()> body) {
    const StringMap<Value *> before = registers_;
    BasicBlock *skipped = builder_.GetInsertBlock();
    auto *taken = BasicBlock::Create(function_.getContext(), "", &function_);
    auto *after = BasicBlock::Create(function_.getContext(), "", &function_);
    builder_.CreateCondBr(condition, taken, after);
    builder_.SetInsertPoint(taken);
    if (!body())
      return false;
    taken = builder_.GetInsertBlock();
    builder_.CreateBr(after);
    builder_.SetInsertPoint(after);
    for (auto &[name, value] : registers_) {
      Value *old = before.lookup(name);
      if (old == value)
        continue;
      PHINode *phi = builder_.CreatePHI(value->getType(), 2);
      phi->addIncoming(value, taken);
      phi->addIncoming(old && old->getType() == value->getType() ? old : PoisonValue::get(value->getType()), skipped);
      value = phi;
    }
    return true;
  }

  bool emit(const Statement &statement) {
    const StringRef name = statement.opcode[0];
    const ArrayRef<StringRef> operands = statement.operands;
    if ((name == "ld" || name == "st") && operands.size() >= 2 && !statement.has("async") && !statement.has("cluster"))
      return emitAccess(statement, name == "ld");
    if ((name == "ldmatrix" || name == "stmatrix") && operands.size() == 2 && statement.has("m8n8"))
      return emitMatrix(statement, name == "ldmatrix");
    if (name == "cp" && operands.size() >= 3 && (statement.has("ca") || statement.has("cg")))
      return emitAsyncCopy(statement);
    if ((name == "bar" || name == "barrier") && statement.has("sync") && !statement.has("warp") && operands.size() == 1)
      return emitBarrier(operands[0]);
    return emitArithmetic(statement);
  }

  bool emitBarrier(StringRef operand) {
    Value *id = read(operand, builder_.getInt32Ty());
    return id && builder_.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {id});
  }

  bool emitArithmetic(const Statement &statement) {
    const StringRef name = statement.opcode[0];
    const ArrayRef<StringRef> operands = statement.operands;
    Type *type = typeOf(statement);
    const bool isInteger = none_of(drop_begin(statement.opcode), [](StringRef part) { return part.contains('f'); });
    Value *a = type && isInteger && operands.size() >= 2 ? read(operands[1], type) : nullptr;
    Value *b = a && operands.size() == 3 ? read(operands[2], type) : nullptr;
    Value *result = nullptr;
    if (a && operands.size() == 2 && (name == "mov" || name == "cvta" || (name == "cvt" && statement.has("u64"))))
      result = a;
    else if (b && name == "add" && statement.opcode.size() == 2)
      result = builder_.CreateAdd(a, b);
    else if (b && name == "setp" && statement.opcode.size() == 3 && (statement.has("ne") || statement.has("eq")))
      result = statement.has("ne") ? builder_.CreateICmpNE(a, b) : builder_.CreateICmpEQ(a, b);
    if (!result || operands[0].starts_with("{"))
      return false;
    registers_[operands[0]] = result;
    return true;
  }

  /// Loads into, or stores from, `names`: one register or a braced list of them.
  Instruction *transfer(bool isLoad, Value *pointer, StringRef names, FixedVectorType *type) {
    const SmallVector<StringRef> parts = splitOperands(names.trim("{} "));
    const Align alignment(PowerOf2Ceil(type->getPrimitiveSizeInBits() / 8));
    if (!pointer || parts.size() > type->getNumElements())
      return nullptr;
    Instruction *access = nullptr;
    if (isLoad) {
      access = builder_.CreateAlignedLoad(type, pointer, alignment);
      for (const auto &[index, name] : enumerate(parts))
        registers_[name] = builder_.CreateExtractElement(access, index);
    } else {
      Value *vector = PoisonValue::get(type);
      for (const auto &[index, name] : enumerate(parts)) {
        Value *element = read(name, type->getElementType());
        if (!element)
          return nullptr;
        vector = builder_.CreateInsertElement(vector, element, index);
      }
      access = builder_.CreateAlignedStore(vector, pointer, alignment);
    }
    mark(access, kPtxMark);
    return access;
  }

  bool emitAccess(const Statement &statement, bool isLoad) {
    Type *element = typeOf(statement);
    if (!element || statement.has("acquire") || statement.has("release") || statement.has("param"))
      return false;
    auto *type = FixedVectorType::get(element, statement.has("v4") ? 4 : statement.has("v2") ? 2 : 1);
    Value *pointer = address(statement.operands[isLoad ? 1 : 0], statement.has("shared"));
    Instruction *access = transfer(isLoad, pointer, statement.operands[isLoad ? 0 : 1], type);
    if (auto *load = dyn_cast_or_null<LoadInst>(access))
      load->setVolatile(statement.has("volatile") || statement.has("relaxed"));
    if (auto *store = dyn_cast_or_null<StoreInst>(access))
      store->setVolatile(statement.has("volatile") || statement.has("relaxed"));
    return access != nullptr;
  }

  /// Each matrix takes the addresses of its eight rows from the next eight lanes.
  bool emitMatrix(const Statement &statement, bool isLoad) {
    const unsigned matrices = statement.has("x4") ? 4 : statement.has("x2") ? 2 : 1;
    Value *lane = builder_.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_laneid, {});
    return emitIf(builder_.CreateICmpULT(lane, builder_.getInt32(8 * matrices)), [&] {
      Instruction *access =
          transfer(isLoad, address(statement.operands[isLoad ? 1 : 0], true), statement.operands[isLoad ? 0 : 1],
                   FixedVectorType::get(builder_.getInt32Ty(), kMatrixRowBytes / 4));
      if (access)
        mark(access, kMatrixMark);
      return access != nullptr;
    });
  }

  bool emitAsyncCopy(const Statement &statement) {
    Value *to = address(statement.operands[0], true);
    Value *from = address(statement.operands[1], false);
    Value *bytes = read(statement.operands[2], builder_.getInt64Ty());
    if (!to || !from || !bytes)
      return false;
    // The whole size is written, also where a shorter source is filled with zeros. No piece is wider than the copy.
    Instruction *copy = builder_.CreateMemCpy(to, Align(kMatrixRowBytes), from, Align(kMatrixRowBytes), bytes);
    mark(copy, kPtxMark);
    mark(copy, kAsyncMark);
    if (statement.has("cg"))
      mark(copy, kUnbankedMark);
    return true;
  }

  bool finish(unsigned outputs) {
    Type *type = function_.getReturnType();
    Value *result = outputs ? PoisonValue::get(type) : nullptr;
    for (unsigned index = 0; index < outputs; ++index) {
      Value *output = read("$" + utostr(index), outputs > 1 ? type->getStructElementType(index) : type);
      if (!output)
        return false;
      result = outputs > 1 ? builder_.CreateInsertValue(result, output, index) : output;
    }
    result ? builder_.CreateRet(result) : builder_.CreateRetVoid();
    return true;
  }

  Function &function_;
  IRBuilder<> builder_;
  StringMap<Value *> registers_;
};

/// The assembly and its constraints, for an `asm` statement or an intrinsic that stands for one.
std::optional<std::pair<std::string, std::string>> assemblyOf(const CallInst &call) {
  if (const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand()))
    return {{assembly->getAsmString().str(), assembly->getConstraintString().str()}};
  const StringRef name = call.getCalledFunction() ? call.getCalledFunction()->getName() : "";
  if (SmallVector<StringRef> match; name.starts_with("llvm.nvvm.cp.async.c") &&
                                    Regex(R"(async\.(c[ag])\.shared\.global\.([0-9]+))").match(name, &match))
    return {{("cp.async." + match[1] + " [$0], [$1], " + match[2]).str(), "l,l"}};
  return std::nullopt;
}

Function *translate(Module &module, FunctionType *type, std::string text, StringRef constraints) {
  // Clang escapes the braces that are meant for the assembler, and comments mean nothing.
  for (const auto &[pattern, replacement] : {std::pair{R"(\$\()", "{"}, {R"(\$\))", "}"}, {"//[^\n]*", ""}})
    for (const Regex regex(pattern); regex.match(text);)
      text = regex.sub(replacement, text);
  Function *function = Function::Create(type, GlobalValue::InternalLinkage, "cudalint.ptx", module);
  if (Translator(*function).translate(text, InlineAsm::ParseConstraints(constraints)))
    return function;
  function->eraseFromParent();
  return nullptr;
}

} // namespace

void expandInlinePtx(Module &module) {
  SmallVector<CallInst *> calls;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        calls.push_back(call);

  std::map<std::pair<Value *, FunctionType *>, Function *> translations;
  for (CallInst *call : calls) {
    const auto [entry, isNew] = translations.try_emplace({call->getCalledOperand(), call->getFunctionType()});
    if (isNew)
      if (const auto assembly = assemblyOf(*call))
        entry->second = translate(module, call->getFunctionType(), assembly->first, assembly->second);
    if (entry->second) {
      call->setCalledFunction(entry->second);
      call->setAttributes({});
    }
  }
}

} // namespace cudalint
