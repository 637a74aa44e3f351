// What HIP's kernel language has beyond CUDA's. Its functions are templates, so that a program's own take precedence.
#pragma once

#include <ptxkit/unmasked.h>

// The second macro sees the arguments once they are expanded, since one of them may be a macro for several.
#define hipLaunchKernelGGL(kernel, ...) __PTXKIT_HIP_LAUNCH((kernel), __VA_ARGS__)
#define __PTXKIT_HIP_LAUNCH(kernel, grid, block, sharedBytes, stream, ...) \
  kernel<<<(grid), (block), (sharedBytes), (stream)>>>(__VA_ARGS__)

#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define HIP_DYNAMIC_SHARED_ATTRIBUTE

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#define __PTXKIT_HIP_INLINE static __device__ __forceinline__ __attribute__((nodebug))
#define __PTXKIT_HIP_DEVICE template <class = void> __PTXKIT_HIP_INLINE

__PTXKIT_HIP_DEVICE __attribute__((noreturn)) void abort() { __trap(); }
__PTXKIT_HIP_DEVICE unsigned __lane_id() { return __nvvm_read_ptx_sreg_laneid(); }
__PTXKIT_HIP_DEVICE long long wall_clock64() {
  long long __nanoseconds;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(__nanoseconds));
  return __nanoseconds;
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
template <class __T> __PTXKIT_HIP_INLINE unsigned __match_any(__T __value) {
  return __match_any_sync(__activemask(), __value);
}
template <class __T> __PTXKIT_HIP_INLINE unsigned __match_all(__T __value, int *__all_equal) {
  return __match_all_sync(__activemask(), __value, __all_equal);
}
#endif

// An offset and a width count modulo the number of bits.
#define __PTXKIT_HIP_BITS(T, bits)                                                                      \
  __PTXKIT_HIP_DEVICE T __bitextract_u##bits(T __from, unsigned __offset, unsigned __width) {           \
    return __from >> __offset % bits & ((T(1) << __width % bits) - 1);                                  \
  }                                                                                                     \
  __PTXKIT_HIP_DEVICE T __bitinsert_u##bits(T __into, T __field, unsigned __offset, unsigned __width) { \
    T __mask = (T(1) << __width % bits) - 1;                                                            \
    return (__into & ~(__mask << __offset % bits)) | (__field & __mask) << __offset % bits;             \
  }
__PTXKIT_HIP_BITS(unsigned, 32)
__PTXKIT_HIP_BITS(uint64_t, 64)

// Atomics on the types that CUDA's lack, as those on the integers of the same size.
#define __PTXKIT_HIP_AS(name, T, Bits)                                                        \
  __PTXKIT_HIP_DEVICE T name(T *__address, T __value) {                                       \
    return __builtin_bit_cast(T, name((Bits *)__address, __builtin_bit_cast(Bits, __value))); \
  }
#define __PTXKIT_HIP_SWAP(name, T, Bits)                                                                           \
  __PTXKIT_HIP_DEVICE T name(T *__address, T __expected, T __value) {                                              \
    Bits __old = name((Bits *)__address, __builtin_bit_cast(Bits, __expected), __builtin_bit_cast(Bits, __value)); \
    return __builtin_bit_cast(T, __old);                                                                           \
  }
#define __PTXKIT_HIP_SUBTRACT(scope, T) \
  __PTXKIT_HIP_DEVICE T atomicSub##scope(T *__address, T __value) { return atomicAdd##scope(__address, -__value); }
// The first swap changes nothing, and reads the value atomically. A GPU leaves lanes apart after such a loop, and HIP's
// votes and shuffles expect them together, so those that came in wait for each other.
#define __PTXKIT_HIP_EXTREME(name, scope, T, Bits, beats)                                                 \
  __PTXKIT_HIP_DEVICE T name##scope(T *__address, T __value) {                                            \
    unsigned __lanes = __activemask();                                                                    \
    Bits __old = atomicCAS##scope((Bits *)__address, (Bits)0, (Bits)0);                                   \
    while (__value beats __builtin_bit_cast(T, __old)) {                                                  \
      Bits __seen = atomicCAS##scope((Bits *)__address, __old, __builtin_bit_cast(Bits, __value));        \
      if (__seen == __old) break;                                                                         \
      __old = __seen;                                                                                     \
    }                                                                                                     \
    __syncwarp(__lanes);                                                                                  \
    return __builtin_bit_cast(T, __old);                                                                  \
  }
#define __PTXKIT_HIP_FLOAT_ATOMICS(scope, T, Bits)   \
  __PTXKIT_HIP_SWAP(atomicCAS##scope, T, Bits)       \
  __PTXKIT_HIP_EXTREME(atomicMin, scope, T, Bits, <) \
  __PTXKIT_HIP_EXTREME(atomicMax, scope, T, Bits, >)
#define __PTXKIT_HIP_ATOMICS(scope)                                          \
  __PTXKIT_HIP_FLOAT_ATOMICS(scope, float, unsigned)                         \
  __PTXKIT_HIP_FLOAT_ATOMICS(scope, double, unsigned long long)              \
  __PTXKIT_HIP_AS(atomicExch##scope, double, unsigned long long)             \
  __PTXKIT_HIP_SWAP(atomicCAS##scope, unsigned long, __ptxkit_hip_long_bits) \
  __PTXKIT_HIP_AS(atomicAdd##scope, unsigned long, __ptxkit_hip_long_bits)   \
  __PTXKIT_HIP_AS(atomicExch##scope, unsigned long, __ptxkit_hip_long_bits)  \
  __PTXKIT_HIP_AS(atomicMin##scope, unsigned long, __ptxkit_hip_long_bits)   \
  __PTXKIT_HIP_AS(atomicMax##scope, unsigned long, __ptxkit_hip_long_bits)   \
  __PTXKIT_HIP_AS(atomicAnd##scope, unsigned long, __ptxkit_hip_long_bits)   \
  __PTXKIT_HIP_AS(atomicOr##scope, unsigned long, __ptxkit_hip_long_bits)    \
  __PTXKIT_HIP_AS(atomicXor##scope, unsigned long, __ptxkit_hip_long_bits)   \
  __PTXKIT_HIP_SUBTRACT(scope, unsigned long)                                \
  __PTXKIT_HIP_SUBTRACT(scope, unsigned long long)                           \
  __PTXKIT_HIP_SUBTRACT(scope, float)

typedef std::conditional<sizeof(long) == 8, unsigned long long, unsigned>::type __ptxkit_hip_long_bits;
__PTXKIT_HIP_ATOMICS()
__PTXKIT_HIP_ATOMICS(_system)

// NVIDIA's GPUs have one addition, which is as safe as HIP asks.
#define __PTXKIT_HIP_ADDITIONS(T)                                                                        \
  __PTXKIT_HIP_DEVICE T safeAtomicAdd(T *__address, T __value) { return atomicAdd(__address, __value); } \
  __PTXKIT_HIP_DEVICE T unsafeAtomicAdd(T *__address, T __value) { return atomicAdd(__address, __value); }
__PTXKIT_HIP_ADDITIONS(float)
__PTXKIT_HIP_DEVICE void atomicAddNoRet(float *__address, float __value) { atomicAdd(__address, __value); }
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__PTXKIT_HIP_ADDITIONS(double)
__PTXKIT_HIP_SUBTRACT(, double)
__PTXKIT_HIP_SUBTRACT(_system, double)
#endif

#undef __PTXKIT_HIP_ADDITIONS
#undef __PTXKIT_HIP_ATOMICS
#undef __PTXKIT_HIP_FLOAT_ATOMICS
#undef __PTXKIT_HIP_EXTREME
#undef __PTXKIT_HIP_SUBTRACT
#undef __PTXKIT_HIP_SWAP
#undef __PTXKIT_HIP_AS
#undef __PTXKIT_HIP_BITS
#undef __PTXKIT_HIP_DEVICE
#undef __PTXKIT_HIP_INLINE
