// The values that host code takes from outside: parameters, the command line, sizes of tensors, and the GPU's limits.
#include "frontend/host/Interpreter.h"

#include "core/Bits.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/xxhash.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

constexpr unsigned kDeepestField = 3;
constexpr size_t kMostChoices = 16;
constexpr int64_t kMostArguments = 24;

/// Those of an H100, by the name of a field of `cudaDeviceProp`, or of an attribute without its prefix.
std::optional<int64_t> deviceProperty(StringRef name) {
  return llvm::StringSwitch<std::optional<int64_t>>(name)
      .CaseLower("warpSize", kWarpSize)
      .CaseLower("maxThreadsPerBlock", kMaxBlockThreads)
      .CaseLower("maxThreadsPerMultiProcessor", 2048)
      .CaseLower("multiProcessorCount", 132)
      .CasesLower({"sharedMemPerBlock", "maxSharedMemoryPerBlock"}, kUsualSharedBytes)
      .CasesLower({"sharedMemPerBlockOptin", "maxSharedMemoryPerBlockOptin"}, 227 * 1024)
      .Default(std::nullopt);
}

std::vector<int64_t> choicesOf(QualType type) {
  if (type->isBooleanType())
    return {1, 0};
  std::vector<int64_t> choices;
  if (const EnumDecl *enumeration = type->getAsEnumDecl())
    for (const EnumConstantDecl *each : enumeration->enumerators())
      if (choices.size() < kMostChoices)
        choices.push_back(each->getInitVal().extOrTrunc(64).getExtValue());
  return choices;
}

/// Whether it holds the sizes of a tensor, or the elements of a list, and not the fields of a struct.
bool isList(const HostValue &value) {
  return value.is(Kind::Record) && !value.parts->empty() && value.parts->size() < kMostChoices &&
         value.parts->rbegin()->first == std::ssize(*value.parts) - 1;
}

} // namespace

HostValue Interpreter::input(Input described) {
  HostValue value = unknown();
  value.term = inputTerm(value.symbol, std::move(described));
  return value;
}

HostValue Interpreter::inputOf(const std::string &name, QualType type, unsigned depth) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (type->isIntegralOrEnumerationType())
    return input({name, numberTypeOf(type, context_), choicesOf(type)});
  if (!record || !record->hasDefinition() || record->isInvalidDecl() || record->isUnion() || depth > kDeepestField)
    return unknown();
  // An object that hides its fields, such as a tensor, is known by its name alone.
  if (record->field_empty() || record->hasPrivateFields() || record->hasProtectedFields())
    return input({name});
  HostValue::Parts parts;
  for (const FieldDecl *field : record->fields())
    if (!field->isBitField())
      parts[std::bit_cast<PartKey>(field)] =
          inputOf(name + "." + field->getNameAsString(), field->getType(), depth + 1);
  HostValue value = HostValue::ofParts(std::move(parts));
  value.symbol = ++symbols_;
  return value;
}

HostValue Interpreter::argumentFor(const FunctionDecl &root, const ParmVarDecl &parameter) {
  if (root.isMain() && parameter.getFunctionScopeIndex() == 0) {
    // The count of arguments only picks which of them are read.
    Input count;
    llvm::append_range(count.choices, llvm::reverse(llvm::seq<int64_t>(1, kMostArguments)));
    return input(std::move(count));
  }
  const QualType type = parameter.getType();
  HostValue value = inputOf(parameter.getNameAsString(), type.getNonReferenceType(), 0);
  if (!type->isReferenceType())
    return value;
  const HostValue address = HostValue::ofAddress({&referents_.emplace_back()});
  store(address, value);
  return address;
}

HostValue Interpreter::withDeviceProperty(HostValue value, StringRef name) {
  if (const std::optional<int64_t> number = deviceProperty(name); number && value.is(Kind::Unknown))
    value.term = numberTerm(*number);
  return value;
}

/// `which` is the text of the call that asks for it.
HostValue Interpreter::sizeOf(const HostValue &object, const std::string &which) {
  const bool isInput = object.term && object.term->head.kind == TermKind::Input && !object.term->input.isLost;
  Input size{isInput ? object.term->input.name + "." + which : "", {64}, {}, !isInput};
  if (which == "dim()")
    size.choices = {2, 3, 4, 1, 5};
  const bool isCount = which == "numel()";
  HostValue value{.symbol = unknownFrom(object.symbol, llvm::xxh3_64bits(which))};
  value.term = inputTerm(value.symbol, std::move(size),
                         isCount || StringRef(which).starts_with("size(") ? object.symbol : 0, isCount);
  return state_ ? resolve(value, state_->facts) : value;
}

HostValue Interpreter::elementsOf(const HostValue &sizes) {
  if (!isList(sizes))
    return sizes.is(Kind::Unknown) ? sizeOf(sizes, "numel()") : unknown();
  HostValue elements = HostValue::ofInteger(1);
  for (const auto &[axis, each] : *sizes.parts)
    elements = compute(BO_Mul, elements, each, context_.LongTy);
  return elements;
}

/// A tensor stands for its sizes: it is either the list of them, or an unknown from which they are derived.
std::optional<HostValue> Interpreter::callOnTensor(const CallExpr &call, StringRef name, const HostValue &self,
                                                   ArrayRef<HostValue> arguments) {
  const bool isIndexing = call.getDirectCallee()->getOverloadedOperator() == OO_Subscript &&
                          call.getArg(0)->getType().getAsString().find("ArrayRef") != std::string::npos;
  const bool keepsSizes = llvm::is_contained({"sizes", "contiguous", "to", "clone", "detach", "cuda"}, name);
  if (!isIndexing && !keepsSizes && !llvm::is_contained({"size", "numel", "dim", "ndimension"}, name))
    return std::nullopt;
  const HostValue object = sizesIn(self.is(Kind::Address) ? load(self) : self);
  if (!isList(object) && !object.is(Kind::Unknown))
    return std::nullopt;
  if (keepsSizes)
    return call.isGLValue() ? std::nullopt : std::optional(object);

  if (!arguments.empty() && !arguments[0].is(Kind::Integer))
    return std::nullopt;
  HostValue size = HostValue::ofInteger(1);
  if (!isList(object)) {
    size = sizeOf(object, !arguments.empty()     ? "size(" + std::to_string(arguments[0].integer) + ")"
                          : name == "ndimension" ? "dim()"
                                                 : name.str() + "()");
  } else if (!arguments.empty()) {
    size = object.part(arguments[0].integer + (arguments[0].integer < 0 ? std::ssize(*object.parts) : 0));
  } else if (name == "numel") {
    size = elementsOf(object);
  } else {
    size = HostValue::ofInteger(std::ssize(*object.parts));
  }
  if (!call.isGLValue())
    return size;
  store(HostValue::ofAddress({&call}), size);
  return HostValue::ofAddress({&call});
}

std::optional<HostValue> Interpreter::callForInput(const CallExpr &call, StringRef name,
                                                   ArrayRef<HostValue> arguments) {
  if (arguments.empty())
    return std::nullopt;
  if (llvm::is_contained({"atoi", "atol", "atoll", "strtol", "strtoul", "strtoll", "strtoull", "stoi", "stol", "stoul",
                          "stoll", "stoull"},
                         name)) {
    for (const HostValue &argument : arguments.drop_front())
      handOver(argument, true);
    return input({"", numberTypeOf(call.getType(), context_)});
  }
  if (name == "cudaDeviceGetAttribute" && arguments.size() == 3) {
    const auto *attribute = dyn_cast<DeclRefExpr>(call.getArg(call.getNumArgs() - 2)->IgnoreImplicit());
    StringRef property = attribute ? attribute->getDecl()->getName() : "";
    property.consume_front("cudaDevAttr");
    store(arguments[0], withDeviceProperty(unknown(), property));
    return unknown();
  }
  return std::nullopt;
}

} // namespace cudalint
