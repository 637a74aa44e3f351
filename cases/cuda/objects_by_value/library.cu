#include "objects.h"

__device__ Sink::Sink(Owner owner) { owner.consume(); }
__device__ void Drain::take(Owner owner) { owner.consume(); }
__device__ signed char take_elsewhere(Pair pair, Owner owner) {
  owner.consume();
  return pair.a -= pair.b;
}
__device__ int bump_elsewhere(Cursor cursor) {
  ++*cursor.at;
  return cursor.value;
}
__device__ Sink *opaque(Sink *sink) { return sink; }
static __device__ void hidden(Owner owner) { owner.consume(); }
__device__ Taker private_taker() { return hidden; }
template __device__ void instantiated<1>(Owner);
