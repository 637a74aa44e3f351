// Random numbers, in the sequences that glibc gives, so that a program prints the same here as on the host.
#include "lock.h"

#include <stdlib.h>

// Each value is the sum of those 31 and 3 places earlier.
#define LONG_LAG 31
#define SHORT_LAG 3

static Lock lock;
static bool is_seeded;
static unsigned history[LONG_LAG], oldest;

INLINE unsigned step(void) {
  unsigned recent = oldest >= SHORT_LAG ? oldest - SHORT_LAG : oldest + LONG_LAG - SHORT_LAG;
  unsigned value = history[oldest] += history[recent];
  oldest = oldest + 1 == LONG_LAG ? 0 : oldest + 1;
  return value >> 1;
}

OUT_OF_LINE static void start_from(int seed) {
  history[0] = seed = seed ? seed : 1;
#pragma nounroll
  for (int i = 1; i < LONG_LAG; i++) {
    seed = 16807l * seed % RAND_MAX;
    history[i] = seed = seed < 0 ? seed + RAND_MAX : seed;
  }
  oldest = SHORT_LAG;
#pragma nounroll
  for (int i = 0; i < 10 * LONG_LAG; i++) step();
  is_seeded = true;
}

static int next(void) {
  int value;
  LOCKED(&lock) {
    if (!is_seeded) start_from(1);
    value = step();
  }
  return value;
}

API int rand(void) { return next(); }
API long random(void) { return next(); }
API void srand(unsigned seed) { LOCKED(&lock) start_from(seed); }
API void srandom(unsigned seed) { LOCKED(&lock) start_from(seed); }

// The high bits of the next value of the generator that the C standard gives as an example.
INLINE unsigned take_bits(unsigned *state, int count) {
  *state = *state * 1103515245 + 12345;
  return *state >> 16 & ((1 << count) - 1);
}

API int rand_r(unsigned *state) {
  unsigned high = take_bits(state, 11), middle = take_bits(state, 10);
  return high << 20 | middle << 10 | take_bits(state, 10);
}

// POSIX fixes this generator.
static u64 state48;

static u64 next48(void) {
  u64 value;
  LOCKED(&lock) value = state48 = (state48 * 0x5deece66d + 11) & 0xffffffffffff;
  return value;
}

API void srand48(long seed) { LOCKED(&lock) state48 = (u64)(unsigned)seed << 16 | 0x330e; }
API double drand48(void) { return next48() * 0x1p-48; }
API long lrand48(void) { return next48() >> 17; }
API long mrand48(void) { return (int)(next48() >> 16); }
