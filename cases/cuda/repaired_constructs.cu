// Kernels get the repairs that whole programs do.
#include <cstdio>

#define CHECK(condition) (void)((condition) || printf("line %d: %s\n", __LINE__, #condition) < 0 || ++failures)
__managed__ int failures;

struct Link { const Link *next; int value; };
extern __device__ const Link second;
__device__ const Link first = {&second, 1}, second = {&first, 2};

// PTX cannot spell the first name, and reserves the second. The host finds both all the same.
__device__ int größe, WARP_SZ;
__constant__ int param1;

__device__ __attribute__((noinline)) const char *direction(int index) {
  static const char *const names[] = {"north", "east", "south", "west"};
  return names[index];
}

struct Large { int cells[2000]; };
__device__ __attribute__((noinline)) int last_of(Large large, int index) { return large.cells[index]++; }
__device__ Large large;

__global__ void prüfe(int one, float half, double big) {
  const Link *link = &first;
  for (int i = 0; i < 3 * one; i++) link = link->next;
  CHECK(link->value == 2);
  CHECK(größe == 3 && WARP_SZ == 4 && param1 == 5);
  CHECK(direction(2 * one)[0] == 's');
  large.cells[1999] = 9;
  CHECK(last_of(large, 1999 * one) == 9 && large.cells[1999] == 9);

  CHECK(__builtin_sinf(half) == sinf(half) && __builtin_exp(half) == exp((double)half));
  CHECK(__builtin_erff(half) == erff(half) && __builtin_powif(half, 3 * one) == 0.125f);
  CHECK(__builtin_fmod(big, 7.0) == 1 && __builtin_lround(half) == 1);
  CHECK((unsigned __int128)big >> 64 == 1ull << 35 && (float)((__int128)one << 100) == 0x1p100f);

  int *pointer = &größe;
  asm("" : "+l"(pointer));
  CHECK(__atomic_fetch_add(pointer, 1, __ATOMIC_ACQ_REL) == 3 && __atomic_load_n(pointer, __ATOMIC_ACQUIRE) == 4);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

int main() {
  int three = 3, four = 4, five = 5;
  cudaMemcpyToSymbol(größe, &three, sizeof three);
  cudaMemcpyToSymbol(WARP_SZ, &four, sizeof four);
  cudaMemcpyToSymbol(param1, &five, sizeof five);
  prüfe<<<1, 1>>>(1, 0.5f, 0x1p99);
  if (cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess && !failures) puts("ok");
}
