// A whole program: its constructor, main and destructor all run on the device.
//
//   ptxkit run examples/hello.c -- world
//   ptxkit run --threads 4 --blocks 2 examples/hello.c

#include <stdio.h>

__attribute__((constructor)) static void before(void) { puts("constructors run once, before main"); }

__attribute__((destructor)) static void after(void) { puts("destructors run once, after it"); }

int main(int argc, char **argv) {
  int thread = __nvvm_read_ptx_sreg_tid_x(), block = __nvvm_read_ptx_sreg_ctaid_x();
  printf("hello, %s, from thread %d of block %d\n", argc > 1 ? argv[1] : "device", thread, block);
  return 0;
}
