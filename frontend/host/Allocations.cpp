// The device memory that host code allocates: with the runtime, as Thrust's vectors and as PyTorch's tensors.
#include "frontend/host/Interpreter.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

namespace cudalint {
namespace {

using namespace clang;
using Kind = HostValue::Kind;

/// The parts of a container. No index and no field has these keys.
constexpr PartKey kSizes = -1, kStorage = -2;

bool isContainer(const HostValue &value) { return value.is(Kind::Record) && value.parts->contains(kStorage); }

bool isTensor(QualType type) {
  const RecordDecl *record = type.getNonReferenceType()->getAsRecordDecl();
  return record && record->getIdentifier() && record->getName().starts_with("Tensor");
}

/// The first argument of a class template with one of these names. Null for any other type.
QualType elementOf(QualType type, std::initializer_list<StringRef> names) {
  const auto *record = dyn_cast_or_null<ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return record && llvm::is_contained(names, record->getName()) &&
                 record->getTemplateArgs()[0].getKind() == TemplateArgument::Type
             ? record->getTemplateArgs()[0].getAsType()
             : QualType();
}

} // namespace

HostValue Interpreter::allocate(const HostValue &bytes) {
  HostValue allocation{.kind = Kind::Allocation, .symbol = ++symbols_, .term = numberTerm(0)};
  log_.allocate(allocation.symbol, bytes);
  return allocation;
}

HostValue Interpreter::bytesOf(const HostValue &elements, QualType element) {
  if (element.isNull() || element->isIncompleteType() || element->isDependentType() || element->containsErrors() ||
      !element->isConstantSizeType() || (element->getAsRecordDecl() && element->getAsRecordDecl()->isInvalidDecl()))
    return unknown();
  return compute(BO_Mul, elements, HostValue::ofInteger(context_.getTypeSizeInChars(element).getQuantity()),
                 context_.LongTy);
}

HostValue Interpreter::advance(const HostValue &pointer, BinaryOperatorKind direction, const HostValue &elements,
                               QualType element) {
  return pointer.advanced(
      compute(direction, HostValue::ofInteger(0), bytesOf(elements, element), context_.LongTy).formula());
}

HostValue Interpreter::container(const HostValue &sizes) {
  HostValue value = HostValue::ofParts({{kSizes, sizes}, {kStorage, allocate(unknown())}});
  // Its contents are read in ways that are not followed.
  log_.expose(value);
  return value;
}

HostValue Interpreter::sizesIn(const HostValue &tensor) { return isContainer(tensor) ? tensor.part(kSizes) : tensor; }

std::optional<HostValue> Interpreter::constructContainer(const CXXConstructExpr &construction,
                                                         ArrayRef<HostValue> arguments) {
  const bool isCounted = !arguments.empty() && construction.getArg(0)->getType()->isIntegerType();
  const auto sizes = [&] {
    return HostValue::ofParts({{0, !isCounted                       ? unknown()
                                   : arguments[0].is(Kind::Address) ? load(arguments[0])
                                                                    : arguments[0]}});
  };
  if (isCounted && !elementOf(construction.getType(), {"ArrayRef"}).isNull())
    return sizes();
  if (!elementOf(construction.getType(), {"device_vector"}).isNull())
    return container(sizes());
  return std::nullopt;
}

std::optional<HostValue> Interpreter::callOnContainer(const CallExpr &call, StringRef name, const HostValue &self,
                                                      ArrayRef<HostValue> arguments) {
  if (isTensor(call.getType()) && !arguments.empty() &&
      llvm::is_contained({"new_empty", "new_zeros", "new_ones", "new_full"}, name))
    return container(arguments[0]);
  HostValue object = self.is(Kind::Address) ? load(self) : self;
  const bool takesAddress = call.getDirectCallee()->getOverloadedOperator() == OO_Amp;
  if (object.is(Kind::Allocation) && (name == "get" || takesAddress) && self.is(Kind::Address))
    return object;
  if (!isContainer(object))
    return std::nullopt;
  // Of these, a tensor's count as const.
  if (name.starts_with("resize") || name == "set_") {
    store(self,
          name == "resize" && !arguments.empty() ? container(HostValue::ofParts({{0, arguments[0]}})) : unknown());
    return unknown();
  }
  if (llvm::is_contained({"begin", "end"}, name))
    return unknown();
  if (name == "size" && arguments.empty())
    return elementsOf(object.part(kSizes));
  const bool isIndexing = call.getDirectCallee()->getOverloadedOperator() == OO_Subscript;
  const QualType element = call.getType()->isPointerType()
                               ? call.getType()->getPointeeType()
                               : elementOf(call.getType(), {"device_ptr", "device_reference"});
  const HostValue storage = object.part(kStorage);
  if (!(name.ends_with("data_ptr") || name == "data" || isIndexing) || element.isNull() ||
      !storage.is(Kind::Allocation))
    return std::nullopt;
  // A tensor's type is a run-time value, which the accessor checks.
  log_.allocate(storage.symbol, bytesOf(elementsOf(object.part(kSizes)), element));
  return isIndexing ? advance(storage, BO_Add, arguments[0], element) : storage;
}

std::optional<HostValue> Interpreter::callToAllocate(const CallExpr &call, StringRef name,
                                                     ArrayRef<HostValue> arguments) {
  if (arguments.empty())
    return std::nullopt;
  const auto first = [&] { return arguments[0].is(Kind::Address) ? load(arguments[0]) : arguments[0]; };
  if (arguments.size() >= 2 &&
      llvm::is_contained({"cudaMalloc", "cudaMallocAsync", "cudaMallocFromPoolAsync", "cudaMallocManaged"}, name)) {
    store(arguments[0], allocate(arguments[1]));
    return unknown();
  }
  if (name == "raw_pointer_cast")
    return first().is(Kind::Allocation) ? first() : unknown();
  name.consume_back("_like");
  if (isTensor(call.getType()) && llvm::is_contained({"empty", "zeros", "ones", "full", "rand", "randn"}, name))
    return container(sizesIn(first()));
  return std::nullopt;
}

} // namespace cudalint
