// Compiles only if the observer's own declarations match those of the toolkit.
#include "observer/Abi.h"

#include <cupti.h>

using namespace cudalint::observer;

#define SAME_PLACE(Ours, ours, Theirs, theirs) static_assert(offsetof(Ours, ours) == offsetof(Theirs, theirs))
#define SAME_CALL(ours, name)                                                                                          \
  static_assert(ours.plain == CUPTI_DRIVER_TRACE_CBID_##name && ours.perThread == CUPTI_DRIVER_TRACE_CBID_##name##_ptsz)

SAME_CALL(kLaunch, cuLaunchKernel);
SAME_CALL(kLaunchCooperative, cuLaunchCooperativeKernel);
SAME_CALL(kLaunchEx, cuLaunchKernelEx);
SAME_CALL(kBeginCapture, cuStreamBeginCapture_v2);
SAME_CALL(kBeginCaptureToGraph, cuStreamBeginCaptureToGraph);
SAME_CALL(kEndCapture, cuStreamEndCapture);
static_assert(kDriverDomain == CUPTI_CB_DOMAIN_DRIVER_API && kResourceDomain == CUPTI_CB_DOMAIN_RESOURCE);
static_assert(kModuleLoaded == CUPTI_CBID_RESOURCE_MODULE_LOADED && kEnter == CUPTI_API_ENTER);
static_assert(kConcurrentKernel == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
static_assert(kForcedFlush == CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
static_assert(kInvalidValue == CUDA_ERROR_INVALID_VALUE && kNotReady == CUDA_ERROR_NOT_READY);
static_assert(kClusterAttribute == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
static_assert(kRangeStartAttribute == CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
static_assert(kRangeSizeAttribute == CU_POINTER_ATTRIBUTE_RANGE_SIZE);
static_assert(kBufferPointerKey == CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT && kNonBlockingStream == CU_STREAM_NON_BLOCKING);

SAME_PLACE(CallbackData, result, CUpti_CallbackData, functionReturnValue);
SAME_PLACE(CallbackData, symbol, CUpti_CallbackData, symbolName);
SAME_PLACE(ResourceData, module, CUpti_ResourceData, resourceDescriptor);
SAME_PLACE(LoadedModule, cubin, CUpti_ModuleResourceData, pCubin);
SAME_PLACE(KernelActivity, start, CUpti_ActivityKernel9, start);
SAME_PLACE(KernelActivity, grid, CUpti_ActivityKernel9, gridX);
SAME_PLACE(KernelActivity, dynamicSharedBytes, CUpti_ActivityKernel9, dynamicSharedMemory);
SAME_PLACE(KernelActivity, symbol, CUpti_ActivityKernel9, name);
SAME_PLACE(KernelActivity, graphNode, CUpti_ActivityKernel9, graphNodeId);
SAME_PLACE(LaunchParameters, extra, cuLaunchKernel_params, extra);
SAME_PLACE(LaunchParameters, arguments, cuLaunchCooperativeKernel_params, kernelParams);
SAME_PLACE(LaunchExParameters, extra, cuLaunchKernelEx_params, extra);
SAME_PLACE(LaunchConfiguration, attributeCount, CUlaunchConfig, numAttrs);
SAME_PLACE(LaunchAttribute, value, CUlaunchAttribute, value);
static_assert(sizeof(LaunchAttribute) == sizeof(CUlaunchAttribute));
