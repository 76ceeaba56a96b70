#include "rewrite/OtherBuilds.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringSet.h>

namespace cudalint {
namespace {

using namespace clang;
using Expansion = SourceWords::Expansion;

bool hasInactiveMacro(const SourceWords &source, StringRef name) {
  return llvm::any_of(source.macrosNamed(name), std::mem_fn(&Macro::isInactive));
}

bool hasInactiveDeclaration(const SourceWords &source, StringRef name) {
  return !source.declarationsNamed(name).empty() && llvm::any_of(source.occurrencesOf(name), [](const Word *word) {
    return word->isInactive &&
           llvm::is_contained({tok::equal, tok::semi, tok::l_brace, tok::comma, tok::colon}, word->next);
  });
}

using NameTest = bool (&)(const SourceWords &, StringRef);

bool hasOtherDefinition(const SourceWords &source, StringRef name) {
  return hasInactiveMacro(source, name) || hasInactiveDeclaration(source, name);
}

bool isTestedMacro(const SourceWords &source, StringRef name) {
  const auto testsIt = [&](const Word *test) { return test->next != tok::eof && test[1].text == name; };
  return !source.macrosNamed(name).empty() && (llvm::any_of(source.occurrencesOf("ifndef"), testsIt) ||
                                               llvm::any_of(source.occurrencesOf("defined"), testsIt));
}

/// It also follows the variables of the function around each word, to every statement that may set them.
bool reaches(const SourceWords &source, const Word &start, NameTest varies) {
  Words words{&start};
  llvm::DenseSet<std::pair<StringRef, const Decl *>> followed;
  for (size_t next = 0; next < words.size(); ++next) {
    const Word &word = *words[next];
    const NamedDecl *scope = source.declarationAround(word);
    if (word.isDirective || varies(source, word.text))
      return true;
    if (!followed.insert({word.text, scope}).second)
      continue;
    for (const Macro &macro : source.macrosNamed(word.text))
      llvm::append_range(words, source.in(macro.body, Expansion::None));
    // A kernel is not a value. That a constexpr function is shows in its words.
    for (const NamedDecl *declaration : source.declarationsNamed(word.text))
      if (!declaration->getAsFunction() || !isKernel(*declaration->getAsFunction()))
        llvm::append_range(words, source.in(declaration->getSourceRange(), Expansion::None));
    for (const Word *other : scope ? source.occurrencesOf(word.text) : ArrayRef<const Word *>())
      if (const bool isDeclared = llvm::is_contained({tok::l_paren, tok::l_brace}, other->next) && other != &word &&
                                  other[-1].next == tok::raw_identifier;
          (isDeclared || other->next == tok::equal) && other->location != scope->getLocation() &&
          source.declarationAround(*other) == scope) {
        if (other->isInactive)
          return true;
        llvm::append_range(words, source.restOfStatement(*other));
      }
  }
  return false;
}

bool anyReaches(const SourceWords &source, ArrayRef<const Word *> words, NameTest varies,
                llvm::DenseMap<const Word *, bool> &known) {
  return llvm::any_of(words, [&](const Word *word) {
    const auto [entry, isNew] = known.try_emplace(word);
    return isNew ? entry->second = reaches(source, *word, varies) : entry->second;
  });
}

bool mayChange(const SourceWords &source, ArrayRef<const Word *> words) {
  return anyReaches(source, words, hasOtherDefinition, source.changing);
}

bool isNameOfDeclaration(const SourceWords &source, const Word &word) {
  return llvm::any_of(source.declarationsNamed(word.text),
                      [&](const NamedDecl *each) { return each->getLocation() == word.location; });
}

/// Whether every definition of the name is a number or a type of numbers.
bool isOnlyANumber(const SourceWords &source, const Word &name) {
  return llvm::all_of(source.expand({&name}, Expansion::Macros), [&](const Word *word) {
    const ArrayRef<Macro> macros = source.macrosNamed(word->text);
    const ArrayRef<const NamedDecl *> declarations = source.declarationsNamed(word->text);
    if (macros.empty() && declarations.empty())
      return llvm::is_contained({"bool", "char", "short", "int", "long", "unsigned", "half", "float", "double", "true",
                                 "false", "sizeof"},
                                word->text) ||
             word->text.ends_with("_t");
    return llvm::all_of(macros, std::mem_fn(&Macro::isArithmetic)) &&
           llvm::all_of(declarations, [](const NamedDecl *each) {
             const auto *alias = dyn_cast<TypedefNameDecl>(each);
             return isa<VarDecl, EnumConstantDecl>(each) || (alias && alias->getUnderlyingType()->isScalarType());
           });
  });
}

SourceLocation otherCodeIn(const SourceWords &source, const FunctionDecl &function) {
  const Words own = source.in({function.getLocation(), function.getEndLoc()});
  for (const Word *word : own)
    if (word->isDirective)
      return word->location;
  for (const Word *word : source.hasInactiveCode() ? own : Words()) {
    const auto isType = [](const NamedDecl *each) {
      return isa<TypeDecl, TypeAliasTemplateDecl, ClassTemplateDecl>(each);
    };
    for (const Word *part : llvm::any_of(source.declarationsNamed(word->text), isType)
                                ? source.expand({word}, Expansion::Declarations)
                                : Words{word})
      if (hasOtherDefinition(source, part->text) && !isOnlyANumber(source, *part))
        return word->location;
  }
  return {};
}

} // namespace

bool isInInactiveCode(const SourceWords &words, StringRef name) {
  return llvm::any_of(words.occurrencesOf(name), [](const Word *word) { return word->isInactive; });
}

bool mayChange(const SourceWords &words, SourceRange range) {
  return words.hasInactiveCode() && mayChange(words, words.in(range, Expansion::None));
}

bool hasDefaultedMacro(const SourceWords &words, SourceRange range) {
  return anyReaches(words, words.in(range, Expansion::None), isTestedMacro, words.defaulted);
}

bool mayBeUsedOtherwise(const KernelSyntax &syntax) {
  const SourceWords &source = syntax.words();
  llvm::SetVector<StringRef> names;
  names.insert(syntax.kernel().getName());
  for (size_t next = 0; source.hasInactiveCode() && next < names.size(); ++next)
    for (const Word *use : source.occurrencesOf(names[next])) {
      if (isNameOfDeclaration(source, *use))
        continue;
      const Words statement = source.restOfStatement(*use);
      if (use->isInactive || mayChange(source, Words(std::next(statement.begin()), statement.end())))
        return true;
      if (const NamedDecl *wrapper = source.declarationAround(*use); wrapper && wrapper->getIdentifier())
        names.insert(wrapper->getName());
    }
  return false;
}

bool mayBeLaunchedByAddress(const KernelSyntax &syntax) {
  const SourceWords &source = syntax.words();
  return llvm::any_of(source.occurrencesOf(syntax.kernel().getName()), [&](const Word *use) {
    const bool isDeclared =
        isNameOfDeclaration(source, *use) || (use[-1].text == "void" && use[-1].next == tok::raw_identifier);
    return !isDeclared &&
           llvm::none_of(source.restOfStatement(*use), [](const Word *word) { return word->opensLaunch; });
  });
}

SourceLocation otherCodeIn(const KernelSyntax &syntax) {
  for (const FunctionDecl *function : syntax.functions()) {
    if (const SourceLocation place = otherCodeIn(syntax.words(), *function); place.isValid())
      return place;
    // Inactive code that names a helper may define it in another way.
    if (function != &syntax.kernel() && function->getIdentifier())
      for (const Word *word : syntax.words().occurrencesOf(function->getName()))
        if (word->isInactive)
          return word->location;
  }
  for (const Stmt *statement : syntax.statements())
    if (const auto *branch = dyn_cast<IfStmt>(statement);
        branch && branch->isConstexpr() && syntax.functionOf(*branch).isTemplateInstantiation())
      return branch->getIfLoc();
  // A class as a template argument brings code of its own.
  const TemplateArgumentList *arguments = syntax.kernel().getTemplateSpecializationArgs();
  const auto isClass = [](const TemplateArgument &each) {
    return each.getKind() == TemplateArgument::Type ? !each.getAsType()->isScalarType()
                                                    : each.getKind() != TemplateArgument::Integral;
  };
  return arguments && llvm::any_of(arguments->asArray(), isClass) && mayBeUsedOtherwise(syntax)
             ? syntax.kernel().getLocation()
             : SourceLocation();
}

} // namespace cudalint
