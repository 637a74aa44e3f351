// Heat spreads through a square plate whose edges are held at zero. Run with: ptxkit run -fopenmp -O2 examples/heat.c
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256, STEPS = 400, STEPS_PER_REPORT = 100 };

// The time step times the diffusivity, over the square of the spacing. Above 0.25 the scheme is unstable.
static const double RATE = 0.2;

static void step(const double *now, double *next) {
#pragma omp target teams distribute parallel for collapse(2)
  for (int y = 1; y < N - 1; y++)
    for (int x = 1; x < N - 1; x++) {
      int at = y * N + x;
      next[at] = now[at] + RATE * (now[at - N] + now[at + N] + now[at - 1] + now[at + 1] - 4 * now[at]);
    }
}

static double total_heat(const double *plate) {
  double total = 0;
#pragma omp target teams distribute parallel for reduction(+ : total)
  for (int at = 0; at < N * N; at++) total += plate[at];
  return total;
}

int main(void) {
  static double plates[2][N * N];
  // A single arch keeps its shape as it fades, so the right answer is known.
  double angle = M_PI / (N - 1), fading = 1 - 4 * RATE * (1 - cos(angle));
  for (int y = 1; y < N - 1; y++)
    for (int x = 1; x < N - 1; x++) plates[0][y * N + x] = 100 * sin(angle * x) * sin(angle * y);
  double centre = plates[0][N / 2 * N + N / 2];

  // The plates stay on the device for all the steps.
#pragma omp target data map(tofrom : plates)
  for (int done = 0; done < STEPS; done++) {
    if (done % STEPS_PER_REPORT == 0) printf("step %3d: total heat %.1f\n", done, total_heat(plates[done % 2]));
    step(plates[done % 2], plates[1 - done % 2]);
  }

  double found = plates[STEPS % 2][N / 2 * N + N / 2], expected = centre * pow(fading, STEPS);
  printf("the centre is at %.6f degrees, and should be at %.6f\n", found, expected);
  return fabs(found - expected) < 1e-9 ? EXIT_SUCCESS : EXIT_FAILURE;
}
