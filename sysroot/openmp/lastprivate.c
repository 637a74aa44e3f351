// Which thread has the last iteration of a loop, and so copies a lastprivate variable out.

// This thread's or team's first chunk is from `*lower` to `*upper`, and its others follow `*stride` apart.
#define FLAG_LAST_CHUNK(suffix, Index, Unsigned)                                                             \
  void __ptxkit1_flag_last_chunk_##suffix(int *is_last, Index last, Index *lower, Index *upper, Index *stride) { \
    *is_last = *lower <= last && (Unsigned)(last - *lower) % *stride < (Unsigned)*upper - *lower + 1;         \
  }

FLAG_LAST_CHUNK(4, int32_t, uint32_t)
FLAG_LAST_CHUNK(4u, uint32_t, uint32_t)
FLAG_LAST_CHUNK(8, int64_t, uint64_t)
FLAG_LAST_CHUNK(8u, uint64_t, uint64_t)

// In an SPMD kernel each thread has its own copy of a team's lastprivate variable, and only the thread that ran the last
// iteration has the value. It notes its number in `last_thread`, which is in the team's memory. This is assembly,
// since LLVM 19's OpenMP optimiser would have each thread read its own number back, and would drop the barrier.
void __ptxkit1_note_last_thread(unsigned *last_thread, int is_last) {
  if (is_last) __asm__ volatile("st.u32 [%0], %1;" ::"l"(last_thread), "r"(__nvvm_read_ptx_sreg_tid_x()) : "memory");
}

// Whether this thread is to copy the value out. All of the team call it, once the loop has ended.
int __ptxkit1_is_last_thread(unsigned *last_thread, int is_last) {
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; bar.red.or.pred p, 0, p; selp.u32 %0, 1, 0, p; }"
                   : "+r"(is_last)::"memory");
  if (!is_last) return 0;
  unsigned thread;
  __asm__ volatile("ld.u32 %0, [%1];" : "=r"(thread) : "l"(last_thread) : "memory");
  return thread == __nvvm_read_ptx_sreg_tid_x();
}

// The fields of clang's task that describe a `taskloop`.
typedef struct {
  uint64_t lower, upper;
  int64_t step;
  int is_last;
} TaskLoop;

int __kmpc_omp_task(void *place, int thread, void *task);

// One task runs the whole loop, so it has the last iteration. LLVM 19 does not tell it so.
void __kmpc_taskloop(void *place, int thread, void *task, int is_deferred, TaskLoop *loop, uint64_t *upper, int64_t step,
                     int has_no_group, int schedule, uint64_t grain, void *duplicate) {
  loop->is_last = (int64_t)loop->lower <= (int64_t)loop->upper;
  __kmpc_omp_task(place, thread, task);
}
