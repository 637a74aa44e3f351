// A member that is a reference is mapped wherever it stands in its class, beside pointers that are members too.
#include <cstdio>

struct First { long &total; long factor; };
struct Mixed { long *cells; long factor; long &total; int (&row)[2]; };

int main() {
  long total = 1, other = 2, cells[4] = {1, 2, 3, 4};
  int row[2] = {5, 6};
  First first{other, 10};
  Mixed mixed{cells, 100, total, row}, *pointer = &mixed;

#pragma omp target map(first.total, first.factor)
  first.total += first.factor;
#pragma omp target map(mixed.total)
  mixed.total += 1;
#pragma omp target map(mixed.cells[1 : 2], mixed.factor, mixed.total, mixed.row)
  mixed.total += mixed.cells[2] * mixed.factor + mixed.row[1]++;
#pragma omp target data map(pointer->factor, pointer->total)
#pragma omp target map(pointer->factor, pointer->total)
  pointer->total += pointer->factor;

  bool is_right = other == 12 && total == 408 && row[1] == 7 && mixed.cells == cells;
  is_right ? puts("ok") : printf("%ld, %ld and %d\n", other, total, row[1]);
}
