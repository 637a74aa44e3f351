// Classes with virtual bases, whose constructors and destructors are passed a table, and a half with an initial value.
#include <cstdio>

struct Top {
  int one = 1;
  __device__ virtual int value() { return one; }
};
struct Left : virtual Top {
  int *ended;
  __device__ Left(int *ended) : ended(ended) {}
  __device__ virtual ~Left() { *ended += value(); }
};
struct Middle : Left {
  __device__ Middle(int *ended) : Left(ended) {}
};
struct Right : virtual Top {
  int two = value() + 1;
};
struct Bottom : Middle, Right {
  __device__ Bottom(int *ended) : Middle(ended) {}
  __device__ int value() override { return 10 * two; }
};

__device__ _Float16 half_of_seven = 3.5;

__global__ void build(int *out) {
  Left *object = new Bottom(out);
  *out = object->value() + int(half_of_seven * 200);
  delete object;
}

int main() {
  int *out;
  cudaMallocManaged(&out, sizeof *out);
  build<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  puts(*out == 721 ? "ok" : "wrong");
}
