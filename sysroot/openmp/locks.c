// `critical`, the lock routines and C++'s guards.

// omp.h makes both kinds of lock as wide as a pointer. The variable behind a `critical` is wider, and starts as zeros.
typedef struct {
  unsigned owner;  // 0 if the lock is free
  int depth;
} Lock;

static int take(Lock *lock, unsigned owner) {
  if (__nvvm_atom_cas_gen_i((int *)&lock->owner, 0, owner) != 0) return 0;
  __nvvm_membar_gl();
  return 1;
}

static void release(Lock *lock) {
  __nvvm_membar_gl();
  __nvvm_atom_xchg_gen_i((int *)&lock->owner, 0);
}

static void wait_for(Lock *lock, unsigned owner) {
  while (!take(lock, owner)) {}
}

// clang has the threads of a warp take turns at a `critical`, so a thread here waits only for other warps. That holds
// on boards before sm_70 too, where a thread that waits for its own warp would wait for ever.
void __kmpc_critical(void *place, int thread, Lock *lock) { wait_for(lock, 1); }
void __kmpc_critical_with_hint(void *place, int thread, Lock *lock, unsigned hint) { wait_for(lock, 1); }
void __kmpc_end_critical(void *place, int thread, Lock *lock) { release(lock); }

void omp_init_lock(Lock *lock) { *lock = (Lock){0}; }
void omp_init_lock_with_hint(Lock *lock, unsigned hint) { omp_init_lock(lock); }
void omp_destroy_lock(Lock *lock) {}
void omp_set_lock(Lock *lock) { wait_for(lock, 1); }
int omp_test_lock(Lock *lock) { return take(lock, 1); }
void omp_unset_lock(Lock *lock) { release(lock); }

static unsigned this_thread(void) {
  return team_number() * block_size() + thread_in_block() + 1;
}

void omp_init_nest_lock(Lock *lock) { omp_init_lock(lock); }
void omp_init_nest_lock_with_hint(Lock *lock, unsigned hint) { omp_init_lock(lock); }
void omp_destroy_nest_lock(Lock *lock) {}

int omp_test_nest_lock(Lock *lock) {
  int is_ours = *(volatile unsigned *)&lock->owner == this_thread();
  return is_ours || take(lock, this_thread()) ? ++lock->depth : 0;
}

void omp_set_nest_lock(Lock *lock) {
  while (!omp_test_nest_lock(lock)) {}
}

void omp_unset_nest_lock(Lock *lock) {
  if (--lock->depth == 0) release(lock);
}

// The guard of a C++ local static. Its first byte tells clang's code that the variable is ready.
typedef struct {
  volatile char is_ready;
  _Alignas(unsigned) char lock[sizeof(unsigned)];
} Guard;

int __cxa_guard_acquire(Guard *guard) {
  wait_for((Lock *)guard->lock, 1);
  if (!guard->is_ready) return 1;
  release((Lock *)guard->lock);
  return 0;
}

void __cxa_guard_release(Guard *guard) {
  __nvvm_membar_gl();
  guard->is_ready = 1;
  release((Lock *)guard->lock);
}
