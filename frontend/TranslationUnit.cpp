#include "frontend/TranslationUnit.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/FileSystem.h>

namespace cudalint {

using namespace clang;

class TranslationUnit::ErrorRecorder : public DiagnosticConsumer {
public:
  explicit ErrorRecorder(TranslationUnit &unit) : unit_(unit) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    constexpr size_t kKeptErrors = 200;
    if (level == DiagnosticsEngine::Note && mayBeClash_ && diagnostic.hasSourceManager())
      unit_.clashesWithPrelude_ |= !unit_.isUserCode(diagnostic.getLocation());
    if (level < DiagnosticsEngine::Error)
      return;
    SmallString<128> message;
    diagnostic.FormatDiagnostic(message);
    const ParseError error{diagnostic.hasSourceManager() ? unit_.placeOf(diagnostic.getLocation()) : SourcePlace(),
                           message.str().str()};
    mayBeClash_ = error.place.line && llvm::any_of(std::array{"redefinition", "ambiguous", "conflict", "redeclar",
                                                              "cannot overload", "differ only"},
                                                   [&](const char *word) { return message.str().contains(word); });
    unit_.launchesFromDevice_ |= message.str().contains("requires relocatable device code");
    if (unit_.record_.errors.size() < kKeptErrors)
      unit_.record_.errors.push_back(error);
    if (!unit_.compiler_->hasSema())
      return;
    for (const DeclContext *scope = unit_.compiler_->getSema().CurContext; scope; scope = scope->getParent())
      if (const auto *function = dyn_cast<FunctionDecl>(scope))
        unit_.functionErrors_.try_emplace(function->getCanonicalDecl(), error);
  }

private:
  TranslationUnit &unit_;
  bool mayBeClash_ = false;
};

class TranslationUnit::PreprocessorRecorder : public PPCallbacks {
public:
  explicit PreprocessorRecorder(TranslationUnit &unit) : unit_(unit), sources_(unit.compiler_->getSourceManager()) {}

  /// Skipping the header keeps the error from being fatal, which would stop all template instantiation.
  bool FileNotFound(StringRef name) override {
    unit_.record_.missingHeaders.insert(name.str());
    return true;
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    if (reason != LexedFileChangeReason::EnterFile || !entry)
      return;
    if (const std::string &path = unit_.userPathOf(sources_.getLocForStartOfFile(file)); !path.empty())
      unit_.record_.userFiles.insert(path);
    else
      unit_.record_.libraryFiles.insert(entry->getName().str());
  }

  void SourceRangeSkipped(SourceRange range, SourceLocation end) override {
    const SourcePlace place = unit_.placeOf(range.getBegin());
    if (!place.line)
      return;
    const StringRef rest =
        sources_.getBufferData(sources_.getFileID(range.getBegin())).substr(sources_.getFileOffset(range.getBegin()));
    unit_.record_.inactiveRegions.push_back(
        {place.file, place.line, unit_.placeOf(end).line,
         rest.take_until([](char c) { return c == '\n' || c == '\r'; }).split("//").first.trim().str()});
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef file, StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!file || !(name.starts_with("thrust/") || name.starts_with("cub/")))
      return;
    // A project's own copy of either library would not mix with the toolkit's.
    unit_.mayUseAlgorithms_ &= isWithin(realPathOf(file->getName()), unit_.environment_.toolkitHeaders);
    unit_.wantsAlgorithms_ |= unit_.mayUseAlgorithms_;
  }

  void MacroDefined(const Token &name, const MacroDirective *) override { noteMacro(name); }
  void MacroUndefined(const Token &name, const MacroDefinition &, const MacroDirective *) override { noteMacro(name); }

  /// A header that the prelude holds is skipped here, and would miss a switch that the user has set for it.
  void FileSkipped(const FileEntryRef &file, const Token &name, SrcMgr::CharacteristicKind kind) override {
    const bool missesSwitch = hasLibrarySwitch_ || (hasAlgorithmsSwitch_ && unit_.prelude_ == Prelude::Algorithms);
    unit_.clashesWithPrelude_ |= missesSwitch && SrcMgr::isSystem(kind) && unit_.isUserCode(name.getLocation()) &&
                                 !unit_.record_.userFiles.contains(realPathOf(file.getName()));
  }

private:
  void noteMacro(const Token &name) {
    const StringRef text = name.getIdentifierInfo()->getName();
    const bool isSwitch = text.starts_with("__CUDA_NO") || text.starts_with("_CG_") || text.starts_with("CUDA_NO_") ||
                          text.starts_with("_GLIBCXX_") || text.starts_with("__CUDA_FP") ||
                          text.starts_with("__CUDA_BF");
    hasLibrarySwitch_ |= isSwitch && unit_.isUserCode(name.getLocation());
    hasAlgorithmsSwitch_ |=
        llvm::is_contained({"THRUST", "CUB", "CCCL", "LIBCUDACXX"}, text.ltrim('_').split('_').first) &&
        unit_.isUserCode(name.getLocation());
  }

  TranslationUnit &unit_;
  const SourceManager &sources_;
  bool hasLibrarySwitch_ = false, hasAlgorithmsSwitch_ = false;
};

class TranslationUnit::LookupRecorder : public llvm::vfs::ProxyFileSystem {
public:
  explicit LookupRecorder(TranslationUnit &unit) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), unit_(unit) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &path) override {
    return note(path.str(), ProxyFileSystem::status(path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &path) override {
    return note(path.str(), ProxyFileSystem::openFileForRead(path));
  }

private:
  template <typename Result> Result note(const std::string &path, Result result) {
    const auto holdsPath = [&](const std::string &folder) { return isWithin(path, folder); };
    if (!holdsPath(unit_.environment_.resources) && !holdsPath(unit_.environment_.cache) &&
        (!result || llvm::none_of(unit_.libraryFolders_, holdsPath)))
      unit_.record_.lookups[path] = static_cast<bool>(result);
    return result;
  }

  TranslationUnit &unit_;
};

class TranslationUnit::Consumer : public ASTConsumer {
public:
  explicit Consumer(TranslationUnit &unit) : unit_(unit) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          (!function || !function->isTemplateInstantiation()) && unit_.isUserCode(declaration->getLocation()))
        unit_.declarations_.push_back(declaration);
    // It is quicker to start again with their prelude than to parse those libraries.
    return !unit_.wantsAlgorithms_;
  }
  void HandleInterestingDecl(DeclGroupRef) override {}
  bool shouldSkipFunctionBody(Decl *function) override {
    return !unit_.isUserCode(function->getLocation()) && !mayRunOnDevice(*function);
  }

private:
  TranslationUnit &unit_;
};

class TranslationUnit::Action : public ASTFrontendAction {
public:
  explicit Action(TranslationUnit &unit) : unit_(unit) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<PreprocessorRecorder>(unit_));
    return std::make_unique<Consumer>(unit_);
  }

private:
  TranslationUnit &unit_;
};

TranslationUnit::TranslationUnit(ParseInput input, Environment environment)
    : input_(std::move(input)), environment_(std::move(environment)), libraryFolders_(input_.flags.systemFolders) {
  llvm::append_values(libraryFolders_, realPathOf(environment_.resources + "/include"),
                      realPathOf(environment_.resources + "/headers"), environment_.toolkitHeaders, "/usr/include",
                      "/usr/lib");
}

TranslationUnit::~TranslationUnit() {
  if (action_)
    action_->EndSourceFile();
}

llvm::Error TranslationUnit::run() {
  auto invocation = invocationFor(input_.file, input_.flags, prelude_, environment_);
  if (!invocation)
    return invocation.takeError();
  (*invocation)->getFrontendOpts().DisableFree = false;
  for (const auto &[path, text] : input_.overlays)
    (*invocation)
        ->getPreprocessorOpts()
        .addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
  compiler_ = std::make_unique<CompilerInstance>(*invocation);
  compiler_->createVirtualFileSystem(llvm::makeIntrusiveRefCnt<LookupRecorder>(*this));
  compiler_->createDiagnostics(new ErrorRecorder(*this));
  // An `#include` of a file in the wrong encoding would otherwise silence the rest of the parse.
  compiler_->getDiagnostics().setFatalsAsError(true);

  auto action = std::make_unique<Action>(*this);
  if (!compiler_->createTarget() || !action->BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs[0])) {
    const std::string &precompiled = compiler_->getPreprocessorOpts().ImplicitPCHInclude;
    hasFailedPrelude_ = !precompiled.empty() && compiler_->hasPreprocessor() && !llvm::sys::fs::remove(precompiled);
    return llvm::createStringError(record_.errors.empty() ? "Clang could not start" : record_.errors[0].message);
  }
  action_ = std::move(action);
  return action_->Execute();
}

llvm::Expected<std::unique_ptr<TranslationUnit>> TranslationUnit::parse(ParseInput input,
                                                                        const Environment &environment) {
  Prelude prelude = Prelude::Common;
  for (bool hasRebuilt = false, hasTriedAlgorithms = false;;) {
    auto unit = std::make_unique<TranslationUnit>(input, environment);
    unit->prelude_ = prelude;
    unit->mayUseAlgorithms_ = prelude == Prelude::Common && !hasTriedAlgorithms;
    hasTriedAlgorithms |= prelude == Prelude::Algorithms;
    llvm::Error error = unit->run();
    if (error && (!unit->hasFailedPrelude_ || std::exchange(hasRebuilt, true)))
      return error;
    if (error)
      llvm::consumeError(std::move(error)); // The damaged precompiled header is gone, and the next try makes a new one.
    else if (unit->clashesWithPrelude_ && prelude != Prelude::Minimal)
      prelude = prelude == Prelude::Common ? Prelude::Minimal : Prelude::Common;
    else if (unit->wantsAlgorithms_)
      prelude = Prelude::Algorithms;
    else if (unit->launchesFromDevice_ && !input.flags.isRelocatable)
      input.flags.isRelocatable = true;
    else
      return unit;
  }
}

ASTContext &TranslationUnit::context() const { return compiler_->getASTContext(); }

const std::string &TranslationUnit::userPathOf(SourceLocation location) const {
  const SourceManager &sources = compiler_->getSourceManager();
  const bool mayBeUsers =
      location.isValid() && sources.isLocalSourceLocation(location = sources.getExpansionLoc(location));
  const auto [entry, isNew] = userPaths_.try_emplace(mayBeUsers ? sources.getFileID(location) : FileID());
  if (const OptionalFileEntryRef file =
          isNew && mayBeUsers ? sources.getFileEntryRefForID(entry->first) : std::nullopt) {
    const std::string path = realPathOf(file->getName());
    const bool isLibrary =
        llvm::any_of(libraryFolders_, [&](const std::string &folder) { return isWithin(path, folder); });
    if (entry->first == sources.getMainFileID() ||
        (!isLibrary && (!sources.isInSystemHeader(location) || isWithin(path, input_.projectRoot))))
      entry->second = path;
  }
  return entry->second;
}

SourcePlace TranslationUnit::placeOf(SourceLocation location) const {
  if (!isUserCode(location))
    return {};
  const SourceManager &sources = compiler_->getSourceManager();
  location = sources.getFileLoc(location);
  return {userPathOf(location), sources.getSpellingLineNumber(location), sources.getSpellingColumnNumber(location)};
}

const ParseError *TranslationUnit::errorIn(const FunctionDecl &function) const {
  for (const FunctionDecl *each :
       std::array<const FunctionDecl *, 2>{function.getTemplateInstantiationPattern(), &function})
    if (const auto found = each ? functionErrors_.find(each->getCanonicalDecl()) : functionErrors_.end();
        found != functionErrors_.end())
      return &found->second;
  return nullptr;
}

} // namespace cudalint
