// Barriers in shared memory at which a thread arrives and later waits. They need sm_80.
#pragma once

#include <stdint.h>

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#if defined(__clang__) && defined(__CUDA__) && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800)
#pragma clang system_header
#define __PTXKIT_BARRIER static __device__ __forceinline__ __attribute__((nodebug))

__PTXKIT_BARRIER __host__ constexpr uint32_t __mbarrier_maximum_count() { return (1 << 20) - 1; }
__PTXKIT_BARRIER void __mbarrier_init(__mbarrier_t *__barrier, uint32_t __count) {
  __nvvm_mbarrier_init((int64_t *)__barrier, __count);
}
__PTXKIT_BARRIER void __mbarrier_inval(__mbarrier_t *__barrier) { __nvvm_mbarrier_inval((int64_t *)__barrier); }
__PTXKIT_BARRIER __mbarrier_token_t __mbarrier_arrive(__mbarrier_t *__barrier) {
  return __nvvm_mbarrier_arrive((int64_t *)__barrier);
}
__PTXKIT_BARRIER __mbarrier_token_t __mbarrier_arrive_and_drop(__mbarrier_t *__barrier) {
  return __nvvm_mbarrier_arrive_drop((int64_t *)__barrier);
}
__PTXKIT_BARRIER uint32_t __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  return __nvvm_mbarrier_pending_count(__token);
}

// As assembly, which orders the accesses around it.
#define __PTXKIT_TEST(form, operand)                                                                                \
  unsigned __done;                                                                                                  \
  asm volatile("{ .reg .pred %%done; mbarrier.test_wait" form ".b64 %%done, [%1], %2; selp.u32 %0, 1, 0, %%done; }" \
               : "=r"(__done)                                                                                       \
               : "l"(__barrier), operand                                                                            \
               : "memory");                                                                                         \
  return __done;
__PTXKIT_BARRIER bool __mbarrier_test_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token) {
  __PTXKIT_TEST("", "l"(__token))
}
__PTXKIT_BARRIER bool __mbarrier_test_wait_parity(__mbarrier_t *__barrier, bool __parity) {
  __PTXKIT_TEST(".parity", "r"((unsigned)__parity))
}
#undef __PTXKIT_TEST

// The time is only a limit on how long these may sleep.
__PTXKIT_BARRIER bool __mbarrier_try_wait(__mbarrier_t *__barrier, __mbarrier_token_t __token, uint32_t) {
  return __mbarrier_test_wait(__barrier, __token);
}
__PTXKIT_BARRIER bool __mbarrier_try_wait_parity(__mbarrier_t *__barrier, bool __parity, uint32_t) {
  return __mbarrier_test_wait_parity(__barrier, __parity);
}

#undef __PTXKIT_BARRIER
#endif
