// The mutexes that include/c++/bits/gthr-default.h declares.
#include "lock.h"

#include <time.h>

typedef struct {
  u64 owner;
  unsigned depth;
} RecursiveLock;

API u64 __gthread_self(void) { return thread_identity(); }
API int __gthread_yield(void) { return relax(256), 0; }
API int __gthread_mutex_lock(Lock *lock) { return acquire(lock), 0; }
API int __gthread_mutex_trylock(Lock *lock) { return __atomic_exchange_n(lock, 1, __ATOMIC_ACQUIRE) ? EBUSY : 0; }
API int __gthread_mutex_unlock(Lock *lock) { return release(lock), 0; }

API int __gthread_recursive_mutex_trylock(RecursiveLock *lock) {
  u64 self = thread_identity(), owner = __sync_val_compare_and_swap(&lock->owner, 0, self);
  if (owner && owner != self) return EBUSY;
  lock->depth++;
  return 0;
}

API int __gthread_recursive_mutex_lock(RecursiveLock *lock) {
  while (__gthread_recursive_mutex_trylock(lock)) relax(256);
  return 0;
}

API int __gthread_recursive_mutex_unlock(RecursiveLock *lock) {
  if (!--lock->depth) __atomic_store_n(&lock->owner, 0, __ATOMIC_RELEASE);
  return 0;
}

static bool has_passed(const struct timespec *deadline) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return now.tv_sec == deadline->tv_sec ? now.tv_nsec >= deadline->tv_nsec : now.tv_sec > deadline->tv_sec;
}

#define TIMED_LOCK(kind, T)                                                        \
  API int __gthread_##kind##_timedlock(T *lock, const struct timespec *deadline) { \
    while (__gthread_##kind##_trylock(lock))                                       \
      if (has_passed(deadline)) return ETIMEDOUT;                                  \
    return 0;                                                                      \
  }
TIMED_LOCK(mutex, Lock)
TIMED_LOCK(recursive_mutex, RecursiveLock)
