#include "frontend/KernelDescription.h"

#include "core/Launch.h"
#include "frontend/Carving.h"
#include "frontend/Promotions.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cudalint {
namespace {

using namespace clang;

/// Whether some of the condition is settled at compile time, so that code under it may be missing from the IR.
bool isPartlyConstant(const Expr *condition, const ASTContext &context) {
  if (!condition || condition->isValueDependent())
    return false;
  const Expr *bare = condition->IgnoreParenImpCasts();
  if (const auto *logical = dyn_cast<BinaryOperator>(bare); logical && logical->isLogicalOp())
    return isPartlyConstant(logical->getLHS(), context) || isPartlyConstant(logical->getRHS(), context);
  return condition->isEvaluatable(context);
}

const Expr *conditionOf(const Stmt &statement) {
  if (const auto *branch = dyn_cast<IfStmt>(&statement))
    return branch->getCond();
  if (const auto *choice = dyn_cast<SwitchStmt>(&statement))
    return choice->getCond();
  const auto *choice = dyn_cast<ConditionalOperator>(&statement);
  // A choice without a value is an `assert`.
  return choice && !choice->getType()->isVoidType() && !choice->getType()->isDependentType() ? choice->getCond()
                                                                                             : nullptr;
}

/// A helper's callers may each use a different part of what it hands back.
bool handsBackResults(const FunctionDecl &function) {
  return !isKernel(function) && (!function.getReturnType()->isVoidType() || isa<CXXMethodDecl>(function) ||
                                 llvm::any_of(function.parameters(), [](const ParmVarDecl *parameter) {
                                   const QualType pointee = parameter->getType()->getPointeeType();
                                   return !pointee.isNull() && !pointee.isConstQualified();
                                 }));
}

void addScalars(const ScalarArgument &whole, QualType type, const ASTContext &context, KernelSource &source) {
  const CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (type->isScalarType())
    (type->isIntegralOrEnumerationType() ? source.integers : source.otherScalars).push_back(whole);
  if (!record || !record->hasDefinition() || record->isInvalidDecl() || record->isDependentContext())
    return;
  const ASTRecordLayout &layout = context.getASTRecordLayout(record);
  for (const CXXBaseSpecifier &base : record->bases())
    if (!base.isVirtual())
      addScalars({whole.name, whole.parameter,
                  whole.offset + layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity()},
                 base.getType(), context, source);
  for (const FieldDecl *field : record->fields())
    if (!field->isBitField())
      addScalars({whole.name + "." + field->getNameAsString(), whole.parameter,
                  whole.offset + layout.getFieldOffset(field->getFieldIndex()) / 8},
                 field->getType(), context, source);
}

/// The text also covers inactive branches, and templates that nothing instantiates.
bool isUnused(const FunctionDecl &kernel, StringRef file) {
  const SourceManager &sources = kernel.getASTContext().getSourceManager();
  if (kernel.isExternallyVisible() || kernel.isReferenced() || !file.ends_with(".cu") ||
      !sources.isWrittenInMainFile(kernel.getLocation()))
    return false;
  const FileID main = sources.getMainFileID();
  return llvm::count(
             wordsOf(kernel.getASTContext(), {sources.getLocForStartOfFile(main), sources.getLocForEndOfFile(main)}),
             kernel.getNameAsString()) <= std::distance(kernel.redecls_begin(), kernel.redecls_end());
}

} // namespace

std::string instantiationName(const FunctionDecl &kernel) {
  std::string name;
  llvm::raw_string_ostream stream(name);
  kernel.getNameForDiagnostic(stream, kernel.getASTContext().getPrintingPolicy(), /*Qualified=*/false);
  return name;
}

bool KernelDescriber::hasInactiveLines(const FunctionDecl &function) const {
  const SourcePlace first = unit_.placeOf(function.getBeginLoc());
  const unsigned last = unit_.placeOf(function.getEndLoc()).line;
  return llvm::any_of(unit_.record().inactiveRegions, [&](const InactiveRegion &region) {
    return region.file == first.file && region.firstLine <= last && region.lastLine >= first.line &&
           region.directive != "#if 0";
  });
}

const KernelDescriber::FunctionFacts &KernelDescriber::factsOf(const FunctionDecl &function) {
  const auto [entry, isNew] = functions_.try_emplace(&function);
  FunctionFacts &facts = entry->second;
  if (!isNew || !unit_.isUserCode(function.getLocation()))
    return facts;
  ASTContext &context = unit_.context();
  facts.hasDisabledCode = hasInactiveLines(function);
  llvm::DenseMap<const ValueDecl *, unsigned> indices;
  forEachStatement(function.getBody(), [&](const Stmt &statement) {
    const auto *choice = dyn_cast<ConditionalOperator>(&statement);
    if (!facts.hasDisabledCode && isPartlyConstant(conditionOf(statement), context))
      facts.hasDisabledCode =
          !choice || !choice->getTrueExpr()->isEvaluatable(context) || !choice->getFalseExpr()->isEvaluatable(context);
    if (const auto literals = promotingLiteralsOf(statement);
        !literals.empty() && unit_.isUserCode(literals[0]->getLocation())) {
      const FloatingLiteral *literal = literals[0];
      SmallString<32> buffer;
      const SourceManager &sources = context.getSourceManager();
      facts.promotions.push_back(
          {unit_.placeOf(literal->getLocation()),
           Lexer::getSpelling(sources.getSpellingLoc(literal->getLocation()), buffer, sources, context.getLangOpts())
               .str()});
    }
    if (const auto *discard = dyn_cast<ExplicitCastExpr>(&statement); discard && discard->getType()->isVoidType())
      if (const auto *name = dyn_cast<DeclRefExpr>(discard->getSubExpr()->IgnoreParenImpCasts());
          name && indices.contains(name->getDecl()))
        facts.variables[indices[name->getDecl()]].mayBeUnused = true;
    if (const auto *group = dyn_cast<DeclStmt>(&statement))
      for (Decl *each : group->decls())
        if (auto *variable = dyn_cast<VarDecl>(each); variable && variable->hasLocalStorage() &&
                                                      variable->getIdentifier() && !variable->isConstexpr() &&
                                                      !variable->getType()->isPointerOrReferenceType()) {
          indices[variable] = variables_;
          facts.variables[variables_] = {variable->getName().str(), unit_.placeOf(variable->getLocation()),
                                         variable->hasAttr<UnusedAttr>() || handsBackResults(function)};
          variable->addAttr(
              AnnotateAttr::CreateImplicit(context, kVariableAnnotation + std::to_string(variables_++), nullptr, 0));
        }
  });
  return facts;
}

std::vector<Parameter> KernelDescriber::parametersOf(const FunctionDecl &kernel) const {
  const FunctionDecl *pattern = kernel.getTemplateInstantiationPattern();
  const FunctionDecl &written = pattern ? *pattern : kernel;
  // The text also covers inactive branches; a macro that names the parameter is caught by `isReferenced`.
  const std::vector<StringRef> words = wordsOf(unit_.context(), written.getBody()->getSourceRange());
  std::vector<Parameter> parameters;
  for (const ParmVarDecl *parameter : kernel.parameters()) {
    const bool isMentioned = parameter->getName().empty() || parameter->isReferenced() ||
                             parameter->hasAttr<UnusedAttr>() || llvm::is_contained(words, parameter->getName());
    parameters.push_back({parameter->getName().str(), unit_.placeOf(parameter->getLocation()),
                          parameter->getType()->isPointerType(), isMentioned});
  }
  return parameters;
}

SharedDeclaration KernelDescriber::declarationOf(const VarDecl &variable) const {
  const QualType element = unit_.context().getBaseElementType(variable.getType());
  std::vector<uint64_t> extents;
  for (const ArrayType *array = variable.getType()->getAsArrayTypeUnsafe(); array;
       array = array->getElementType()->getAsArrayTypeUnsafe())
    if (const ConstantArrayType *inner = unit_.context().getAsConstantArrayType(array->getElementType()))
      extents.push_back(std::max<uint64_t>(inner->getZExtSize(), 1));
  return {
      .symbol = mangle_(variable),
      .name = variable.getNameAsString(),
      .place = unit_.placeOf(variable.getLocation()),
      .elementBytes = element->isIncompleteType()
                          ? 1
                          : std::max<uint64_t>(unit_.context().getTypeSizeInChars(element).getQuantity(), 1),
      .innerExtents = extents,
      .isArray = variable.getType()->isArrayType(),
      .isDynamic = variable.hasExternalStorage() && variable.getType()->isIncompleteArrayType(),
      .mayBeUnused = variable.hasAttr<UnusedAttr>(),
  };
}

KernelSource KernelDescriber::describe(const Closure &closure) {
  const FunctionDecl &kernel = *closure.functions[0];
  const FunctionDecl *pattern = kernel.getTemplateInstantiationPattern();
  KernelSource source{
      .name = kernel.getNameAsString(),
      .instantiation = instantiationName(kernel),
      .symbol = mangle_(kernel),
      .place = unit_.placeOf((pattern ? pattern : &kernel)->getLocation()),
      .parameters = parametersOf(kernel),
  };
  source.isUnused = isUnused(pattern ? *pattern : kernel, source.place.file) && !kernel.isReferenced();
  for (const auto &[index, parameter] : llvm::enumerate(kernel.parameters()))
    addScalars({parameter->getNameAsString(), static_cast<unsigned>(index)}, parameter->getType(), unit_.context(),
               source);
  source.maxThreads = maxThreadsOf(kernel);
  addCode(closure, kernel, source);
  return source;
}

void KernelDescriber::addCode(const Closure &closure, const FunctionDecl &kernel, KernelSource &source) {
  source.passedHelpers.merge(helpers_.passedHelpersOf(closure, kernel, source.place.file));
  for (const VarDecl *variable : closure.variables)
    if (variable->hasAttr<CUDASharedAttr>() &&
        !llvm::is_contained(llvm::map_range(source.buffers, std::mem_fn(&SharedDeclaration::symbol)),
                            mangle_(*variable)))
      source.buffers.push_back(declarationOf(*variable));
  source.carvedNames.merge(carvedNamesOf(unit_, closure));
  for (const FunctionDecl *function : closure.functions) {
    const FunctionFacts &facts = factsOf(*function);
    source.variables.insert(facts.variables.begin(), facts.variables.end());
    llvm::append_range(source.promotions, facts.promotions);
    source.hasDisabledCode |= facts.hasDisabledCode;
  }
}

} // namespace cudalint
