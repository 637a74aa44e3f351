// The __nv_atomic functions give their results, and a release and an acquire pass data between blocks.
#include <cstdio>

#define CHECK(condition) (void)((condition) || (failures++, printf("line %d: %s\n", __LINE__, #condition)))
static int failures;

struct Totals {
  int sum, least, data, flag, seen;
  unsigned bits, swaps;
  double difference;
  float last;
};

__global__ void update(Totals *totals) {
  __nv_atomic_add(&totals->sum, threadIdx.x, __NV_ATOMIC_RELAXED);
  __nv_atomic_fetch_sub(&totals->difference, 0.5, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_min(&totals->least, 5 - int(threadIdx.x), __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_or(&totals->bits, 1u << threadIdx.x % 8, __NV_ATOMIC_SEQ_CST);
  __nv_atomic_exchange_n(&totals->last, 2.5f, __NV_ATOMIC_RELAXED);
  unsigned old = __nv_atomic_load_n(&totals->swaps, __NV_ATOMIC_RELAXED);
  while (!__nv_atomic_compare_exchange_n(&totals->swaps, &old, old + 3, false, __NV_ATOMIC_ACQ_REL,
                                         __NV_ATOMIC_RELAXED))
    continue;
}

__global__ void pass(Totals *totals) {
  if (blockIdx.x == 0) {
    totals->data = 42;
    __nv_atomic_store_n(&totals->flag, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_DEVICE);
  } else {
    while (!__nv_atomic_load_n(&totals->flag, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_DEVICE)) continue;
    totals->seen = totals->data;
  }
}

int main() {
  Totals *totals;
  CHECK(!cudaMallocManaged(&totals, sizeof *totals));
  *totals = {};
  update<<<1, 64>>>(totals);
  pass<<<2, 1>>>(totals);
  CHECK(!cudaDeviceSynchronize());
  CHECK(totals->sum == 2016 && totals->difference == -32 && totals->least == -58 && totals->bits == 255);
  CHECK(totals->last == 2.5f && totals->swaps == 192 && totals->seen == 42);
  puts(failures ? "FAIL" : "ok");
}
