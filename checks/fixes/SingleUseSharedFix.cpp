// The fix for single-use-shared: keeps the value in a register or reads its source directly, and removes the buffer.
#include "checks/fixes/Proposal.h"
#include "rewrite/BufferUses.h"
#include "rewrite/Effects.h"
#include "rewrite/Substitution.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/TypeLoc.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace clang;

/// One element access, in the kernel or in a small helper that it passes the buffer to.
struct Access {
  ArrayUse use;
  const Expr *value = nullptr;    ///< What is assigned, where the access is the target of a statement's `=`.
  const CallExpr *call = nullptr; ///< Of the helper.
  bool isModifying = false;

  const Expr &element() const { return *use.subscripts.back(); }
  const Stmt &site() const { return call ? static_cast<const Stmt &>(*call) : element(); }
};

class BufferRemoval {
public:
  BufferRemoval(const FixRequest &request, const VarDecl &buffer)
      : request_(request), syntax_(request.syntax), buffer_(buffer), name_(buffer.getName()) {}

  Proposal propose() {
    const DeclStmt *declaration = syntax_.declarationOf(buffer_);
    if (!declaration || !declaration->isSingleDecl() || syntax_.hasUnseenUses(buffer_))
      return Proposal::refused("'" + name_ +
                               "' is declared with others, or is also used outside this build of the kernel");
    for (const ArrayUse &use : usesOfBuffer(syntax_, buffer_))
      if (!addAccess(use, nullptr) && !addHelper(use))
        return Proposal::refused("'" + name_ + "' is used through a pointer or a cast");
    Proposal proposal;
    keepInRegister(proposal);
    if (proposal.candidates.empty()) {
      proposal = {};
      readDirectly(proposal);
    }
    return proposal;
  }

private:
  bool addAccess(const ArrayUse &use, const CallExpr *call) {
    if (use.subscripts.empty() || use.subscripts.back()->getType()->isArrayType() || use.isByAddress ||
        (isa_and_nonnull<ExplicitCastExpr>(syntax_.userOf(*use.subscripts.back())) &&
         cast<Expr>(syntax_.userOf(*use.subscripts.back()))->isGLValue()))
      return false;
    Access access{use, nullptr, call};
    const auto *user = dyn_cast_or_null<Expr>(syntax_.userOf(access.element()));
    const auto *plain = dyn_cast_or_null<BinaryOperator>(user);
    const auto *overloaded = dyn_cast_or_null<CXXOperatorCallExpr>(user);
    if (plain && plain->getOpcode() == BO_Assign && plain->getLHS()->IgnoreParens() == &access.element())
      access.value = plain->getRHS();
    if (overloaded && overloaded->getOperator() == OO_Equal &&
        overloaded->getArg(0)->IgnoreParenImpCasts() == &access.element())
      access.value = overloaded->getArg(1);
    access.isModifying = effectsOf(syntax_, &syntax_.statementOf(access.element()))
                             .storedThrough.contains(cast<VarDecl>(use.name->getDecl()));
    accesses_.push_back(access);
    return true;
  }

  /// Accepts a helper whose body is one store to the buffer, and perhaps a barrier.
  bool addHelper(const ArrayUse &use) {
    const auto *call = dyn_cast_or_null<CallExpr>(syntax_.userOf(*use.name));
    const FunctionDecl *helper = call && call->getDirectCallee() ? call->getDirectCallee()->getDefinition() : nullptr;
    const auto *body =
        helper && !isa<CXXMethodDecl>(helper) ? dyn_cast_or_null<CompoundStmt>(helper->getBody()) : nullptr;
    if (!body || !isa<CompoundStmt>(syntax_.userOf(*call)) || body->body_empty() ||
        body->size() > (isBarrier(*body->body_back()) ? 2 : 1))
      return false;
    for (const auto &[parameter, argument] : llvm::zip(helper->parameters(), call->arguments()))
      if (const std::vector<ArrayUse> inner = usesOfBuffer(syntax_, *parameter);
          variableIn(argument) == &buffer_ && inner.size() == 1) {
        ArrayUse stored = inner[0];
        for (const Stmt *node = syntax_.userOf(stored.subscripts.empty() ? static_cast<const Stmt &>(*stored.name)
                                                                         : *stored.subscripts.back());
             isa_and_nonnull<ArraySubscriptExpr>(node); node = syntax_.userOf(*node))
          stored.subscripts.push_back(cast<ArraySubscriptExpr>(node));
        return addAccess(stored, call) && accesses_.back().value;
      }
    return false;
  }

  std::string textIn(const Access &access, const Expr &expression, EditList &edits) const {
    Substitution names(edits);
    if (access.call)
      names.bindArguments(*access.call);
    return names.apply(*expression.IgnoreParenImpCasts());
  }

  /// The conditions between an access and the block that declares the buffer.
  std::vector<std::string> guardsOf(const Access &access, EditList &edits) const {
    std::vector<std::string> guards;
    for (const Stmt *inner = &access.site(); const Stmt *outer = syntax_.parentOf(*inner); inner = outer)
      if (const auto *branch = dyn_cast<IfStmt>(outer); branch && branch->getCond() != inner)
        guards.push_back((branch->getThen() == inner ? "" : "!") + edits.textOf(*branch->getCond()));
    llvm::sort(guards);
    return guards;
  }

  /// Whether an index names one element of each thread for the whole life of the buffer.
  bool isFixed(const Access &access, const Expr &index) const {
    const Effects effects = effectsOf(syntax_, &index);
    return effects.isPure() && llvm::all_of(effects.named, [&](const VarDecl *variable) {
             const DeclStmt *declaration = syntax_.declarationOf(*variable);
             const bool isAsOld =
                 !declaration || syntax_.contains(*syntax_.parentOf(*declaration), *syntax_.declarationOf(buffer_));
             return !syntax_.isModified(*variable) && isAsOld &&
                    (!access.call || !isa<ParmVarDecl>(variable) || effectsOf(syntax_, access.call).assigned.empty());
           });
  }

  /// Removes the barriers once the kernel's last shared buffer goes. Returns the condition on which that is right.
  std::string removeBarriers(EditList &edits, bool &removed) const {
    GlobalOrdering ordering = GlobalOrdering::None;
    for (const KernelFacts &run : request_.runs)
      ordering = std::max(ordering, run.buffers.size() > 1 ? GlobalOrdering::Needed : run.globalOrdering);
    removed = ordering != GlobalOrdering::Needed;
    bool hasBarrier = llvm::any_of(accesses_, [](const Access &access) { return access.call; });
    for (const Stmt *statement : syntax_.statements())
      if (removed && isBarrier(*statement) && isa_and_nonnull<CompoundStmt>(syntax_.parentOf(*statement)) &&
          isKernel(syntax_.functionOf(*statement))) {
        edits.remove(edits.spanOfStatement(*statement));
        hasBarrier = true;
      }
    removed &= hasBarrier;
    return removed && ordering == GlobalOrdering::IfBuffersOverlap
               ? "the kernel's output buffers do not overlap its inputs"
               : "";
  }

  /// What stands in for a call of the helper.
  void replaceCall(const Access &store, const std::string &assignment, bool keepsBarrier, EditList &edits) const {
    const Span span = edits.spanOfStatement(*store.call);
    std::vector<std::string> lines;
    if (!assignment.empty())
      lines.push_back(assignment);
    if (keepsBarrier && effectsOf(syntax_, store.call).hasBarrier)
      lines.emplace_back("__syncthreads();");
    lines.empty() ? edits.remove(span) : edits.replace(span, llvm::join(lines, "\n" + EditList::indentOf(span).str()));
  }

  std::string elementTypeName(EditList &edits) const {
    TypeLoc type = buffer_.getTypeSourceInfo()->getTypeLoc();
    while (const auto array = type.getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>())
      type = array.getElementLoc();
    return type.getType()->isArrayType() ? syntax_.unit().context().getBaseElementType(type.getType()).getAsString()
                                         : edits.spanOf(type.getSourceRange()).text().str();
  }

  void keepInRegister(Proposal &proposal) const {
    EditList edits(syntax_.unit());
    const auto isOwn = [&](const KernelFacts &run) {
      return llvm::none_of(run.buffers, [&](const SharedBuffer &each) {
        return each.declaration.name == name_ && each.singleUse == SingleUse::PlainCopy;
      });
    };
    if (accesses_.empty() || !accesses_[0].value || !llvm::all_of(request_.runs, isOwn))
      return;
    // A dimension that every access indexes alike, by thread, goes. The others stay, as an array in registers.
    std::vector<bool> isDropped;
    for (size_t axis = 0; axis < accesses_[0].use.subscripts.size(); ++axis) {
      const auto indexOf = [&](const Access &access) -> const Expr & { return *access.use.subscripts[axis]->getIdx(); };
      isDropped.push_back(llvm::all_of(accesses_, [&](const Access &access) {
        return isFixed(access, indexOf(access)) &&
               textIn(access, indexOf(access), edits) == textIn(accesses_[0], indexOf(accesses_[0]), edits);
      }));
      if (!isDropped.back() && llvm::any_of(accesses_, [&](const Access &access) {
            return access.call || !effectsOf(syntax_, &indexOf(access)).isUniform();
          }))
        return;
    }
    std::string declarator = name_;
    auto array = buffer_.getTypeSourceInfo()->getTypeLoc().getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>();
    for (const bool dropped : isDropped) {
      if (!dropped && (!array || !array.getSizeExpr()))
        return;
      declarator += dropped ? "" : "[" + edits.textOf(*array.getSizeExpr()) + "]";
      array = array ? array.getElementLoc().getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>() : array;
    }
    edits.replace(declarationSpan(edits), elementTypeName(edits) + " " + declarator + ";");

    bool removesBarriers = false;
    std::string condition = removeBarriers(edits, removesBarriers);
    for (const Access &access : accesses_) {
      if (!std::ranges::includes(guardsOf(access, edits), guardsOf(accesses_[0], edits)))
        condition = "in every launch, each thread reads only the elements that it wrote";
      if (access.call)
        replaceCall(access, name_ + " = " + textIn(access, *access.value, edits) + ";", !removesBarriers, edits);
      for (const auto &[subscript, dropped] :
           llvm::zip(access.call ? ArrayRef<const ArraySubscriptExpr *>() : ArrayRef(access.use.subscripts), isDropped))
        if (Span span = edits.spanOf(subscript->getSourceRange()); dropped) {
          span.begin = edits.spanOf(subscript->getBase()->getSourceRange()).end;
          edits.replace(span, "");
        }
    }
    proposal.add(
        edits, {{"keep the value in a local variable" + std::string(removesBarriers ? ", and remove the barriers" : ""),
                 condition}});
  }

  /// From the first keyword, which may be a macro that the AST leaves out of the statement.
  Span declarationSpan(EditList &edits) const {
    const DeclStmt &declaration = *syntax_.declarationOf(buffer_);
    Span span = edits.spanOf(declaration.getEndLoc());
    span.begin =
        edits.spanOf(syntax_.unit().context().getSourceManager().getExpansionLoc(declaration.getBeginLoc())).begin;
    if (buffer_.getLocation().isMacroID())
      edits.refuse("it would have to change the body of a macro");
    return span;
  }

  /// Makes `names` give, for each variable that `expression` uses, its value in the thread that stored the element.
  void expandDependents(const Expr &expression, unsigned boundAxes, bool isSameThread, Substitution &names,
                        EditList &edits) const {
    for (const VarDecl *variable : effectsOf(syntax_, &expression).named) {
      if (names.binds(*variable) || variable->hasGlobalStorage() || isa<ParmVarDecl>(variable))
        continue;
      if (syntax_.isModified(*variable) || !variable->hasInit())
        return edits.refuse("the source's index changes between the store and the read");
      expandDependents(*variable->getInit(), boundAxes, isSameThread, names, edits);
      const std::string expanded = names.apply(*variable->getInit());
      const DeclStmt *declaration = syntax_.declarationOf(*variable);
      const bool isInScope = declaration && llvm::all_of(accesses_, [&](const Access &access) {
                               return syntax_.contains(*syntax_.parentOf(*declaration), access.site());
                             });
      if (expanded != edits.textOf(*variable->getInit()) || !isInScope)
        names.bind(*variable, "(" + expanded + ")");
    }
    forEachStatement(&expression, [&](const Stmt &part) {
      if (const std::optional<unsigned> axis =
              isa<PseudoObjectExpr>(part) ? threadAxisIn(cast<Expr>(part)) : std::nullopt;
          axis && !isSameThread && !(boundAxes >> *axis & 1))
        edits.refuse("the source's index depends on the storing thread in a way that the buffer's index does not show");
    });
  }

  std::string sourceFor(const Access &store, const Access &read, bool isSameThread, EditList &edits) const {
    Substitution names(edits);
    unsigned boundAxes = 0;
    for (const auto &[stored, wanted] : llvm::zip(store.use.subscripts, read.use.subscripts)) {
      const std::string text = edits.operandOf(*wanted->getIdx());
      const std::optional<unsigned> axis = threadAxisIn(*stored->getIdx());
      if (const VarDecl *variable = variableIn(stored->getIdx()))
        names.bind(*variable, text);
      else if (axis)
        names.bindThreadAxis(*axis, text);
      else if (!isSameThread || edits.textOf(*stored->getIdx()) != edits.textOf(*wanted->getIdx()))
        edits.refuse("the store's index is not a plain variable, so the source of an element cannot be written down");
      else
        // The same text in a second loop over the same counters names the same element.
        for (const VarDecl *counter : effectsOf(syntax_, stored->getIdx()).named)
          names.bind(*counter, counter->getName().str());
      // `t` and `threadIdx.x` may both stand for the storing thread.
      const VarDecl *alias = variableIn(stored->getIdx());
      const std::optional<unsigned> aliased =
          alias && alias->hasInit() && !syntax_.isModified(*alias) ? threadAxisIn(*alias->getInit()) : axis;
      if (aliased) {
        boundAxes |= 1U << *aliased;
        if (edits.textOf(*stored->getIdx()) != edits.textOf(*wanted->getIdx()))
          names.bindThreadAxis(*aliased, text);
      }
      if (!effectsOf(syntax_, wanted->getIdx()).isPure())
        edits.refuse("an index has side effects");
    }
    expandDependents(*store.value, boundAxes, isSameThread, names, edits);
    return names.apply(*store.value);
  }

  /// The store, with the conditions and loops that hold nothing else.
  const Stmt &wholeOf(const Stmt *statement) const {
    const Stmt *parent = syntax_.parentOf(*statement);
    const auto *block = dyn_cast<CompoundStmt>(parent);
    const auto *branch = dyn_cast<IfStmt>(parent);
    const bool holdsNothingElse = block    ? block->size() == 1 && syntax_.parentOf(*block)
                                  : branch ? !branch->getElse() && effectsOf(syntax_, branch->getCond()).isPure()
                                           : isa<ForStmt>(parent) && effectsOf(syntax_, parent).assigned.empty();
    return holdsNothingElse ? wholeOf(parent) : *statement;
  }

  void readDirectly(Proposal &proposal) const {
    EditList edits(syntax_.unit());
    const auto isStore = [](const Access &access) { return access.isModifying && access.value; };
    const auto store = llvm::find_if(accesses_, isStore);
    if (llvm::count_if(accesses_, std::mem_fn(&Access::isModifying)) != 1 || store == accesses_.end() || store->call)
      return void(proposal.refusal = "its elements are not one to a thread, nor filled by one statement");
    const Effects source = effectsOf(syntax_, store->value);
    const Effects kernel = effectsOf(syntax_, syntax_.functionOf(store->site()).getBody());
    if (!isa<ArraySubscriptExpr>(store->value->IgnoreParenImpCasts()) || !source.isPure() ||
        !syntax_.unit().context().hasSameUnqualifiedType(store->value->IgnoreParenImpCasts()->getType(),
                                                         store->element().getType()) ||
        llvm::any_of(source.named, [&](const VarDecl *each) {
          return kernel.storedThrough.contains(each) || (isa<ParmVarDecl>(each) && syntax_.isModified(*each));
        }))
      return void(proposal.refusal = "it does not hold a plain copy of memory that the kernel leaves alone");

    const bool isSameThread = llvm::any_of(request_.runs[0].buffers, [&](const SharedBuffer &each) {
      return each.declaration.name == name_ && each.singleUse == SingleUse::OwnElement;
    });
    for (const Access &read : accesses_)
      if (&read != &*store)
        edits.replace(edits.spanOf(read.element().getSourceRange()), sourceFor(*store, read, isSameThread, edits));
    const Stmt &whole = wholeOf(&syntax_.statementOf(store->element()));
    const Stmt *parent = syntax_.parentOf(whole);
    if (isa<CompoundStmt>(parent))
      edits.remove(edits.spanOfStatement(whole));
    else
      edits.replace(edits.spanOfStatement(whole), "{}");
    edits.remove(declarationSpan(edits));
    bool removesBarriers = false;
    removeBarriers(edits, removesBarriers);
    proposal.add(
        edits,
        {{"read the source directly, and remove the buffer" + std::string(removesBarriers ? " and the barriers" : ""),
          "nothing writes the source while the kernel runs, and every element that is read was filled"}});
  }

  const FixRequest &request_;
  const KernelSyntax &syntax_;
  const VarDecl &buffer_;
  std::string name_;
  std::vector<Access> accesses_;
};

} // namespace

Proposal fixSingleUseShared(const FixRequest &request) {
  const VarDecl *buffer = request.syntax.sharedVariableAt(request.finding.bufferPlace);
  return buffer ? BufferRemoval(request, *buffer).propose()
                : Proposal::refused("the buffer's declaration was not found");
}

} // namespace cudalint
