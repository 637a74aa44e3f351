__device__ int square(int n);

__global__ void add_squares(int *total) { atomicAdd(total, square(threadIdx.x)); }

void sum_squares(int *total, int count) { add_squares<<<1, count>>>(total); }
