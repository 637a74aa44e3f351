// Mutual exclusion among the threads of the grid. Only a running thread ever holds a lock, so it does not matter how
// many blocks are still waiting to start.
#pragma once
#include "private.h"

typedef int Lock;

// Runs the next statement for one lane of the warp after another. The others are parked meanwhile, so a lane never
// spins on what a lane of its own warp holds, which GPUs before sm_70 could not get out of.
// Control must leave the statement at its end.
#define LANE_BY_LANE                                                                                       \
  for (unsigned lanes = active_lanes(), left = lanes; left; left &= left - 1, __nvvm_bar_warp_sync(lanes)) \
    if ((left & -left) == SPECIAL(lanemask_eq))

#define LOCKED(lock) LANE_BY_LANE for (bool is_held = acquire(lock); is_held; is_held = false, release(lock))

INLINE unsigned active_lanes(void) {
  unsigned lanes;
  __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

INLINE bool acquire(Lock *lock) {
  while (__nvvm_atom_xchg_gen_i(lock, 1)) relax(256);
  __nvvm_membar_gl();
  return true;
}

INLINE void release(Lock *lock) {
  __nvvm_membar_gl();
  *(volatile Lock *)lock = 0;
}
