// The everyday intrinsics that clang's headers leave to a toolkit.
#pragma once

__PTXKIT_DEVICE clock_t clock() { return __nvvm_read_ptx_sreg_clock(); }
__PTXKIT_DEVICE __attribute__((noreturn)) void __trap() { __builtin_trap(); }

// Named barriers, for the whole block or for `count` of its threads.
__PTXKIT_DEVICE void __barrier_sync(unsigned __id) { __nvvm_barrier_sync(__id); }
__PTXKIT_DEVICE void __barrier_sync_count(unsigned __id, unsigned __count) { __nvvm_barrier_sync_cnt(__id, __count); }

// A hint for the L2 cache, which is dropped.
__PTXKIT_DEVICE void *__nv_associate_access_property(const void *__address, unsigned long long) {
  return (void *)__address;
}

#define __PTXKIT_FUNNEL_SHIFT(name, instruction)                                                      \
  __PTXKIT_DEVICE unsigned name(unsigned __low, unsigned __high, unsigned __count) {                  \
    unsigned __result;                                                                                \
    asm(instruction " %0, %1, %2, %3;" : "=r"(__result) : "r"(__low), "r"(__high), "r"(__count));     \
    return __result;                                                                                  \
  }
__PTXKIT_FUNNEL_SHIFT(__funnelshift_l, "shf.l.wrap.b32")
__PTXKIT_FUNNEL_SHIFT(__funnelshift_lc, "shf.l.clamp.b32")
__PTXKIT_FUNNEL_SHIFT(__funnelshift_r, "shf.r.wrap.b32")
__PTXKIT_FUNNEL_SHIFT(__funnelshift_rc, "shf.r.clamp.b32")
#undef __PTXKIT_FUNNEL_SHIFT

__PTXKIT_DEVICE unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  return __nvvm_fns(__mask, __base, __offset);
}

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 610
#define __PTXKIT_DOT_PRODUCT(name, T, A, B, instruction)                                              \
  __PTXKIT_DEVICE T name(T __a, T __b, T __sum) {                                                     \
    asm(instruction " %0, %1, %2, %0;" : "+r"(__sum) : "r"(__a), "r"(__b));                           \
    return __sum;                                                                                     \
  }                                                                                                   \
  __PTXKIT_DEVICE T name(A __a, B __b, T __sum) {                                                     \
    return name(__builtin_bit_cast(T, __a), __builtin_bit_cast(T, __b), __sum);                       \
  }
__PTXKIT_DOT_PRODUCT(__dp4a, int, char4, char4, "dp4a.s32.s32")
__PTXKIT_DOT_PRODUCT(__dp4a, unsigned, uchar4, uchar4, "dp4a.u32.u32")
__PTXKIT_DOT_PRODUCT(__dp2a_lo, int, short2, char4, "dp2a.lo.s32.s32")
__PTXKIT_DOT_PRODUCT(__dp2a_lo, unsigned, ushort2, uchar4, "dp2a.lo.u32.u32")
__PTXKIT_DOT_PRODUCT(__dp2a_hi, int, short2, char4, "dp2a.hi.s32.s32")
__PTXKIT_DOT_PRODUCT(__dp2a_hi, unsigned, ushort2, uchar4, "dp2a.hi.u32.u32")
#undef __PTXKIT_DOT_PRODUCT
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
__PTXKIT_DEVICE void __nanosleep(unsigned __nanoseconds) { asm volatile("nanosleep.u32 %0;" ::"r"(__nanoseconds)); }

__PTXKIT_DEVICE unsigned __isGridConstant(const void *__address) {
  unsigned __is;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(__is) : "l"(__address));
  return __is;
}
#endif

// `number` is LLVM's for the state space.
#define __PTXKIT_STATE_SPACE(predicate, space, builtin, number)                                        \
  __PTXKIT_DEVICE unsigned predicate(const void *__address) { return __nvvm_isspacep_##builtin(__address); } \
  __PTXKIT_DEVICE size_t __cvta_generic_to_##space(const void *__address) {                            \
    return (size_t)(const void __attribute__((address_space(number))) *)__address;                     \
  }                                                                                                    \
  __PTXKIT_DEVICE void *__cvta_##space##_to_generic(size_t __offset) {                                 \
    return (void *)(void __attribute__((address_space(number))) *)__offset;                            \
  }
__PTXKIT_STATE_SPACE(__isGlobal, global, global, 1)
__PTXKIT_STATE_SPACE(__isShared, shared, shared, 3)
__PTXKIT_STATE_SPACE(__isConstant, constant, const, 4)
__PTXKIT_STATE_SPACE(__isLocal, local, local, 5)
#undef __PTXKIT_STATE_SPACE
