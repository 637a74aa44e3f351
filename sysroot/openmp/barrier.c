// Barriers, and the constructs that pick one thread of a region.

// Every barrier that joins warps is the hardware's first, which waits for the whole block. Threads that are outside the
// region keep coming back to it until none of the others is `inside`.
static INLINE bool meet_block(bool inside) {
  unsigned any;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; barrier.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
                   : "=r"(any) : "r"((unsigned)inside) : "memory");
  return any;
}

static INLINE void await_end_of_region(void) {
  while (meet_block(false)) {}
}

// The lanes of this warp that are in the region.
static INLINE unsigned lanes_of_region(void) {
  unsigned from_this_warp = self->size - (thread_in_block() & -WARP_SIZE);
  return from_this_warp >= WARP_SIZE ? -1u : (1u << from_this_warp) - 1;
}

static INLINE void barrier(void) {
  if (self->fills_block) {
    __syncthreads();
  } else if (self->size > WARP_SIZE) {
    meet_block(true);
  } else if (self->size > 1) {
    __nvvm_bar_warp_sync(lanes_of_region());
  }
}

// Gives every thread of the region the `value` of the one that `is_source`.
static INLINE void *broadcast(void *value, bool is_source) {
  static void *PER_TEAM slot;
  if (self->size == 1) return value;
  if (is_source) slot = value;
  barrier();
  value = slot;
  barrier();
  return value;
}

INLINE void __kmpc_barrier(void *place, int thread) { finish_tasks(), barrier(); }
INLINE void __kmpc_flush(void *place) { __nvvm_membar_gl(); }

// Cancellation is never active on the device, which OpenMP allows.
INLINE int __kmpc_cancel(void *place, int thread, int construct) { return 0; }
INLINE int __kmpc_cancellationpoint(void *place, int thread, int construct) { return 0; }
INLINE int __kmpc_cancel_barrier(void *place, int thread) { return __kmpc_barrier(place, thread), 0; }

INLINE int __kmpc_masked(void *place, int thread, int filter) { return self->number == filter; }
INLINE int __kmpc_master(void *place, int thread) { return self->number == 0; }
INLINE int __kmpc_single(void *place, int thread) { return self->number == 0; }
INLINE void __kmpc_end_masked(void *place, int thread) {}
INLINE void __kmpc_end_master(void *place, int thread) {}
INLINE void __kmpc_end_single(void *place, int thread) {}

// `list` has the addresses of this thread's variables. The link keeps it, and them, where other threads can read.
INLINE void __kmpc_copyprivate(void *place, int thread, size_t size, void *list, void copy(void *to, void *from),
                               int is_source) {
  finish_tasks();
  void *source = broadcast(list, is_source);
  if (!is_source) copy(list, source);
  barrier();
}

// With these, clang has the lanes of a warp take turns at a `critical`.
INLINE uint64_t __kmpc_warp_active_thread_mask(void) {
  unsigned lanes;
  __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}
INLINE void __kmpc_syncwarp(uint64_t lanes) { __nvvm_bar_warp_sync(lanes); }
