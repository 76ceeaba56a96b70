// How a `TranslationUnit` precompiles its preamble, and how one goes on from where such a parse ended.
#include "core/Files.h"
#include "frontend/NvccMacros.h"
#include "frontend/Records.h"
#include "frontend/UnitIndex.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/Support/Path.h>

namespace cudalint {

using namespace clang;
using clang::serialization::ModuleFile;

/// The file that the preamble's text is parsed as. It is in the unit's folder, so it finds the same headers.
static std::string standInFor(const std::string &file) {
  return (llvm::sys::path::parent_path(file) + "/cudalint-preamble.cu").str();
}

std::optional<PreambleEntry> TranslationUnit::usePreamble(CompilerInvocation &invocation) {
  PreprocessorOptions &options = invocation.getPreprocessorOpts();
  if (!environment_.usesPreambles || options.ImplicitPCHInclude.empty())
    return std::nullopt;
  const auto overlay = input_.overlays.find(input_.file);
  const std::string whole = overlay != input_.overlays.end()
                                ? overlay->second
                                : llvm::expectedToOptional(readWholeFile(input_.file)).value_or("");
  const std::string text = preambleOf(whole).str();
  if (text.empty())
    return std::nullopt;
  const std::string standIn = standInFor(input_.file);
  const ParseInput own{standIn, input_.flags, input_.projectRoot, {{standIn, text + "\n"}}};
  PreambleEntry entry(environment_.cache,
                      options.ImplicitPCHInclude + stampOf(options.ImplicitPCHInclude) + serialize(own) +
                          serialize(std::pair(attempt_.side, compilation())) + serialize(signs_.mayUseAlgorithms) +
                          serialize(attempt_.assumedFlags) + serialize(attempt_.typenames),
                      input_.overlays);
  if (entry.isWorthMaking())
    precompile(own, entry);
  if (entry.preamble()) {
    preamble_ = LoadedPreamble{*entry.preamble(), static_cast<unsigned>(text.size())};
    options.ImplicitPCHInclude = preamble_->path;
    // They have had their effect, which the preamble may have undone.
    options.Macros.clear();
    options.Includes.clear();
  }
  return entry;
}

void TranslationUnit::precompile(ParseInput input, PreambleEntry &entry) const {
  SmallVector<char, 0> bytes;
  llvm::BitstreamWriter stream(bytes);
  std::optional<ASTWriter> writer;
  TranslationUnit unit(std::move(input), environment_);
  unit.attempt_ = attempt_;
  unit.attempt_.isLinked = compilation() == Compilation::Separate;
  unit.environment_.usesPreambles = false;
  unit.attempt_.errorsToBeat = 1;
  unit.prelude_ = prelude_;
  unit.signs_ = signs_;
  unit.makeWriter_ = [&](CompilerInstance &compiler) {
    return &writer.emplace(stream, bytes, compiler.getModuleCache(), compiler.getCodeGenOpts(),
                           ArrayRef<std::shared_ptr<ModuleFileExtension>>(), /*IncludeTimestamps=*/false);
  };
  const bool hasFailed = llvm::errorToBool(unit.run());
  Preamble preamble{.record = unit.record_, .signs = unit.signs_};
  preamble.record.userFiles.erase(unit.input_.file);
  preamble.record.lookups.erase(unit.input_.file);
  if (unit.wantsAlgorithms_ && !unit.clashesWithPrelude_)
    return entry.noteWantsAlgorithms(preamble.record);
  if (hasFailed || unit.errorCount_ || unit.clashesWithPrelude_ || unit.openPragmas_ || unit.usesBaseFile_ ||
      !unit.hasLargeHeaders())
    return entry.store(std::move(preamble), "");

  preamble.signs.counter = unit.compiler_->getPreprocessor().getCounterValue();
  const UnitIndex index(unit);
  writer->WriteAST(&unit.compiler_->getSema(), "", nullptr, "");
  for (const auto &[path, file] : llvm::drop_begin(unit.userFiles_))
    preamble.fileStarts.emplace_back(path,
                                     unit.compiler_->getSourceManager().getLocForStartOfFile(file).getRawEncoding());
  for (const Decl *each : unit.declarations_)
    preamble.declarations.push_back(writer->getDeclID(each).getRawValue());
  for (const Decl *each : index.specializations)
    preamble.specializations.push_back(writer->getDeclID(each).getRawValue());
  entry.store(std::move(preamble), {bytes.data(), bytes.size()});
}

void TranslationUnit::resumeAfterPreamble() {
  compiler_->getPreprocessor().setSkipMainFilePreamble(preamble_->bytes, /*StartOfLine=*/true);
  record_.missingHeaders = preamble_->record.missingHeaders;
  record_.inactiveRegions = preamble_->record.inactiveRegions;
  record_.userFiles = preamble_->record.userFiles;
  record_.libraryFiles = preamble_->record.libraryFiles;
  record_.lookups.merge(preamble_->record.lookups);
  signs_ = preamble_->signs;
  compiler_->getPreprocessor().setCounterValue(signs_.counter);
  restorePragmaMacros(compiler_->getPreprocessor(), signs_);
  const std::string standIn = standInFor(input_.file);
  for (InactiveRegion &region : record_.inactiveRegions)
    region.file = region.file == standIn ? input_.file : region.file;
  for (MissingInclude &missing : signs_.missingIncludes)
    missing.includer = missing.includer == standIn ? input_.file : missing.includer;

  ASTReader &reader = *compiler_->getASTReader();
  ModuleFile &module = reader.getModuleManager().getPrimaryModule();
  const SourceManager &sources = compiler_->getSourceManager();
  // Clang gives each precompiled header locations below those of the one before.
  preamble_->preludeStart = module.Imports[0]->SLocEntryBaseOffset;
  userFiles_[input_.file] = sources.getMainFileID();
  for (const auto &[path, start] : preamble_->fileStarts)
    userFiles_[path] =
        sources.getFileID(reader.TranslateSourceLocation(module, SourceLocation::getFromRawEncoding(start)));
  for (const auto &[rank, number] : llvm::enumerate(preamble_->specializations))
    preamble_->ranks[reader.getGlobalDeclID(module, LocalDeclID::get(reader, module, number)).getRawValue()] = rank;
}

void TranslationUnit::addDeclarationsOfPreamble() {
  ASTReader &reader = *compiler_->getASTReader();
  ModuleFile &module = reader.getModuleManager().getPrimaryModule();
  std::vector<Decl *> own = std::exchange(declarations_, {});
  for (const uint64_t number : preamble_->declarations)
    declarations_.push_back(reader.GetLocalDecl(module, LocalDeclID::get(reader, module, number)));
  llvm::append_range(declarations_, own);
}

size_t TranslationUnit::rankOf(const Decl &specialization) const {
  if (!specialization.isFromASTFile())
    return SIZE_MAX;
  return preamble_ ? preamble_->ranks.lookup(specialization.getGlobalID().getRawValue()) : 0;
}

} // namespace cudalint
