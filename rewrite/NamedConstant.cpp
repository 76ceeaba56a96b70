#include "rewrite/NamedConstant.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

using namespace clang;
using Literals = std::vector<const IntegerLiteral *>;

/// Clang's own functions would also step into a template's argument.
const Expr &bareName(const Expr &expression) {
  return isa<ParenExpr, ImplicitCastExpr, ConstantExpr>(expression) ? bareName(*cast<Expr>(*expression.child_begin()))
                                                                    : expression; // NOLINT(*-const-ref-from-parameter)
}

bool addLiterals(const TranslationUnit &unit, const Expr &expression, Literals &literals);

/// Those of the arguments that the function's uses write, or else of the default.
bool addArguments(const TranslationUnit &unit, const FunctionDecl &function, unsigned index, Literals &literals) {
  const UnitIndex all(unit);
  std::vector<const Expr *> values;
  const auto *parameter =
      dyn_cast<NonTypeTemplateParmDecl>(function.getPrimaryTemplate()->getTemplateParameters()->getParam(index));
  const Expr *byDefault =
      parameter && parameter->hasDefaultArgument() ? parameter->getDefaultArgument().getSourceExpression() : nullptr;
  for (const FunctionDecl *user : all.hostFunctions)
    forEachStatement(user->getBody(), [&](const Stmt &statement) {
      if (const auto *name = dyn_cast<DeclRefExpr>(&statement);
          name && name->getDecl()->getCanonicalDecl() == function.getCanonicalDecl()) {
        const ArrayRef<TemplateArgumentLoc> written = name->template_arguments();
        values.push_back(index >= written.size() ? byDefault
                         : written[index].getArgument().getKind() == TemplateArgument::Expression
                             ? written[index].getSourceExpression()
                             : nullptr);
      }
    });
  if (values.empty() && isKernel(function))
    values.push_back(byDefault);
  return !values.empty() &&
         llvm::all_of(values, [&](const Expr *value) { return value && addLiterals(unit, *value, literals); });
}

bool addLiterals(const TranslationUnit &unit, const Expr &expression, Literals &literals) {
  const Expr &name = bareName(expression);
  if (const auto *literal = dyn_cast<IntegerLiteral>(&name)) {
    literals.push_back(literal);
    return unit.isUserCode(unit.context().getSourceManager().getSpellingLoc(literal->getLocation()));
  }
  if (const auto *argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&name)) {
    const auto *function = dyn_cast<FunctionDecl>(argument->getAssociatedDecl());
    return function && function->getPrimaryTemplate() && !argument->getPackIndex() &&
           addArguments(unit, *function, argument->getIndex(), literals);
  }
  const VarDecl *variable = variableIn(&name);
  return variable && variable->getType().isConstQualified() && !isa<ParmVarDecl>(variable) && variable->hasInit() &&
         addLiterals(unit, *variable->getInit(), literals);
}

bool areAllAt(const KernelSyntax &syntax, ArrayRef<const Word *> words, StringRef name, ArrayRef<SourceRange> places) {
  const SourceManager &sources = syntax.unit().context().getSourceManager();
  llvm::DenseSet<const Word *> known;
  for (const SourceRange place : places)
    known.insert_range(syntax.words().in({sources.getFileLoc(place.getBegin()), sources.getFileLoc(place.getEnd())},
                                         SourceWords::Expansion::None));
  return llvm::count_if(words, [&](const Word *word) { return word->text == name && !known.contains(word); }) == 1;
}

/// Whether `##` could make the name from several of the source's words and numbers.
bool mayBePasted(const SourceWords &words, StringRef name) {
  std::vector<bool> isReached(name.size() + 1);
  isReached[0] = true;
  for (size_t end = 1; end <= name.size(); ++end)
    for (size_t begin = end == name.size() ? 1 : 0; begin < end; ++begin)
      if (const StringRef piece = name.slice(begin, end);
          isReached[begin] && (llvm::isDigit(piece[0]) || !words.occurrencesOf(piece).empty()))
        isReached[end] = true;
  return isReached.back();
}

/// What a header defines may serve files that are not in view.
bool isOnlyAtInFile(const KernelSyntax &syntax, StringRef name, ArrayRef<SourceRange> places) {
  const ArrayRef<const Word *> words = syntax.words().occurrencesOf(name);
  return areAllAt(syntax, words, name, places) && llvm::all_of(words, [&](const Word *word) {
           return StringRef(syntax.unit().placeOf(word->location).file).ends_with(".cu");
         });
}

} // namespace

std::optional<NamedConstant> namedConstantIn(const KernelSyntax &syntax, const Expr &expression) {
  const SourceManager &sources = syntax.unit().context().getSourceManager();
  const Expr &name = bareName(expression);
  NamedConstant constant;
  if (const auto *argument = dyn_cast<SubstNonTypeTemplateParmExpr>(&name)) {
    constant = {argument->getParameter()->getNameAsString(), nullptr, true};
  } else if (const VarDecl *variable = variableIn(&name)) {
    constant = {variable->getNameAsString(), variable};
  } else if (SourceLocation at = name.getExprLoc(); isa<IntegerLiteral>(name)) {
    while (at.isMacroID() && sources.isMacroArgExpansion(at))
      at = sources.getImmediateSpellingLoc(at);
    constant.name = at.isMacroID() ? Lexer::getImmediateMacroName(at, sources, {}).str() : "";
    // The macro is the number and nothing else.
    if (llvm::any_of(syntax.words().macrosNamed(constant.name), [&](const Macro &macro) {
          return sources.getCharacterData(macro.body.getEnd()) - sources.getCharacterData(macro.body.getBegin()) >
                 static_cast<int>(Lexer::MeasureTokenLength(sources.getSpellingLoc(at), sources, {})) + 1;
        }))
      return std::nullopt;
  }
  if (constant.name.empty() || !addLiterals(syntax.unit(), name, constant.literals))
    return std::nullopt;
  return constant;
}

bool isNamedOnlyAt(const KernelSyntax &syntax, const VarDecl &variable, ArrayRef<SourceRange> places) {
  // A macro may use its argument twice.
  if (llvm::any_of(syntax.usesOf(variable), [&](const DeclRefExpr *use) {
        return !llvm::is_contained(places, SourceRange(use->getLocation()));
      }))
    return false;
  if (!variable.isLocalVarDeclOrParm())
    return isOnlyAtInFile(syntax, variable.getName(), places);
  const DeclStmt *declaration = syntax.declarationOf(variable);
  const SourceLocation end =
      declaration ? syntax.parentOf(*declaration)->getEndLoc() : cast<Decl>(variable.getDeclContext())->getEndLoc();
  return areAllAt(syntax, syntax.words().in({variable.getLocation(), end}), variable.getName(), places);
}

bool isNamedOnlyAt(const KernelSyntax &syntax, const NamedConstant &constant, ArrayRef<SourceRange> places) {
  // A value that is passed on from another name changes what else has that name.
  const auto isDirect = [&](const VarDecl &variable) {
    return &bareName(*variable.getInit()) == constant.literals[0] && constant.literals[0]->getLocation().isFileID();
  };
  return constant.variable ? isDirect(*constant.variable) && isNamedOnlyAt(syntax, *constant.variable, places)
                           : !constant.isTemplateParameter && !mayBePasted(syntax.words(), constant.name) &&
                                 isOnlyAtInFile(syntax, constant.name, places);
}

} // namespace cudalint
