#include "validation/planning/DeadCode.h"

#include "frontend/UnitIndex.h"
#include "rewrite/EditList.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>

namespace cudalint {
namespace {

using namespace clang;

/// Finds the function or variable at a place. In a template it takes an instantiation, where reads are explicit.
class DeclarationFinder : public DynamicRecursiveASTVisitor {
public:
  DeclarationFinder(const TranslationUnit &unit, const SourcePlace &place) : unit_(unit), place_(place) {
    ShouldVisitTemplateInstantiations = true;
    for (Decl *declaration : unit.userDeclarations())
      if (!found)
        TraverseDecl(declaration);
  }

  bool VisitDeclaratorDecl(DeclaratorDecl *declaration) override {
    if (isa<FunctionDecl, VarDecl>(declaration) && !declaration->isTemplated() &&
        unit_.placeOf(declaration->getLocation()) == place_)
      found = declaration;
    return !found;
  }

  const Decl *found = nullptr;

private:
  const TranslationUnit &unit_;
  const SourcePlace &place_;
};

/// How often a statement names a variable, and how often only to read it.
struct Mentions {
  unsigned all = 0, reads = 0;

  Mentions(const Stmt &statement, const VarDecl &variable) {
    const auto isIt = [&](const Stmt *each) {
      const auto *reference = dyn_cast<DeclRefExpr>(each);
      return reference && reference->getDecl() == &variable;
    };
    forEachStatement(&statement, [&](const Stmt &each) {
      const auto *cast = dyn_cast<ImplicitCastExpr>(&each);
      all += isIt(&each) ? 1 : 0;
      reads += cast && cast->getCastKind() == CK_LValueToRValue && isIt(cast->getSubExpr()->IgnoreParens()) ? 1 : 0;
    });
  }
  bool mayChange() const { return all > reads; }
};

bool isLoop(const Stmt &statement) { return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement); }

class DeadCodeEditor {
public:
  DeadCodeEditor(const TranslationUnit &unit, const Stmt &body)
      : unit_(unit), sources_(unit.context().getSourceManager()), body_(body) {}

  /// Keeps `only`, or else each variable that is updated or never read: results end in those.
  std::vector<Edit> keeping(const VarDecl *only) const {
    std::vector<Edit> edits;
    forEachStatement(&body_, [&](const Stmt &block) {
      if (!isa<CompoundStmt>(block))
        return;
      for (const DeclStmt *statement : llvm::map_range(block.children(), llvm::DynCastTo<DeclStmt>))
        if (std::optional<Edit> edit = statement ? editOver(*statement) : std::nullopt) {
          edit = {edit->file, edit->offset + edit->length, 0, ""};
          for (const Decl *declaration : statement->decls())
            if (const auto *variable = dyn_cast<VarDecl>(declaration);
                variable && (only ? variable == only : holdsResult(*variable)))
              edit->text += keeperOf(*variable);
          if (!edit->text.empty())
            edits.push_back(*edit);
        }
    });
    return edits;
  }

  /// Empties the statements that may change the variable, or the outermost loops that hold them.
  void remove(const Stmt &statement, const VarDecl &variable, bool takesLoops, std::vector<Edit> &edits) const {
    if (isa<DeclStmt>(statement) || !Mentions(statement, variable).mayChange())
      return;
    const auto *attributed = dyn_cast<AttributedStmt>(&statement);
    const bool isWholeLoop = takesLoops && isLoop(attributed ? *attributed->getSubStmt() : statement) &&
                             sources_.isBeforeInTranslationUnit(variable.getLocation(), statement.getBeginLoc());
    if (isWholeLoop || isa<Expr>(statement)) {
      if (std::optional<Edit> edit = editOver(attributed ? *attributed->getSubStmt() : statement)) {
        // A loop stays a loop, since a pragma may stand before it.
        edit->text = isWholeLoop ? "for (; false;) {}" : "{}";
        edits.push_back(*edit);
      }
      return;
    }
    for (const Stmt *child : statement.children())
      if (child && (!isa<Expr>(child) || isBodyOf(*child, statement)))
        remove(*child, variable, takesLoops, edits);
  }

private:
  static bool isBodyOf(const Stmt &child, const Stmt &parent) {
    if (const auto *branch = dyn_cast<IfStmt>(&parent))
      return &child == branch->getThen() || &child == branch->getElse();
    if (const auto *loop = dyn_cast<DoStmt>(&parent))
      return &child == loop->getBody();
    return isa<CompoundStmt>(parent) || (isLoop(parent) && &child == llvm::to_vector(parent.children()).back());
  }

  bool holdsResult(const VarDecl &variable) const {
    const Mentions mentions(body_, variable);
    return !variable.getType()->isPointerType() && !variable.getType()->isReferenceType() &&
           !variable.getName().empty() && (mentions.mayChange() || mentions.all == 0);
  }

  static std::string keeperOf(const VarDecl &variable) {
    const std::string name = variable.getNameAsString();
    return " auto &&cudalint_kept_" + name + " = cudalint_keeping<" +
           (variable.hasAttr<CUDASharedAttr>() ? "true" : "false") + ">(" + name +
           (variable.getType()->isIncompleteArrayType() ? "[threadIdx.x]);" : ");");
  }

  /// Covers the statement with its semicolon. For one in a macro, that is the whole use of the macro.
  std::optional<Edit> editOver(const Stmt &statement) const {
    const LangOptions &language = unit_.context().getLangOpts();
    const CharSourceRange range = sources_.getExpansionRange(statement.getSourceRange());
    SourceLocation last = range.getEnd();
    if (const std::optional<Token> next = Lexer::findNextToken(last, sources_, language); next && next->is(tok::semi))
      last = next->getLocation();
    const SourcePlace place = unit_.placeOf(range.getBegin());
    if (!place.line || !sources_.isWrittenInSameFile(range.getBegin(), last))
      return std::nullopt;
    const unsigned begin = sources_.getFileOffset(range.getBegin());
    return Edit{place.file, begin,
                sources_.getFileOffset(last) + Lexer::MeasureTokenLength(last, sources_, language) - begin};
  }

  const TranslationUnit &unit_;
  const SourceManager &sources_;
  const Stmt &body_;
};

} // namespace

DeadCodeEdits editDeadCode(const TranslationUnit &unit, const Finding &finding) {
  const Decl *declaration = DeclarationFinder(unit, finding.place).found;
  const auto *variable = dyn_cast_or_null<VarDecl>(declaration);
  const auto *function =
      variable ? dyn_cast_or_null<FunctionDecl>(variable->getParentFunctionOrMethod(/*LexicalParent=*/true))
               : dyn_cast_or_null<FunctionDecl>(declaration);
  if (!function || !function->getBody())
    return {};
  const DeadCodeEditor editor(unit, *function->getBody());
  DeadCodeEdits edits{.keeping = editor.keeping(variable)};
  if (variable) {
    editor.remove(*function->getBody(), *variable, /*takesLoops=*/false, edits.withoutStatements);
    editor.remove(*function->getBody(), *variable, /*takesLoops=*/true, edits.withoutLoops);
  }
  return edits;
}

std::vector<Edit> editToOnePass(const TranslationUnit &unit, const SourcePlace &place) {
  const UnitIndex index(unit);
  std::vector<const FunctionDecl *> functions(index.deviceFunctions.begin(), index.deviceFunctions.end());
  for (const KernelDefinition &kernel : index.kernels)
    functions.push_back(kernel.written);
  const Stmt *body = nullptr;
  for (const FunctionDecl *function : functions)
    forEachStatement(function->getBody(), [&](const Stmt &statement) {
      const Stmt *own = isa<ForStmt, WhileStmt>(statement) ? llvm::to_vector(statement.children()).back() : nullptr;
      if (own && unit.placeOf(own->getBeginLoc()) <= place && place <= unit.placeOf(own->getEndLoc()))
        body = own;
    });
  EditList edits(unit);
  if (body) {
    const Span span = edits.spanOfStatement(*body);
    edits.replace(span.atBegin(), "{ ");
    edits.replace(span.atEnd(), " break; }");
  }
  return edits.refusal().empty() ? edits.finish() : std::vector<Edit>();
}

} // namespace cudalint
