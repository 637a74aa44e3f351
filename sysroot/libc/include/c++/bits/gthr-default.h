// What libstdc++ builds its mutexes on. Here the threads are those of the grid.
#pragma once
#include <time.h>

#define __GTHREADS 1
#define __GTHREAD_HAS_COND 1

typedef unsigned long __gthread_t;
typedef int __gthread_mutex_t;
typedef struct { __gthread_t __owner; unsigned __depth; } __gthread_recursive_mutex_t;
typedef int __gthread_cond_t;
typedef int __gthread_once_t;
typedef unsigned __gthread_key_t;
typedef struct timespec __gthread_time_t;

#define __GTHREAD_MUTEX_INIT 0
#define __GTHREAD_RECURSIVE_MUTEX_INIT {0, 0}
#define __GTHREAD_COND_INIT 0
#define __GTHREAD_ONCE_INIT 0

extern "C" {
__gthread_t __gthread_self(void);
int __gthread_yield(void);
int __gthread_mutex_lock(__gthread_mutex_t *);
int __gthread_mutex_trylock(__gthread_mutex_t *);
int __gthread_mutex_timedlock(__gthread_mutex_t *, const __gthread_time_t *);
int __gthread_mutex_unlock(__gthread_mutex_t *);
int __gthread_recursive_mutex_lock(__gthread_recursive_mutex_t *);
int __gthread_recursive_mutex_trylock(__gthread_recursive_mutex_t *);
int __gthread_recursive_mutex_timedlock(__gthread_recursive_mutex_t *, const __gthread_time_t *);
int __gthread_recursive_mutex_unlock(__gthread_recursive_mutex_t *);
int __gthread_once(__gthread_once_t *, void (*)(void))
    __attribute__((__error__("std::call_once needs thread-local storage; initialise a local static variable instead")));
}

// Reference counts are then atomic.
inline int __gthread_active_p() { return 1; }

// A wait may end for no reason, and here it always does.
inline int __gthread_cond_wait(__gthread_cond_t *, __gthread_mutex_t *__mutex) {
  __gthread_mutex_unlock(__mutex);
  __gthread_yield();
  return __gthread_mutex_lock(__mutex);
}

inline int __gthread_cond_timedwait(__gthread_cond_t *__condition, __gthread_mutex_t *__mutex,
                                    const __gthread_time_t *) {
  return __gthread_cond_wait(__condition, __mutex);
}

int __gthread_cond_wait_recursive(__gthread_cond_t *, __gthread_recursive_mutex_t *);
inline int __gthread_cond_signal(__gthread_cond_t *) { return 0; }
inline int __gthread_cond_broadcast(__gthread_cond_t *) { return 0; }
inline int __gthread_cond_destroy(__gthread_cond_t *) { return 0; }
