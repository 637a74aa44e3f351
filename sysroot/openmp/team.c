// Barriers and shuffles for a parallel region that has only some of a block's threads, as under `num_threads`.
//
// LLVM 19's take it that every thread of an SPMD kernel is there, while the others wait at the region's end.

int omp_get_num_threads(void);

enum { WARP_SIZE = 32, REGION_BARRIER = 7 };

static unsigned block_size(void) { return __nvvm_read_ptx_sreg_ntid_x(); }

// The lanes of this warp that are among the first `threads` of the block.
static unsigned lanes_of(unsigned threads) {
  unsigned from_this_warp = threads - (__nvvm_read_ptx_sreg_tid_x() & -WARP_SIZE);
  return from_this_warp >= WARP_SIZE ? -1u : (1u << from_this_warp) - 1;
}

// ptxkit passes each `num_threads` through this. No barrier can join several warps and leave out part of one, and
// OpenMP allows fewer threads than were asked for.
int __ptxkit1_team_size(int wanted) {
  return wanted > WARP_SIZE && wanted < block_size() ? wanted & -WARP_SIZE : wanted;
}

void __kmpc_barrier(void *place, int thread) {
  unsigned threads = omp_get_num_threads();
  if (threads == 1) return;
  if (threads == block_size()) {
    __syncthreads();
  } else if (threads <= WARP_SIZE) {
    __nvvm_bar_warp_sync(lanes_of(threads));
  } else {
    __nvvm_barrier_sync_cnt(REGION_BARRIER, (threads + WARP_SIZE - 1) & -WARP_SIZE);
  }
}

int __kmpc_cancel_barrier(void *place, int thread) {
  __kmpc_barrier(place, thread);
  return 0;
}

// The steps of a reduction.
int32_t __kmpc_shuffle_int32(int32_t value, int16_t distance, int16_t width) {
  int segment = (WARP_SIZE - width) << 8 | (WARP_SIZE - 1);
  return __nvvm_shfl_sync_down_i32(lanes_of(omp_get_num_threads()), value, distance, segment);
}

int64_t __kmpc_shuffle_int64(int64_t value, int16_t distance, int16_t width) {
  uint64_t high = (uint32_t)__kmpc_shuffle_int32(value >> 32, distance, width);
  return high << 32 | (uint32_t)__kmpc_shuffle_int32(value, distance, width);
}
