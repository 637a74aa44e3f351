// provokes: out-of-bounds use-after-free
// Copies of every kind, linear and pitched, move just the bytes named, and bad ones are refused.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <cuda_runtime.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define CU(call) CHECK((call) == cudaSuccess)

__device__ int table[4] = {1, 2, 3, 4};

__global__ void number_cells(char *rows, size_t pitch) {
  ((int *)(rows + threadIdx.y * pitch))[threadIdx.x] += threadIdx.y * 10 + threadIdx.x;
}

static void linear() {
  char *a, *b, *nothing = (char *)1, text[9] = "", copy[9] = "";
  CU(cudaMalloc(&a, 8));
  CU(cudaMalloc(&b, 8));
  CU(cudaMemset(b, 0x100 + '.', 8));
  CU(cudaMemcpy(a, "abcdefgh", 8, cudaMemcpyHostToDevice));
  CU(cudaMemcpy(b + 1, a + 2, 3, cudaMemcpyDeviceToDevice));
  CU(cudaMemcpy(b + 5, "XY", 2, cudaMemcpyDefault));
  CU(cudaMemcpy(text, b, 8, cudaMemcpyDefault));
  CU(cudaMemcpy(copy, text, 8, cudaMemcpyHostToHost));
  CHECK(!strcmp(copy, ".cde.XY."));

  CU(cudaMalloc(&nothing, 0));
  CHECK(!nothing);
  CU(cudaMemcpy(nothing, text, 0, cudaMemcpyHostToDevice));
  CU(cudaMemset(nothing, 0, 0));
  CHECK(cudaMemcpy(a, text, 8, (cudaMemcpyKind)9) == cudaErrorInvalidMemcpyDirection);
  CHECK(cudaMemcpy(nothing, text, 8, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);
  CHECK(cudaMemset(a, 0, 1 << 30) == cudaErrorInvalidValue);
  CU(cudaFree(a));
  CHECK(cudaFree(a) == cudaErrorInvalidValue);
}

static void pitched(cudaStream_t stream) {
  const int width = 5, height = 3;
  int cells[height][width + 1];
  char *rows;
  size_t pitch, row_bytes = width * sizeof(int);
  for (int i = 0; i < height * (width + 1); i++) cells[i / (width + 1)][i % (width + 1)] = 100;
  CU(cudaMallocPitch(&rows, &pitch, row_bytes, height));
  CHECK(pitch >= row_bytes && pitch % 16 == 0);
  CU(cudaMemcpy2D(rows, pitch, cells, sizeof cells[0], row_bytes, height, cudaMemcpyHostToDevice));
  CU(cudaMemset2D(rows, pitch, 0, sizeof(int), height));
  CU(cudaMemset2DAsync(rows + pitch + sizeof(int), pitch, 0, sizeof(int), 2, stream));
  number_cells<<<1, dim3(width, height), 0, stream>>>(rows, pitch);
  CU(cudaMemcpy2DAsync(cells, sizeof cells[0], rows, pitch, row_bytes, height, cudaMemcpyDeviceToHost, stream));
  CU(cudaStreamSynchronize(stream));
  for (int y = 0; y < height; y++) {
    for (int x = 0; x < width; x++) CHECK(cells[y][x] == y * 10 + x + (x == 0 || (x == 1 && y > 0) ? 0 : 100));
    CHECK(cells[y][width] == 100);
  }
  CHECK(cudaMemcpy2D(cells, 4, rows, pitch, row_bytes, height, cudaMemcpyDeviceToHost) == cudaErrorInvalidPitchValue);
}

static void symbols(cudaStream_t stream) {
  int *pinned, *on_device, not_a_symbol = 0;
  CU(cudaMallocHost(&pinned, sizeof table));
  CU(cudaMalloc(&on_device, sizeof(int)));
  pinned[0] = 20;
  CU(cudaMemcpyToSymbolAsync(table, pinned, sizeof(int), sizeof(int), cudaMemcpyHostToDevice, stream));
  CU(cudaMemcpyFromSymbolAsync(on_device, table, sizeof(int), 0, cudaMemcpyDeviceToDevice, stream));
  CU(cudaMemcpyToSymbol(table, on_device, sizeof(int), 3 * sizeof(int), cudaMemcpyDefault));
  CU(cudaMemcpyFromSymbol(pinned, table, sizeof table));
  CHECK(pinned[0] == 1 && pinned[1] == 20 && pinned[2] == 3 && pinned[3] == 1);
  CHECK(cudaMemcpyToSymbol(table, pinned, sizeof table, 1) == cudaErrorInvalidValue);
  CHECK(cudaMemcpyToSymbol(table, pinned, 4, 0, cudaMemcpyDeviceToHost) == cudaErrorInvalidMemcpyDirection);
  CHECK(cudaMemcpyToSymbol(not_a_symbol, pinned, 4) == cudaErrorInvalidSymbol);
  CU(cudaFreeHost(pinned));
}

int main() {
  cudaStream_t stream;
  CU(cudaStreamCreate(&stream));
  linear();
  pitched(stream);
  symbols(stream);
  puts("ok");
  return 0;
}
