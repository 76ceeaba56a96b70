#include "checks/fixes/SharedSpace.h"

#include "rewrite/BufferUses.h"
#include "rewrite/OtherBuilds.h"
#include "rewrite/Ranges.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/TypeLoc.h>

namespace cudalint {
namespace {

using namespace clang;

/// That of a tensor copy, which is the most that any instruction needs.
constexpr uint64_t kStrictestAlignment = 128;
constexpr uint64_t kVectorBytes = 16;

uint64_t alignmentOf(const VarDecl &variable) { return variable.getASTContext().getDeclAlign(&variable).getQuantity(); }

/// The alignment that the variable's uses need, if its declaration does not ask for it. Otherwise 1.
uint64_t luckyAlignmentOf(const KernelSyntax &syntax, const VarDecl &variable) {
  uint64_t needed =
      variable.getType()->isArrayType() && isInInactiveCode(syntax.words(), variable.getName()) ? kVectorBytes : 1;
  for (const ArrayUse &use : usesOfBuffer(syntax, variable))
    needed = std::max(needed, use.isLost && alignmentOf(variable) < kVectorBytes ? kStrictestAlignment : use.alignment);
  return needed > alignmentOf(variable) ? needed : 1;
}

/// How much another build or instantiation may change a variable's size.
enum class Leeway : uint8_t { None, ElementType, Any };

Leeway leewayOf(const User &user, const VarDecl &variable) {
  const SourceWords &words = user.syntax->words();
  const auto *function = dyn_cast<FunctionDecl>(variable.getDeclContext());
  const FunctionDecl *pattern = function ? function->getTemplateInstantiationPattern() : nullptr;
  QualType written = variable.getType();
  if (pattern && (user.kernel->isGuessed || mayBeUsedOtherwise(*user.syntax)))
    forEachStatement(pattern->getBody(), [&](const Stmt &statement) {
      for (const Decl *each : isa<DeclStmt>(statement) ? cast<DeclStmt>(statement).getDeclGroup() : DeclGroupRef())
        written = each->getLocation() == variable.getLocation() ? cast<VarDecl>(each)->getType() : written;
    });
  for (QualType type = written; type->isArrayType(); type = type->getAsArrayTypeUnsafe()->getElementType())
    if (type->isDependentSizedArrayType())
      return Leeway::Any;
  TypeLoc element = variable.getTypeSourceInfo()->getTypeLoc();
  while (const auto array = element.getUnqualifiedLoc().getAsAdjusted<ArrayTypeLoc>()) {
    if (mayChange(words, array.getBracketsRange()))
      return Leeway::Any;
    element = array.getElementLoc();
  }
  if (!written->isDependentType() && !mayChange(words, element.getSourceRange()))
    return Leeway::None;
  return element.getType()->isScalarType() ? Leeway::ElementType : Leeway::Any;
}

/// The most that its size may be multiplied by, where its elements become the widest vectors.
uint64_t widestScaleOf(const VarDecl &variable) {
  const ASTContext &context = variable.getASTContext();
  return llvm::divideCeil(kVectorBytes,
                          context.getTypeSizeInChars(context.getBaseElementType(variable.getType())).getQuantity());
}

} // namespace

uint64_t bytesOf(const VarDecl &variable) {
  const QualType type = variable.getType();
  return type->isIncompleteType() ? 0 : variable.getASTContext().getTypeSizeInChars(type).getQuantity();
}

const SharedDeclaration *declarationOf(const User &user, const VarDecl &variable) {
  const std::vector<SharedDeclaration> &all = user.instantiation->source.buffers;
  const auto found = llvm::find_if(all, [&](const SharedDeclaration &each) {
    return each.place == user.syntax->unit().placeOf(variable.getLocation());
  });
  return found == all.end() ? nullptr : &*found;
}

bool SharedSpace::inactiveCodeAddsMemory(const KernelSyntax &syntax) {
  Words inactive;
  for (const FunctionDecl *function : syntax.functions())
    llvm::copy_if(syntax.words().in(function->getSourceRange()), std::back_inserter(inactive),
                  [](const Word *word) { return word->isInactive; });
  const auto [entry, isNew] = addsMemory_.try_emplace(inactive);
  if (isNew)
    entry->second = hasWord(syntax.words().expand(inactive, SourceWords::Expansion::Declarations), "__shared__");
  return entry->second;
}

SharedSpace::Block SharedSpace::blockOf(const User &user, const VarDecl &buffer) {
  const KernelSyntax &syntax = *user.syntax;
  Block block{declarationOf(user, buffer)};
  uint64_t total = 0, widest = 0, copies = 0;
  bool hasDynamic = false;
  for (const VarDecl *variable : syntax.sharedVariables()) {
    total += llvm::alignTo(bytesOf(*variable), std::max(alignmentOf(*variable), kVectorBytes));
    hasDynamic |= variable->hasExternalStorage();
    block.luckyAlignment = std::max(block.luckyAlignment, luckyAlignmentOf(syntax, *variable));
    const Leeway leeway = leewayOf(user, *variable);
    const uint64_t scale = leeway == Leeway::ElementType ? widestScaleOf(*variable) : 1;
    widest += bytesOf(*variable) * (scale - 1);
    block.isRoomOpen |= leeway == Leeway::Any;
    if (variable->getLocation() == buffer.getLocation()) {
      block.bufferBytes = bytesOf(*variable);
      block.widestScale = static_cast<int64_t>(scale);
      ++copies;
    }
  }
  for (const VarDecl *variable : syntax.sharedVariables())
    block.hasOddSize |= syntax.sharedVariables().size() > 1 && bytesOf(*variable) % block.luckyAlignment != 0;

  block.room = kUsualSharedBytes - static_cast<int64_t>(total);
  const int64_t staticRoom = block.room;
  for (const Launch &launch : user.launches) {
    const auto dynamic = static_cast<int64_t>(launch.dynamicSharedBytes.value_or(0));
    // A launch that is past the usual limit has opted in to one that is not in view.
    block.isRoomOpen |= !launch.dynamicSharedBytes || dynamic > staticRoom;
    block.room = dynamic > staticRoom ? block.room : std::min(block.room, staticRoom - dynamic);
  }
  block.widestRoom = block.room - static_cast<int64_t>(widest);
  block.isRoomOpen |=
      copies > 1 || inactiveCodeAddsMemory(syntax) || syntax.callsOtherFiles() || !user.kernel->problem.empty() ||
      (hasDynamic && (user.launches.empty() || mayBeUsedOtherwise(syntax) || mayBeLaunchedByAddress(syntax)));
  block.isCooperative = llvm::any_of(syntax.functions(), [&](const FunctionDecl *function) {
    return hasWord(syntax.words().in(function->getSourceRange()), "this_grid");
  });
  return block;
}

SharedSpace::SharedSpace(UnitSyntax &unit, const VarDecl &buffer) {
  for (const User *user : unit.usersOf(buffer)) {
    if (const Block block = blockOf(*user, buffer); block.buffer)
      blocks_.push_back(block);
    for (const DeclRefExpr *use : user->syntax->usesOf(buffer))
      hasUnseenUser_ = hasUnseenUser_ || unit.unseenCallOf(user->syntax->functionOf(*use)).isValid();
  }
}

bool SharedSpace::allows(Growth growth) const {
  return llvm::all_of(blocks_, [&](const Block &block) {
    const int64_t bytes = growth(*block.buffer, block.bufferBytes);
    return bytes <= 0 || (static_cast<int64_t>(llvm::alignTo(bytes, kVectorBytes)) <= block.room &&
                          bytes % static_cast<int64_t>(block.luckyAlignment) == 0);
  });
}

void SharedSpace::addConditions(Growth growth, EditList &edits) const {
  for (const Block &block : blocks_) {
    const int64_t bytes = growth(*block.buffer, block.bufferBytes);
    if (bytes > 0 && (block.isRoomOpen || hasUnseenUser_ || bytes * block.widestScale > block.widestRoom))
      edits.require("every kernel, build and launch that has '" + block.buffer->name +
                    "' stays within its limit of shared memory");
    if (bytes > 0 && block.isCooperative)
      edits.require("all blocks of a cooperative launch still fit on the GPU at once");
    if (bytes != 0 &&
        (hasUnseenUser_ || (block.luckyAlignment > 1 && (block.hasOddSize || block.isRoomOpen ||
                                                         bytes % static_cast<int64_t>(block.luckyAlignment)))))
      edits.require("each shared variable is declared with the alignment that its accesses need");
  }
}

} // namespace cudalint
