#include "frontend/DeviceClosure.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cudalint {

using namespace clang;

/// Clang does not see that an `extern "C"` declaration in a namespace names the function of the global scope.
static const FunctionDecl *definitionOf(const FunctionDecl &function) {
  const FunctionDecl *definition = function.getDefinition();
  if (!definition && function.isExternC())
    for (const NamedDecl *each : function.getTranslationUnitDecl()->lookup(function.getDeclName()))
      if (const auto *other = dyn_cast<FunctionDecl>(each);
          other && other->isExternC() && other->hasAttr<CUDADeviceAttr>() && other->isDefined())
        return other->getDefinition();
  return definition;
}

std::vector<StringRef> wordsOf(const ASTContext &context, SourceRange range) {
  const SourceManager &sources = context.getSourceManager();
  const CharSourceRange written = sources.getExpansionRange(range);
  const auto [file, begin] = sources.getDecomposedLoc(written.getBegin());
  std::vector<StringRef> words;
  if (written.isInvalid() || sources.getFileID(written.getEnd()) != file)
    return words;
  const StringRef text = sources.getBufferData(file);
  Lexer lexer(sources.getLocForStartOfFile(file), context.getLangOpts(), text.begin(), text.begin() + begin,
              text.end());
  for (Token token{}; !lexer.LexFromRawLexer(token) && token.getLocation() <= written.getEnd();)
    if (token.is(tok::raw_identifier))
      words.push_back(token.getRawIdentifier());
  return words;
}

ParseError DeviceClosures::causeOf(const NamedDecl &invalid) const {
  const SourcePlace first = unit_.placeOf(invalid.getBeginLoc());
  const unsigned last = unit_.placeOf(invalid.getEndLoc()).line;
  for (const ParseError &error : unit_.record().errors)
    if (error.place.file == first.file && error.place.line >= first.line && error.place.line <= last)
      return error;
  if (!unit_.record().errors.empty())
    return unit_.record().errors[0];
  return {first, "'" + invalid.getNameAsString() + "' did not parse"};
}

std::optional<ParseError> DeviceClosures::errorIn(const FunctionDecl &function) const {
  if (const ParseError *error = unit_.errorIn(function))
    return *error;
  if (function.isInvalidDecl())
    return causeOf(function);
  if (index_.invalidNames.empty() || !unit_.isUserCode(function.getLocation()))
    return std::nullopt;
  for (const StringRef word : wordsOf(unit_.context(), function.getSourceRange()))
    if (const NamedDecl *invalid = index_.invalidNames.lookup(word)) {
      // A host-only name that merely looks like one of the function's own does not spoil it.
      const bool isOwn = llvm::any_of(function.decls(), [&](const Decl *each) {
        const auto *named = dyn_cast<NamedDecl>(each);
        return named && named->getDeclName() == invalid->getDeclName();
      });
      if (!isOwn && invalid->getDeclContext()->getRedeclContext()->isFileContext())
        return causeOf(*invalid);
    }
  return std::nullopt;
}

void DeviceClosures::collectType(QualType type, SourceLocation where, Uses &uses) const {
  if (type.isNull() || type->isDependentType())
    return;
  if (type->containsErrors() && !uses.error)
    uses.error = {unit_.placeOf(where), "a type did not parse"};
  const CXXRecordDecl *record = type.getNonReferenceType()->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
  if (record && record->isInvalidDecl() && !uses.error)
    uses.error = causeOf(*record);
  record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->isInvalidDecl())
    return;
  if (!record->hasTrivialDestructor() && record->getDestructor())
    uses.declarations.insert(record->getDestructor());
}

void DeviceClosures::collect(const Stmt &statement, Uses &uses) const {
  const auto use = [&](const NamedDecl *declaration) {
    const auto *variable = dyn_cast_or_null<VarDecl>(declaration);
    if (declaration && declaration->isInvalidDecl() && !uses.error)
      uses.error = causeOf(*declaration);
    if (isa_and_nonnull<FunctionDecl>(declaration) || (variable && variable->hasGlobalStorage()))
      uses.declarations.insert(declaration);
  };
  if (const auto *group = dyn_cast<DeclStmt>(&statement))
    for (const Decl *each : group->decls()) {
      use(dyn_cast<NamedDecl>(each));
      if (const auto *cleanup = each->getAttr<CleanupAttr>())
        use(cleanup->getFunctionDecl());
      if (const auto *variable = dyn_cast<VarDecl>(each))
        collectType(variable->getType(), variable->getLocation(), uses);
      if (const auto *tuple = dyn_cast<DecompositionDecl>(each))
        for (const BindingDecl *binding : tuple->bindings())
          if (const VarDecl *holder = binding->getHoldingVar())
            forEachStatement(holder->getInit(), [&](const Stmt &part) { collect(part, uses); });
    }
  const auto *expression = dyn_cast<Expr>(&statement);
  if (!expression)
    return;
  if (expression->containsErrors() && !uses.error)
    uses.error = unit_.record().errors.empty()
                     ? ParseError{unit_.placeOf(expression->getExprLoc()), "an expression did not parse"}
                     : unit_.record().errors[0];
  collectType(expression->getType(), expression->getExprLoc(), uses);
  if (const auto *reference = dyn_cast<DeclRefExpr>(expression)) {
    use(reference->getDecl());
  } else if (const auto *member = dyn_cast<MemberExpr>(expression)) {
    use(member->getMemberDecl());
  } else if (const auto *construction = dyn_cast<CXXConstructExpr>(expression)) {
    use(construction->getConstructor());
  } else if (const auto *inherited = dyn_cast<CXXInheritedCtorInitExpr>(expression)) {
    use(inherited->getConstructor());
  } else if (const auto *allocation = dyn_cast<CXXNewExpr>(expression)) {
    use(allocation->getOperatorNew());
  } else if (const auto *release = dyn_cast<CXXDeleteExpr>(expression)) {
    use(release->getOperatorDelete());
    collectType(release->getDestroyedType(), release->getExprLoc(), uses);
  }
}

const DeviceClosures::Uses &DeviceClosures::usesOf(const Decl &declaration) {
  const auto [entry, isNew] = uses_.try_emplace(&declaration);
  Uses &uses = entry->second;
  if (!isNew)
    return uses;
  const auto walk = [&](const Stmt *root) { forEachStatement(root, [&](const Stmt &each) { collect(each, uses); }); };
  if (const auto *variable = dyn_cast<VarDecl>(&declaration)) {
    walk(variable->getAnyInitializer());
    return uses;
  }
  const auto &function = cast<FunctionDecl>(declaration);
  uses.error = errorIn(function);
  for (const ParmVarDecl *parameter : function.parameters())
    collectType(parameter->getType(), parameter->getLocation(), uses);
  walk(function.getBody());
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function)) {
    for (const CXXCtorInitializer *initialiser : constructor->inits())
      walk(initialiser->getInit());
    for (const CXXMethodDecl *method : constructor->getParent()->methods())
      if (method->isVirtual() && method->hasAttr<CUDADeviceAttr>())
        uses.declarations.insert(method);
  }
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&function)) {
    for (const FieldDecl *field : destructor->getParent()->fields())
      collectType(field->getType(), field->getLocation(), uses);
    for (const CXXBaseSpecifier &base : destructor->getParent()->bases())
      collectType(base.getType(), base.getBeginLoc(), uses);
  }
  return uses;
}

Closure DeviceClosures::of(const FunctionDecl &kernel) {
  Closure closure;
  llvm::SetVector<const Decl *> reached;
  reached.insert(&kernel);
  closure.functions.insert(&kernel);
  for (size_t next = 0; next < reached.size() && !closure.error; ++next) {
    const Uses &uses = usesOf(*reached[next]);
    closure.error = uses.error;
    for (const Decl *used : uses.declarations)
      if (const auto *variable = dyn_cast<VarDecl>(used)) {
        variable = variable->getDefinition() && !variable->isLocalExternDecl() ? variable->getDefinition() : variable;
        closure.variables.insert(variable);
        reached.insert(variable);
      } else if (const auto *function = cast<FunctionDecl>(used); isKernel(*function)) {
        continue; // A child kernel is analysed by itself.
      } else if (const FunctionDecl *definition = definitionOf(*function); definition && definition->getBody()) {
        closure.functions.insert(definition);
        reached.insert(definition);
      } else if (!function->isImplicit() && !function->isDefaulted() &&
                 unit_.isUserCode(function->getFirstDecl()->getLocation())) {
        closure.undefined.insert(function);
      }
  }
  return closure;
}

} // namespace cudalint
