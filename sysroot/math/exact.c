// Functions whose results are exact. libclc's go wrong on subnormal numbers and on huge quotients.
//
// This file is included once for float and once for double. REAL is the type, NAME(fabs) is its `__nv_fabs`, DIGITS is
// the width of its significand, and MAX_EXPONENT that of its largest power of two.

// 2^n, for n in the normal range.
static REAL NAME(two_to)(int n) {
  u64 bits = (u64)(n + MAX_EXPONENT) << (DIGITS - 1);
  return sizeof(REAL) == 4 ? __nv_uint_as_float(bits) : __nv_longlong_as_double(bits);
}

REAL NAME(ldexp)(REAL x, int n) {
  // A step down stops short of the subnormal numbers, so that only the last product rounds.
  const int min_exponent = 1 - MAX_EXPONENT;
  for (int i = 0; i < 2; i++) {
    int step = n > MAX_EXPONENT ? MAX_EXPONENT : n < min_exponent ? min_exponent + DIGITS : 0;
    x *= NAME(two_to)(step);
    n -= step;
  }
  return x * NAME(two_to)(__nv_min(__nv_max(n, min_exponent), MAX_EXPONENT));
}

REAL NAME(scalbn)(REAL x, int n) { return NAME(ldexp)(x, n); }

REAL NAME(frexp)(REAL x, int *exponent) {
  *exponent = x != 0 && __builtin_isfinite(x) ? NAME(ilogb)(x) + 1 : 0;
  return NAME(ldexp)(x, -*exponent);
}

REAL NAME(modf)(REAL x, REAL *whole) {
  *whole = NAME(trunc)(x);
  return NAME(copysign)(x == *whole ? 0 : x - *whole, x);
}

// Long division of x >= 0 by y >= 0, with digits short enough that one fma subtracts each exactly.
// Returns what is left, and the low bits of the quotient.
static REAL NAME(divide)(REAL x, REAL y, unsigned *quotient) {
  *quotient = 0;
  if (!(x < INFINITY && y > 0)) return NAN;
  while (x >= y) {
    int shift = __nv_max(NAME(ilogb)(x) - NAME(ilogb)(y) - (DIGITS - 4), 0);
    REAL unit = NAME(ldexp)(y, shift), digit = NAME(fmax)(NAME(trunc)(x / unit), 1);
    x = NAME(fma)(-digit, unit, x);
    if (x < 0) x += unit, digit -= 1;
    if (shift < 32) *quotient += (unsigned)(u64)digit << shift;
  }
  return x;
}

REAL NAME(fmod)(REAL x, REAL y) {
  unsigned quotient;
  return NAME(copysign)(NAME(divide)(NAME(fabs)(x), NAME(fabs)(y), &quotient), x);
}

REAL NAME(remquo)(REAL x, REAL y, int *quotient) {
  unsigned low_bits;
  REAL size = NAME(fabs)(y), left = NAME(divide)(NAME(fabs)(x), size, &low_bits);
  if (left > size - left || (left == size - left && low_bits % 2)) left -= size, low_bits++;
  *quotient = (__builtin_signbit(x) != __builtin_signbit(y) ? -1 : 1) * (int)(low_bits % 8);
  return __builtin_signbit(x) ? -left : left;
}

REAL NAME(remainder)(REAL x, REAL y) {
  int quotient;
  return NAME(remquo)(x, y, &quotient);
}

#undef REAL
#undef NAME
#undef DIGITS
#undef MAX_EXPONENT
