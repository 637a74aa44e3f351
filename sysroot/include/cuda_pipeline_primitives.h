// Copies from global to shared memory that go on while the thread does. Before sm_80 they are done at once.
#pragma once

#include "cuda_awbarrier_primitives.h"

#if defined(__clang__) && defined(__CUDA__)
#pragma clang system_header
#define __PTXKIT_PIPELINE static __device__ __forceinline__ __attribute__((nodebug))

// `size` is 4, 8 or 16, and is the alignment too. Its last `zeros` bytes are not read, and become zero.
__PTXKIT_PIPELINE void __pipeline_memcpy_async(void *__to, const void *__from, size_t __size, size_t __zeros = 0) {
  if ((__size != 4 && __size != 8 && __size != 16) || __zeros > __size) __trap();
#if __CUDA_ARCH__ >= 800
#define __PTXKIT_COPY(cache, size)                                                      \
  if (__size == size)                                                                   \
  asm volatile("cp.async." cache ".shared.global [%0], [%1], " #size ", %2;"            \
               :                                                                        \
               : "r"((unsigned)__cvta_generic_to_shared(__to)),                         \
                 "l"(__cvta_generic_to_global(__from)), "r"((unsigned)(size - __zeros)) \
               : "memory")
  __PTXKIT_COPY("ca", 4);
  __PTXKIT_COPY("ca", 8);
  __PTXKIT_COPY("cg", 16);
#undef __PTXKIT_COPY
#else
  __builtin_memcpy(__builtin_assume_aligned(__to, 4), __builtin_assume_aligned(__from, 4), __size - __zeros);
  __builtin_memset((char *)__to + __size - __zeros, 0, __zeros);
#endif
}

__PTXKIT_PIPELINE void __pipeline_commit() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// The instruction takes a constant. To leave fewer batches pending than asked is safe.
__PTXKIT_PIPELINE void __pipeline_wait_prior(size_t __pending) {
#if __CUDA_ARCH__ >= 800
#define __PTXKIT_WAIT(count) \
  if (__pending >= count) asm volatile("cp.async.wait_group " #count ";" ::: "memory")
  __PTXKIT_WAIT(8);
  else __PTXKIT_WAIT(4);
  else __PTXKIT_WAIT(3);
  else __PTXKIT_WAIT(2);
  else __PTXKIT_WAIT(1);
  else __PTXKIT_WAIT(0);
#undef __PTXKIT_WAIT
#endif
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__PTXKIT_PIPELINE void __pipeline_arrive_on(__mbarrier_t *__barrier) {
  asm volatile("cp.async.mbarrier.arrive.b64 [%0];" ::"l"(__barrier) : "memory");
}
#endif

#undef __PTXKIT_PIPELINE
#endif
