// The kernels that the loader launches, and the way out.
#include "exit.h"
#include "host.h"

#include <stdlib.h>

#define KERNEL __attribute__((nvptx_kernel))

extern void (*__init_array_start[])(int, char **, char **), (*__init_array_end[])(int, char **, char **);
extern void (*__fini_array_start[])(void), (*__fini_array_end[])(void);
int main(int, char **, char **);

unsigned __ptxkit_image_version = IMAGE_VERSION;
Mailbox *__ptxkit_host;
API char **environ;
Handler *__ptxkit_exit_handlers;
API void *__dso_handle;

static PER_THREAD(int, errnos);

API int *__errno_location(void) { return (int *)&errnos[thread_in_block()]; }

INLINE __NORETURN void end_thread(void) {
  __asm__ volatile("exit;");
  __builtin_unreachable();
}

void __ptxkit_claim_exit(void) {
  static u64 exiting_thread;
  u64 self = thread_identity(), first = __sync_val_compare_and_swap(&exiting_thread, 0, self);
  if (first && first != self) end_thread();
}

OUT_OF_LINE void __ptxkit_run_handlers(Handler **latest) {
  for (Handler *handler; (handler = __atomic_load_n(latest, __ATOMIC_ACQUIRE));) {
    if (!__sync_bool_compare_and_swap(latest, handler, handler->earlier)) continue;
    handler->plain ? handler->plain() : handler->with_argument(handler->argument);
  }
}

OUT_OF_LINE __NORETURN void __ptxkit_exit_now(int status) {
  WITH_HOST post(OP_EXIT, status);
  end_thread();
}

// A handler or destructor that calls exit comes back here, and the rest still run once each.
OUT_OF_LINE __NORETURN static void leave(int status) {
  static size_t destructors_run;
  __ptxkit_claim_exit();
  __ptxkit_run_handlers(&__ptxkit_exit_handlers);
  while (__fini_array_start + destructors_run != __fini_array_end) (*(__fini_array_end - ++destructors_run))();
  __ptxkit_run_handlers(&__ptxkit_exit_handlers);
  __ptxkit_exit_now(status);
}

API void exit(int status) { leave(status); }

KERNEL void __ptxkit_begin(int argc, char **argv, char **envp) {
  errno = 0;
  environ = envp;
  for (__auto_type next = __init_array_start; next != __init_array_end; next++) (*next)(argc, argv, envp);
}

KERNEL void __ptxkit_main(int argc, char **argv, char **envp, int *status) {
  errno = 0;
  int result = main(argc, argv, envp);
  if (result) __nvvm_atom_or_gen_i(status, result);
}

KERNEL void __ptxkit_end(int status) {
  errno = 0;
  leave(status);
}
