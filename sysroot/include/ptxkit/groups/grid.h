// The whole grid, and its barrier.
#pragma once

namespace cooperative_groups {

// Cooperative launches of one module may overlap. Each holds the gate that its number picks for one barrier at a time,
// so two that pick the same gate take turns.
struct __grid_gate {
  // How many barriers have ended, above the tag of the launch that holds the gate, or zero.
  unsigned long long __state;
  unsigned __arrivals;
};
// A template, so that only modules with a grid barrier have it.
template <class = void> __PTXKIT_GROUP __grid_gate *__gate_of(unsigned __launch) {
  static __device__ __grid_gate __gates[32];
  return &__gates[__launch % 32];
}

class grid_group : public thread_group {
 public:
  struct arrival_token {
    unsigned __barriers_ended;
  };

  __PTXKIT_GROUP grid_group() : thread_group(num_threads(), thread_rank(), sync) {}

  // The driver sets these two registers in a cooperative launch only.
  static __PTXKIT_GROUP bool is_valid() {
    unsigned __high, __low;
    asm("mov.u32 %0, %%envreg1;" : "=r"(__high));
    asm("mov.u32 %0, %%envreg2;" : "=r"(__low));
    return __high | __low;
  }

  static __PTXKIT_GROUP arrival_token barrier_arrive() {
    if (!is_valid())
      __assertfail("a grid barrier needs cudaLaunchCooperativeKernel", "cooperative_groups.h", __LINE__,
                   "grid_group::sync", 1);
    thread_block::sync();
    if (thread_block::thread_rank() != 0) return {};
    __grid_gate *__gate = __gate_of(__launch());
    volatile unsigned long long &__state = __gate->__state;
    unsigned __tag = __launch() / 32 + 1;
    unsigned long long __seen;
    while ((unsigned)(__seen = __state) != __tag)
      if ((unsigned)__seen == 0) atomicCAS(&__gate->__state, __seen, __seen | __tag);
    __threadfence();
    // The count goes back to zero with the last arrival.
    if (atomicInc(&__gate->__arrivals, num_blocks() - 1) == num_blocks() - 1) {
      __threadfence();
      atomicExch(&__gate->__state, ((__seen >> 32) + 1) << 32);
    }
    return {(unsigned)(__seen >> 32)};
  }
  static __device__ void barrier_wait(arrival_token &&__token) {
    if (thread_block::thread_rank() == 0) {
      volatile unsigned long long &__state = __gate_of(__launch())->__state;
      while (__state >> 32 == __token.__barriers_ended) {}
      __threadfence();
    }
    thread_block::sync();
  }
  static __PTXKIT_GROUP void sync() { barrier_wait(barrier_arrive()); }

  static __PTXKIT_GROUP unsigned long long block_rank() {
    return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static __PTXKIT_GROUP unsigned long long thread_rank() {
    return block_rank() * thread_block::num_threads() + thread_block::thread_rank();
  }
  static __PTXKIT_GROUP unsigned long long num_blocks() { return 1ull * gridDim.x * gridDim.y * gridDim.z; }
  static __PTXKIT_GROUP unsigned long long num_threads() { return num_blocks() * thread_block::num_threads(); }
  static __PTXKIT_GROUP unsigned long long size() { return num_threads(); }
  static __PTXKIT_GROUP dim3 dim_blocks() { return gridDim; }
  static __PTXKIT_GROUP dim3 group_dim() { return gridDim; }
  static __PTXKIT_GROUP dim3 block_index() { return blockIdx; }
  static __PTXKIT_GROUP dim3 dim_threads() {
    return {gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z};
  }
  static __PTXKIT_GROUP dim3 thread_index() {
    return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
            blockIdx.z * blockDim.z + threadIdx.z};
  }

 private:
  static __PTXKIT_GROUP unsigned __launch() {
    unsigned long long __number;
    asm("mov.u64 %0, %%gridid;" : "=l"(__number));
    return __number;
  }
};

__PTXKIT_GROUP grid_group this_grid() { return {}; }

}  // namespace cooperative_groups
