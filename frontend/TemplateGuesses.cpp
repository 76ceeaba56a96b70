#include "frontend/TemplateGuesses.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/TemplateDeduction.h>
#include <llvm/Support/SaveAndRestore.h>

namespace cudalint {
namespace {

using namespace clang;

struct Guess {
  QualType type;
  int64_t number = 0;
  bool flag = true;
  int smallParameter = -1; ///< The one integer that gets 1 instead, as a padding would.
};

bool isGuessedInteger(const NamedDecl *parameter) {
  const auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameter);
  return value && !value->hasDefaultArgument() && !value->getType()->isBooleanType() &&
         !value->getType()->isEnumeralType();
}

std::optional<TemplateArgument> argumentFor(ASTContext &context, const NamedDecl &parameter, const Guess &guess) {
  if (const auto *type = dyn_cast<TemplateTypeParmDecl>(&parameter))
    return type->hasDefaultArgument() ? type->getDefaultArgument().getArgument() : TemplateArgument(guess.type);
  const auto *value = dyn_cast<NonTypeTemplateParmDecl>(&parameter);
  if (!value || value->getType()->isDependentType() || !value->getType()->isIntegralOrEnumerationType())
    return std::nullopt;
  if (value->hasDefaultArgument())
    return value->getDefaultArgument().getArgument();
  int64_t number = static_cast<int>(value->getIndex()) == guess.smallParameter ? 1 : guess.number;
  if (value->getType()->isBooleanType())
    number = guess.flag ? 1 : 0;
  if (const EnumDecl *choices = value->getType()->getAsEnumDecl())
    number = choices->enumerators().empty() ? 0 : choices->enumerator_begin()->getInitVal().getExtValue();
  return TemplateArgument(context, context.MakeIntValue(number, value->getType()), value->getType());
}

FunctionDecl *instantiate(Sema &sema, FunctionTemplateDecl &pattern, const Guess &guess) {
  const SourceLocation where = pattern.getLocation();
  const TemplateParameterList &parameters = *pattern.getTemplateParameters();
  TemplateArgumentListInfo arguments(where, where);
  for (const NamedDecl *parameter : parameters.asArray().take_front(parameters.getMinRequiredArguments())) {
    const std::optional<TemplateArgument> argument = argumentFor(sema.Context, *parameter, guess);
    if (!argument || argument->isDependent())
      return nullptr;
    const auto *value = dyn_cast<NonTypeTemplateParmDecl>(parameter);
    arguments.addArgument(sema.getTrivialTemplateArgumentLoc(*argument, value ? value->getType() : QualType(), where));
  }
  FunctionDecl *instance = nullptr;
  sema::TemplateDeductionInfo deduction(where);
  if (sema.DeduceTemplateArguments(&pattern, &arguments, instance, deduction) != TemplateDeductionResult::Success)
    return nullptr;
  sema.InstantiateFunctionDefinition(where, instance, /*Recursive=*/true);
  sema.PerformPendingInstantiations();
  return instance->isTemplateInstantiation() ? instance->getDefinition() : nullptr;
}

} // namespace

TemplateGuesses guessInstantiations(const TranslationUnit &unit, DeviceClosures &closures, FunctionDecl &pattern) {
  TemplateGuesses guesses{.problem = "nothing instantiates it, and no guess at its template arguments compiles"};
  FunctionTemplateDecl *described = pattern.getDescribedFunctionTemplate();
  if (!described || pattern.getDeclContext()->isDependentContext())
    return guesses;
  // The parser took the file's scope with it, and Clang looks up built-ins there, as for a copy of an array member.
  Sema &sema = unit.compiler().getSema();
  Scope fileScope(nullptr, Scope::DeclScope, sema.getDiagnostics());
  fileScope.setEntity(unit.context().getTranslationUnitDecl());
  const llvm::SaveAndRestore restoreScope(sema.TUScope, &fileScope);
  const auto attempt = [&](const Guess &guess) {
    FunctionDecl *instance = instantiate(sema, *described, guess);
    const bool isUsable = instance && !closures.of(*instance).error;
    if (isUsable && !llvm::is_contained(guesses.instantiations, instance))
      guesses.instantiations.push_back(instance);
    return isUsable;
  };

  const ArrayRef<NamedDecl *> parameters = described->getTemplateParameters()->asArray();
  guesses.guessedIntegers = llvm::count_if(parameters, isGuessedInteger);
  for (const QualType type : {unit.context().FloatTy, unit.context().IntTy})
    for (const int64_t number : {32, 128, 4, 1}) {
      if (!attempt({type, number}))
        continue;
      if (guesses.guessedIntegers > kMostGuessedIntegers)
        return guesses;
      attempt({type, number == 32 ? 16 : number * 2, false});
      for (const auto &[index, parameter] : llvm::enumerate(parameters))
        if (isGuessedInteger(parameter))
          attempt({type, number, true, static_cast<int>(index)});
      return guesses;
    }
  return guesses;
}

} // namespace cudalint
