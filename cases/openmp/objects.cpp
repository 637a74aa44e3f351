// Mappers, members mapped through `this`, lambdas, function pointers, and objects that the device constructs itself.
#include <omp.h>
#include <cstdio>
#include <cstdlib>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define PRESENT(p) omp_target_is_present(p, 0)

struct Vector {
  int length, *data;
};
#pragma omp declare mapper(Vector v) map(v, v.data[0:v.length])
#pragma omp declare mapper(head : Vector v) map(v.length, v.data[0:1])

struct Table {
  int count;
  Vector *rows;
};
#pragma omp declare mapper(Table t) map(t, t.rows[0:t.count])

#pragma omp declare target
struct Witness {
  int is_on_device = !omp_is_initial_device();
  ~Witness() { if (is_on_device) printf("destroyed on the device\n"); }
} witness;
#pragma omp end declare target

int triple(int x) { return 3 * x; }
#pragma omp declare target to(triple) indirect

static void mappers() {
  int cells[6] = {1, 2, 3, 4, 5, 6};
  Vector rows[2] = {{2, cells}, {3, cells + 3}};
  Table table = {2, rows};
#pragma omp target data map(tofrom : table)
  {
    CHECK(PRESENT(rows + 1) && PRESENT(cells + 5) && !PRESENT(cells + 2));
    cells[0] = 10, cells[1] = 20, cells[3] = 40;
#pragma omp target update to(mapper(head) : rows[0])
#pragma omp target map(always, to : rows[1])
    for (int i = 0; i < table.count; i++)
      for (int j = 0; j < table.rows[i].length; j++) table.rows[i].data[j] += rows[1].length;
    CHECK(cells[0] == 10);
  }
  CHECK(cells[0] == 13 && cells[1] == 5 && cells[2] == 3 && cells[3] == 43 && cells[5] == 9);
  CHECK(table.rows == rows && rows[1].data == cells + 3 && !PRESENT(&table) && !PRESENT(rows) && !PRESENT(cells));

#pragma omp target enter data map(to : rows[0])
#pragma omp target enter data map(to : rows[0])
#pragma omp target exit data map(release : rows[0])
  CHECK(PRESENT(rows) && PRESENT(cells));
#pragma omp target enter data map(to : rows[0])
#pragma omp target exit data map(delete : rows[0])
  CHECK(!PRESENT(rows) && !PRESENT(cells));

  // A stride applies before the mapper does.
  Vector singles[4] = {{1, cells}, {1, cells + 1}, {1, cells + 2}, {1, cells + 3}}, *each = singles;
#pragma omp target data map(to : each[0:4])
  {
    for (int &cell : cells) cell = 0;
#pragma omp target update from(each[1:2:2])
  }
  CHECK(cells[0] == 0 && cells[1] == 5 && cells[2] == 0 && cells[3] == 43);
}

class Accumulator {
  int &total, *data;

public:
  Accumulator(int *data, int &total) : total(total), data(data) {}

  template <class Weigh> void add(Weigh weigh, int (*function)(int)) {
#pragma omp target map(to : data[0:2]) map(tofrom : total)
    total += weigh(data[0]) + function(data[1]) + 1000 * witness.is_on_device;
  }
};

int main() {
  mappers();
  int data[2] = {5, 7}, total = 1, calls = 0, factor = 10;
#pragma omp target data map(calls)
  Accumulator(data, total).add([&calls, factor](int x) { return calls++, x * factor; }, triple);
  CHECK(total == 1072 && calls == 1 && !witness.is_on_device);
#pragma omp target
  printf("printed in the region\n");
  puts("ok");
  return 0;
}
