// The runtime API: exact signatures where kernels are launched or configured, and loose ones elsewhere.
#pragma once

#include "driver_types.h"
#include "library_types.h"
#include "texture_types.h"

// Clang turns <<<>>> into calls of these: the first on the host, the others in a kernel.
extern "C" {
unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem = 0, void *stream = 0);
__device__ void *cudaGetParameterBuffer(size_t alignment, size_t size);
__device__ cudaError_t cudaLaunchDevice(void *func, void *parameterBuffer, dim3 gridDim, dim3 blockDim,
                                        unsigned sharedMem, cudaStream_t stream);
}

#define CUDALINT_LAUNCH(name)                                                                                          \
  extern "C" cudaError_t name(const void *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem,            \
                              cudaStream_t stream);                                                                    \
  template <class Kernel>                                                                                              \
  cudaError_t name(Kernel *func, dim3 gridDim, dim3 blockDim, void **args, size_t sharedMem = 0,                       \
                   cudaStream_t stream = 0);
CUDALINT_LAUNCH(cudaLaunchKernel)
CUDALINT_LAUNCH(cudaLaunchCooperativeKernel)
extern "C" cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args);
template <class... Params, class... Args>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Params...), Args &&...args) {
  return {};
}

template <class Kernel> cudaError_t cudaFuncSetAttribute(Kernel *func, cudaFuncAttribute attribute, int value) {
  return {};
}
template <class Kernel> cudaError_t cudaFuncSetCacheConfig(Kernel *func, cudaFuncCache config) { return {}; }
template <class Kernel> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, Kernel *func) { return {}; }

// Programs take the addresses of these, to use them as deleters, or pass them a braced list.
extern "C" {
__host__ __device__ cudaError_t cudaFree(void *);
__host__ __device__ cudaError_t cudaStreamDestroy(cudaStream_t);
__host__ __device__ cudaError_t cudaEventDestroy(cudaEvent_t);
__host__ __device__ cudaError_t cudaGetLastError();
__host__ __device__ cudaError_t cudaPeekAtLastError();
__host__ __device__ const char *cudaGetErrorString(cudaError_t);
__host__ __device__ const char *cudaGetErrorName(cudaError_t);
cudaError_t cudaFreeHost(void *);
cudaError_t cudaDeviceSynchronize();
}

// A symbol is taken by reference, as the real functions take it: it is the variable that matters, and not its value.
template <class Symbol, class... Args> cudaError_t cudaMemcpyToSymbol(const Symbol &symbol, Args...) { return {}; }
template <class Symbol, class... Args> cudaError_t cudaMemcpyToSymbolAsync(const Symbol &symbol, Args...) { return {}; }
template <class Symbol, class... Args> cudaError_t cudaMemcpyFromSymbol(void *, const Symbol &symbol, Args...) {
  return {};
}
template <class Symbol, class... Args> cudaError_t cudaMemcpyFromSymbolAsync(void *, const Symbol &symbol, Args...) {
  return {};
}
template <class Symbol> cudaError_t cudaGetSymbolAddress(void **, const Symbol &symbol) { return {}; }
template <class Symbol> cudaError_t cudaGetSymbolSize(size_t *, const Symbol &symbol) { return {}; }

cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth);
cudaPos make_cudaPos(size_t x, size_t y, size_t z);
cudaPitchedPtr make_cudaPitchedPtr(void *pointer, size_t pitch, size_t width, size_t height);

// Kernels may call these too, or programs may give them explicit template arguments.
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMalloc)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMemcpyAsync)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMemcpy2DAsync)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMemcpy3DAsync)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMemsetAsync)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMemset2DAsync)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMemset3DAsync)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaGetDevice)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaGetDeviceCount)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaDeviceGetAttribute)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaDeviceGetLimit)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaStreamCreateWithFlags)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaStreamWaitEvent)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaEventCreateWithFlags)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaEventRecord)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaGraphLaunch)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaGraphSetConditional)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMallocHost)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaMallocManaged)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaOccupancyMaxActiveBlocksPerMultiprocessor)
CUDALINT_ANY_ARGUMENTS(cudaError_t, cudaOccupancyMaxPotentialBlockSize)

extern __cudalint::Call<cudaError_t> cudaSetDevice, cudaChooseDevice, cudaGetDeviceProperties, cudaSetDeviceFlags,
    cudaGetDeviceFlags, cudaDeviceReset, cudaDeviceSetLimit, cudaDeviceGetCacheConfig, cudaDeviceSetCacheConfig,
    cudaDeviceGetSharedMemConfig, cudaDeviceSetSharedMemConfig, cudaDeviceGetStreamPriorityRange, cudaDeviceGetPCIBusId,
    cudaDeviceGetByPCIBusId, cudaDeviceCanAccessPeer, cudaDeviceEnablePeerAccess, cudaDeviceDisablePeerAccess,
    cudaDeviceGetP2PAttribute, cudaDriverGetVersion, cudaRuntimeGetVersion, cudaGetDriverEntryPoint,
    cudaCtxResetPersistingL2Cache, cudaProfilerStart, cudaProfilerStop;

extern __cudalint::Call<cudaError_t> cudaMallocPitch, cudaMalloc3D, cudaMallocArray, cudaMalloc3DArray,
    cudaMallocMipmappedArray, cudaMallocAsync, cudaMallocFromPoolAsync, cudaFreeAsync, cudaFreeArray,
    cudaFreeMipmappedArray, cudaHostAlloc, cudaHostRegister, cudaHostUnregister, cudaHostGetDevicePointer,
    cudaHostGetFlags, cudaMemGetInfo, cudaMemAdvise, cudaMemPrefetchAsync, cudaMemRangeGetAttribute,
    cudaPointerGetAttributes, cudaDeviceGetDefaultMemPool, cudaDeviceGetMemPool, cudaDeviceSetMemPool,
    cudaMemPoolCreate, cudaMemPoolDestroy, cudaMemPoolGetAttribute, cudaMemPoolSetAttribute, cudaMemPoolTrimTo,
    cudaIpcGetMemHandle, cudaIpcOpenMemHandle, cudaIpcCloseMemHandle, cudaIpcGetEventHandle, cudaIpcOpenEventHandle;

extern __cudalint::Call<cudaError_t> cudaMemcpy, cudaMemcpy2D, cudaMemcpy3D, cudaMemcpyPeer, cudaMemcpyPeerAsync,
    cudaMemcpyToArray, cudaMemcpyToArrayAsync, cudaMemcpyFromArray, cudaMemcpy2DToArray, cudaMemcpy2DToArrayAsync,
    cudaMemcpy2DFromArray, cudaMemcpy2DFromArrayAsync, cudaMemcpy2DArrayToArray, cudaMemset, cudaMemset2D, cudaMemset3D;

extern __cudalint::Call<cudaError_t> cudaStreamCreate, cudaStreamCreateWithPriority, cudaStreamSynchronize,
    cudaStreamQuery, cudaStreamGetFlags, cudaStreamGetPriority, cudaStreamAddCallback, cudaStreamAttachMemAsync,
    cudaStreamGetAttribute, cudaStreamSetAttribute, cudaStreamBeginCapture, cudaStreamEndCapture, cudaStreamIsCapturing,
    cudaStreamGetCaptureInfo, cudaThreadExchangeStreamCaptureMode, cudaLaunchHostFunc, cudaEventCreate,
    cudaEventRecordWithFlags, cudaEventQuery, cudaEventSynchronize, cudaEventElapsedTime;

extern __cudalint::Call<cudaError_t> cudaFuncSetSharedMemConfig, cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags,
    cudaOccupancyMaxPotentialBlockSizeWithFlags, cudaOccupancyMaxPotentialBlockSizeVariableSMem,
    cudaOccupancyAvailableDynamicSMemPerBlock, cudaOccupancyMaxActiveClusters, cudaOccupancyMaxPotentialClusterSize;

extern __cudalint::Call<cudaError_t> cudaGraphCreate, cudaGraphClone, cudaGraphDestroy, cudaGraphInstantiate,
    cudaGraphInstantiateWithFlags, cudaGraphUpload, cudaGraphExecUpdate, cudaGraphExecDestroy, cudaGraphGetNodes,
    cudaGraphNodeGetType, cudaGraphAddDependencies, cudaGraphAddKernelNode, cudaGraphAddMemcpyNode,
    cudaGraphAddMemcpyNode1D, cudaGraphAddMemsetNode, cudaGraphAddHostNode, cudaGraphAddEmptyNode,
    cudaGraphAddChildGraphNode, cudaGraphKernelNodeGetParams, cudaGraphKernelNodeSetParams,
    cudaGraphExecKernelNodeSetParams, cudaGraphConditionalHandleCreate;

extern __cudalint::Call<cudaError_t> cudaCreateTextureObject, cudaDestroyTextureObject, cudaCreateSurfaceObject,
    cudaDestroySurfaceObject, cudaGetChannelDesc, cudaArrayGetInfo, cudaGetMipmappedArrayLevel,
    cudaGraphicsGLRegisterBuffer, cudaGraphicsGLRegisterImage, cudaGraphicsMapResources, cudaGraphicsUnmapResources,
    cudaGraphicsUnregisterResource, cudaGraphicsResourceSetMapFlags, cudaGraphicsResourceGetMappedPointer,
    cudaGraphicsSubResourceGetMappedArray;
