// Groups of any lanes of one warp, and the partitions that make them.
#pragma once

namespace cooperative_groups {

class coalesced_group : public thread_group {
 public:
  __PTXKIT_GROUP coalesced_group(unsigned __mask, unsigned __meta_rank, unsigned __meta_size)
      : thread_group(__mask), __meta_rank(__meta_rank), __meta_size(__meta_size) {}

  __PTXKIT_GROUP unsigned num_threads() const { return __size; }
  __PTXKIT_GROUP unsigned size() const { return __size; }
  __PTXKIT_GROUP unsigned thread_rank() const { return __rank; }
  __PTXKIT_GROUP unsigned meta_group_rank() const { return __meta_rank; }
  __PTXKIT_GROUP unsigned meta_group_size() const { return __meta_size; }
  __PTXKIT_GROUP void sync() const { __syncwarp(__mask); }
  // Only groups within one warp have this.
  __PTXKIT_GROUP unsigned __warp_lanes() const { return __mask; }

  template <class __T> __PTXKIT_GROUP __T shfl(__T __x, unsigned __source) const {
    __source %= size();
    unsigned __mask = this->__mask, __from = __mask == ~0u ? __source : __fns(__mask, 0, __source + 1);
    return __shuffled(__x, [=](unsigned __word) { return __shfl_sync(__mask, __word, __from); });
  }
  template <class __T> __PTXKIT_GROUP __T shfl_up(__T __x, unsigned __delta) const {
    return shfl(__x, __delta <= thread_rank() ? thread_rank() - __delta : thread_rank());
  }
  template <class __T> __PTXKIT_GROUP __T shfl_down(__T __x, unsigned __delta) const {
    return shfl(__x, __delta < size() - thread_rank() ? thread_rank() + __delta : thread_rank());
  }

  __PTXKIT_GROUP int any(int __vote) const { return __any_sync(__mask, __vote); }
  __PTXKIT_GROUP int all(int __vote) const { return __all_sync(__mask, __vote); }
  __PTXKIT_GROUP unsigned ballot(int __vote) const { return __ranks(__ballot_sync(__mask, __vote)); }
  template <class __T> __PTXKIT_GROUP unsigned match_any(__T __x) const {
    return __ranks(__matching_lanes(__mask, __x));
  }
  template <class __T> __PTXKIT_GROUP unsigned match_all(__T __x, int &__all_equal) const {
    __all_equal = __matching_lanes(__mask, __x) == __mask;
    return __all_equal ? __ranks(__mask) : 0;
  }

 private:
  // Turns a bit for each lane into a bit for each rank.
  __device__ unsigned __ranks(unsigned __lanes) const {
    if (__mask == ~0u) return __lanes;
    unsigned __packed = 0;
    for (unsigned __rest = __mask, __bit = 1; __rest; __rest &= __rest - 1, __bit <<= 1)
      if (__lanes & __rest & -__rest) __packed |= __bit;
    return __packed;
  }

  unsigned __meta_rank, __meta_size;
};

__PTXKIT_GROUP coalesced_group coalesced_threads() { return {__activemask(), 0, 1}; }

// The lanes of this thread's tile. `size` must be a power of two, up to 32.
__device__ inline unsigned __tile_lanes(const thread_group &__parent, unsigned __size) {
  if (__size - 1 > 31 || (__size & (__size - 1))) __trap();
  unsigned __rest = __parent.__lanes(), __tile = 0;
  unsigned __first = __popc(__rest & __lanes_below()) & -__size;
  if (__rest == ~0u) return ~0u >> (32 - __size) << __first;
  for (unsigned __rank = 0; __rest && __rank < __first + __size; __rank++, __rest &= __rest - 1)
    if (__rank >= __first) __tile |= __rest & -__rest;
  return __tile;
}

__PTXKIT_GROUP thread_group tiled_partition(const thread_group &__parent, unsigned __size) {
  return thread_group(__tile_lanes(__parent, __size));
}
__PTXKIT_GROUP coalesced_group tiled_partition(const coalesced_group &__parent, unsigned __size) {
  return {__tile_lanes(__parent, __size), __parent.thread_rank() / __size, (__parent.size() + __size - 1) / __size};
}

// The groups are ranked by their first lanes.
template <class __Group, class __Label>
__PTXKIT_GROUP coalesced_group labeled_partition(const __Group &__parent, __Label __label) {
  unsigned __mask = __matching_lanes(__parent.__warp_lanes(), __label), __first = __mask & -__mask;
  unsigned __firsts = __ballot_sync(__parent.__warp_lanes(), __first == 1u << __lane());
  return {__mask, (unsigned)__popc(__firsts & (__first - 1)), (unsigned)__popc(__firsts)};
}

template <class __Group> __PTXKIT_GROUP coalesced_group binary_partition(const __Group &__parent, bool __side) {
  unsigned __all = __parent.__warp_lanes(), __ayes = __ballot_sync(__all, __side) & __all;
  if (__ayes == 0 || __ayes == __all) return {__all, 0, 1};
  return {__side ? __ayes : __all & ~__ayes, __side, 2};
}

}  // namespace cooperative_groups
