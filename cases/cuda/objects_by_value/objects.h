// Counts its destruction, unless it has been moved from.
struct Owner {
  int *count;
  __device__ explicit Owner(int *count) : count(count) {}
  __device__ Owner(Owner &&other) : count(other.count) { other.count = nullptr; }
  __device__ ~Owner() { if (count) ++*count; }
  __device__ void consume() { Owner last(static_cast<Owner &&>(*this)); }
};

// Has no destructor, and points into itself.
struct Cursor {
  int value, *at;
  __device__ explicit Cursor(int value) : value(value), at(&this->value) {}
  __device__ Cursor(const Cursor &other) : Cursor(other.value) {}
};

struct Pair { int a, b; };

struct First { __device__ virtual int first() { return 1; } };
struct Sink {
  __device__ Sink() {}
  __device__ Sink(Owner owner);
  __device__ virtual void take(Owner owner) = 0;
};
// Its second base is reached through a thunk.
struct Drain : First, Sink {
  using Sink::Sink;
  __device__ void take(Owner owner) override;
};

__device__ signed char take_elsewhere(Pair pair, Owner owner);
__device__ int bump_elsewhere(Cursor cursor);
__device__ Sink *opaque(Sink *sink);
using Taker = void (*)(Owner);
__device__ Taker private_taker();
template <int N> __device__ void instantiated(Owner owner) { owner.consume(); }
extern template __device__ void instantiated<1>(Owner);
