// The standard library's owners and self-pointing objects, passed by value to functions that change them.
#include <cstdio>
#include <list>

#include "sink.h"

#define CHECK(c) do { if (!(c)) { std::printf("FAIL line %d: %s\n", __LINE__, #c); return 1; } } while (0)

__attribute__((noinline)) static int sum(std::list<int> numbers) {
  numbers.push_front(4);
  int total = 0;
  for (int number : numbers) total += number;
  return total;
}

int main() {
  CHECK(sum({1, 2, 3}) == 10 && sum({}) == 4);
  auto sink = make_sink(std::make_unique<int>(40));
  CHECK(sink->append("short") == "short" + std::string(40, '!'));
  CHECK(add(std::make_unique<int>(1), 2, 3) == 6);
  std::puts("ok");
}
