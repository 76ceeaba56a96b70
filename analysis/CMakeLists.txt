cudalint_library(analysis USES core PRECOMPILE <llvm/Analysis/LoopInfo.h> <llvm/Analysis/PostDominators.h>
                 <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <deque> <map> <set>)
