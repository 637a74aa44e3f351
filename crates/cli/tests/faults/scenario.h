// `program NAME` runs a scenario with its fault, and `program NAME fixed` runs its corrected twin.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SCENARIO(name) if (!strcmp(argv[1], #name))
#define MAIN int main(int argc, char **argv)
#define FIXED (argc > 2)

#ifdef __CUDACC__
#define ZEROS(type, name, count) type *name; cudaMalloc(&name, (count) * sizeof(type)); cudaMemset(name, 0, (count) * sizeof(type))
// The twins are compiled apart, so that the choice between them moves no code.
#define LAUNCH(kernel, grid, block, ...) FIXED ? kernel<true><<<grid, block>>>(__VA_ARGS__) : kernel<false><<<grid, block>>>(__VA_ARGS__)
#define KERNEL template <bool fixed> __global__ void
#endif
