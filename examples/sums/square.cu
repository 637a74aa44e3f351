__device__ int square(int n) { return n * n; }
