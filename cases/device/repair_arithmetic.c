// libm's intrinsics, an exact fmod, and conversions of 128-bit integers that round once.
// flags: -fno-math-errno
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)
#define NEAR(x, y) CHECK(__builtin_fabs((x) - (y)) < 1e-6)

typedef float floats __attribute__((vector_size(8)));
typedef unsigned __int128 u128;

volatile double half = 0.5, huge = 1e22, minus = -2.5;
volatile float quarter = 0.25f;
volatile int three = 3;
volatile u128 one = 1;

int main(void) {
  NEAR(__builtin_sin(half), 0.479425538604203);
  NEAR(__builtin_cosf(quarter), 0.968912421710645);
  NEAR(__builtin_exp2(half), 1.414213562373095);
  NEAR(__builtin_logf(quarter), -1.386294361119891);
  NEAR(__builtin_pow(three, minus), 0.064150029909958);
  CHECK(__builtin_powi(half, -three) == 8 && __builtin_powif(quarter, three) == 1 / 64.f);
  CHECK(__builtin_fmod(huge, three) == 1);
  CHECK(__builtin_lround(minus) == -3 && __builtin_llrint(minus) == -2);
  int exponent;
  CHECK(__builtin_frexp(minus, &exponent) == -0.625 && exponent == 2 && __builtin_ldexp(half, three) == 4);
  floats both = __builtin_elementwise_exp((floats){quarter, 0});
  NEAR(both[0], 1.284025416687741);
  NEAR(both[1], 1);

  // Halfway goes to even, and any lower bit tips it.
  u128 top = one << 100;
  CHECK((double)(top + (one << 47)) == 0x1p100 && (double)(top + (one << 47) + one) == 0x1p100 + 0x1p48);
  CHECK((float)(top + (one << 76)) == 0x1p100f && (float)(top + (one << 76) + one) == 0x1p100f + 0x1p77f);
  CHECK((double)-one == 0x1p128 && (double)(__int128)-one == -1 && (double)(__int128)(one << 127) == -0x1p127);
  CHECK((double)(one - 1) == 0 && !__builtin_signbit((double)(__int128)(one - 1)));
  CHECK((u128)huge == (u128)100000000000 * 100000000000 && (__int128)-huge == -(__int128)(u128)huge);
  CHECK((__int128)minus == -2 && (u128)quarter == 0 && (u128)(0x1p127f * quarter * 4) == one << 127);
  puts("ok");
}
