// Replaces each read of a shared array with a read of the global memory that the array copies.
#include "checks/fixes/RemovedBuffer.h"
#include "rewrite/Substitution.h"
#include "rewrite/Uniformity.h"

#include <clang/AST/ASTContext.h>

namespace cudalint {
namespace {

using namespace clang;

class DirectRead {
public:
  DirectRead(const RemovedBuffer &buffer, const BufferAccess &store)
      : buffer_(buffer), syntax_(buffer.syntax), store_(store), edits_(syntax_.unit()),
        isSameThread_(!buffer.wasSeenAs(SingleUse::PlainCopy)) {}

  Proposal propose() {
    const Expr &value = *store_.value->IgnoreUnlessSpelledInSource();
    const Effects source = effectsOf(syntax_, store_.value);
    const Regions written = effectsOf(syntax_, syntax_.kernel().getBody()).written();
    if (!isa<ArraySubscriptExpr>(value) || !source.isPure() ||
        !syntax_.unit().context().hasSameUnqualifiedType(value.getType(), store_.element().getType()) ||
        llvm::any_of(source.uses, [&](const MemoryUse &use) {
          return llvm::any_of(use.regions, [&](const Region &each) {
            return each.kind() == Region::Kind::Shared ||
                   (each.kind() != Region::Kind::Local && written.contains(each));
          });
        }))
      return Proposal::refused("it does not hold a plain copy of memory that the kernel leaves alone");

    if (llvm::count_if(source.uses,
                       [](const MemoryUse &use) { return use.regions.rbegin()->kind() >= Region::Kind::Global; }) > 1)
      edits_.require("nothing writes the memory that the source's index is read from");
    edits_.require("nothing writes the source while the kernel runs, and every element that is read was filled");
    for (const BufferAccess &read : buffer_.accesses)
      if (&read != &store_)
        edits_.replace(edits_.spanOf(read.element().getSourceRange()), sourceFor(read));
    const Stmt &whole = wholeOf(&syntax_.statementOf(store_.element()));
    if (isa<CompoundStmt>(syntax_.parentOf(whole)))
      edits_.remove(edits_.spanOfStatement(whole));
    else
      edits_.replace(edits_.spanOfStatement(whole), "{}");
    edits_.remove(buffer_.declarationSpan(buffer_.variable, edits_));
    Regions origin = regionsOf(syntax_, value);
    origin.erase(Region());
    const std::string barriers = buffer_.finish(origin, edits_);
    Proposal proposal;
    proposal.add(edits_, {{"read the source directly in place of the buffer" + barriers}});
    return proposal;
  }

private:
  /// Whether the variable's name means it, with the value that it had at the store, at each read.
  bool isInScope(const VarDecl &variable) const {
    const DeclStmt *declaration = syntax_.declarationOf(variable);
    return syntax_.countNamed(syntax_.functionOf(store_.site()), variable.getName()) <=
               (variable.hasLocalStorage() ? 1 : 0) &&
           (!declaration || llvm::all_of(buffer_.accesses, [&](const BufferAccess &access) {
             return syntax_.contains(*syntax_.parentOf(*declaration), access.site());
           }));
  }

  /// Makes `names` give, for each variable that `expression` uses, its value in the thread that stored the element.
  void expandDependents(const Expr &expression, unsigned boundAxes, Substitution &names) {
    forEachStatement(&expression, [&](const Stmt &part) {
      const std::optional<unsigned> axis = isa<PseudoObjectExpr>(part) ? axisIn(cast<Expr>(part)) : std::nullopt;
      const auto *call = dyn_cast<CallExpr>(&part);
      const bool isOfBuiltIn = call && isa<PseudoObjectExpr>(syntax_.parentOf(part));
      if ((axis && !(boundAxes >> *axis & 1)) || (call && !isOfBuiltIn && !variationOf(syntax_, call).isUniform()))
        needSameThread(
            "the source's index depends on the storing thread in a way that the buffer's index does not show");
      const VarDecl *variable = isa<DeclRefExpr>(part) ? variableIn(cast<Expr>(&part)) : nullptr;
      if (!variable || names.binds(*variable))
        return;
      if (variable->hasLocalStorage() &&
          (syntax_.isModified(*variable) || (variable->isLocalVarDecl() && !variable->hasInit())))
        return edits_.refuse("the source's index changes between the store and the read");
      if (!variable->isLocalVarDecl() || !variable->hasLocalStorage()) {
        if (!isInScope(*variable) || (isa<ParmVarDecl>(variable) && !variationOf(syntax_, &part).isUniform()))
          edits_.refuse("a name in the source's index would mean something else at a read");
        return;
      }
      const Expr &value = *variable->getInit();
      if ((variationOf(syntax_, &value).isUniform() || !movesThread_) && isInScope(*variable))
        return;
      expandDependents(value, boundAxes, names);
      const std::string expanded = names.apply(value);
      if (expanded == edits_.textOf(value) && isInScope(*variable))
        return;
      if (const Effects effects = effectsOf(syntax_, &value); !effects.isPure() || effects.usesMemory())
        edits_.refuse("the source's index cannot be computed again");
      names.bind(*variable, names.converted("(" + expanded + ")", value.IgnoreUnlessSpelledInSource()->getType(),
                                            variable->getType()));
    });
  }

  void needSameThread(const char *refusal) {
    if (isSameThread_)
      edits_.require("each read finds the element that its own thread stored for the same indices");
    else
      edits_.refuse(refusal);
  }

  std::string sourceFor(const BufferAccess &read) {
    Substitution names(syntax_, edits_);
    const ASTContext &context = syntax_.unit().context();
    unsigned boundAxes = 0;
    for (const auto &[storeSubscript, readSubscript] : llvm::zip(store_.use.subscripts, read.use.subscripts)) {
      const Expr &stored = *storeSubscript->getIdx(), &wanted = *readSubscript->getIdx();
      const auto as = [&](QualType type) {
        return names.converted(edits_.operandOf(wanted), wanted.IgnoreUnlessSpelledInSource()->getType(), type);
      };
      // `t` and `threadIdx.x` may both stand for the storing thread.
      const VarDecl *variable = variableIn(&stored);
      const std::optional<unsigned> axis = variable && variable->hasInit() && !syntax_.isModified(*variable)
                                               ? axisIn(*variable->getInit())
                                               : axisIn(stored);
      if (!effectsOf(syntax_, &wanted).isPure() || !effectsOf(syntax_, &stored).isPure())
        edits_.refuse("an index has side effects");
      movesThread_ |= edits_.textOf(stored) != edits_.textOf(wanted);
      if (variable)
        names.bind(*variable, as(variable->getType()));
      if (axis)
        boundAxes |= 1U << *axis;
      if (axis && !areAlike(stored, wanted, context))
        names.bindThreadAxis(*axis, as(context.UnsignedIntTy));
      if (variable || axis)
        continue;
      needSameThread("the store's index is not a plain variable, so the source of an element cannot be written down");
      if (edits_.textOf(stored) != edits_.textOf(wanted))
        edits_.refuse("the store's index is not a plain variable, so the source of an element cannot be written down");
      // The same text in a second loop over the same counters names the same element.
      for (const VarDecl *counter : effectsOf(syntax_, &stored).named)
        names.bind(*counter, counter->getName().str());
    }
    expandDependents(*store_.value, boundAxes, names);
    return names.apply(*store_.value);
  }

  /// The store, with the conditions and loops that hold nothing else.
  const Stmt &wholeOf(const Stmt *statement) const {
    const Stmt *parent = syntax_.parentOf(*statement);
    const auto *block = dyn_cast<CompoundStmt>(parent);
    const auto *branch = dyn_cast<IfStmt>(parent);
    const Effects effects = effectsOf(syntax_, parent);
    const bool holdsNothingElse = block ? block->size() == 1 && syntax_.parentOf(*block)
                                        : (isa<ForStmt, AttributedStmt>(parent) || (branch && !branch->getElse())) &&
                                              !effects.isOpaque && effects.written() == Regions{{&buffer_.storage}};
    return holdsNothingElse ? wholeOf(parent) : *statement;
  }

  const RemovedBuffer &buffer_;
  const KernelSyntax &syntax_;
  const BufferAccess &store_;
  EditList edits_;
  bool isSameThread_;
  bool movesThread_ = false; ///< Some read has another index than the store.
};

} // namespace

Proposal readSourceDirectly(const RemovedBuffer &buffer) {
  const auto store = llvm::find_if(buffer.accesses, std::mem_fn(&BufferAccess::isWrite));
  if (llvm::count_if(buffer.accesses, std::mem_fn(&BufferAccess::isWrite)) != 1 || !store->value || store->call)
    return Proposal::refused("its elements are not one to a thread, nor filled by one statement");
  return DirectRead(buffer, *store).propose();
}

} // namespace cudalint
