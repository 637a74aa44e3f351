// Loops whose iterations are dealt to threads or teams in advance.
//
// clang's loops step by one. The caller gets its first chunk in `*lower` and `*upper`, and its others follow `*stride`
// apart. clang's code clips each chunk to the end of the loop.

// A schedule's kind has modifiers in its high bits.
enum { KIND_MASK = 0xFFFF, ONE_BLOCK_FOR_EACH_THREAD = 34, ONE_BLOCK_FOR_EACH_TEAM = 92 };

// This bounds the memory that a team's warps pass over before they meet again.
enum { MOST_TRIPS_PER_CHUNK = 128 };

// `most` is the largest Index.
#define STATIC_LOOPS(suffix, Index, Signed, Unsigned, most)                                                            \
  static INLINE void deal_##suffix(Unsigned taker, Unsigned takers, int kind, int *is_last, Index *lower,              \
                                   Index *upper, Index *stride, Signed chunk) {                                        \
    Index first = *lower, last = *upper;                                                                               \
    Unsigned span = (Unsigned)last - first;                                                                            \
    kind &= KIND_MASK;                                                                                                 \
    if (kind == ONE_BLOCK_FOR_EACH_THREAD || kind == ONE_BLOCK_FOR_EACH_TEAM) {                                        \
      Unsigned each = (span + 1) / takers, spare = (span + 1) % takers, count = each + (taker < spare);                \
      *lower = first + taker * each + MIN(taker, spare), *upper = *lower + count - 1, *stride = span + 1;              \
      *is_last = count > 0 && *upper == last;                                                                          \
    } else if (chunk <= 1) {                                                                                           \
      *lower = *upper = first + taker, *stride = takers;                                                               \
      *is_last = span % takers == taker;                                                                               \
    } else {                                                                                                           \
      /* The chunk times the takers may overflow, but only if nobody gets a second chunk. */                           \
      Unsigned last_chunk = span / chunk;                                                                              \
      *lower = taker <= last_chunk ? first + taker * chunk : last + 1;                                                 \
      *upper = taker < last_chunk ? *lower + chunk - 1 : last;                                                         \
      *stride = last_chunk < takers ? span + 1 : takers * chunk;                                                       \
      *is_last = last_chunk % takers == taker;                                                                         \
    }                                                                                                                  \
  }                                                                                                                    \
                                                                                                                       \
  INLINE void __kmpc_for_static_init_##suffix(void *place, int thread, int kind, int *is_last, Index *lower,           \
                                              Index *upper, Index *stride, Signed step, Signed chunk) {                \
    if (!self->is_loop_serial) {                                                                                       \
      deal_##suffix(self->number, self->size, kind, is_last, lower, upper, stride, chunk);                             \
    } else {                                                                                                           \
      deal_##suffix(0, 1, kind, is_last, lower, upper, stride, chunk);                                                 \
      if (self->number > 0) *is_last = 0, *lower = (most), *upper = (most) - 1;                                        \
    }                                                                                                                  \
  }                                                                                                                    \
                                                                                                                       \
  INLINE void __kmpc_distribute_static_init_##suffix(void *place, int thread, int kind, int *is_last, Index *lower,    \
                                                     Index *upper, Index *stride, Signed step, Signed chunk) {         \
    deal_##suffix(team_number(), team_count(), kind, is_last, lower, upper, stride, chunk);                            \
  }                                                                                                                    \
                                                                                                                       \
  /* For `distribute parallel for` with no `dist_schedule`. clang's chunk is a row, of one iteration for each thread,  \
     so a team would enter the region and combine its reductions once for each. Here it gets many rows at once. */     \
  INLINE void __ptxkit1_distribute_##suffix(void *place, int thread, int kind, int *is_last, Index *lower,             \
                                            Index *upper, Index *stride, Signed step, Signed unused) {                 \
    Unsigned team = team_number(), teams = team_count(), threads = team_size(), last = *upper;                         \
    Unsigned last_row = last / threads, more_trips = last_row / teams;                                                 \
    /* clang's code adds the stride once more than it needs to, which must not overflow. */                            \
    Unsigned chunks = last > (most) / 4 ? 1 : more_trips / MOST_TRIPS_PER_CHUNK + 1;                                   \
    Unsigned rows = more_trips / chunks + 1, last_chunk = last_row / rows;                                             \
    Unsigned first_row = team <= last_chunk ? team * rows : last_row + 1;                                              \
    /* In an SPMD kernel each thread has a copy of a lastprivate variable, and would write it back. */                 \
    *is_last = team == last_chunk % teams && (self->mode == GENERIC || thread_in_block() == last % threads);           \
    *lower = first_row * threads;                                                                                      \
    *upper = team < last_chunk ? (first_row + rows) * threads - 1 : last;                                              \
    *stride = (chunks == 1 ? last_row + 1 - first_row : teams * rows) * threads;                                       \
  }

STATIC_LOOPS(4, int32_t, int32_t, uint32_t, INT32_MAX)
STATIC_LOOPS(4u, uint32_t, int32_t, uint32_t, UINT32_MAX)
STATIC_LOOPS(8, int64_t, int64_t, uint64_t, INT64_MAX)
STATIC_LOOPS(8u, uint64_t, int64_t, uint64_t, UINT64_MAX)

INLINE void __kmpc_for_static_fini(void *place, int thread) {}
INLINE void __kmpc_distribute_static_fini(void *place, int thread) {}

// The first thread runs all of a loop that has `ordered` with `depend` or `doacross`, so each dependence is met.
INLINE void __kmpc_doacross_init(void *place, int thread, int count, void *bounds) { self->is_loop_serial = true; }
INLINE void __kmpc_doacross_fini(void *place, int thread) { self->is_loop_serial = false; }
INLINE void __kmpc_doacross_wait(void *place, int thread, int64_t *iteration) {}
INLINE void __kmpc_doacross_post(void *place, int thread, int64_t *iteration) {}
