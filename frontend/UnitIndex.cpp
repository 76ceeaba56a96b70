#include "frontend/UnitIndex.h"

#include "core/Launch.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

namespace cudalint {
namespace {

using namespace clang;

class Indexer {
public:
  Indexer(const TranslationUnit &unit, UnitIndex &index) : unit_(unit), index_(index) {}

  void add(Decl *declaration) {
    if (!declaration || !seen_.insert(declaration).second)
      return;
    if (const auto *named = dyn_cast<NamedDecl>(declaration);
        named && named->isInvalidDecl() && named->getIdentifier() && !isa<FieldDecl>(named))
      index_.invalidNames.try_emplace(named->getName(), named);
    if (auto *function = dyn_cast<FunctionDecl>(declaration)) {
      addFunction(*function);
    } else if (auto *pattern = dyn_cast<FunctionTemplateDecl>(declaration)) {
      add(pattern->getTemplatedDecl());
      for (FunctionDecl *instance : inOrder(pattern->specializations()))
        if (isKernel(*instance) && instance->isInvalidDecl() && instance->getPointOfInstantiation().isValid())
          addKernel(*instance);
        else
          add(instance->getDefinition());
    } else if (auto *pattern = dyn_cast<ClassTemplateDecl>(declaration)) {
      for (ClassTemplateSpecializationDecl *instance : inOrder(pattern->specializations()))
        add(instance->getDefinition());
    } else if (const auto *befriended = dyn_cast<FriendDecl>(declaration)) {
      add(befriended->getFriendDecl());
    } else if (isa<NamespaceDecl, LinkageSpecDecl, CXXRecordDecl>(declaration)) {
      for (Decl *member : cast<DeclContext>(declaration)->decls())
        add(member);
    }
  }

private:
  auto inOrder(const auto &specializations) -> SmallVector<std::remove_cvref_t<decltype(*specializations.begin())>> {
    auto sorted = llvm::to_vector(specializations);
    llvm::stable_sort(sorted, [&](const Decl *a, const Decl *b) { return unit_.rankOf(*a) < unit_.rankOf(*b); });
    llvm::append_range(index_.specializations, sorted);
    return sorted;
  }

  void addFunction(FunctionDecl &function) {
    if (!function.doesThisDeclarationHaveABody())
      return;
    if (isKernel(function))
      return addKernel(function);
    if (function.isDependentContext())
      return;
    if (function.hasAttr<CUDADeviceAttr>())
      index_.deviceFunctions.insert(&function);
    if (!function.hasAttr<CUDADeviceAttr>() || function.hasAttr<CUDAHostAttr>())
      index_.hostFunctions.insert(&function);
  }

  void addKernel(FunctionDecl &function) {
    FunctionDecl *pattern = function.getTemplateInstantiationPattern();
    FunctionDecl *written = pattern ? pattern : &function;
    const auto [entry, isNew] = positions_.try_emplace(written, index_.kernels.size());
    if (isNew)
      index_.kernels.push_back({written, {}});
    if (!function.isDependentContext() && !llvm::is_contained(index_.kernels[entry->second].instantiations, &function))
      index_.kernels[entry->second].instantiations.push_back(&function);
  }

  const TranslationUnit &unit_;
  UnitIndex &index_;
  llvm::DenseSet<const Decl *> seen_;
  llvm::DenseMap<const FunctionDecl *, size_t> positions_;
};

} // namespace

UnitIndex::UnitIndex(const TranslationUnit &unit) {
  Indexer indexer(unit, *this);
  for (Decl *declaration : unit.userDeclarations())
    indexer.add(declaration);
}

bool isKernel(const FunctionDecl &function) { return function.hasAttr<CUDAGlobalAttr>(); }

unsigned maxThreadsOf(const FunctionDecl &kernel) {
  const auto *bounds = kernel.getMostRecentDecl()->getAttr<CUDALaunchBoundsAttr>();
  const std::optional<llvm::APSInt> threads =
      bounds && !bounds->getMaxThreads()->isValueDependent()
          ? bounds->getMaxThreads()->getIntegerConstantExpr(kernel.getASTContext())
          : std::nullopt;
  return threads ? threads->getLimitedValue(kMaxBlockThreads) : 0;
}

void forEachStatement(const Stmt *statement, llvm::function_ref<void(const Stmt &)> visit) {
  // A list, since generated code nests deeper than the stack allows.
  for (SmallVector<const Stmt *, 32> pending{statement}; !pending.empty();) {
    const Stmt *next = pending.pop_back_val();
    if (!next)
      continue;
    visit(*next);
    const size_t first = pending.size();
    if (const auto *lambda = dyn_cast<LambdaExpr>(next))
      llvm::append_range(pending, lambda->capture_inits());
    else if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(next))
      pending.push_back(argument->getExpr());
    else if (const auto *initialiser = dyn_cast<CXXDefaultInitExpr>(next))
      pending.push_back(initialiser->getExpr());
    else
      // Counting them first, as appending a range does, costs as much again.
      llvm::copy(const_cast<Stmt *>(next)->children(), std::back_inserter(pending));
    if (const auto *list = dyn_cast<InitListExpr>(next))
      pending.push_back(list->getArrayFiller());
    std::reverse(pending.begin() + static_cast<ptrdiff_t>(first), pending.end());
  }
}

} // namespace cudalint
