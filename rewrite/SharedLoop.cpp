#include "rewrite/SharedLoop.h"

#include "rewrite/Effects.h"

#include <clang/AST/ASTContext.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace cudalint {
namespace {

using namespace clang;
using llvm::formatv;

/// The statement itself, without a `#pragma unroll` or braces that hold nothing else.
const Stmt *bare(const Stmt *statement) {
  if (const auto *hinted = dyn_cast_or_null<AttributedStmt>(statement))
    return bare(hinted->getSubStmt());
  const auto *block = dyn_cast_or_null<CompoundStmt>(statement);
  return block && block->size() == 1 ? bare(block->body_front()) : statement;
}

bool isZero(const Expr *expression) {
  const auto *literal = dyn_cast<IntegerLiteral>(expression->IgnoreParenImpCasts());
  return literal && literal->getValue().isZero();
}

std::string grouped(const std::string &text) { return StringRef(text).contains(' ') ? "(" + text + ")" : text; }

} // namespace

SharedLoop::SharedLoop(const KernelSyntax &syntax, EditList &edits, unsigned dimensions, std::string indent,
                       std::string step)
    : syntax_(syntax), edits_(edits), names_(edits),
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

/// Matches `for (T i = a; i < b; i++)`, also with `<=`, `!=`, `+=` and a counter that is declared before the loop.
std::optional<SharedLoop::Counted> SharedLoop::counted(const Stmt *statement) const {
  const auto *loop = dyn_cast_or_null<ForStmt>(bare(statement));
  const auto *test =
      loop && loop->getCond() ? dyn_cast<BinaryOperator>(loop->getCond()->IgnoreParenImpCasts()) : nullptr;
  const VarDecl *counter = test ? variableIn(test->getLHS()) : nullptr;
  if (!counter || !counter->getType()->isIntegerType() ||
      !llvm::is_contained({BO_LT, BO_LE, BO_NE}, test->getOpcode()) || !loop->getInit())
    return std::nullopt;
  const auto *declaration = dyn_cast<DeclStmt>(loop->getInit());
  const auto *assignment = dyn_cast<BinaryOperator>(loop->getInit());
  const auto *increment = dyn_cast_or_null<UnaryOperator>(loop->getInc());
  const auto *advance = dyn_cast_or_null<CompoundAssignOperator>(loop->getInc());
  const bool isOwn =
      declaration ? declaration->isSingleDecl() && declaration->getSingleDecl() == counter && counter->hasInit()
                  : assignment && assignment->getOpcode() == BO_Assign && variableIn(assignment->getLHS()) == counter;
  const bool advances =
      increment ? increment->isIncrementOp() && variableIn(increment->getSubExpr()) == counter
                : advance && advance->getOpcode() == BO_AddAssign && variableIn(advance->getLHS()) == counter;
  const Effects bound = effectsOf(syntax_, test->getRHS());
  if (!isOwn || !advances || !bound.isPure() || bound.named.contains(counter) ||
      effectsOf(syntax_, loop->getBody()).assigned.contains(counter))
    return std::nullopt;
  return Counted{counter, test, advance ? advance->getRHS() : nullptr, loop};
}

std::string SharedLoop::flatten(ArrayRef<Counted> nest, const Span &whole) {
  const std::string index = syntax_.freshName(*function_, "cell");
  std::vector<std::string> extents;
  for (const Counted &each : nest)
    extents.push_back(operand(*each.test->getRHS()));
  std::string text = headerFor(index, llvm::join(extents, " * ")) + " {";
  for (const auto &[depth, each] : llvm::enumerate(nest)) {
    const ArrayRef<std::string> inner = ArrayRef(extents).drop_front(depth + 1);
    text += formatv("\n{0}{1}const {2} {3} = {4}{5}{6};", indent_, step_, each.counter->getType().getAsString(),
                    each.counter->getName(), index,
                    inner.empty() ? "" : " / " + (inner.size() > 1 ? "(" + llvm::join(inner, " * ") + ")" : inner[0]),
                    depth == 0 ? "" : " % " + extents[depth]);
  }
  const Stmt *body = nest.back().loop->getBody();
  Span span = edits_.spanOfStatement(*body);
  // Without its braces, and with a comment that follows it.
  const size_t end = isa<CompoundStmt>(body)
                         ? span.end - 1
                         : std::min(span.source.find_first_of("\r\n", span.end), std::max(whole.end, span.end));
  span.end = span.source.take_front(end).rtrim().size();
  span.begin = isa<CompoundStmt>(body) ? span.source.find_first_not_of(" \t\r\n", span.begin + 1) : span.begin;
  return text + "\n" + indent_ + step_ +
         EditList::reindent(names_.apply(*body, span), EditList::indentOf(span), indent_ + step_) + "\n" + indent_ +
         "}";
}

std::string SharedLoop::rewriteLoop(const Counted &outer, const Span &whole) {
  if (effectsOf(syntax_, outer.loop->getBody()).hasJump)
    edits_.refuse("the loop can end early");
  std::vector<Counted> nest;
  for (std::optional<Counted> next = outer; next; next = counted(next->loop->getBody())) {
    const Effects bound = effectsOf(syntax_, next->test->getRHS());
    if (!isa<DeclStmt>(next->loop->getInit()) || !isZero(next->counter->getInit()) || next->stride ||
        next->test->getOpcode() != BO_LT ||
        llvm::any_of(nest, [&](const Counted &each) { return bound.named.contains(each.counter); }))
      break;
    nest.push_back(*next);
  }
  if (nest.size() > 1)
    return flatten(nest, whole);

  const ForStmt &loop = *outer.loop;
  const auto *assignment = dyn_cast<BinaryOperator>(loop.getInit());
  const Expr *start = assignment ? assignment->getRHS() : outer.counter->getInit();
  if (assignment && llvm::any_of(syntax_.usesOf(*outer.counter), [&](const DeclRefExpr *use) {
        const Stmt *around = use;
        while (around && !(isa<ForStmt>(around) && counted(around) && counted(around)->counter == outer.counter))
          around = syntax_.parentOf(*around);
        return !around;
      }))
    edits_.refuse("the loop's counter is used after it");
  const auto scaled = [&](const std::string &text) {
    return outer.stride ? grouped(text) + " * " + operand(*outer.stride) : text;
  };
  const std::string name = outer.counter->getName().str();
  // A narrow counter would wrap when it steps by a whole block.
  const bool isNarrow = syntax_.unit().context().getTypeSize(outer.counter->getType()) < 32;
  const Span init = edits_.spanOf(loop.getInit()->getSourceRange());
  const std::string declared = isNarrow ? "int " + name : init.text().split('=').first.rtrim().str();
  const std::string header =
      formatv("for ({0} = {1}{2}; {3} {4} {5}; {3} += {6})", declared, isZero(start) ? "" : operand(*start) + " + ",
              scaled(rank_), name, outer.test->getOpcode() == BO_LE ? "<=" : "<", names_.apply(*outer.test->getRHS()),
              outer.stride ? threads_ + " * " + operand(*outer.stride) : threads_);
  Span rest = whole;
  rest.begin = edits_.spanOf(loop.getRParenLoc()).end;
  return header + EditList::reindent(names_.apply(*loop.getBody(), rest),
                                     EditList::indentOf(edits_.spanOf(loop.getForLoc())), indent_);
}

/// Whether the helper is one loop that treats `count` elements alike, so that it can be called for each by itself.
bool SharedLoop::isElementwise(const FunctionDecl &helper, const ParmVarDecl *&count) const {
  const Stmt *loop = bare(helper.getBody());
  const auto *counting = dyn_cast<ForStmt>(loop);
  const Stmt *body = counting ? counting->getBody() : isa<WhileStmt>(loop) ? cast<WhileStmt>(loop)->getBody() : nullptr;
  if (!isa_and_nonnull<Expr>(bare(body)))
    return false;
  const auto isStep = [&](const Stmt *node) {
    return isa_and_nonnull<UnaryOperator>(node) && cast<UnaryOperator>(node)->isIncrementOp();
  };
  const auto isRead = [&](const Stmt *node) {
    return isa_and_nonnull<UnaryOperator>(node) && cast<UnaryOperator>(node)->getOpcode() == UO_Deref;
  };
  for (const ParmVarDecl *parameter : helper.parameters()) {
    const std::vector<const DeclRefExpr *> uses = syntax_.usesOf(*parameter);
    const auto isInBody = [&](const DeclRefExpr *use) { return syntax_.contains(*body, *use); };
    if (parameter->getType()->isPointerType()) {
      // Each pointer advances once a pass, and is only dereferenced.
      if (llvm::count_if(uses, [&](const DeclRefExpr *use) { return isStep(syntax_.userOf(*use)); }) != 1 ||
          llvm::any_of(uses, [&](const DeclRefExpr *use) {
            const Stmt *user = syntax_.userOf(*use);
            return isInBody(use) &&
                   !isRead(isStep(user) && cast<UnaryOperator>(user)->isPostfix() ? syntax_.userOf(*user) : user);
          }))
        return false;
    } else if (llvm::none_of(uses, isInBody) && !count) {
      count = parameter;
    } else if (!llvm::all_of(uses, isInBody) || syntax_.isModified(*parameter)) {
      return false;
    }
  }
  return count && llvm::all_of(effectsOf(syntax_, body).named,
                               [](const VarDecl *each) { return isa<ParmVarDecl>(each) || each->hasGlobalStorage(); });
}

std::string SharedLoop::rewriteBulk(const CallExpr &call, bool isCopy) {
  const auto elementOf = [&](unsigned index) {
    return QualType(call.getArg(index)->IgnoreParenImpCasts()->getType()->getPointeeOrArrayElementType(), 0);
  };
  const auto isFlat = [&](unsigned index) {
    const QualType type = call.getArg(index)->IgnoreParenImpCasts()->getType();
    return variableIn(call.getArg(index)) || isa<BinaryOperator>(call.getArg(index)->IgnoreParenImpCasts())
               ? !(type->isArrayType() && type->getAsArrayTypeUnsafe()->getElementType()->isArrayType())
               : false;
  };
  const ASTContext &context = syntax_.unit().context();
  if (!isFlat(0) || elementOf(0)->isVoidType() ||
      (isCopy ? !isFlat(1) || !context.hasSameUnqualifiedType(elementOf(0), elementOf(1))
              : !isZero(call.getArg(1)) || !elementOf(0)->isArithmeticType()))
    edits_.refuse("the operands of the call are not flat arrays of one type");
  const std::string index = syntax_.freshName(*function_, "i");
  const std::string to = operand(*call.getArg(0));
  return formatv("{0}\n{1}{2}{3}[{4}] = {5};", headerFor(index, operand(*call.getArg(2)) + " / sizeof(" + to + "[0])"),
                 indent_, step_, to, index, isCopy ? operand(*call.getArg(1)) + "[" + index + "]" : "0");
}

std::string SharedLoop::rewriteCall(const CallExpr &call) {
  const FunctionDecl &callee = *call.getDirectCallee();
  const FunctionDecl *helper = callee.getDefinition();
  if (!llvm::all_of(call.arguments(), [&](const Expr *argument) { return effectsOf(syntax_, argument).isPure(); }))
    edits_.refuse("an argument of the call has side effects");
  if (llvm::is_contained({"memcpy", "memset"}, callee.getNameAsString()) && call.getNumArgs() == 3)
    return rewriteBulk(call, callee.getNameAsString() == "memcpy");
  if (!helper || !syntax_.unit().isUserCode(helper->getLocation()) || isa<CXXMethodDecl>(helper))
    return edits_.refuse("the fill is inside a library, a method or a lambda"), "";

  // The helper's own loop is copied to the call, so that the helper keeps its meaning for its other callers.
  if (const std::optional<Counted> loop = counted(helper->getBody());
      loop && llvm::none_of(helper->parameters(), [&](const ParmVarDecl *each) {
        return !each->getType()->isReferenceType() && syntax_.isModified(*each);
      })) {
    for (const Expr *argument : call.arguments())
      if (llvm::is_contained(wordsOf(syntax_.unit().context(), argument->getSourceRange()), loop->counter->getName()))
        edits_.refuse("an argument has the same name as the helper's counter");
    names_.bindArguments(call);
    return rewriteLoop(*loop, edits_.spanOfStatement(*loop->loop));
  }
  const ParmVarDecl *count = nullptr;
  if (!isElementwise(*helper, count))
    return edits_.refuse("the helper is more than one loop over the elements"), "";
  const std::string index = syntax_.freshName(*function_, "k");
  std::vector<std::string> arguments;
  for (const auto &[parameter, argument] : llvm::zip(helper->parameters(), call.arguments()))
    arguments.push_back(parameter == count                      ? "1"
                        : parameter->getType()->isPointerType() ? operand(*argument) + " + " + index
                                                                : edits_.textOf(*argument));
  return formatv("{0}\n{1}{2}{3}({4});", headerFor(index, operand(*call.getArg(count->getFunctionScopeIndex()))),
                 indent_, step_, edits_.textOf(*call.getCallee()), llvm::join(arguments, ", "));
}

std::string SharedLoop::rewrite(const Stmt &fill) {
  function_ = &syntax_.functionOf(fill);
  if (const std::optional<Counted> loop = counted(&fill)) {
    Span whole = edits_.spanOfStatement(*loop->loop);
    if (const StringRef rest = whole.source.substr(whole.end).split('\n').first.rtrim(); rest.ltrim().starts_with("//"))
      whole.end += rest.size();
    return rewriteLoop(*loop, whole);
  }
  const auto *expression = dyn_cast<Expr>(bare(&fill));
  if (const auto *call = expression ? dyn_cast<CallExpr>(expression->IgnoreImplicit()) : nullptr;
      call && call->getDirectCallee() && !isa<CXXOperatorCallExpr>(call))
    return rewriteCall(*call);
  edits_.refuse("the fill is not a counted `for` loop, a call of one, or a memcpy");
  return "";
}

} // namespace cudalint
