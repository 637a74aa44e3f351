// A task that depends on a detached one waits for its event, and the others go on.
#include <omp.h>
#include <stdio.h>

int main(void) {
  int order[4] = {0}, next = 0;
#pragma omp target map(order, next)
  {
    omp_event_handle_t event;
#pragma omp task detach(event) depend(out : order[0]) shared(order, next)
    order[next++] = 1;
#pragma omp task depend(in : order[0]) shared(order, next)
    order[next++] = 3;
#pragma omp task depend(out : order[1]) shared(order, next)
    order[next++] = 2, omp_fulfill_event(event);
#pragma omp taskwait
    order[next++] = 4;
  }
  puts(order[0] == 1 && order[1] == 2 && order[2] == 3 && order[3] == 4 ? "ok" : "wrong");
}
