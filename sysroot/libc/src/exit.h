// The functions that run when the program ends.
#pragma once
#include "private.h"

typedef struct Handler {
  struct Handler *earlier;
  // One of the two is null. PTX does not let a function be called as another type.
  void (*plain)(void);
  void (*with_argument)(void *);
  void *argument;
} Handler;

// The latest that atexit and __cxa_atexit have registered.
extern Handler *__ptxkit_exit_handlers;

// Returns in the first thread that calls it, however often. Any other thread ends here.
void __ptxkit_claim_exit(void);

// Runs them from the latest on, with any that they register in turn.
void __ptxkit_run_handlers(Handler **latest);

__NORETURN void __ptxkit_exit_now(int status);
