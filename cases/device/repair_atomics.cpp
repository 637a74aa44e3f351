// Ordered atomics, on the stack too, and ordinary C++ whose destructors would run if anything threw.
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

template <class T> __attribute__((noinline)) void exercise(T *place) {
  __atomic_store_n(place, 5, __ATOMIC_RELEASE);
  CHECK(__atomic_fetch_add(place, 2, __ATOMIC_SEQ_CST) == 5);
  CHECK(__atomic_fetch_nand(place, 3, __ATOMIC_ACQ_REL) == 7);
  CHECK(__atomic_fetch_max(place, 1, __ATOMIC_RELAXED) == -4);
  T expected = 2;
  CHECK(!__atomic_compare_exchange_n(place, &expected, 9, false, __ATOMIC_SEQ_CST, __ATOMIC_ACQUIRE) && expected == 1);
  CHECK(__atomic_compare_exchange_n(place, &expected, 9, false, __ATOMIC_RELEASE, __ATOMIC_RELAXED));
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  CHECK(__atomic_exchange_n(place, 3, __ATOMIC_ACQUIRE) == 9 && __atomic_load_n(place, __ATOMIC_SEQ_CST) == 3);
}

template <class T> void exercise_everywhere() {
  static T global;
  T local, *heap = new T;
  exercise(&global);
  exercise(&local);
  exercise(heap);
  delete heap;
}

int made, alive;

struct Counted {
  Counted() { made++, alive++; }
  ~Counted() { alive--; }
};

void (*volatile might_throw)() = [] { static Counted once; };

void work() noexcept {
  Counted guard;
  might_throw();
}

int main() {
  exercise_everywhere<signed char>();
  exercise_everywhere<short>();
  exercise_everywhere<int>();
  exercise_everywhere<long>();
  {
    Counted guard;
    work();
    might_throw();
  }
  CHECK(made == 3 && alive == 1);
  Counted live;
  printf("%c%c\n", 'o', 'k');
}
