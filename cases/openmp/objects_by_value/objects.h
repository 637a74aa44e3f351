#pragma omp begin declare target
// Counts its destruction, unless it has been moved from.
struct Owner {
  int *count;
  explicit Owner(int *count) : count(count) {}
  Owner(Owner &&other) : count(other.count) { other.count = nullptr; }
  ~Owner() { if (count) ++*count; }
  void consume() { Owner last(static_cast<Owner &&>(*this)); }
};

using Taker = void (*)(Owner);
void take_elsewhere(Owner owner);
Taker private_taker();
#pragma omp end declare target
