// Heat spreads over a plate whose edges wrap round. Each MPI rank keeps a band of rows on its device.
//
//   OMPI_CC="ptxkit cc" mpicc -O2 -fopenmp examples/heat_mpi.c -lm -o heat
//   mpirun -n 4 ./heat [STEPS]
#include <math.h>
#include <mpi.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 240 };

// The ranks on one machine take its devices in turn.
static void choose_device(void) {
  MPI_Comm machine;
  int local_rank, devices = omp_get_num_devices();
  if (devices == 0) {
    fprintf(stderr, "there is no device\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank);
  MPI_Comm_free(&machine);
  omp_set_default_device(local_rank % devices);
}

// Rows 0 and rows + 1 are copies of the neighbours' edges.
static void exchange_edges(double *band, int rows, int above, int below) {
  int first = SIZE, last = rows * SIZE, beyond = last + SIZE;
#pragma omp target update from(band[first : SIZE])
#pragma omp target update from(band[last : SIZE])
  MPI_Sendrecv(band + first, SIZE, MPI_DOUBLE, above, 0, band + beyond, SIZE, MPI_DOUBLE, below, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
  MPI_Sendrecv(band + last, SIZE, MPI_DOUBLE, below, 1, band, SIZE, MPI_DOUBLE, above, 1, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
#pragma omp target update to(band[0 : SIZE])
#pragma omp target update to(band[beyond : SIZE])
}

static void step(const double *now, double *next, int rows) {
#pragma omp target teams distribute parallel for
  for (int i = SIZE; i < (rows + 1) * SIZE; i++) {
    int row = i - i % SIZE;
    next[i] = 0.2 * (now[i] + now[i - SIZE] + now[i + SIZE] + now[row + (i + 1) % SIZE] + now[row + (i - 1) % SIZE]);
  }
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  choose_device();

  int steps = argc > 1 ? atoi(argv[1]) : 200;
  int top = SIZE * rank / ranks, rows = SIZE * (rank + 1) / ranks - top, cells = (rows + 2) * SIZE;
  double *now = calloc(cells, sizeof *now), *next = calloc(cells, sizeof *next);
  if (rows == 0 || !now || !next) MPI_Abort(MPI_COMM_WORLD, 1);

  // A wave keeps its shape and fades at a known rate, so the answer can be checked.
  double angle = 2 * acos(-1) / SIZE, fading = 0.2 * (1 + 4 * cos(angle));
  for (int i = 0; i < rows * SIZE; i++) now[SIZE + i] = cos(angle * (top + i / SIZE)) * cos(angle * (i % SIZE));

  double energy = 0, total;
#pragma omp target enter data map(to : now[0 : cells], next[0 : cells])
  for (int i = 0; i < steps; i++) {
    exchange_edges(now, rows, (rank + ranks - 1) % ranks, (rank + 1) % ranks);
    step(now, next, rows);
    double *old = now;
    now = next, next = old;
  }
#pragma omp target teams distribute parallel for reduction(+ : energy) map(energy)
  for (int i = SIZE; i < (rows + 1) * SIZE; i++) energy += now[i] * now[i];
#pragma omp target exit data map(delete : now[0 : cells], next[0 : cells])

  MPI_Allreduce(&energy, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  double amplitude = 2 * sqrt(total) / SIZE, expected = pow(fading, steps);
  if (rank == 0) printf("%d ranks, %d steps: amplitude %.9f, expected %.9f\n", ranks, steps, amplitude, expected);
  MPI_Finalize();
  return fabs(amplitude - expected) < 1e-9 ? 0 : 1;
}
