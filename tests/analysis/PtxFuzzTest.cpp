// Mangled PTX: whatever the text, reading it ends, and gives either valid IR or assembly with a role.
#include "analysis/ptx/InlinePtx.h"

#include <gmock/gmock.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>

#include <random>

namespace cudalint::test {
namespace {

using namespace llvm;

/// Spaces part the tokens, so that they can be dropped and exchanged.
constexpr std::array kStatements{
    "mov .b32 { h , k } , $2 ;",
    "mov .b64 w , { $2 , $3 } ;",
    "cvt .s32 .s8 $0 , $2 ;",
    "mad .wide .s32 w , $2 , $5 , w ;",
    "shr .s32 $0 , $2 , 3 ;",
    "bfi .b32 $0 , $2 , $3 , 4 , ( $5 + 1 ) << 2 ;",
    "setp .lt .and .u32 p | q , $2 , %laneid , ! q ;",
    "selp .f32 $1 , 0f3F800000 , - 1.5 , p ;",
    "@ p ld .shared .v2 .s16 { h , _ } , [ $2 + $5 ] ;",
    "st .release .cta .u32 [ $4 - 8 ] , $3 ;",
    "atom .shared .cas .b32 $0 , [ $2 ] , 0 , $3 ;",
    "red .add .f32 [ $4 ] , $3 ;",
    "ldmatrix .sync .m8n8 .x2 .b16 { $0 , $1 } , [ $2 ] ;",
    "cp .async .cg .shared .global [ $2 ] , [ $4 ] , 16 ;",
    "shfl .sync .down .b32 $0 | p , $2 , 1 , 31 , -1 ;",
    "vote .sync .any .pred p , q , -1 ;",
    "bar .red .popc .u32 $0 , 0 , p ;",
    "isspacep .shared p , $4 ;",
    "fma .rn .f32 $1 , $3 , $3 , $1 ;",
    "{ here : @ ! q bra here ; } /* } */",
    "@ q bra end ; barrier .sync 0 ; // ; \n",
    "@ p trap ;",
};

class Mangler {
public:
  Mangler() {
    for (const char *statement : kStatements)
      SplitString(statement, tokens_, " ");
  }

  std::string text() {
    SmallVector<StringRef> tokens;
    for (unsigned count = 1 + below(3); count > 0; --count)
      SplitString(kStatements[below(kStatements.size())], tokens, " ");
    for (unsigned count = below(3); count > 0; --count) {
      const size_t place = below(tokens.size());
      if (const StringRef other = tokens_[below(tokens_.size())]; below(2))
        tokens[place] = below(4) ? other : "";
      else
        tokens.insert(tokens.begin() + place, other);
    }
    std::string text = ".reg .pred p, q; .reg .b16 h, k; .reg .b64 w;";
    for (const StringRef token : tokens)
      text += (token.starts_with(".") ? "" : " ") + token.str();
    text += " end:";
    if (below(8) == 0)
      text[below(text.size())] = static_cast<char>(below(256));
    return below(16) ? text : text.substr(0, below(text.size()));
  }

private:
  size_t below(size_t limit) { return random_() % limit; }

  std::mt19937 random_{1}; // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  SmallVector<StringRef> tokens_;
};

/// Whether the text was lowered. The module must be valid either way.
bool expand(LLVMContext &context, const std::string &text) {
  Module module("", context);
  IRBuilder<> ir(context);
  auto *type = FunctionType::get(StructType::get(ir.getInt32Ty(), ir.getFloatTy()),
                                 {ir.getInt32Ty(), ir.getFloatTy(), ir.getPtrTy(), ir.getInt32Ty()}, false);
  Function *caller = Function::Create(type, GlobalValue::ExternalLinkage, "caller", module);
  ir.SetInsertPoint(BasicBlock::Create(context, "", caller));
  CallInst *call = ir.CreateCall(InlineAsm::get(type, text, "=r,=f,r,f,l,n", true),
                                 SmallVector<Value *>(make_pointer_range(caller->args())));
  ir.CreateRet(call);
  expandInlinePtx(module);
  std::string problems;
  raw_string_ostream out(problems);
  EXPECT_FALSE(verifyModule(module, &out)) << text << "\n" << problems;
  if (call->isInlineAsm() && !ptx::parse(text))
    EXPECT_EQ(roleOfAssembly(*call), ptx::Role::Unknown) << text;
  return !call->isInlineAsm();
}

TEST(PtxFuzz, MangledTextGivesValidIr) {
  constexpr unsigned kTexts = 4000;
  LLVMContext context;
  Mangler mangler;
  unsigned lowered = 0;
  for (unsigned round = 0; round < kTexts && !HasFailure(); ++round)
    lowered += expand(context, mangler.text()) ? 1 : 0;
  EXPECT_THAT(lowered, testing::AllOf(testing::Gt(kTexts / 5), testing::Lt(kTexts * 4 / 5)));
}

TEST(PtxFuzz, EndlessNestingIsRefused) {
  for (const char *unit : {"(", "[", "{", "-", "1+"}) {
    std::string text = "mov.u32 $0, ";
    for (unsigned count = 0; count < 100'000; ++count)
      text += unit;
    EXPECT_FALSE(ptx::parse(text + "1;")) << unit;
  }
  EXPECT_FALSE(ptx::parse(std::string(100'000, '{')));
  EXPECT_FALSE(ptx::parse(".reg .b32 r<4000000000>;"));
}

} // namespace
} // namespace cudalint::test
