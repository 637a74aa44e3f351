// Times three loops as `target teams distribute parallel for` and as the host's `parallel for`. Run by bench/openmp.
// Prints for each its name, and the median time in seconds on the device and on the host.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_RUNS = 1001, WARM_UPS = 2 };

static int side, count, runs;
static clockid_t timer = CLOCK_MONOTONIC;

// Each loop is written once, and compiled under both directives.
#define LOOPS(where, DIRECTIVE)                                                                                       \
  static double where##_saxpy(const float *x, float *y, int side) {                                                   \
    int n = side * side;                                                                                              \
    float a = 0.5f;                                                                                                   \
    DIRECTIVE() for (int i = 0; i < n; i++) y[i] = a * x[i] + y[i];                                                   \
    return 0;                                                                                                         \
  }                                                                                                                   \
  static double where##_stencil(const float *x, float *y, int n) {                                                    \
    DIRECTIVE(collapse(2)) for (int i = 1; i < n - 1; i++) for (int j = 1; j < n - 1; j++) y[i * n + j] =             \
        0.25f * (x[(i - 1) * n + j] + x[(i + 1) * n + j] + x[i * n + j - 1] + x[i * n + j + 1]);                      \
    return 0;                                                                                                         \
  }                                                                                                                   \
  static double where##_reduction(const float *x, float *y, int side) {                                               \
    int n = side * side;                                                                                              \
    double sum = 0;                                                                                                   \
    DIRECTIVE(reduction(+ : sum)) for (int i = 0; i < n; i++) sum += x[i] * y[i];                                     \
    return sum;                                                                                                       \
  }

#define PRAGMA(text) _Pragma(#text)
#define ON_DEVICE(clauses) PRAGMA(omp target teams distribute parallel for clauses)
#define ON_HOST(clauses) PRAGMA(omp parallel for clauses)
LOOPS(device, ON_DEVICE)
LOOPS(host, ON_HOST)

typedef double Loop(const float *x, float *y, int side);

static double now(void) {
  struct timespec time;
  clock_gettime(timer, &time);
  return time.tv_sec + 1e-9 * time.tv_nsec;
}

static int ascending(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double measure(Loop *loop, const float *x, float *y) {
  double seconds[MOST_RUNS], result = 0;
  // libomp's threads spin for 200 ms after a parallel region, and would take cores from the device.
  usleep(250000);
  for (int run = -WARM_UPS; run < runs; run++) {
    double start = now();
    result = loop(x, y, side);
    if (run >= 0) seconds[run] = now() - start;
  }
  qsort(seconds, runs, sizeof *seconds, ascending);
  printf(" %.9f", seconds[runs / 2]);
  return result;
}

// The inputs are small whole numbers, so that no order of operations changes a result.
static void compare(const char *name, Loop *on_device, Loop *on_host) {
  size_t bytes = count * sizeof(float);
  float *x = malloc(bytes), *y = malloc(bytes), *expected = malloc(bytes);
  if (!x || !y || !expected) perror(name), exit(1);
  for (int i = 0; i < count; i++) x[i] = i % 13, y[i] = expected[i] = i % 7;
  double result;
  printf("%s", name);
#pragma omp target data map(to : x[0:count]) map(tofrom : y[0:count])
  result = measure(on_device, x, y);
  if (measure(on_host, x, expected) != result || memcmp(y, expected, bytes) != 0) {
    fprintf(stderr, "%s: the device and the host disagree\n", name);
    exit(1);
  }
  printf("\n");
  free(x), free(y), free(expected);
}

int main(int argc, char **argv) {
  if (argc == 4) side = atoi(argv[1]), runs = atoi(argv[2]);
  if (side < 3 || side > 46340 || runs < 1 || runs > MOST_RUNS) {
    fprintf(stderr, "usage: %s SIDE RUNS wall|cpu, with a side of 3 to 46340 and 1 to %d runs\n", argv[0], MOST_RUNS);
    return 2;
  }
  if (omp_get_default_device() == omp_get_initial_device()) {
    fputs("target regions would run on the host\n", stderr);
    return 1;
  }
  if (strcmp(argv[3], "cpu") == 0) timer = CLOCK_PROCESS_CPUTIME_ID;
  count = side * side;
  compare("saxpy", device_saxpy, host_saxpy);
  compare("stencil", device_stencil, host_stencil);
  compare("reduction", device_reduction, host_reduction);
}
