// The block, the group of any kind, and what the other groups are built from.
#pragma once

#include <type_traits>

#define __PTXKIT_GROUP __device__ __forceinline__ __attribute__((nodebug))

namespace cooperative_groups {

template <class __T> using __value = typename std::decay<__T>::type;

// A value as whole words, which need no constructor and can be shuffled.
template <class __T> struct __bytes_of {
  static_assert(std::is_trivially_copyable<__T>::value, "a group can exchange only trivially copyable values");
  alignas(alignof(__T) < 4 ? 4 : alignof(__T)) unsigned __words[(sizeof(__T) + 3) / 4];
  __PTXKIT_GROUP __T __get() const {
    char __bytes[sizeof(__T)];
    __builtin_memcpy(__bytes, __words, sizeof(__T));
    return __builtin_bit_cast(__T, __bytes);
  }
};
template <class __T> __PTXKIT_GROUP __bytes_of<__T> __as_bytes(const __T &__x) {
  __bytes_of<__T> __bytes = {};
  __builtin_memcpy(__bytes.__words, __builtin_addressof(__x), sizeof(__T));
  return __bytes;
}
template <class __T, class __Shuffle> __PTXKIT_GROUP __T __shuffled(const __T &__x, __Shuffle __shuffle) {
  __bytes_of<__T> __bytes = __as_bytes(__x);
  for (unsigned &__word : __bytes.__words) __word = __shuffle(__word);
  return __bytes.__get();
}

__PTXKIT_GROUP unsigned __lane() { return __nvvm_read_ptx_sreg_laneid(); }
__PTXKIT_GROUP unsigned __lanes_below() { return __nvvm_read_ptx_sreg_lanemask_lt(); }

// The lanes of `mask` whose value has the same bits as this one's.
template <class __T> __PTXKIT_GROUP unsigned __matching_lanes(unsigned __mask, __T __x) {
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
  unsigned __same = __mask;
  for (unsigned __word : __as_bytes(__x).__words) __same &= __match_any_sync(__mask, __word);
#else
  unsigned __same = __mask;
  for (unsigned __word : __as_bytes(__x).__words)
    for (unsigned __rest = __mask; __rest; __rest &= __rest - 1)
      if (__shfl_sync(__mask, __word, __ffs(__rest) - 1) != __word) __same &= ~(__rest & -__rest);
#endif
  return __same;
}

class thread_group {
 public:
  __PTXKIT_GROUP unsigned long long num_threads() const { return __size; }
  __PTXKIT_GROUP unsigned long long size() const { return __size; }
  __PTXKIT_GROUP unsigned long long thread_rank() const { return __rank; }
  // Only groups that span warps go through the pointer, so a kernel pays for no barrier that it does not use.
  __PTXKIT_GROUP void sync() const { __mask ? __syncwarp(__mask) : __barrier(); }

  __PTXKIT_GROUP thread_group(unsigned long long __size, unsigned long long __rank, void (*__barrier)())
      : __size(__size), __rank(__rank), __mask(0), __barrier(__barrier) {}
  __PTXKIT_GROUP explicit thread_group(unsigned __mask)
      : __size(__popc(__mask)), __rank(__popc(__mask & __lanes_below())), __mask(__mask), __barrier(nullptr) {}

  // The group's lanes in this thread's warp.
  __PTXKIT_GROUP unsigned __lanes() const {
    unsigned __threads_left = __size - (__rank - __lane());
    return __mask ? __mask : __threads_left < 32 ? (1u << __threads_left) - 1 : ~0u;
  }

 protected:
  unsigned long long __size, __rank;
  unsigned __mask;
  void (*__barrier)();
};

// Shared memory for large tiles is set aside where they are used, so this holds none.
template <unsigned __MaxBlockSize = 1024> struct block_tile_memory {};

// libcu++ declares the block and its tiles in this namespace, and may come first.
namespace __v1 {
class thread_block : public thread_group {
 public:
  struct arrival_token {};

  __PTXKIT_GROUP thread_block() : thread_group(num_threads(), thread_rank(), sync) {}

  static __PTXKIT_GROUP void sync() {
    // Unlike __syncthreads, this lets the threads of a warp arrive from different places.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 700
    __nvvm_barrier_sync(0);
#else
    __syncthreads();
#endif
  }
  __PTXKIT_GROUP arrival_token barrier_arrive() const { return {}; }
  __PTXKIT_GROUP void barrier_wait(arrival_token &&) const { sync(); }

  static __PTXKIT_GROUP unsigned thread_rank() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  static __PTXKIT_GROUP unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static __PTXKIT_GROUP unsigned size() { return num_threads(); }
  static __PTXKIT_GROUP dim3 group_index() { return blockIdx; }
  static __PTXKIT_GROUP dim3 thread_index() { return threadIdx; }
  static __PTXKIT_GROUP dim3 dim_threads() { return blockDim; }
  static __PTXKIT_GROUP dim3 group_dim() { return blockDim; }
};
}  // namespace __v1
using __v1::thread_block;

__PTXKIT_GROUP thread_block this_thread_block() { return {}; }
template <unsigned __Size> __PTXKIT_GROUP thread_block this_thread_block(block_tile_memory<__Size> &) { return {}; }

}  // namespace cooperative_groups
