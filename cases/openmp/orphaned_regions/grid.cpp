#include "grid.h"

#pragma omp declare target
void Grid::fill() {
#pragma omp parallel for
  for (int j = 0; j < count; j++) cells[j] += 1;
}
#pragma omp end declare target
