__constant__ int factor;
__global__ void scale(int *cell) { *cell *= factor; }

int through_other_file(int value) {
  int *cell, two = 2;
  cudaMemcpyToSymbol(factor, &two, sizeof two);
  cudaMalloc(&cell, sizeof *cell);
  cudaMemcpy(cell, &value, sizeof value, cudaMemcpyHostToDevice);
  scale<<<1, 1>>>(cell);
  cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDeviceToHost);
  cudaFree(cell);
  return value;
}
