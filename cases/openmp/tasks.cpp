// Explicit tasks on the device: recursion, untied parts, taskloops, reductions and destructors.
#include <cstdio>
#include <omp.h>

#define EXPECT(condition) ((condition) || (printf("line %d: %s\n", __LINE__, #condition), failures++))
static int failures;

#pragma omp declare target
static int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a)
  a = fibonacci(n - 1);
#pragma omp task shared(b) if (n % 2) untied
  {
    b = fibonacci(n - 2) - 1;
#pragma omp taskyield
    b++;
  }
#pragma omp taskwait
  return a + b;
}

struct Counted {
  int *alive, trips = 0;
  explicit Counted(int *alive) : alive(alive) { ++*alive; }
  Counted(const Counted &other) : Counted(other.alive) {}
  ~Counted() { --*alive; }
};
#pragma omp end declare target

int main() {
  int value = 0, in_task = 0, is_final = 0, threads = 0;
#pragma omp target map(value, in_task, is_final, threads)
  {
    value = fibonacci(4);
    omp_set_num_threads(5);
#pragma omp task final(true) shared(in_task, is_final)
    {
      omp_set_num_threads(9);
#pragma omp task shared(in_task, is_final)
      in_task = omp_in_explicit_task(), is_final = omp_in_final();
    }
#pragma omp taskwait
    threads = omp_get_max_threads();
  }
  EXPECT(value == 3 && in_task && is_final && threads == 5);

  int by_count = 0, by_size = 0, alive = 0, last = 0, sum = 0;
#pragma omp target map(by_count, by_size, alive, last, sum)
  {
    Counted counted(&alive);
#pragma omp taskloop num_tasks(7) firstprivate(counted) shared(by_count) lastprivate(last)
    for (int i = 3; i < 100; i += 2) by_count += counted.trips++ == 0, last = i;
#pragma omp taskloop grainsize(10) firstprivate(counted) shared(by_size) reduction(+ : sum)
    for (int i = 0; i < 59; i++) by_size += counted.trips++ == 0, sum += i;
  }
  EXPECT(by_count == 7 && by_size == 5 && alive == 0 && last == 99 && sum == 58 * 59 / 2);

  sum = 0;
#pragma omp target parallel reduction(task, + : sum) num_threads(40)
#pragma omp task in_reduction(+ : sum)
  sum += 2;
  EXPECT(sum == 80);
  if (!failures) puts("ok");
  return failures;
}
