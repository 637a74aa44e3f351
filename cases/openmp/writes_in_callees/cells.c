#pragma omp declare target
void set(int *cell, int value) { *cell = value; }
int get(const int *cell) { return *cell; }
#pragma omp end declare target
