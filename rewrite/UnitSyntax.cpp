#include "rewrite/UnitSyntax.h"

#include "frontend/KernelDescription.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/SourceManager.h>

namespace cudalint {

using namespace clang;

namespace {

std::vector<Launch> launchesOf(const LoweredKernel &kernel, const LoweredInstantiation &instantiation,
                               const LaunchHints &hints) {
  std::vector<Launch> launches = instantiation.launches;
  if (const auto foreign = hints.fromOtherFiles.find(instantiation.source.symbol);
      foreign != hints.fromOtherFiles.end())
    llvm::append_range(launches, foreign->second);
  for (const ObservedLaunch &observed : hints.observed)
    if (observed.file == kernel.place.file && observed.symbol == instantiation.source.symbol)
      launches.push_back({observed.block, observed.grid, observed.sharedBytes});
  std::erase_if(launches, [](const Launch &launch) { return !launch.hasValidBlock(); });
  return launches;
}

} // namespace

UnitSyntax::UnitSyntax(const TranslationUnit &unit, const LoweredUnit &lowered, const LaunchHints &hints)
    : unit_(unit), words_(unit) {
  const UnitIndex index(unit);
  DeviceClosures closures(unit, index);
  std::map<std::pair<SourcePlace, std::string>, const FunctionDecl *> functions;
  for (const KernelDefinition &definition : index.kernels)
    for (const FunctionDecl *function : definition.instantiations)
      functions[{unit.placeOf(definition.written->getLocation()), instantiationName(*function)}] = function;
  for (const LoweredKernel &kernel : lowered.kernels)
    for (const LoweredInstantiation &instantiation : kernel.instantiations)
      if (const auto function = functions.find({kernel.place, instantiation.source.instantiation});
          function != functions.end())
        entries_.push_back({closures.of(*function->second),
                            {nullptr, &kernel, &instantiation, launchesOf(kernel, instantiation, hints)}});
  for (Entry &entry : entries_) {
    bySymbol_.try_emplace(entry.user.instantiation->source.symbol, &entry);
    for (const Decl *function : entry.closure.functions)
      byUse_[function->getLocation()].insert(&entry);
    for (const Decl *variable : entry.closure.variables)
      byUse_[variable->getLocation()].insert(&entry);
  }
}

const User &UnitSyntax::userOf(Entry &entry) {
  if (!entry.user.syntax)
    entry.user.syntax = &syntaxes_.emplace_back(unit_, words_, entry.closure);
  return entry.user;
}

const KernelSyntax *UnitSyntax::find(StringRef symbol) {
  Entry *entry = bySymbol_.lookup(symbol);
  return entry ? userOf(*entry).syntax : nullptr;
}

std::vector<const User *> UnitSyntax::usersOf(const Decl &subject) {
  std::vector<const User *> users;
  for (Entry *entry : byUse_[subject.getLocation()])
    users.push_back(&userOf(*entry));
  return users;
}

SourceLocation UnitSyntax::firstUnseen(const NamedDecl &subject, ArrayRef<const Word *> words) {
  const SourceManager &sources = unit_.context().getSourceManager();
  llvm::DenseSet<const char *> seen;
  const auto see = [&](SourceLocation at) { seen.insert(sources.getCharacterData(sources.getSpellingLoc(at))); };
  const auto seeIfNamed = [&](const NamedDecl *named, SourceLocation at) {
    if (named && named->getDeclName() == subject.getDeclName()) {
      see(at);
      for (const Decl *declaration : named->redecls())
        if (unit_.placeOf(declaration->getLocation()).file == unit_.placeOf(named->getLocation()).file)
          see(declaration->getLocation());
    }
  };
  see(subject.getLocation());
  const auto *local = dyn_cast<VarDecl>(&subject);
  for (const User *user : usersOf(local && local->hasLocalStorage() ? *cast<Decl>(local->getDeclContext()) : subject))
    for (const Stmt *statement : user->syntax->statements())
      if (const auto *name = dyn_cast<DeclRefExpr>(statement))
        seeIfNamed(name->getDecl(), name->getLocation());
      else if (const auto *member = dyn_cast<MemberExpr>(statement))
        seeIfNamed(member->getMemberDecl(), member->getMemberLoc());
      else if (const auto *axis = dyn_cast<MSPropertyRefExpr>(statement))
        seeIfNamed(axis->getPropertyDecl(), axis->getMemberLoc());
  for (const Word *word : words)
    if (word->text == subject.getName() && !seen.contains(word->text.begin()))
      return word->location;
  return {};
}

SourceLocation UnitSyntax::unseenUseOf(const VarDecl &variable) {
  const auto *function = dyn_cast<FunctionDecl>(variable.getLexicalDeclContext());
  if (!function)
    return firstUnseen(variable, words_.occurrencesOf(variable.getName()));
  return firstUnseen(variable, words_.in({variable.getLocation(), function->getEndLoc()}));
}

SourceLocation UnitSyntax::unseenCallOf(const FunctionDecl &function) {
  llvm::SetVector<const FunctionDecl *> helpers;
  helpers.insert(&function);
  const std::vector<const User *> users = usersOf(function);
  for (size_t next = 0; next < helpers.size(); ++next) {
    const FunctionDecl &helper = *helpers[next];
    if (isKernel(helper))
      continue;
    if (const SourceLocation unseen =
            helper.getIdentifier() ? firstUnseen(helper, words_.occurrencesOf(helper.getName())) : helper.getLocation();
        unseen.isValid())
      return unseen;
    for (const User *user : users)
      for (const CallExpr *call : user->syntax->callsOf(helper))
        helpers.insert(&user->syntax->functionOf(*call));
  }
  return {};
}

} // namespace cudalint
