// What clang calls for atomic objects that no instruction fits. One lock serves them all, and makes every order
// sequentially consistent.
#include "lock.h"

#include <string.h>

// The names are clang's builtins, so they can only be given as labels.
#define ATOMIC(Result, name, ...)                               \
  Result atomic_##name(__VA_ARGS__) __asm__("__atomic_" #name); \
  API Result atomic_##name(__VA_ARGS__)

static Lock lock;

// Stores `desired`, unless it is null or the object differs from `expected`. The old value goes to `old`.
OUT_OF_LINE static bool update(size_t size, char *object, const void *expected, const char *desired, char *old) {
  bool is_stored;
  LOCKED(&lock) {
    is_stored = desired && (!expected || !memcmp(object, expected, size));
    for (size_t i = 0; i < size; i++) {
      char byte = object[i];
      if (is_stored) object[i] = desired[i];
      if (old) old[i] = byte;
    }
  }
  return is_stored;
}

ATOMIC(void, load, size_t size, void *object, void *old, int order) { update(size, object, NULL, NULL, old); }
ATOMIC(void, store, size_t size, void *object, void *desired, int order) { update(size, object, NULL, desired, NULL); }
ATOMIC(void, exchange, size_t size, void *object, void *desired, void *old, int order) {
  update(size, object, NULL, desired, old);
}

ATOMIC(bool, compare_exchange, size_t size, void *object, void *expected, void *desired, int success, int failure) {
  return update(size, object, expected, desired, expected);
}

ATOMIC(bool, is_lock_free, size_t size, void *object) { return size <= 8 && !((size | (u64)object) & (size - 1)); }

typedef unsigned __int128 Wide;

INLINE Wide exchanged(Wide *object, const Wide *desired) {
  Wide old;
  update(sizeof old, (char *)object, NULL, (const char *)desired, (char *)&old);
  return old;
}

ATOMIC(Wide, load_16, Wide *object, int order) { return exchanged(object, NULL); }
ATOMIC(void, store_16, Wide *object, Wide value, int order) { exchanged(object, &value); }
ATOMIC(Wide, exchange_16, Wide *object, Wide value, int order) { return exchanged(object, &value); }

ATOMIC(bool, compare_exchange_16, Wide *object, Wide *expected, Wide desired, int success, int failure) {
  return update(sizeof desired, (char *)object, expected, (char *)&desired, (char *)expected);
}

#define FETCH(name, new_value)                                           \
  ATOMIC(Wide, fetch_##name##_16, Wide *object, Wide value, int order) { \
    Wide old;                                                            \
    LOCKED(&lock) old = *object, *object = new_value;                    \
    return old;                                                          \
  }
FETCH(add, old + value)
FETCH(sub, old - value)
FETCH(and, old & value)
FETCH(or, old | value)
FETCH(xor, old ^ value)
FETCH(nand, ~(old & value))
