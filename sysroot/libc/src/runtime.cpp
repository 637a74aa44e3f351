// Guards for local statics, and the ways in which a C++ program is stopped.
#include "private.h"

#include <stdlib.h>

// The Itanium C++ ABI gives a guard eight bytes. clang's own code tests the first.
struct Guard {
  unsigned is_initialized;
  // Who is running the initialiser, or zero.
  unsigned owner;
};

extern "C" {

API int __cxa_guard_acquire(Guard *guard) {
  u64 identity = thread_identity();
  // Grids too large for the guard share one name, and go without the check for recursion.
  unsigned self = smaller(identity, UINT32_MAX);
  while (!__atomic_load_n(&guard->is_initialized, __ATOMIC_ACQUIRE)) {
    unsigned owner = __sync_val_compare_and_swap(&guard->owner, 0, self);
    if (!owner) return 1;
    if (owner == self && self != UINT32_MAX)
      FAIL("the initialiser of a local static variable needs that same variable");
    relax(256);
  }
  return 0;
}

// The owner stays set, so no latecomer can take the guard again.
API void __cxa_guard_release(Guard *guard) { __atomic_store_n(&guard->is_initialized, 1, __ATOMIC_RELEASE); }
API void __cxa_guard_abort(Guard *guard) { __atomic_store_n(&guard->owner, 0, __ATOMIC_RELEASE); }

API void __cxa_pure_virtual() { FAIL("pure virtual method called"); }
API void __cxa_deleted_virtual() { FAIL("deleted virtual method called"); }
}

namespace std {

using terminate_handler = void (*)();
static terminate_handler current_handler;

API terminate_handler get_terminate() noexcept { return __atomic_load_n(&current_handler, __ATOMIC_ACQUIRE); }

API terminate_handler set_terminate(terminate_handler handler) noexcept {
  return __atomic_exchange_n(&current_handler, handler, __ATOMIC_ACQ_REL);
}

[[noreturn]] API void terminate() noexcept {
  if (terminate_handler handler = get_terminate()) {
    handler();
    abort();
  }
  FAIL("terminate called");
}

API bool uncaught_exception() noexcept { return false; }
API int uncaught_exceptions() noexcept { return 0; }

}  // namespace std
