// Cooperative groups: the grid, the block, and their partitions. To a host compiler this header is empty.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_

#if defined(__clang__) && defined(__CUDA__)
#pragma clang system_header
#include "ptxkit/groups/thread_group.h"

#include "ptxkit/groups/coalesced.h"
#include "ptxkit/groups/grid.h"
#include "ptxkit/groups/tile.h"

namespace cooperative_groups {

template <class __Group> __PTXKIT_GROUP void sync(const __Group &__group) { __group.sync(); }
template <class __Group> __PTXKIT_GROUP void synchronize(const __Group &__group) { __group.sync(); }
template <class __Group> __PTXKIT_GROUP auto thread_rank(const __Group &__group) -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class __Group> __PTXKIT_GROUP auto group_size(const __Group &__group) -> decltype(__group.num_threads()) {
  return __group.num_threads();
}

template <class __Group, class __Function, class... __Arguments>
__PTXKIT_GROUP void invoke_one(const __Group &__group, __Function &&__function, __Arguments &&...__arguments) {
  if (__group.thread_rank() == 0) __function(static_cast<__Arguments &&>(__arguments)...);
}

template <class __Group, class __Function, class... __Arguments>
__PTXKIT_GROUP auto invoke_one_broadcast(const __Group &__group, __Function &&__function, __Arguments &&...__arguments)
    -> __value<decltype(__function(static_cast<__Arguments &&>(__arguments)...))> {
  typedef __value<decltype(__function(static_cast<__Arguments &&>(__arguments)...))> __Result;
  __bytes_of<__Result> __result = {};
  if (__group.thread_rank() == 0)
    __result = __as_bytes<__Result>(__function(static_cast<__Arguments &&>(__arguments)...));
  return __group.shfl(__result, 0).__get();
}

}  // namespace cooperative_groups
#endif

#endif
