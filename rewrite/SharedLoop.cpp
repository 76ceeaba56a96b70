#include "rewrite/SharedLoop.h"

#include "rewrite/Effects.h"
#include "rewrite/ElementwiseHelper.h"
#include "rewrite/OtherBuilds.h"
#include "rewrite/Passes.h"
#include "rewrite/Ranges.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace clang;
using llvm::formatv;

/// Past these, a thread's first or next value of the counter might not fit in 32 bits.
constexpr int64_t kLargeStart = 1 << 30, kLargeStep = 1 << 16;

bool isZero(const Expr *expression) {
  const auto *literal = dyn_cast<IntegerLiteral>(expression->IgnoreParenImpCasts());
  return literal && literal->getLocation().isFileID() && literal->getValue().isZero();
}

std::string grouped(const std::string &text) { return StringRef(text).contains(' ') ? "(" + text + ")" : text; }

} // namespace

SharedLoop::SharedLoop(const KernelSyntax &syntax, EditList &edits, unsigned dimensions, std::string indent,
                       std::string step)
    : syntax_(syntax), edits_(edits), names_(syntax, edits),
      rank_(dimensions == 1   ? "threadIdx.x"
            : dimensions == 2 ? "threadIdx.y * blockDim.x + threadIdx.x"
                              : "(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x"),
      threads_(dimensions == 1   ? "blockDim.x"
               : dimensions == 2 ? "blockDim.x * blockDim.y"
                                 : "blockDim.x * blockDim.y * blockDim.z"),
      indent_(std::move(indent)), step_(std::move(step)) {}

std::string SharedLoop::operand(const Expr &expression) const {
  const std::string text = names_.apply(expression);
  return edits_.operandOf(expression) == edits_.textOf(expression) ? text : "(" + text + ")";
}

std::string SharedLoop::headerFor(const std::string &counter, const std::string &count) const {
  return formatv("for (int {0} = {1}; {0} < {2}; {0} += {3})", counter, rank_, count, threads_);
}

std::string SharedLoop::typeOf(const VarDecl &counter) {
  const QualType type = counter.getType().getUnqualifiedType();
  if (counter.getType()->getContainedAutoType())
    return type.getCanonicalType().getAsString(syntax_.unit().context().getPrintingPolicy());
  return edits_.spanOf(counter.getTypeSourceInfo()->getTypeLoc().getSourceRange()).text().str();
}

/// A count below zero makes no pass, and must not become a large or a positive number in a product.
std::string SharedLoop::countOf(const Expr &count) const {
  return rangeOf(syntax_, *count.IgnoreImpCasts()).least >= 0 ? operand(count)
                                                              : formatv("({0} > 0 ? {0} : 0)", operand(count)).str();
}

/// The loops, each directly in the one before, that can become one. It may be empty.
std::vector<CountedLoop> SharedLoop::nestOf(const CountedLoop &outer) const {
  const ASTContext &context = syntax_.unit().context();
  std::vector<CountedLoop> nest;
  for (std::optional<CountedLoop> next = outer; next; next = countedLoopOf(syntax_, next->loop->getBody())) {
    const Effects bound = effectsOf(syntax_, &next->bound());
    const Expr &count = *next->bound().IgnoreImpCasts();
    if (!next->declaresCounter() || !isZero(next->start) || next->step || next->test->getOpcode() != BO_LT ||
        bound.usesMemory() || !count.getType()->isIntegralOrEnumerationType() ||
        (rangeOf(syntax_, count).least < 0 &&
         !context.hasSameUnqualifiedType(next->bound().getType(), context.IntTy)) ||
        llvm::any_of(nest, [&](const CountedLoop &each) {
          return bound.named.contains(each.counter) || each.counter->getName() == next->counter->getName();
        }))
      break;
    nest.push_back(*next);
  }
  return nest;
}

std::string SharedLoop::bodyWith(const std::string &declarations, const Stmt &body, const Span &whole) {
  Span span = edits_.spanOfStatement(body);
  // Without its braces, and with a comment that follows it.
  const StringRef rest = span.source.slice(span.end, whole.end).split('\n').first;
  const size_t end =
      isa<CompoundStmt>(body) ? span.end - 1 : span.end + (rest.ltrim().starts_with("//") ? rest.size() : 0);
  span.end = span.source.take_front(end).rtrim().size();
  span.begin = isa<CompoundStmt>(body) ? span.source.find_first_not_of(" \t\r\n", span.begin + 1) : span.begin;
  return " {" + declarations + "\n" + indent_ + step_ +
         EditList::reindent(names_.apply(body, span), EditList::indentOf(span), indent_ + step_) + "\n" + indent_ + "}";
}

std::string SharedLoop::flatten(ArrayRef<CountedLoop> nest, const Span &whole) {
  const std::string index = freshName("cell");
  std::vector<std::string> extents;
  for (const CountedLoop &each : nest)
    extents.push_back(countOf(each.bound()));
  std::string declarations;
  for (const auto &[depth, each] : llvm::enumerate(nest)) {
    const ArrayRef<std::string> inner = ArrayRef(extents).drop_front(depth + 1);
    declarations += formatv(
        "\n{0}{1}const {2} {3} = {4}{5}{6};", indent_, step_, typeOf(*each.counter), each.counter->getName(), index,
        inner.empty() ? "" : " / " + (inner.size() > 1 ? "(" + llvm::join(inner, " * ") + ")" : inner[0]),
        depth == 0 ? "" : " % " + extents[depth]);
  }
  return headerFor(index, llvm::join(extents, " * ")) + bodyWith(declarations, *nest.back().loop->getBody(), whole);
}

std::string SharedLoop::stride(const CountedLoop &loop, const Span &whole) {
  const ASTContext &context = syntax_.unit().context();
  const QualType type = loop.counter->getType();
  const uint64_t bits = context.getTypeSize(type);
  // The thread's index is unsigned, and so is its sum with the start. Only a signed 32-bit counter undoes that.
  const bool isSigned = bits <= 32 &&
                        !mayChange(syntax_.words(), {loop.loop->getLParenLoc(), loop.loop->getRParenLoc()}) &&
                        !mayChange(syntax_.words(), loop.counter->getSourceRange()) &&
                        loop.test->getLHS()->getType()->isSignedIntegerType();
  if (!isSigned && !rangeOf(syntax_, *loop.start).isWithin(0, kLargeStart))
    edits_.require("the loop starts at a small number that is not negative");
  if (loop.step && !rangeOf(syntax_, *loop.step).isWithin(1, kLargeStep))
    edits_.require("the loop's step is a small number above zero");
  if (!loop.start->IgnoreImpCasts()->getType()->isIntegralOrEnumerationType() ||
      (loop.step && !loop.step->IgnoreImpCasts()->getType()->isIntegralOrEnumerationType()) ||
      (bits < 32 && !rangeOf(syntax_, *loop.start->IgnoreImpCasts()).isWithin(0, INT8_MAX)))
    edits_.refuse("the loop's start or step is converted to the type of its counter");

  // A narrow counter would wrap when it steps by a whole block.
  const std::string name = bits < 32 ? freshName("wide") : loop.counter->getName().str();
  const std::string scale = loop.step ? " * " + operand(*loop.step) : "";
  const std::string header =
      formatv("for ({0}{1} = {2}{3}; {1} {4} {5}; {1} += {6}{7})",
              bits < 32                ? "int "
              : loop.declaresCounter() ? typeOf(*loop.counter) + " "
                                       : "",
              name, isZero(loop.start) ? "" : operand(*loop.start) + " + ", loop.step ? grouped(rank_) + scale : rank_,
              loop.test->getOpcode() == BO_LE ? "<=" : "<",
              loop.test->getOpcode() == BO_NE ? operand(loop.bound()) : names_.apply(loop.bound()), threads_, scale);
  if (bits < 32)
    return header + bodyWith(formatv("\n{0}{1}const {2} {3} = {4};", indent_, step_, typeOf(*loop.counter),
                                     loop.counter->getName(), name),
                             *loop.loop->getBody(), whole);
  Span rest = whole;
  rest.begin = edits_.spanOf(loop.loop->getRParenLoc()).end;
  return header + EditList::reindent(names_.apply(*loop.loop->getBody(), rest),
                                     EditList::indentOf(edits_.spanOf(loop.loop->getForLoc())), indent_);
}

std::string SharedLoop::rewriteLoop(const CountedLoop &outer, const Span &whole, const CallExpr *call) {
  if (effectsOf(syntax_, outer.loop->getBody()).hasJump)
    edits_.refuse("the loop can end early");
  for (const Expr *part : {outer.start, &outer.bound(), outer.step})
    if (!effectsOf(syntax_, part).isPure())
      edits_.refuse("the loop's header has side effects");
  std::vector<CountedLoop> nest = nestOf(outer);
  if (nest.size() > 1 && effectsOf(syntax_, nest.back().loop->getBody()).hasJump)
    nest.clear();
  const Effects effects = effectsOf(syntax_, outer.loop, call ? CallPath(call) : CallPath());
  for (const MemoryUse &use : effects.uses)
    if (use.isWrite && use.object && use.regions.begin()->kind() == Region::Kind::Shared &&
        llvm::none_of(effectsOf(syntax_, use.object).named, std::mem_fn(&VarDecl::hasLocalStorage)))
      edits_.refuse("the loop also stores to one fixed place, which keeps the last pass's value");
  if (!storeToOwnElements(syntax_, nest.size() > 1 ? ArrayRef(nest) : ArrayRef(outer), effects))
    edits_.require("no two passes of the loop use the same shared element, unless both only read it");
  return nest.size() > 1 ? flatten(nest, whole) : stride(outer, whole);
}

std::string SharedLoop::rewriteBulk(const CallExpr &call, bool isCopy) {
  const ASTContext &context = syntax_.unit().context();
  const auto elementOf = [&](unsigned index) {
    const QualType type = call.getArg(index)->IgnoreParenImpCasts()->getType();
    return type->isArrayType() ? context.getAsArrayType(type)->getElementType() : type->getPointeeType();
  };
  const QualType element = elementOf(0);
  const bool isByElement =
      !element.isNull() && element->isArithmeticType() && !element->isBooleanType() &&
      divisorOf(syntax_, *call.getArg(2)) % context.getTypeSizeInChars(element).getQuantity() == 0 &&
      !mayChange(syntax_.words(), call.getArg(2)->getSourceRange()) &&
      (isCopy ? !elementOf(1).isNull() && context.hasSameUnqualifiedType(element, elementOf(1))
              : isZero(call.getArg(1)));
  const std::string index = freshName("i");
  const auto at = [&](unsigned argument, const char *bytes) {
    return formatv("{0}[{1}]",
                   isByElement
                       ? operand(*call.getArg(argument))
                       : formatv("reinterpret_cast<{0} *>({1})", bytes, names_.apply(*call.getArg(argument))).str(),
                   index)
        .str();
  };
  const std::string size = operand(*call.getArg(2));
  return formatv("{0}\n{1}{2}{3} = {4};",
                 headerFor(index, isByElement ? size + " / sizeof(" + operand(*call.getArg(0)) + "[0])" : size),
                 indent_, step_, at(0, "unsigned char"),
                 isCopy ? at(1, "const unsigned char") : names_.apply(*call.getArg(1)));
}

std::string SharedLoop::rewriteCall(const CallExpr &call) {
  const FunctionDecl &callee = *call.getDirectCallee();
  const FunctionDecl *helper = callee.getDefinition();
  const bool isUsers = llvm::is_contained(syntax_.functions(), helper);
  if (!llvm::all_of(call.arguments(), [&](const Expr *argument) { return effectsOf(syntax_, argument).isPure(); }))
    edits_.refuse("an argument of the call has side effects");
  if (!isUsers && llvm::is_contained({"memcpy", "memset"}, callee.getNameAsString()) && call.getNumArgs() == 3)
    return rewriteBulk(call, callee.getNameAsString() == "memcpy");
  if (!isUsers || isa<CXXMethodDecl>(helper))
    return edits_.refuse("the fill is inside a library, a method or a lambda"), "";

  const ParmVarDecl *count = elementCountOf(syntax_, *helper);
  // The helper's own loop is copied to the call, so that the helper keeps its meaning for its other callers.
  if (const std::optional<CountedLoop> loop = countedLoopOf(syntax_, helper->getBody()); loop && !count) {
    names_.bindArguments(call, *loop->loop);
    return rewriteLoop(*loop, edits_.spanOfStatement(*loop->loop), &call);
  }
  const auto *name = dyn_cast<DeclRefExpr>(call.getCallee()->IgnoreParenImpCasts());
  if (!count || !name || name->hadMultipleCandidates())
    return edits_.refuse("the helper is more than one loop over the elements"), "";
  const std::string index = freshName("k");
  const Effects effects = effectsOf(syntax_, &call);
  if (llvm::count_if(effects.uses, std::mem_fn(&MemoryUse::isWrite)) != 1)
    edits_.require("the ranges that the call stores to do not overlap");
  std::vector<std::string> arguments;
  std::string passes;
  for (const auto &[parameter, argument] : llvm::zip(helper->parameters(), call.arguments())) {
    const auto asParameter = [&, &parameter = parameter, &argument = argument] {
      return names_.converted(operand(*argument), argument->IgnoreUnlessSpelledInSource()->getType(),
                              parameter->getType());
    };
    passes = parameter == count ? asParameter() : passes;
    arguments.push_back(parameter == count                      ? "1"
                        : parameter->getType()->isPointerType() ? asParameter() + " + " + index
                                                                : edits_.textOf(*argument));
  }
  return formatv("{0}\n{1}{2}{3}({4});", headerFor(index, passes), indent_, step_, edits_.textOf(*call.getCallee()),
                 llvm::join(arguments, ", "));
}

std::string SharedLoop::freshName(StringRef wanted) const {
  Words words = syntax_.words().in(syntax_.functionOf(*fill_).getSourceRange());
  const auto *call = dyn_cast<CallExpr>(bare(fill_));
  if (const FunctionDecl *helper = call ? call->getDirectCallee()->getDefinition() : nullptr)
    llvm::append_range(words, syntax_.words().in(helper->getSourceRange()));
  return syntax_.freshName(wanted, words);
}

std::string SharedLoop::rewrite(const Stmt &fill) {
  fill_ = &fill;
  for (const char *builtIn : {"threadIdx", "blockDim"})
    if (syntax_.countNamed(syntax_.functionOf(fill), builtIn))
      edits_.refuse(formatv("the function has its own '{0}'", builtIn));
  if (const std::optional<CountedLoop> loop = countedLoopOf(syntax_, &fill)) {
    Span whole = edits_.spanOfStatement(*loop->loop);
    if (const StringRef rest = whole.source.substr(whole.end).split('\n').first.rtrim(); rest.ltrim().starts_with("//"))
      whole.end += rest.size();
    return rewriteLoop(*loop, whole);
  }
  const auto *expression = dyn_cast<Expr>(bare(&fill));
  if (const auto *call = expression ? dyn_cast<CallExpr>(expression->IgnoreImplicit()) : nullptr;
      call && call->getDirectCallee() && !isa<CXXOperatorCallExpr>(call)) {
    fill_ = call;
    return rewriteCall(*call);
  }
  edits_.refuse("the fill is not a counted `for` loop, a call of one, or a memcpy");
  return "";
}

} // namespace cudalint
