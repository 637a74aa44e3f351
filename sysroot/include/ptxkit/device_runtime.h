// The part of the runtime API that kernels can call, under -rdc=true. CUDA Programming Guide, "CUDA Dynamic Parallelism".
#pragma once

extern "C" {
__device__ void *cudaGetParameterBuffer(size_t __alignment, size_t __size);
__device__ cudaError_t cudaLaunchDevice(void *__kernel, void *__parameters, dim3 __grid, dim3 __block,
                                        unsigned __shared_bytes, cudaStream_t __stream);
// The driver supplies this one, so it needs no -rdc=true.
__device__ void cudaGraphSetConditional(cudaGraphConditionalHandle __handle, unsigned __value);
// Thrust 1 names this. Kernels cannot wait for others, so one that does call it fails to link.
__device__ cudaError_t __cudaDeviceSynchronizeDeprecationAvoidance(void);
}

#ifndef cudaStreamTailLaunch
#define cudaStreamTailLaunch ((cudaStream_t)0x3)
#define cudaStreamFireAndForget ((cudaStream_t)0x4)
#endif

#ifdef __CUDACC_RDC__
extern "C" {
__device__ cudaError_t cudaGetLastError(void);
__device__ cudaError_t cudaPeekAtLastError(void);
}

// Each new stream is the block's own default stream. That orders all its launches, so events have nothing to do.
__PTXKIT_DEVICE cudaError_t cudaStreamCreateWithFlags(cudaStream_t *__stream, unsigned __flags) {
  *__stream = 0;
  return __flags == cudaStreamNonBlocking ? cudaSuccess : cudaErrorInvalidValue;
}
__PTXKIT_DEVICE cudaError_t cudaEventCreateWithFlags(cudaEvent_t *__event, unsigned __flags) {
  *__event = 0;
  return __flags == cudaEventDisableTiming ? cudaSuccess : cudaErrorInvalidValue;
}
__PTXKIT_DEVICE cudaError_t cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
__PTXKIT_DEVICE cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }
__PTXKIT_DEVICE cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t = 0) { return cudaSuccess; }
__PTXKIT_DEVICE cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned = 0) { return cudaSuccess; }

template <class __T> __PTXKIT_DEVICE cudaError_t cudaMalloc(__T **__address, size_t __size) {
  *__address = (__T *)malloc(__size);
  return *__address || !__size ? cudaSuccess : cudaErrorMemoryAllocation;
}
__PTXKIT_DEVICE cudaError_t cudaFree(void *__address) {
  free(__address);
  return cudaSuccess;
}

#define __PTXKIT_DEVICE_ERRORS(X)                                                                     \
  X(cudaSuccess, "no error") X(cudaErrorInvalidValue, "invalid argument")                             \
  X(cudaErrorMemoryAllocation, "out of memory") X(cudaErrorNotSupported, "operation not supported")   \
  X(cudaErrorInvalidConfiguration, "invalid configuration argument")                                  \
  X(cudaErrorInvalidDeviceFunction, "invalid device function")                                        \
  X(cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy")
#define __PTXKIT_NAME(code, text) __error == code ? #code :
#define __PTXKIT_TEXT(code, text) __error == code ? text :
__PTXKIT_DEVICE const char *cudaGetErrorName(cudaError_t __error) {
  return __PTXKIT_DEVICE_ERRORS(__PTXKIT_NAME) "unrecognized error code";
}
__PTXKIT_DEVICE const char *cudaGetErrorString(cudaError_t __error) {
  return __PTXKIT_DEVICE_ERRORS(__PTXKIT_TEXT) "unrecognized error code";
}
#undef __PTXKIT_TEXT
#undef __PTXKIT_NAME
#undef __PTXKIT_DEVICE_ERRORS

// A copy or a fill is a launch of a kernel. These are templates, so that only a file which uses them has that kernel.
struct __ptxkit_transfer {
  char *__to;
  const char *__from;
  size_t __size;
  int __value;
};
template <class __T> static __attribute__((global)) void __ptxkit_carry_out(__T __job) {
  for (size_t __at = threadIdx.x; __at < __job.__size; __at += blockDim.x)
    __job.__to[__at] = __job.__from ? __job.__from[__at] : (char)__job.__value;
}
// Device code may name a kernel only by way of a constant.
template <class __T> struct __ptxkit_transfer_kernel {
  static constexpr void (*__address)(__T) = __ptxkit_carry_out<__T>;
};
template <class __T> __PTXKIT_DEVICE cudaError_t __ptxkit_queue(__T __job, cudaStream_t __stream) {
  __T *__buffer = (__T *)cudaGetParameterBuffer(alignof(__T), sizeof(__T));
  if (!__buffer) return cudaErrorMemoryAllocation;
  *__buffer = __job;
  return cudaLaunchDevice((void *)__ptxkit_transfer_kernel<__T>::__address, __buffer, 1, 256, 0, __stream);
}
template <class __T = __ptxkit_transfer>
__PTXKIT_DEVICE cudaError_t cudaMemcpyAsync(void *__to, const void *__from, size_t __size, cudaMemcpyKind __kind,
                                            cudaStream_t __stream = 0) {
  if (__kind != cudaMemcpyDeviceToDevice && __kind != cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
  if (__size && !__from) return cudaErrorInvalidValue;
  return __ptxkit_queue(__T{(char *)__to, (const char *)__from, __size, 0}, __stream);
}
template <class __T = __ptxkit_transfer>
__PTXKIT_DEVICE cudaError_t cudaMemsetAsync(void *__to, int __value, size_t __size, cudaStream_t __stream = 0) {
  return __ptxkit_queue(__T{(char *)__to, 0, __size, __value}, __stream);
}
#endif
