// The functions of LLVM's ompx.h, for kernels that are written as in CUDA.

#define BY_DIMENSION(name, hardware)                                                                \
  INLINE int ompx_##name(int dimension) {                                                           \
    return dimension == 0   ? __nvvm_read_ptx_sreg_##hardware##_x()                                 \
           : dimension == 1 ? __nvvm_read_ptx_sreg_##hardware##_y()                                 \
                            : __nvvm_read_ptx_sreg_##hardware##_z();                                \
  }

BY_DIMENSION(thread_id, tid)
BY_DIMENSION(block_dim, ntid)
BY_DIMENSION(block_id, ctaid)
BY_DIMENSION(grid_dim, nctaid)

INLINE void ompx_sync_block(int ordering) { __syncthreads(); }
INLINE void ompx_sync_block_acq_rel(void) { __syncthreads(); }
INLINE void ompx_sync_block_divergent(int ordering) { __nvvm_barrier_sync(0); }
INLINE uint64_t ompx_ballot_sync(uint64_t lanes, int vote) { return __nvvm_vote_ballot_sync(lanes, vote); }

INLINE int ompx_shfl_down_sync_i(uint64_t lanes, int value, unsigned distance, int width) {
  return __nvvm_shfl_sync_down_i32(lanes, value, distance, (WARP_SIZE - width) << 8 | (WARP_SIZE - 1));
}

INLINE long ompx_shfl_down_sync_l(uint64_t lanes, long value, unsigned distance, int width) {
  uint64_t high = (uint32_t)ompx_shfl_down_sync_i(lanes, value >> 32, distance, width);
  return high << 32 | (uint32_t)ompx_shfl_down_sync_i(lanes, value, distance, width);
}

INLINE float ompx_shfl_down_sync_f(uint64_t lanes, float value, unsigned distance, int width) {
  return __builtin_bit_cast(float, ompx_shfl_down_sync_i(lanes, __builtin_bit_cast(int, value), distance, width));
}

INLINE double ompx_shfl_down_sync_d(uint64_t lanes, double value, unsigned distance, int width) {
  return __builtin_bit_cast(double, ompx_shfl_down_sync_l(lanes, __builtin_bit_cast(long, value), distance, width));
}
