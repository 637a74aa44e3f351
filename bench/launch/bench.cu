// A thousand empty launches, each waited for. So the milliseconds are microseconds for one.
#include "../harness.h"
#ifndef OPENCL
#include "../dialect.h"
#include "kernels.h"
#endif

int main() {
  auto cell = upload(std::vector<int>{7});
  auto run = [&] {
    for (int done = 0; done < 1000; done++) LAUNCH(nothing, Dim{1}, Dim{32}, cell), finish();
  };
  measure("empty_launch", run, [&] { return download<int>(cell, 1)[0] == 7; });
}
