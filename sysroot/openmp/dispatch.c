// Loops whose schedule is `dynamic`, `guided`, `auto` or `runtime`, and those that are `ordered`.
//
// LLVM 19's functions race when they set up, so that threads wait at different barriers, and they ignore `ordered`.
// ptxkit sends those loops here, with room for a Loop on the caller's stack. The threads of a warp move together
// anyway, so chunks are simply dealt round, and the first thread runs the whole of an ordered loop.

int omp_get_thread_num(void);
int omp_get_num_threads(void);

// The low bits of a schedule's kind. The ordered ones come after the others.
enum { KIND_MASK = 0xFFFF, FIRST_ORDERED_KIND = 64 };

// Objects reserve 48 bytes for it. Iterations are counted from `first`.
typedef struct {
  uint64_t first, last_iteration, chunk_size, next_chunk, takers;
  _Bool has_ended;
} Loop;

static void begin(Loop *loop, int kind, uint64_t first, uint64_t last, _Bool is_empty, int64_t chunk_size) {
  unsigned thread = omp_get_thread_num(), takers = (kind & KIND_MASK) >= FIRST_ORDERED_KIND ? 1 : omp_get_num_threads();
  *loop = (Loop){first, last - first, chunk_size > 0 ? chunk_size : 1, thread, takers, is_empty || thread >= takers};
}

static _Bool take_chunk(Loop *loop, int *is_last, uint64_t *lower, uint64_t *upper) {
  uint64_t last_chunk = loop->last_iteration / loop->chunk_size, chunk = loop->next_chunk;
  if (loop->has_ended || chunk > last_chunk) return 0;
  loop->next_chunk += loop->takers;
  *is_last = chunk == last_chunk;
  *lower = loop->first + chunk * loop->chunk_size;
  *upper = *is_last ? loop->first + loop->last_iteration : *lower + loop->chunk_size - 1;
  return 1;
}

// clang's loops always step by one.
#define DISPATCH(suffix, Index, Signed)                                                                              \
  void __ptxkit1_dispatch_init_##suffix(Loop *loop, int thread, int kind, Index first, Index last, Signed step,      \
                                        Signed chunk_size) {                                                         \
    begin(loop, kind, first, last, last < first, chunk_size);                                                        \
  }                                                                                                                  \
  int __ptxkit1_dispatch_next_##suffix(Loop *loop, int thread, int *is_last, Index *lower, Index *upper,             \
                                       Signed *step) {                                                               \
    uint64_t from, to;                                                                                               \
    if (!take_chunk(loop, is_last, &from, &to)) return 0;                                                            \
    *lower = from, *upper = to, *step = 1;                                                                           \
    return 1;                                                                                                        \
  }                                                                                                                  \
  void __ptxkit1_dispatch_fini_##suffix(Loop *loop, int thread) {}

DISPATCH(4, int32_t, int32_t)
DISPATCH(4u, uint32_t, int32_t)
DISPATCH(8, int64_t, int64_t)
DISPATCH(8u, uint64_t, int64_t)

void __ptxkit1_dispatch_deinit(Loop *loop, int thread) {}
