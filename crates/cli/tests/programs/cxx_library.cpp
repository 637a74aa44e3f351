// Uses the C++ library on the device, as CUDA, with OpenMP or as a whole program, and prints which library that was.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstdio>
#include <map>
#ifndef __NVPTX__
#include <iostream>
#include <stdexcept>
#include <string>
#include <unordered_map>
#endif

#ifdef __CUDACC__
__host__ __device__
#endif
static float compute(float x) {
  const std::complex<float> z(x, 1);
  return std::max(std::sqrt(x), 1.0f) + z.real() * z.imag();
}

#ifdef __CUDACC__
__global__ void kernel(float *cell) { *cell = compute(*cell); }
#endif

static float on_device(float x) {
#ifdef __CUDACC__
  float *cell;
  cudaMallocManaged(&cell, sizeof *cell);
  *cell = x;
  kernel<<<1, 1>>>(cell);
  return cudaDeviceSynchronize() == cudaSuccess ? *cell : 0;
#else
#pragma omp target map(x)
  x = compute(x);
  return x;
#endif
}

int main() {
#ifdef _LIBCPP_VERSION
  const char *library = "libc++";
#else
  const char *library = "libstdc++";
#endif
  std::map<int, float> results{{4, on_device(4)}};
  const char *verdict = results[4] == 6 ? "ok" : "wrong";
#ifdef __NVPTX__
  std::printf("%s: %s\n", library, verdict);
#else
  // These call the shared library, which has to be as new as the headers.
  std::unordered_map<std::string, std::string> verdicts{{library, verdict}};
  try {
    throw std::runtime_error(verdicts[library]);
  } catch (const std::exception &error) {
    std::cout << library << ": " << error.what() << std::endl;
  }
#endif
}
