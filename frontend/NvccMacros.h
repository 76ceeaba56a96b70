// Shows the user's files the macros that nvcc defines, while libraries see Clang's.
//
// The C library and the toolkit's headers would take `__GNUC__` and `__NVCC__` as leave to use built-ins that Clang
// lacks. So each macro has a twin in cudalint_nvcc_macros.h, and the two change places at the edge of the user's code.
#pragma once

#include "frontend/TranslationUnit.h"

#include <clang/Lex/PPCallbacks.h>

namespace cudalint {

/// Call it when a precompiled preamble has been loaded.
void restorePragmaMacros(clang::Preprocessor &preprocessor, const ParseSigns &signs);

class NvccMacros : public clang::PPCallbacks {
public:
  /// On the host side, the user's files also lack `__CUDA_ARCH__` and its like. `sideTests` gains each place at which
  /// they use one of those. A preamble ends in the user's code, and so leaves the macros as that sees them.
  NvccMacros(const TranslationUnit &unit, Side side, std::vector<clang::SourceLocation> &sideTests, ParseSigns &signs,
             bool hasPreamble);

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason, clang::SrcMgr::CharacteristicKind, clang::FileID,
                        clang::SourceLocation) override;
  void MacroDefined(const clang::Token &name, const clang::MacroDirective *directive) override;
  void MacroExpands(const clang::Token &name, const clang::MacroDefinition &, clang::SourceRange,
                    const clang::MacroArgs *) override {
    noteUse(name);
  }
  void Defined(const clang::Token &name, const clang::MacroDefinition &, clang::SourceRange) override { noteUse(name); }
  void Ifdef(clang::SourceLocation, const clang::Token &name, const clang::MacroDefinition &) override {
    noteUse(name);
  }
  void Ifndef(clang::SourceLocation, const clang::Token &name, const clang::MacroDefinition &) override {
    noteUse(name);
  }

private:
  void noteUse(const clang::Token &name);

  const TranslationUnit &unit_;
  std::vector<clang::SourceLocation> &sideTests_;
  ParseSigns &signs_;
  std::vector<std::string> deviceMacros_, swapped_;
  bool isInUserCode_;
};

} // namespace cudalint
