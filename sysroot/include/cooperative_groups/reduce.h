// Reductions over tiles and coalesced groups.
#pragma once

#include "scan.h"

#if defined(__clang__) && defined(__CUDA__)
#pragma clang system_header

namespace cooperative_groups {

template <class __T, class __Operator>
__PTXKIT_GROUP __T __reduce(const coalesced_group &__group, __T __x, __Operator &__operator) {
  return __group.shfl(__scan_lanes(__group, __x, __operator), __group.size() - 1);
}

// Both lanes of each exchange put the lower one's value first, so all end with the same bits.
template <unsigned __Size, class __T, class __Operator>
__PTXKIT_GROUP __T __reduce(const __tile<__Size, false> &__group, __T __x, __Operator &__operator) {
  for (unsigned __distance = __Size / 2; __distance; __distance /= 2) {
    __T __other = __group.shfl_xor(__x, __distance);
    bool __is_upper = __lane() & __distance;
    __x = __operator(__is_upper ? __other : __x, __is_upper ? __x : __other);
  }
  return __x;
}

template <unsigned __Size, class __T, class __Operator>
__PTXKIT_GROUP __T __reduce(const __tile<__Size, true> &__group, __T __x, __Operator &__operator) {
  return __group.__across_warps(__reduce(__tile<32>(), __x, __operator), 0, [&](const __bytes_of<__T> *__parts) {
    __T __total = __parts[0].__get();
    for (unsigned __warp = 1; __warp < __Size / 32; __warp++) __total = __operator(__total, __parts[__warp].__get());
    return __total;
  });
}

template <class __Group, class __T, class __Operator>
__PTXKIT_GROUP auto reduce(const __Group &__group, __T __x, __Operator &&__operator)
    -> __value<decltype(__operator(__x, __x))> {
  return __reduce(__group, __value<decltype(__operator(__x, __x))>(__x), __operator);
}

template <class __Group, class __Stored, class __T, class __Operator>
__PTXKIT_GROUP void reduce_store_async(const __Group &__group, __Stored *__address, __T __x, __Operator &&__operator) {
  auto __total = cooperative_groups::reduce(__group, __x, __operator);
  if (__group.thread_rank() == 0) *__address = __total;
}

}  // namespace cooperative_groups
#endif
