// Prefix sums over tiles and coalesced groups.
#pragma once

#include "../cooperative_groups.h"

#if defined(__clang__) && defined(__CUDA__)
#pragma clang system_header
#include "../ptxkit/groups/operators.h"

namespace cooperative_groups {

template <class __Group, class __T, class __Operator>
__PTXKIT_GROUP __T __scan_lanes(const __Group &__group, __T __x, __Operator &__operator) {
  for (unsigned __delta = 1; __delta < __group.num_threads(); __delta *= 2) {
    __T __before = __group.shfl_up(__x, __delta);
    if (__group.thread_rank() >= __delta) __x = __operator(__before, __x);
  }
  return __x;
}

template <bool __Inclusive, class __Group, class __T, class __Operator>
__PTXKIT_GROUP auto __scan(const __Group &__group, __T __x, __Operator &__operator)
    -> decltype(__group.__warp_lanes(), __T(__x)) {
  __x = __scan_lanes(__group, __x, __operator);
  if constexpr (__Inclusive) return __x;
  else return __x = __group.shfl_up(__x, 1), __group.thread_rank() ? __x : __T{};
}

template <bool __Inclusive, unsigned __Size, class __T, class __Operator>
__PTXKIT_GROUP __T __scan(const __tile<__Size, true> &__group, __T __x, __Operator &__operator) {
  thread_block_tile<32> __warp(0, 1);
  __T __through = __scan_lanes(__warp, __x, __operator);
  __T __in_warp = __Inclusive ? __through : __warp.shfl_up(__through, 1);
  bool __has_none = !__Inclusive && __lane() == 0;
  return __group.__across_warps(__through, 31, [&](const __bytes_of<__T> *__totals) -> __T {
    unsigned __warps_before = __group.thread_rank() / 32;
    if (__warps_before == 0) {
      if constexpr (!__Inclusive)
        if (__has_none) return __T{};
      return __in_warp;
    }
    __T __before = __totals[0].__get();
    for (unsigned __other = 1; __other < __warps_before; __other++)
      __before = __operator(__before, __totals[__other].__get());
    return __has_none ? __before : __T(__operator(__before, __in_warp));
  });
}

#define __PTXKIT_SCAN(name, inclusive)                                                           \
  template <class __Group, class __T, class __Operator = plus<__T>>                              \
  __PTXKIT_GROUP auto name(const __Group &__group, __T __x, __Operator &&__operator = {})        \
      -> __value<decltype(__operator(__x, __x))> {                                               \
    return __scan<inclusive>(__group, __value<decltype(__operator(__x, __x))>(__x), __operator); \
  }
__PTXKIT_SCAN(inclusive_scan, true)
__PTXKIT_SCAN(exclusive_scan, false)
#undef __PTXKIT_SCAN

}  // namespace cooperative_groups
#endif
