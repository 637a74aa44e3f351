// Prints when a binary that nothing uses takes device memory.
#include "registered.h"

extern "C" void __cudaRegisterFatBinaryEnd(void **binary);

static size_t free_memory() {
  size_t free, total;
  OK(cudaMemGetInfo(&free, &total));
  return free;
}

int main() {
  size_t before = free_memory();
  Binary unused(PTX_HEADER ".visible .global .b8 table[1048576];\n");
  printf("%s,", free_memory() < before ? "loaded" : "not loaded");
  __cudaRegisterFatBinaryEnd(unused.handle);
  printf(" then %s\n", free_memory() < before ? "loaded" : "not loaded");
}
