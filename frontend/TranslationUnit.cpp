#include "frontend/TranslationUnit.h"

#include "frontend/ConstantCalls.h"
#include "frontend/NvccDialect.h"
#include "frontend/NvccMacros.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/FileSystem.h>

namespace cudalint {

using namespace clang;

namespace {

/// Whether the error is at a name that has no declaration, or none that fits.
bool isFailedLookup(StringRef message) {
  return llvm::any_of(std::array{"use of undeclared", "unknown type name", "no member named", "no type named",
                                 "no template named", "expected namespace name", "expected class name",
                                 "no matching function", "explicit specialization of undeclared"},
                      [&](const char *start) { return message.starts_with(start); });
}

bool isDeviceOnly(const Decl &function) {
  const Decl *declared = function.getAsFunction();
  return declared && (declared->hasAttr<CUDAGlobalAttr>() ||
                      (declared->hasAttr<CUDADeviceAttr>() && !declared->hasAttr<CUDAHostAttr>()));
}

/// The units that are alive together map each precompiled header once.
std::weak_ptr<ModuleCache> sharedMappings;

} // namespace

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
    ParseError error{diagnostic.hasSourceManager() ? unit_.placeOf(diagnostic.getLocation()) : SourcePlace(),
                     message.str().str()};
    if (isFailedLookup(message) && diagnostic.getLocation().isValid()) {
      const SourceManager &sources = diagnostic.getSourceManager();
      const char *name = sources.getCharacterData(sources.getSpellingLoc(diagnostic.getLocation()));
      while (isAsciiIdentifierContinue(*name))
        error.missingName += *name++;
      error.suspectedHeaders = headersToBlame(error, unit_.signs_.missingIncludes);
    }
    if (diagnostic.getID() == diag::err_typename_missing ||
        diagnostic.getID() == diag::err_template_arg_must_be_type_suggest)
      unit_.attempt_.typenames.insert(writtenNameAt(diagnostic.getSourceManager(), diagnostic.getLocation()));
    ++unit_.errorCount_;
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
    unit_.signs_.missingIncludes.push_back({name.str(), currentFile_});
    return true;
  }

  void LexedFileChanged(FileID file, LexedFileChangeReason reason, SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    const OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    currentFile_ = unit_.userPathOf(sources_.getLocForStartOfFile(file));
    if (reason != LexedFileChangeReason::EnterFile || !entry)
      return;
    unit_.headerBytes_ += file == sources_.getMainFileID() ? 0 : entry->getSize();
    if (currentFile_.empty()) {
      unit_.record_.libraryFiles.insert(entry->getName().str());
    } else {
      unit_.record_.userFiles.insert(currentFile_);
      unit_.userFiles_.insert({currentFile_, file});
    }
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
    unit_.signs_.mayUseAlgorithms &= isWithin(realPathOf(file->getName()), unit_.environment_.toolkitHeaders);
    unit_.wantsAlgorithms_ |= unit_.signs_.mayUseAlgorithms;
  }

  void MacroExpands(const Token &name, const MacroDefinition &, SourceRange, const MacroArgs *) override {
    unit_.usesBaseFile_ |= name.getIdentifierInfo()->isStr("__BASE_FILE__");
    if (name.getIdentifierInfo()->isStr("__LINE__"))
      unit_.lineUses_.insert(unit_.placeOf(sources_.getExpansionLoc(name.getLocation())));
    for (StringRef flag : unit_.attempt_.assumedFlags)
      unit_.signs_.usesAssumedValue |= flag.consume_front("-D") && flag == name.getIdentifierInfo()->getName() &&
                                       !unit_.compiler_->getPreprocessor().isParsingIfOrElifDirective();
  }

  void PragmaDirective(SourceLocation start, PragmaIntroducerKind) override {
    const char *text = sources_.getCharacterData(sources_.getSpellingLoc(start));
    const StringRef pragma(text, std::strcspn(text, "/)\n"));
    unit_.openPragmas_ += pragma.contains("push") ? 1 : pragma.contains("pop") ? -1 : 0;
  }

  void MacroDefined(const Token &name, const MacroDirective *) override { noteMacro(name); }
  void MacroUndefined(const Token &name, const MacroDefinition &, const MacroDirective *) override { noteMacro(name); }

  /// A header that the prelude holds is skipped here, and would miss a switch that the user has set for it.
  void FileSkipped(const FileEntryRef &file, const Token &name, SrcMgr::CharacteristicKind kind) override {
    const bool missesSwitch =
        unit_.signs_.hasLibrarySwitch || (unit_.signs_.hasAlgorithmsSwitch && unit_.prelude_ == Prelude::Algorithms);
    unit_.clashesWithPrelude_ |= missesSwitch && SrcMgr::isSystem(kind) && unit_.isUserCode(name.getLocation()) &&
                                 !unit_.record_.userFiles.contains(realPathOf(file.getName()));
  }

private:
  void noteMacro(const Token &name) {
    const StringRef text = name.getIdentifierInfo()->getName();
    const bool isSwitch = text.starts_with("__CUDA_NO") || text.starts_with("_CG_") || text.starts_with("CUDA_NO_") ||
                          text.starts_with("_GLIBCXX_") || text.starts_with("__CUDA_FP") ||
                          text.starts_with("__CUDA_BF");
    unit_.signs_.hasLibrarySwitch |= isSwitch && unit_.isUserCode(name.getLocation());
    unit_.signs_.hasAlgorithmsSwitch |=
        llvm::is_contained({"THRUST", "CUB", "CCCL", "LIBCUDACXX"}, text.ltrim('_').split('_').first) &&
        unit_.isUserCode(name.getLocation());
  }

  TranslationUnit &unit_;
  const SourceManager &sources_;
  std::string currentFile_; ///< Empty in a library.
};

class TranslationUnit::LookupRecorder : public llvm::vfs::ProxyFileSystem {
public:
  explicit LookupRecorder(TranslationUnit &unit) : ProxyFileSystem(llvm::vfs::getRealFileSystem()), unit_(unit) {}

  llvm::ErrorOr<llvm::vfs::Status> status(const Twine &path) override {
    return note(path.str(), ProxyFileSystem::status(path));
  }
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const Twine &path) override {
    auto file = note(path.str(), ProxyFileSystem::openFileForRead(path));
    if (!file || isOwn(path.str()) || isLibrary(path.str()))
      return file;
    return respelled(std::move(*file), unit_.compilation());
  }

private:
  bool isOwn(StringRef path) const {
    return isWithin(path, unit_.environment_.resources) || isWithin(path, unit_.environment_.cache);
  }
  bool isLibrary(StringRef path) const {
    return llvm::any_of(unit_.libraryFolders_, [&](const std::string &folder) { return isWithin(path, folder); });
  }
  template <typename Result> Result note(const std::string &path, Result result) {
    if (!isOwn(path) && (!result || !isLibrary(path)))
      unit_.record_.lookups[path] = static_cast<bool>(result);
    return result;
  }

  TranslationUnit &unit_;
};

class TranslationUnit::Consumer : public TypenameConsumer, public ConstantCalls, public DialectScope {
public:
  explicit Consumer(TranslationUnit &unit)
      : TypenameConsumer(unit.attempt_.typenames), unit_(unit),
        writer_(unit.makeWriter_ ? unit.makeWriter_(*unit.compiler_) : nullptr) {}

  ASTMutationListener *GetASTMutationListener() override { return writer_; }
  ASTDeserializationListener *GetASTDeserializationListener() override { return writer_; }

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (Decl *declaration : group)
      if (const auto *function = dyn_cast<FunctionDecl>(declaration);
          (!function || !function->isTemplateInstantiation()) && unit_.isUserCode(declaration->getLocation()))
        unit_.declarations_.push_back(declaration);
    // Errors that Clang defers to the end of the file spoil no function, and a precompiled header would lose them.
    unit_.compiler_->getSema().DeclsToCheckForDeferredDiags.clear();
    // It is quicker to start again with their prelude than to parse those libraries.
    return !unit_.wantsAlgorithms_ && unit_.errorCount_ < unit_.attempt_.errorsToBeat;
  }
  bool isUsers(const Decl &declaration) const override { return unit_.isUserCode(declaration.getLocation()); }
  void HandleInterestingDecl(DeclGroupRef) override {}
  bool shouldSkipFunctionBody(Decl *function) override {
    if (!isDeviceOnly(*function))
      return !isUsers(*function) && !mayRunOnDevice(*function);
    if (isUsers(*function))
      unit_.deviceFunctions_.push_back(function);
    return unit_.attempt_.side == Side::Host;
  }

private:
  TranslationUnit &unit_;
  ASTWriter *writer_;
};

class TranslationUnit::Action : public ASTFrontendAction {
public:
  explicit Action(TranslationUnit &unit) : unit_(unit) {}

protected:
  TranslationUnitKind getTranslationUnitKind() override { return unit_.makeWriter_ ? TU_Prefix : TU_Complete; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<PreprocessorRecorder>(unit_));
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<NvccMacros>(unit_, unit_.attempt_.side, unit_.sideTests_,
                                                                           unit_.signs_, unit_.preamble_.has_value()));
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

Compilation TranslationUnit::compilation() const {
  return input_.flags.isRelocatable || !input_.linked.empty() || attempt_.isLinked ? Compilation::Separate
                                                                                   : Compilation::WholeProgram;
}

llvm::Error TranslationUnit::run() {
  auto invocation = invocationFor(input_.file, input_.flags, prelude_, environment_);
  if (!invocation)
    return invocation.takeError();
  (*invocation)->getFrontendOpts().DisableFree = false;
  (*invocation)->getLangOpts().CompilingPCH = makeWriter_ != nullptr;
  std::optional<PreambleEntry> entry = usePreamble(**invocation);
  if ((wantsAlgorithms_ = entry && entry->wantsAlgorithms()))
    return llvm::Error::success();
  for (const auto &[path, text] : input_.overlays)
    (*invocation)->getPreprocessorOpts().addRemappedFile(path, respelledCopyOf(text, path, compilation()).release());
  compiler_ = std::make_unique<CompilerInstance>(*invocation, std::make_shared<PCHContainerOperations>(),
                                                 sharedMappings.lock());
  sharedMappings = compiler_->getModuleCachePtr();
  compiler_->createVirtualFileSystem(llvm::makeIntrusiveRefCnt<LookupRecorder>(*this));
  compiler_->createDiagnostics(new ErrorRecorder(*this));
  // An `#include` of a file in the wrong encoding would otherwise silence the rest of the parse.
  compiler_->getDiagnostics().setFatalsAsError(true);

  auto action = std::make_unique<Action>(*this);
  if (!compiler_->createTarget() || !action->BeginSourceFile(*compiler_, compiler_->getFrontendOpts().Inputs[0])) {
    sharedMappings.reset(); // They may hold a damaged header.
    const std::string &precompiled = compiler_->getPreprocessorOpts().ImplicitPCHInclude;
    hasFailedPrelude_ = !precompiled.empty() && compiler_->hasPreprocessor() && !llvm::sys::fs::remove(precompiled);
    return llvm::createStringError(record_.errors.empty() ? "Clang could not start" : record_.errors[0].message);
  }
  action_ = std::move(action);
  if (preamble_)
    resumeAfterPreamble();
  if (llvm::Error error = action_->Execute())
    return error;
  signs_.hostMayDiffer |= testsSideOutsideDeviceCode();
  if (preamble_)
    addDeclarationsOfPreamble();
  else if (entry && (hasLargeHeaders() || wantsAlgorithms_) && !clashesWithPrelude_)
    entry->noteParsed(record_, input_.file);
  return llvm::Error::success();
}

bool TranslationUnit::testsSideOutsideDeviceCode() const {
  const SourceManager &sources = context().getSourceManager();
  return llvm::any_of(sideTests_, [&](SourceLocation test) {
    test = sources.getExpansionLoc(test);
    return llvm::none_of(deviceFunctions_, [&](const Decl *function) {
      const CharSourceRange range = sources.getExpansionRange(function->getSourceRange());
      return range.getBegin() <= test && test <= range.getEnd() &&
             sources.isWrittenInSameFile(range.getBegin(), range.getEnd());
    });
  });
}

ASTContext &TranslationUnit::context() const { return compiler_->getASTContext(); }

const std::string &TranslationUnit::userPathOf(SourceLocation location) const {
  const SourceManager &sources = compiler_->getSourceManager();
  const bool mayBeUsers =
      location.isValid() && (sources.isLocalSourceLocation(location = sources.getExpansionLoc(location)) ||
                             (preamble_ && location.getRawEncoding() < preamble_->preludeStart));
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
