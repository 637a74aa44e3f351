// Registering handlers, and the quick ways out.
#include "exit.h"

#include <stdlib.h>
#include <unistd.h>

// C promises this many registrations, even when the heap is full.
#define RESERVED_HANDLERS 32

static Handler *quick_exit_handlers;

static int add(Handler **latest, Handler contents) {
  static Handler reserved[RESERVED_HANDLERS];
  static u64 count;
  u64 index = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  Handler *handler = index < RESERVED_HANDLERS ? &reserved[index] : __ptxkit_driver_malloc(sizeof *handler);
  if (!handler) return -1;
  *handler = contents;
  while (!__atomic_compare_exchange_n(latest, &handler->earlier, handler, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED)) {}
  return 0;
}

API int atexit(void (*function)(void)) { return add(&__ptxkit_exit_handlers, (Handler){.plain = function}); }
API int at_quick_exit(void (*function)(void)) { return add(&quick_exit_handlers, (Handler){.plain = function}); }

API int __cxa_atexit(void (*function)(void *), void *argument, void *library) {
  return add(&__ptxkit_exit_handlers, (Handler){.with_argument = function, .argument = argument});
}

API void quick_exit(int status) {
  __ptxkit_claim_exit();
  __ptxkit_run_handlers(&quick_exit_handlers);
  __ptxkit_exit_now(status);
}

API void _Exit(int status) { __ptxkit_exit_now(status); }
API void _exit(int status) { __ptxkit_exit_now(status); }
