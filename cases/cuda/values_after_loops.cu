// Threads leave a loop at different times, and each keeps its own values: a number, a pointer, and the loop's condition.
#include <cstdio>

enum { THREADS = 64 };
__managed__ int limits[THREADS], out[THREADS], last[THREADS];

__global__ void square_past_limit() {
  int i = 0, square, limit = limits[threadIdx.x];
#pragma unroll 1
  do square = i * i + 1, i++;
  while (square < limit);
  __syncthreads();
  out[threadIdx.x] = square;
}

__global__ void cell_past_limit() {
  __shared__ int table[8][THREADS];
  int t = threadIdx.x, *cell;
  for (int row = 0; row < 8; row++) table[row][t] = row * t;
  __syncthreads();
  unsigned row = 0;
  do cell = &table[row & 7][t], row++;
  while (*cell < limits[t] && row < 8);
  out[t] = *cell;
}

__global__ void condition_after_loops() {
  int trips;
  asm volatile(
      "{ .reg .pred p, q; .reg .s32 i, j; mov.s32 j, 0; mov.s32 %0, 0;\n"
      "OUTER: mov.s32 i, 0; setp.gt.s32 p, %1, 0;\n"
      "INNER: @!p bra DONE; add.s32 i, i, 1; add.s32 %0, %0, 1; setp.lt.s32 p, i, %1; bra INNER;\n"
      "DONE: st.s32 [%2], i; add.s32 j, j, 1; setp.lt.s32 q, j, %3; @q bra OUTER; @p add.s32 %0, %0, 1000; }"
      : "=&r"(trips)
      : "r"(limits[threadIdx.x]), "l"(&last[threadIdx.x]), "r"(limits[1])
      : "memory");
  out[threadIdx.x] = trips;
}

template <class Want> bool gives(void (*kernel)(), Want want) {
  kernel<<<1, THREADS>>>();
  if (cudaDeviceSynchronize()) return false;
  for (int t = 0; t < THREADS; t++)
    if (out[t] != want(t)) return printf("thread %d has %d, not %d\n", t, out[t], want(t)), false;
  return true;
}

int main() {
  for (int t = 0; t < THREADS; t++) limits[t] = 3 * t;
  auto square = [](int t) {
    int i = 0;
    while (i * i + 1 < 3 * t) i++;
    return i * i + 1;
  };
  if (!gives(square_past_limit, square) || !gives(cell_past_limit, [](int t) { return 3 * t; }) ||
      !gives(condition_after_loops, [](int t) { return 9 * t; }))
    return 1;
  puts("ok");
}
