// Tiles whose size is known when compiling.
#pragma once

namespace cooperative_groups {

template <unsigned __Size, bool __SpansWarps = (__Size > 32)> class __tile;

template <unsigned __Size> class __tile<__Size, false> : public thread_group {
 public:
  __PTXKIT_GROUP __tile() : thread_group(__warp_lanes()) {}
  template <class __Parent> static __PTXKIT_GROUP void __prepare(const __Parent &) {}

  static __PTXKIT_GROUP unsigned __warp_lanes() { return ~0u >> (32 - __Size) << __first_lane(); }
  static __PTXKIT_GROUP unsigned thread_rank() { return __lane() % __Size; }
  static __PTXKIT_GROUP void sync() { __syncwarp(__warp_lanes()); }

#define __PTXKIT_SHUFFLE(name, Lane)                                                                                   \
  template <class __T> __PTXKIT_GROUP __T name(__T __x, Lane __other) const {                                          \
    return __shuffled(__x, [=](unsigned __word) { return __##name##_sync(__warp_lanes(), __word, __other, __Size); }); \
  }
  __PTXKIT_SHUFFLE(shfl, int)
  __PTXKIT_SHUFFLE(shfl_up, unsigned)
  __PTXKIT_SHUFFLE(shfl_down, unsigned)
  __PTXKIT_SHUFFLE(shfl_xor, unsigned)
#undef __PTXKIT_SHUFFLE

  __PTXKIT_GROUP int any(int __vote) const { return __any_sync(__warp_lanes(), __vote); }
  __PTXKIT_GROUP int all(int __vote) const { return __all_sync(__warp_lanes(), __vote); }
  __PTXKIT_GROUP unsigned ballot(int __vote) const { return __ranks(__ballot_sync(__warp_lanes(), __vote)); }
  template <class __T> __PTXKIT_GROUP unsigned match_any(__T __x) const {
    return __ranks(__matching_lanes(__warp_lanes(), __x));
  }
  template <class __T> __PTXKIT_GROUP unsigned match_all(__T __x, int &__all_equal) const {
    __all_equal = __matching_lanes(__warp_lanes(), __x) == __warp_lanes();
    return __all_equal ? __ranks(~0u) : 0;
  }

 private:
  static __PTXKIT_GROUP unsigned __first_lane() { return __Size == 32 ? 0 : __lane() & -__Size; }
  static __PTXKIT_GROUP unsigned __ranks(unsigned __lanes) { return (__lanes & __warp_lanes()) >> __first_lane(); }
};

// A block has too few hardware barriers for all its tiles, so these count their warps' arrivals in shared memory.
template <unsigned __Size> class __tile<__Size, true> : public thread_group {
 public:
  static constexpr unsigned __warps = __Size / 32;

  __PTXKIT_GROUP __tile() : thread_group(__Size, thread_rank(), sync) {}
  template <class __Parent> static __PTXKIT_GROUP void __prepare(const __Parent &__parent) {
    // An earlier partition of this size may be in use until the first of these barriers.
    __parent.sync();
    // A tile that is its own parent shares the count that is in use.
    if (__parent.num_threads() == __Size && !std::is_same<__Parent, thread_block>::value) return;
    if (thread_rank() == 0) *__arrivals() = 0;
    __parent.sync();
  }

  static __PTXKIT_GROUP unsigned thread_rank() { return thread_block::thread_rank() % __Size; }
  static __device__ void sync() {
    __syncwarp();
    if (__lane() == 0) {
      __threadfence_block();
      unsigned __goal = (atomicAdd(__arrivals(), 1) / __warps + 1) * __warps;
      while ((int)(*(volatile unsigned *)__arrivals() - __goal) < 0) {}
      __threadfence_block();
    }
    __syncwarp();
  }

  // Lane `source` of each warp offers its value, and `combine` is given the offers in order.
  template <class __T, class __Combine>
  static __PTXKIT_GROUP __T __across_warps(const __T &__x, unsigned __source, __Combine __combine) {
    __bytes_of<__T> *__offers = __slots<__T>() + thread_block::thread_rank() / __Size * __warps;
    if (__lane() == __source) __offers[thread_rank() / 32] = __as_bytes(__x);
    sync();
    __T __result = __combine(__offers);
    sync();
    return __result;
  }

  template <class __T> __PTXKIT_GROUP __T shfl(__T __x, unsigned __source) const {
    return __across_warps(__x, __source % 32,
                          [=](const __bytes_of<__T> *__offers) { return __offers[__source % __Size / 32].__get(); });
  }
  __PTXKIT_GROUP int any(int __vote) const {
    return __across_warps(__any_sync(~0u, __vote), 0, [](const __bytes_of<int> *__offers) {
      int __found = 0;
      for (unsigned __warp = 0; __warp < __warps; __warp++) __found |= __offers[__warp].__get();
      return __found;
    });
  }
  __PTXKIT_GROUP int all(int __vote) const { return !any(!__vote); }

 private:
  static __PTXKIT_GROUP unsigned *__arrivals() {
    __shared__ unsigned __counts[1024 / __Size];
    return &__counts[thread_block::thread_rank() / __Size];
  }
  template <class __T> static __PTXKIT_GROUP __bytes_of<__T> *__slots() {
    __shared__ __bytes_of<__T> __of_each_warp[32];
    return __of_each_warp;
  }
};

namespace __v1 {
template <unsigned __Size, class __Parent = void> class thread_block_tile;

template <unsigned __Size> class thread_block_tile<__Size, void> : public __tile<__Size> {
  static_assert(__Size - 1 < 1024 && !(__Size & (__Size - 1)), "a tile's size must be a power of two, up to 1024");

 public:
  __PTXKIT_GROUP thread_block_tile(unsigned __meta_rank, unsigned __meta_size)
      : __meta_rank(__meta_rank), __meta_size(__meta_size) {}

  static __PTXKIT_GROUP constexpr unsigned num_threads() { return __Size; }
  static __PTXKIT_GROUP constexpr unsigned size() { return __Size; }
  __PTXKIT_GROUP unsigned meta_group_rank() const { return __meta_rank; }
  __PTXKIT_GROUP unsigned meta_group_size() const { return __meta_size; }

 private:
  unsigned __meta_rank, __meta_size;
};

template <unsigned __Size, class __Parent> class thread_block_tile : public thread_block_tile<__Size, void> {
 public:
  __PTXKIT_GROUP explicit thread_block_tile(const __Parent &__parent)
      : thread_block_tile<__Size, void>(__parent.thread_rank() / __Size,
                                        (__parent.num_threads() + __Size - 1) / __Size) {
    __tile<__Size>::__prepare(__parent);
  }
};
}  // namespace __v1
using __v1::thread_block_tile;

template <unsigned __Size>
__PTXKIT_GROUP thread_block_tile<__Size, thread_block> tiled_partition(const thread_block &__parent) {
  return thread_block_tile<__Size, thread_block>(__parent);
}
template <unsigned __Size, unsigned __ParentSize, class __Ancestor>
__PTXKIT_GROUP thread_block_tile<__Size, thread_block_tile<__ParentSize, __Ancestor>> tiled_partition(
    const thread_block_tile<__ParentSize, __Ancestor> &__parent) {
  static_assert(__Size <= __ParentSize, "a tile cannot be larger than its parent");
  return thread_block_tile<__Size, thread_block_tile<__ParentSize, __Ancestor>>(__parent);
}

__PTXKIT_GROUP thread_block_tile<1> this_thread() { return {0, 1}; }

}  // namespace cooperative_groups
