// The default schedule of `distribute parallel for`.
//
// clang deals out one iteration for each thread at a time, so a team enters the parallel region, passes its barriers
// and combines its reductions once for each iteration. ptxkit sends those loops here, where a team gets many at once.

// This bounds the memory that a team's warps pass over before they meet again.
enum { MOST_TRIPS_PER_CHUNK = 128 };

// The loop runs from 0 to `*upper`, which is `most` or less. A row is one iteration for each of a team's threads.
#define DISTRIBUTE(suffix, Index, Unsigned, most)                                                                      \
  void __ptxkit1_distribute_##suffix(void *place, int thread, int kind, int *is_last, Index *lower, Index *upper,      \
                                     Index *stride, Index step, Index unused) {                                        \
    Unsigned team = __nvvm_read_ptx_sreg_ctaid_x(), teams = __nvvm_read_ptx_sreg_nctaid_x();                           \
    Unsigned threads = __nvvm_read_ptx_sreg_ntid_x(), last = *upper, last_row = last / threads;                        \
    /* clang's code adds the stride once more than it needs to, which must not overflow. */                            \
    Unsigned more_trips = last_row / teams, chunks = last > (most) / 4 ? 1 : more_trips / MOST_TRIPS_PER_CHUNK + 1;    \
    Unsigned rows = more_trips / chunks + 1, last_chunk = last_row / rows;                                             \
    Unsigned first_row = team <= last_chunk ? team * rows : last_row + 1;                                              \
    /* Each thread has its own copy of a lastprivate variable, and would write it back. */                             \
    *is_last = team == last_chunk % teams && __nvvm_read_ptx_sreg_tid_x() == last % threads;                           \
    *lower = first_row * threads;                                                                                      \
    *upper = team < last_chunk ? (first_row + rows) * threads - 1 : last;                                              \
    *stride = (chunks == 1 ? last_row + 1 - first_row : teams * rows) * threads;                                       \
  }

DISTRIBUTE(4, int32_t, uint32_t, INT32_MAX)
DISTRIBUTE(4u, uint32_t, uint32_t, UINT32_MAX)
DISTRIBUTE(8, int64_t, uint64_t, INT64_MAX)
DISTRIBUTE(8u, uint64_t, uint64_t, UINT64_MAX)
