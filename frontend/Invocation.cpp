#include "frontend/Invocation.h"

#include "core/Files.h"
#include "frontend/Checksums.h"

#include <clang/AST/Attr.h>
#include <clang/Driver/CreateInvocationFromArgs.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendActions.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/LockFileManager.h>

namespace cudalint {
namespace {

using namespace clang;
using Arguments = std::vector<std::string>;

constexpr const char *kWordsExtension = ".words";

/// Everything that the prelude's meaning depends on, but for the user's macros.
Arguments preludeArguments(const CompileFlags &flags, const Environment &environment) {
  const std::string headers = realPathOf(environment.resources + "/headers");
  const std::string standard =
      flags.standard.empty() || StringRef(flags.standard).ends_with("03") ? kDefaultStandard.str() : flags.standard;
  Arguments arguments{
      "clang++", "-x", "cuda", "--cuda-device-only", "-nocudalib", "-nocudainc", "--cuda-path=/nonexistent",
      "-fsyntax-only", "--cuda-gpu-arch=" + flags.architectureOrDefault().nameForClang(), "--cuda-feature=+ptx88",
      "-std=" + standard, "-resource-dir", environment.resources,
      // Without a version Clang looks for the launch function of CUDA 9.1.
      "-Xclang", "-target-sdk-version=12.9", "-ferror-limit=0", "-Wno-everything", "-fno-spell-checking",
      // A pragma could otherwise turn a warning into an error.
      "-w",
      // The toolkit would use this feature, whose types Clang does not read back whole from a precompiled header.
      "-U__cpp_pack_indexing"};
  if (flags.usesFastMath)
    arguments.emplace_back("-fgpu-approx-transcendentals");
  if (flags.isRelocatable)
    arguments.emplace_back("-fgpu-rdc");
  if (environment.toolkit.empty())
    arguments.push_back("-isystem" + headers + "/builtin");
  else if (environment.toolkitHeaders != "/usr/include")
    llvm::append_values(arguments, "-isystem" + environment.toolkitHeaders,
                        "-isystem" + environment.toolkitHeaders + "/cccl");
  arguments.push_back("-isystem" + headers + "/dialect");
  for (const std::string &macro : flags.architectureOrDefault().deviceMacros())
    arguments.push_back("-D" + macro);
  return arguments;
}

Arguments preludeHeaders(Prelude prelude, const Environment &environment) {
  Arguments headers{"-include", environment.toolkit.empty() ? "cudalint_builtin.h" : "cudalint_toolkit.h"};
  if (prelude == Prelude::Minimal)
    headers.emplace_back("-DCUDALINT_NO_TEXTURE_REFERENCES");
  else
    llvm::append_values(headers, "-include", "cudalint_common.h");
  if (prelude == Prelude::Algorithms)
    llvm::append_values(headers, "-include", "cudalint_algorithms.h");
  return headers;
}

bool isToolkit(const std::string &folder) { return llvm::sys::fs::exists(folder + "/cuda_runtime_api.h"); }

std::string standIns(const Environment &environment) {
  return "-idirafter" + realPathOf(environment.resources + "/headers/standins");
}

llvm::Expected<std::shared_ptr<CompilerInvocation>> create(const Arguments &arguments) {
  DiagnosticOptions options;
  TextDiagnosticBuffer problems;
  CreateInvocationOptions creation;
  creation.Diags = CompilerInstance::createDiagnostics(*llvm::vfs::getRealFileSystem(), options, &problems,
                                                       /*ShouldOwnClient=*/false);
  std::shared_ptr<CompilerInvocation> invocation = createInvocation(
      llvm::to_vector(llvm::map_range(arguments, [](const std::string &each) { return each.c_str(); })), creation);
  if (!invocation || problems.err_begin() != problems.err_end())
    return llvm::createStringError("bad compiler flags: " +
                                   (problems.err_begin() != problems.err_end() ? problems.err_begin()->second : ""));
  // A toolkit that was copied there would mix with the chosen one, or with the built-in headers.
  std::erase_if(invocation->getHeaderSearchOpts().UserEntries, [](const HeaderSearchOptions::Entry &entry) {
    return entry.Path == "/usr/local/include" && entry.Group == frontend::System && isToolkit(entry.Path);
  });
  invocation->getFrontendOpts().SkipFunctionBodies = true;
  invocation->getDiagnosticOpts().ShowCarets = false;
  invocation->getPreprocessorOpts().AllowPCHWithCompilerErrors = true;
  invocation->getPreprocessorOpts().DisablePCHOrModuleValidation = DisableValidationForModuleKind::PCH;
  return invocation;
}

class PrecompileAction : public GeneratePCHAction {
  class Consumer : public MultiplexConsumer {
  public:
    using MultiplexConsumer::MultiplexConsumer;
    bool shouldSkipFunctionBody(Decl *function) override { return !mayRunOnDevice(*function); }
    void InitializeSema(Sema &sema) override {
      sema_ = &sema;
      MultiplexConsumer::InitializeSema(sema);
    }
    /// Every parse would otherwise end by loading all of the prelude's functions, only to look for warnings in them.
    void HandleTranslationUnit(ASTContext &context) override {
      sema_->DeclsToCheckForDeferredDiags.clear();
      sema_->UnusedFileScopedDecls.erase(sema_->UnusedFileScopedDecls.begin(nullptr, /*LocalOnly=*/true),
                                         sema_->UnusedFileScopedDecls.end());
      MultiplexConsumer::HandleTranslationUnit(context);
    }

  private:
    Sema *sema_ = nullptr;
  };

public:
  std::string words = "\n"; ///< Each identifier that the preprocessor read, and a line feed after it.

protected:
  void EndSourceFileAction() override {
    for (const auto &identifier : getCompilerInstance().getPreprocessor().getIdentifierTable())
      words.append(identifier.getKey()).push_back('\n');
    GeneratePCHAction::EndSourceFileAction();
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef file) override {
    std::unique_ptr<ASTConsumer> writer = GeneratePCHAction::CreateASTConsumer(compiler, file);
    return writer ? std::make_unique<Consumer>(std::move(writer)) : nullptr;
  }
};

void precompile(Arguments arguments, const std::string &output, const Environment &environment) {
  // Clang reopens the main file of a precompiled header, so it is one that is always there.
  llvm::append_values(arguments, standIns(environment),
                      realPathOf(environment.resources + "/headers/dialect/cudalint_empty.h"));
  llvm::Expected<std::shared_ptr<CompilerInvocation>> invocation = create(arguments);
  if (!invocation)
    return llvm::consumeError(invocation.takeError());
  (*invocation)->getFrontendOpts().OutputFile = output;
  (*invocation)->getFrontendOpts().ProgramAction = frontend::GeneratePCH;
  (*invocation)->getLangOpts().PCHInstantiateTemplates = true;
  CompilerInstance compiler(*invocation);
  compiler.createVirtualFileSystem();
  compiler.createDiagnostics(new IgnoringDiagConsumer);
  PrecompileAction action;
  compiler.ExecuteAction(action);
  llvm::consumeError(writeWholeFile(output + kWordsExtension, action.words));
}

/// The path of the precompiled prelude, or an empty string where none can be kept.
std::string precompiledPrelude(const Arguments &arguments, const Environment &environment) {
  if (environment.cache.empty() || llvm::sys::fs::create_directories(environment.cache))
    return "";
  const std::string key =
      llvm::join(arguments, "\n") + stampOf("/usr/include") + stampOf("/usr/include/c++") + environment.buildId;
  std::string path = cacheEntry(environment.cache, key) + ".pch";
  if (matchesChecksum(path))
    return path;
  llvm::LockFileManager lock(path);
  const std::optional<bool> isOwner = llvm::expectedToOptional(lock.tryLock());
  if (isOwner == true && !matchesChecksum(path) && !llvm::sys::fs::remove(path)) {
    precompile(arguments, path, environment);
    writeChecksum(path);
  } else if (isOwner == false) {
    std::ignore = lock.waitForUnlockFor(std::chrono::seconds(60));
  }
  return matchesChecksum(path) ? path : "";
}

/// Of a flag such as `-DTILE=32` or `-UNDEBUG`.
StringRef macroNameOf(StringRef flag) {
  return flag.drop_front(2).ltrim().take_until([](char c) { return c == '=' || c == '('; });
}

/// The prelude for only those of the macros that its headers read, so that files which differ in others can share it.
std::string sharedPrelude(const Arguments &arguments, ArrayRef<std::string> macros, const Environment &environment) {
  // To start with the likely ones spares a prelude that would only show that they are read.
  std::set<StringRef> read;
  for (const StringRef name : llvm::map_range(macros, macroNameOf))
    if (llvm::is_contained({"", "NDEBUG", "CUDA", "THRUST", "CUB", "CCCL"}, name.split('_').first))
      read.insert(name);
  while (true) {
    Arguments own = arguments;
    llvm::copy_if(macros, std::back_inserter(own), [&](StringRef flag) { return read.contains(macroNameOf(flag)); });
    const size_t known = read.size();
    const std::string path = precompiledPrelude(own, environment);
    if (path.empty() || own.size() == arguments.size() + macros.size())
      return path;
    const auto words = llvm::MemoryBuffer::getFile(path + kWordsExtension);
    for (const StringRef name : llvm::map_range(macros, macroNameOf))
      if (!words || (*words)->getBuffer().contains(("\n" + name + "\n").str()))
        read.insert(name);
    if (read.size() == known)
      return path;
  }
}

} // namespace

bool mayRunOnDevice(const Decl &function) {
  const Decl *declared = function.getAsFunction();
  return !declared || declared->hasAttr<CUDADeviceAttr>();
}

llvm::Expected<std::shared_ptr<CompilerInvocation>> invocationFor(const std::string &file, const CompileFlags &flags,
                                                                  Prelude prelude, const Environment &environment) {
  const Arguments base = preludeArguments(flags, environment);
  Arguments arguments = base;
  llvm::append_range(arguments, preludeHeaders(prelude, environment));
  if (const std::string precompiled = sharedPrelude(arguments, flags.macros, environment); !precompiled.empty()) {
    arguments = base;
    llvm::append_values(arguments, "-include-pch", precompiled);
  }
  llvm::append_range(arguments, flags.macros);
  // Another toolkit's headers would not fit the prelude.
  for (const auto &[option, folders] : {std::pair{"-I", &flags.includeFolders},
                                        {"-isystem", &flags.systemFolders},
                                        {"-idirafter", &flags.guessedFolders}})
    for (const std::string &folder : *folders)
      arguments.push_back((isToolkit(folder) ? "-idirafter" : option) + folder);
  for (const std::string &header : flags.forcedIncludes)
    llvm::append_values(arguments, "-include", header);
  llvm::append_values(arguments, standIns(environment), "--", file);
  return create(arguments);
}

} // namespace cudalint
