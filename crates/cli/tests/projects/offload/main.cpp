#include <omp.h>

#include <cstdio>

extern "C" int sum_of_squares(int count);

int main() {
  bool on_host = true;
#pragma omp target map(on_host)
  on_host = omp_is_initial_device();
  std::printf("%d on the %s\n", sum_of_squares(10), on_host ? "host" : "device");
}
