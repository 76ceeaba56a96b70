// Renames the intrinsics that Clang has for too few types, or as assembly, so that the dialect can replace them.
#pragma once

#define __ldg __cudalint_hidden_ldg
#define __ldca __cudalint_hidden_ldca
#define __ldcg __cudalint_hidden_ldcg
#define __ldcs __cudalint_hidden_ldcs
#define __ldcv __cudalint_hidden_ldcv
#define __ldlu __cudalint_hidden_ldlu
#define __stcg __cudalint_hidden_stcg
#define __stcs __cudalint_hidden_stcs
#define __stwb __cudalint_hidden_stwb
#define __stwt __cudalint_hidden_stwt
#define __shfl __cudalint_hidden_shfl
#define __shfl_up __cudalint_hidden_shfl_up
#define __shfl_down __cudalint_hidden_shfl_down
#define __shfl_xor __cudalint_hidden_shfl_xor
#define __all __cudalint_hidden_all
#define __any __cudalint_hidden_any
#define __ballot __cudalint_hidden_ballot
#define __funnelshift_l __cudalint_hidden_funnelshift_l
#define __funnelshift_lc __cudalint_hidden_funnelshift_lc
#define __funnelshift_r __cudalint_hidden_funnelshift_r
#define __funnelshift_rc __cudalint_hidden_funnelshift_rc
