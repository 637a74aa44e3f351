// flags: -rdc=true
// Managed variables link across files, point at each other, and are what the symbol and pointer calls say they are.
#include <stdio.h>
#include <stdlib.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

struct Pair { char tag; double values[2]; };
extern __managed__ Pair pair;
__device__ int count_call();
int other_calls();

static __managed__ int calls = 10;
__managed__ int table[3] = {1, 2, 3};
__managed__ int *last = &table[2];
__device__ int *middle = &table[1];

static int own_calls() { return calls; }

__global__ void step() {
  calls += count_call();
  *middle += *last;
  pair.values[1] *= table[0];
}

int main() {
  CHECK(pair.tag == 'p' && last == &table[2] && own_calls() == 10 && other_calls() == 20);
  int four = 4;
  void *address;
  cudaPointerAttributes attributes;
  CU(cudaMemcpyToSymbol(table, &four, sizeof four));
  CU(cudaGetSymbolAddress(&address, table));
  CU(cudaPointerGetAttributes(&attributes, &pair.values[1]));
  CU(cudaMemPrefetchAsync(table, sizeof table, 0));
  CHECK(address == table && attributes.type == cudaMemoryTypeManaged);
  step<<<1, 1>>>();
  CU(cudaDeviceSynchronize());
  CHECK(own_calls() == 31 && other_calls() == 21 && table[1] == 5 && pair.values[1] == 10);

  CU(cudaDeviceReset());
  table[0] = 3, pair.values[1] = 2;
  step<<<1, 1>>>();
  CU(cudaDeviceSynchronize());
  CHECK(pair.values[1] == 6);
  puts("ok");
  return 0;
}
