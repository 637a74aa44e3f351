// Kernel printf takes widths and precisions, short types, and strings in every state space.
#include <stdio.h>

__constant__ char unterminated[3] = {'a', 'b', 'c'};

__global__ void show(char letter) {
  __shared__ char in_shared[2];
  char on_stack[3] = {letter, letter, 0};
  in_shared[0] = letter + 1, in_shared[1] = 0;
  printf("[%5d] [%-5d] [%.2f] [%+05d] [%#x] [%#o]\n", 42, 42, 3.14159, 7, 255, 8);
  printf("[%hd] [%hu] [%ld] [%llu]\n", 70000, -1, -(1l << 40), ~0ull);
  printf("[%s] [%4s] [%.3s] [%-3c] [%G]\n", on_stack, in_shared, unterminated, letter, 1e-10);
}

int main() {
  show<<<1, 1>>>('x');
  return cudaGetLastError() || cudaDeviceSynchronize();
}
