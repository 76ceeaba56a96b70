#include "frontend/NvccMacros.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>

namespace cudalint {
namespace {

using namespace clang;

void setMacro(Preprocessor &preprocessor, IdentifierInfo *name, MacroInfo *definition, SourceLocation where) {
  if (definition)
    preprocessor.appendDefMacroDirective(name, definition, where);
  else
    preprocessor.appendMacroDirective(name, new (preprocessor.getPreprocessorAllocator()) UndefMacroDirective(where));
}

/// A macro's tokens must lie within its definition, so only the literal's text comes from elsewhere.
void setLiteral(Preprocessor &preprocessor, Token &token, StringRef literal) {
  const SourceLocation written = token.getLocation();
  preprocessor.CreateString(literal, token);
  token.setLocation(written);
}

} // namespace

void restorePragmaMacros(Preprocessor &preprocessor, const ParseSigns &signs) {
  for (const auto &[name, literal] : signs.pragmaMacros)
    if (MacroInfo *macro = preprocessor.getMacroInfo(preprocessor.getIdentifierInfo(name));
        macro && macro->getNumTokens() == 4 && macro->tokens()[0].getLocation() == macro->tokens()[2].getLocation())
      setLiteral(preprocessor, const_cast<Token &>(macro->tokens()[2]), literal);
}

NvccMacros::NvccMacros(const TranslationUnit &unit, Side side, std::vector<SourceLocation> &sideTests,
                       ParseSigns &signs, bool hasPreamble)
    : unit_(unit), sideTests_(sideTests), signs_(signs),
      swapped_{
          "__NVCC__", "__CUDACC_RDC__", "__CUDACC_DEVICE_ATOMIC_BUILTINS__", "__NVCC_DIAG_PRAGMA_SUPPORT__", "__GNUC__",
          "__GNUG__", "__CUDA__"},
      isInUserCode_(hasPreamble) {
  for (const std::string &macro : unit.input().flags.architectureOrDefault().deviceMacros())
    deviceMacros_.push_back(StringRef(macro).split('=').first.str());
  if (side == Side::Host)
    llvm::append_range(swapped_, deviceMacros_);
}

void NvccMacros::LexedFileChanged(FileID file, LexedFileChangeReason, SrcMgr::CharacteristicKind, FileID,
                                  SourceLocation) {
  Preprocessor &preprocessor = unit_.compiler().getPreprocessor();
  const SourceLocation start = preprocessor.getSourceManager().getLocForStartOfFile(file);
  if (unit_.isUserCode(start) == isInUserCode_)
    return;
  isInUserCode_ = !isInUserCode_;
  for (const std::string &name : swapped_) {
    IdentifierInfo *macro = preprocessor.getIdentifierInfo(name);
    IdentifierInfo *twin = preprocessor.getIdentifierInfo("CUDALINT_TWIN" + name);
    MacroInfo *shown = preprocessor.getMacroInfo(macro), *hidden = preprocessor.getMacroInfo(twin);
    if (shown == hidden)
      continue;
    setMacro(preprocessor, macro, hidden, start);
    setMacro(preprocessor, twin, shown, start);
  }
}

/// nvcc reads the preprocessor's output again, so there a macro may expand to `#pragma unroll`.
void NvccMacros::MacroDefined(const Token &name, const MacroDirective *directive) {
  const MacroInfo &written = *directive->getMacroInfo();
  const ArrayRef<Token> body = written.tokens();
  if (!written.isObjectLike() || body.size() < 3 || body[0].isNot(tok::hash) || body[1].isNot(tok::identifier) ||
      !body[1].getIdentifierInfo()->isStr("pragma"))
    return;
  Preprocessor &preprocessor = unit_.compiler().getPreprocessor();
  std::string pragma;
  for (const Token &token : body.drop_front(2))
    pragma += (token.hasLeadingSpace() ? " " : "") + preprocessor.getSpelling(token);
  std::array<Token, 4> tokens{body[0], body[0], body[0], body[0]};
  tokens[0].setKind(tok::identifier);
  tokens[0].setIdentifierInfo(preprocessor.getIdentifierInfo("_Pragma"));
  tokens[1].setKind(tok::l_paren);
  tokens[2].setKind(tok::string_literal);
  setLiteral(preprocessor, tokens[2],
             signs_.pragmaMacros[name.getIdentifierInfo()->getName().str()] = '"' + Lexer::Stringify(pragma) + '"');
  tokens[3].setKind(tok::r_paren);
  MacroInfo *macro = preprocessor.AllocateMacroInfo(written.getDefinitionLoc());
  macro->setTokens(tokens, preprocessor.getPreprocessorAllocator());
  macro->setDefinitionEndLoc(body[0].getLocation());
  setMacro(preprocessor, name.getIdentifierInfo(), macro, written.getDefinitionLoc());
}

void NvccMacros::noteUse(const Token &name) {
  if (isInUserCode_ && llvm::is_contained(deviceMacros_, name.getIdentifierInfo()->getName()))
    sideTests_.push_back(name.getLocation());
}

} // namespace cudalint
