// A region starts and ends, with its mappings, while another thread's region is still running.
#include <omp.h>
#include <stdio.h>

void *llvm_omp_target_alloc_host(size_t, int);

int main(void) {
  volatile int *flags = llvm_omp_target_alloc_host(2 * sizeof *flags, 0);
  int sum = 0, threads = 0;
  flags[0] = flags[1] = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    threads = omp_get_num_threads();
#pragma omp target is_device_ptr(flags)
    for (flags[0] = 1; !flags[1];) {}
  } else {
    while (!flags[0]) {}
    for (int round = 0; round < 3; round++) {
      int cells[100] = {round};
#pragma omp target map(sum) map(to : cells)
      sum += cells[0] + 1;
    }
    flags[1] = 1;
  }
  sum == 6 && threads == 2 ? puts("ok") : printf("%d from %d threads\n", sum, threads);
}
