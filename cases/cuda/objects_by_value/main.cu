// flags: -rdc=true
// A function works on the very object that its caller made for a by-value parameter, however the call reaches it.
#include <stdio.h>

#include "objects.h"

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); ++*failures; } } while (0)
#define DESTROYS_ONCE(call) do { int n = 0; call; CHECK(n == 1); } while (0)

static __device__ __noinline__ void hidden(Owner owner, int depth) {
  if (depth) hidden(static_cast<Owner &&>(owner), depth - 1);
}
__device__ Owner make(int *count) { return Owner(count); }
__device__ bool is_whole(Cursor cursor) { return cursor.at == &cursor.value; }

__global__ void check(int *failures, Pair pair) {
  DESTROYS_ONCE(hidden(Owner(&n), 3));
  DESTROYS_ONCE(hidden(make(&n), 1));
  DESTROYS_ONCE(CHECK(take_elsewhere(pair, Owner(&n)) == -2 && pair.a == 3));
  DESTROYS_ONCE(instantiated<1>(Owner(&n)));
  DESTROYS_ONCE(Drain inherits{Owner(&n)});
  Drain drain;
  DESTROYS_ONCE(opaque(&drain)->take(Owner(&n)));
  DESTROYS_ONCE(private_taker()(Owner(&n)));
  volatile Taker lambda = [](Owner owner) { owner.consume(); };
  DESTROYS_ONCE(lambda(Owner(&n)));
  void (Sink::*volatile member)(Owner) = &Sink::take;
  DESTROYS_ONCE((drain.*member)(Owner(&n)));

  Cursor cursor(7);
  CHECK(is_whole(Cursor(1)) && is_whole(cursor));
  CHECK(bump_elsewhere(cursor) == 8 && cursor.value == 7);
}

int main() {
  int *failures;
  cudaMallocManaged(&failures, sizeof *failures);
  *failures = 0;
  check<<<1, 1>>>(failures, {3, 5});
  if (cudaDeviceSynchronize() != cudaSuccess || *failures) return 1;
  puts("ok");
}
