// Launches that are large enough to be checked on several cores. The argument picks a fault, or none.
#include <cstdio>
#include <cstring>

const int BLOCKS = 512, THREADS = 128, CELLS = BLOCKS * THREADS;

__global__ void fill(int *cells, int count) {
  int own = blockIdx.x * THREADS + threadIdx.x;
  if (own < count) cells[own] = own;
}

__global__ void gather(const int *from, int *to, int *total) {
  int own = blockIdx.x * THREADS + threadIdx.x;
  to[own] = from[own * 7919 % CELLS];
  atomicAdd(total, 1);
}

// Only the first and the last block meet.
__global__ void reach_across(int *cells) {
  if (blockIdx.x == BLOCKS - 1 && threadIdx.x == 5) cells[1] = cells[0];
  if (blockIdx.x == 0 && threadIdx.x == 3) cells[0] = 9;
}

__global__ void raise_flags(int *flags) { flags[threadIdx.x * 499] = 1; }

// The second block stores what is there already, but the first has read the cell too.
__global__ void update_and_store(int *cells) {
  if (blockIdx.x == 0) cells[threadIdx.x] += 1;
  else cells[threadIdx.x] = threadIdx.x + 1;
}

__global__ void overrun(int *cells) { cells[CELLS + threadIdx.x % 2] = 1; }

int main(int, char **argv) {
  auto is = [&](const char *name) { return !strcmp(argv[1], name); };
  int *first, *second, *total;
  cudaStream_t streams[2];
  for (int **cells : {&first, &second, &total}) cudaMalloc(cells, CELLS * sizeof(int));
  for (cudaStream_t &stream : streams) cudaStreamCreate(&stream);
  cudaMemset(total, 0, sizeof(int));
  fill<<<BLOCKS, THREADS, 0, streams[0]>>>(first, CELLS / 2);
  fill<<<BLOCKS, THREADS, 0, streams[0]>>>(first, CELLS - is("unwritten"));
  if (!is("stream")) cudaDeviceSynchronize();
  gather<<<BLOCKS, THREADS, 0, streams[1]>>>(first, second, total);
  if (is("race")) reach_across<<<BLOCKS, THREADS>>>(first);
  if (is("flags")) raise_flags<<<BLOCKS, THREADS>>>(first);
  if (is("update")) update_and_store<<<2, 32>>>(first);
  if (is("overrun")) overrun<<<BLOCKS, THREADS>>>(first);
  printf("%d\n", cudaDeviceSynchronize());
}
