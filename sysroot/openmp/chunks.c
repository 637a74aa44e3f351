// Static loops whose chunks are so large that some threads or teams get none.

int omp_get_thread_num(void), omp_get_num_threads(void), omp_get_team_num(void), omp_get_num_teams(void);

// The loop runs from `first` to `last`. If nobody gets a second chunk, this replaces what LLVM's runtime has dealt, in
// which the chunk times the number of takers may have overflowed.
#define DEAL_CHUNKS(suffix, Index, Unsigned)                                                                   \
  void __ptxkit1_deal_chunks_##suffix(int is_for_teams, Index first, Index last, Index chunk, Index *lower,    \
                                      Index *upper, Index *stride) {                                           \
    if (chunk < 1 || last < first) return;                                                                     \
    Unsigned taker = is_for_teams ? omp_get_team_num() : omp_get_thread_num();                                 \
    Unsigned span = (Unsigned)last - first, last_chunk = span / chunk;                                         \
    if (last_chunk >= (Unsigned)(is_for_teams ? omp_get_num_teams() : omp_get_num_threads())) return;          \
    *lower = taker <= last_chunk ? first + taker * chunk : last + 1;                                           \
    *upper = taker < last_chunk ? *lower + chunk - 1 : last;                                                   \
    *stride = span + 1;                                                                                        \
  }

DEAL_CHUNKS(4, int32_t, uint32_t)
DEAL_CHUNKS(4u, uint32_t, uint32_t)
DEAL_CHUNKS(8, int64_t, uint64_t)
DEAL_CHUNKS(8u, uint64_t, uint64_t)
