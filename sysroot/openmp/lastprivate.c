// Which thread copies a lastprivate variable out.

// In an SPMD kernel each thread has its own copy of a team's lastprivate variable, and only the thread that ran the last
// iteration has the value. It notes its number in `last_thread`, which is in the team's memory.
INLINE void __ptxkit1_note_last_thread(unsigned *last_thread, int is_last) {
  // The team's earlier chunk had a last thread too.
  barrier();
  if (is_last) *last_thread = thread_in_block();
}

// Whether this thread is to copy the value out. All of the team call it, once the loop has ended.
INLINE int __ptxkit1_is_last_thread(unsigned *last_thread, int is_last) {
  return meet_block(is_last) && *last_thread == thread_in_block();
}

// For `lastprivate(conditional:)`. Each thread has a `value` from its latest iteration that assigned one, and `rank` is
// that iteration's number plus one, or 0. Gives all of them the value of the highest rank, and returns that rank.
INLINE uint64_t __ptxkit1_take_latest(void *value, size_t size, uint64_t rank) {
  static uint64_t PER_TEAM highest;
  if (self->size == 1) return rank;
  if (self->number == 0) highest = 0;
  barrier();
  __atomic_fetch_max(&highest, rank, __ATOMIC_RELAXED);
  barrier();
  uint64_t latest = highest;
  for (size_t done = 0; done < size; done += sizeof(void *)) {
    void *word = NULL;
    __builtin_memcpy(&word, value + done, MIN(size - done, sizeof word));
    word = broadcast(word, latest > 0 ? rank == latest : self->number == 0);
    __builtin_memcpy(value + done, &word, MIN(size - done, sizeof word));
  }
  return latest;
}
