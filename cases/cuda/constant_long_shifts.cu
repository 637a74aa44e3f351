// A constant that is shifted by its width or more gives what the instruction would, wherever it is written.
#include <cstdio>

#define LOW_BITS(count) ((1u << (count)) - 1)
#define FULL_MASK LOW_BITS(warpSize)

const unsigned EVERY_LANE = (1u << 32) - 1;
__device__ unsigned stored = (1u << 32) - 1;

template <int N> __device__ unsigned mask() { return (1u << N) - 1; }
template <int N> __device__ int share() { return 64 / N; }

__global__ void masks(unsigned *out, int thirty_two) {
  const unsigned local = (1u << warpSize) - 1;
  constexpr unsigned byte = LOW_BITS(8);
  unsigned voted = __ballot_sync(FULL_MASK, 1);
  if (threadIdx.x != 0) return;
  unsigned found[] = {local, voted, EVERY_LANE, stored, mask<32>(), ~mask<4>() | byte, unsigned(-8 >> 40),
                      ~(0xf0000000u >> 33), unsigned((1ull << 64) - 1), (1u << (thirty_two | 32)) - 1,
                      unsigned((1ull << (thirty_two | 64)) - 1)};
  for (unsigned each : found) *out++ = each;
  // The quotient is any number, and one of the two stores is made.
  if (share<0>() > 5) out[0] = ~0u;
  else out[1] = ~0u;
  out[0] |= out[1];
}

int main() {
  unsigned *out;
  cudaMallocManaged(&out, 13 * sizeof *out);
  cudaMemset(out, 0, 13 * sizeof *out);
  masks<<<1, 32>>>(out, 32);
  if (cudaDeviceSynchronize()) return 1;
  for (int i = 0; i < 12; i++)
    if (out[i] != ~0u) return printf("value %d is %x\n", i, out[i]), 1;
  puts("ok");
}
