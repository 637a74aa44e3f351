#include <assert.h>

#include "scenario.h"

__global__ void insist(int count) { assert(count < 3); }
__global__ void give_up(bool is_hopeless) { if (is_hopeless) __trap(); }
__global__ void idle() {}

MAIN {
  SCENARIO(assertion) insist<<<1, 1>>>(FIXED ? 2 : 3);
  SCENARIO(trap) {
    give_up<<<1, 1>>>(!FIXED);
    cudaDeviceSynchronize();
    // The fault has this launch refused, which is no second finding.
    idle<<<1, 1>>>();
  }
  SCENARIO(error_never_read) {
    idle<<<1, 2048>>>();
    if (FIXED) cudaGetLastError();
  }
  SCENARIO(error_read_too_soon) {
    cudaPeekAtLastError();
    idle<<<0, 1>>>();
    if (FIXED) cudaPeekAtLastError();
  }
  SCENARIO(launch_without_a_result) {
    if (FIXED) cudaLaunchKernel((void *)idle, 1, 2048, nullptr, 0, nullptr);
    else idle<<<1, 2048>>>();
  }
  cudaDeviceSynchronize();
}
