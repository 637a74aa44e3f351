// What only stored objects of the first release call. It sent dynamic loops to functions of its own, and ran LLVM's OpenMP
// optimiser on each object.

#define FOR_LOOPS(suffix, Index, Signed)                                                                               \
  INLINE void __ptxkit1_dispatch_init_##suffix(void *room, int thread, int kind, Index first, Index last, Signed step, \
                                               Signed chunk_size) {                                                    \
    __kmpc_dispatch_init_##suffix(NULL, thread, kind, first, last, step, chunk_size);                                  \
  }                                                                                                                    \
  INLINE int __ptxkit1_dispatch_next_##suffix(void *room, int thread, int *is_last, Index *lower, Index *upper,        \
                                              Signed *step) {                                                          \
    return __kmpc_dispatch_next_##suffix(NULL, thread, is_last, lower, upper, step);                                   \
  }                                                                                                                    \
  INLINE void __ptxkit1_dispatch_fini_##suffix(void *room, int thread) {}

FOR_LOOPS(4, int32_t, int32_t)
FOR_LOOPS(4u, uint32_t, int32_t)
FOR_LOOPS(8, int64_t, int64_t)
FOR_LOOPS(8u, uint64_t, int64_t)

INLINE void __ptxkit1_dispatch_deinit(void *room, int thread) {}
INLINE int __ptxkit1_team_size(int wanted) { return wanted; }

INLINE void __kmpc_barrier_simple_spmd(void *place, int thread) { __syncthreads(); }
INLINE int8_t __kmpc_is_spmd_exec_mode(void) { return self->mode >= SPMD; }
