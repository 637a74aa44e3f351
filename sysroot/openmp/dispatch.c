// Loops whose schedule is `dynamic`, `guided`, `auto` or `runtime`, and those that are `ordered`.

// clang's numbers for the schedules. Those of ordered loops come after the others.
enum { DYNAMIC_KIND = 35, GUIDED_KIND, RUNTIME_KIND, GUIDED_SIMD_KIND = 46, RUNTIME_SIMD_KIND, FIRST_ORDERED_KIND = 64 };
// Those of `omp_sched_t`.
enum { DYNAMIC_SCHEDULE = 2, GUIDED_SCHEDULE };

// The first iteration that no thread has taken.
static uint64_t PER_TEAM untaken;

static INLINE void begin_loop(int kind, uint64_t first, uint64_t last, bool is_empty, int64_t chunk_size) {
  Loop *loop = &self->loop;
  *loop = (Loop){first, last - first, .schedule = ROUND_ROBIN, .knows_next = true};
  kind &= KIND_MASK;
  if (kind == RUNTIME_KIND || kind == RUNTIME_SIMD_KIND) {
    int schedule = self->controls.schedule & KIND_MASK;
    kind = schedule == DYNAMIC_SCHEDULE ? DYNAMIC_KIND : schedule == GUIDED_SCHEDULE ? GUIDED_KIND : 0;
    chunk_size = self->controls.chunk_size;
    if (schedule == STATIC_SCHEDULE && chunk_size < 1) chunk_size = loop->last_iteration / self->size + 1;
  }
  // No chunk is longer than the loop, so that sums of chunks cannot overflow.
  loop->chunk_size = chunk_size > 1 ? MIN((uint64_t)chunk_size - 1, loop->last_iteration) + 1 : 1;
  if (kind >= FIRST_ORDERED_KIND || self->is_loop_serial || self->size == 1) {
    loop->chunk_size = loop->last_iteration + 1;
  } else if (kind == DYNAMIC_KIND || kind == GUIDED_KIND || kind == GUIDED_SIMD_KIND) {
    // Each thread's first chunk is dealt to it. The first barrier waits for an earlier loop that has `nowait`.
    loop->schedule = kind == DYNAMIC_KIND ? DYNAMIC : GUIDED;
    barrier();
    if (self->number == 0) untaken = self->size * loop->chunk_size;
    barrier();
  }
  loop->next = self->number * loop->chunk_size;
  if (is_empty) loop->schedule = ENDED;
}

static INLINE bool take_chunk(int *is_last, uint64_t *lower, uint64_t *upper) {
  Loop *loop = &self->loop;
  if (loop->schedule == ENDED) return false;
  uint64_t start = loop->next, size = loop->chunk_size;
  if (!loop->knows_next) {
    if (loop->schedule == GUIDED) {
      uint64_t taken = __atomic_fetch_add(&untaken, 0, __ATOMIC_RELAXED);
      uint64_t share = taken > loop->last_iteration ? 0 : (loop->last_iteration - taken) / (2 * self->size);
      if (share > size) size = share;
    }
    start = __atomic_fetch_add(&untaken, size, __ATOMIC_RELAXED);
  }
  if (start > loop->last_iteration) return false;
  loop->knows_next = loop->schedule == ROUND_ROBIN;
  loop->next = start + self->size * size;
  *is_last = loop->last_iteration - start < size;
  *lower = loop->first + start;
  *upper = *is_last ? loop->first + loop->last_iteration : *lower + size - 1;
  return true;
}

#define DISPATCH(suffix, Index, Signed)                                                                                \
  INLINE void __kmpc_dispatch_init_##suffix(void *place, int thread, int kind, Index first, Index last, Signed step,   \
                                            Signed chunk_size) {                                                       \
    begin_loop(kind, first, last, last < first, chunk_size);                                                           \
  }                                                                                                                    \
  INLINE int __kmpc_dispatch_next_##suffix(void *place, int thread, int *is_last, Index *lower, Index *upper,          \
                                           Signed *step) {                                                             \
    uint64_t from, to;                                                                                                 \
    if (!take_chunk(is_last, &from, &to)) return 0;                                                                    \
    *lower = from, *upper = to, *step = 1;                                                                             \
    return 1;                                                                                                          \
  }                                                                                                                    \
  INLINE void __kmpc_dispatch_fini_##suffix(void *place, int thread) {}

DISPATCH(4, int32_t, int32_t)
DISPATCH(4u, uint32_t, int32_t)
DISPATCH(8, int64_t, int64_t)
DISPATCH(8u, uint64_t, int64_t)

INLINE void __kmpc_dispatch_deinit(void *place, int thread) {}

// The first thread has all of an ordered loop.
INLINE void __kmpc_ordered(void *place, int thread) {}
INLINE void __kmpc_end_ordered(void *place, int thread) {}
