// Numbers with twice a double's digits, as the sum of two doubles.

typedef struct {
  double high, low;
} Pair;

static Pair pair_of(double x) { return (Pair){x, 0}; }

// `high` is the larger.
static Pair pair_normalized(double high, double low) {
  double sum = __nv_dadd_rn(high, low);
  return (Pair){sum, low - (sum - high)};
}

static Pair pair_sum(Pair a, Pair b) {
  double sum = __nv_dadd_rn(a.high, b.high), from_b = sum - a.high;
  return pair_normalized(sum, (a.high - (sum - from_b)) + (b.high - from_b) + (a.low + b.low));
}

static Pair pair_product(Pair a, Pair b) {
  double product = __nv_dmul_rn(a.high, b.high);
  return pair_normalized(product, __nv_fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high));
}

static Pair pair_quotient(Pair a, Pair b) {
  double first = a.high / b.high;
  return pair_normalized(first, pair_sum(a, pair_product(b, pair_of(-first))).high / b.high);
}

// For a positive, finite x: the series of 2 atanh((m - 1) / (m + 1)), where m is within a factor sqrt(2) of 1.
static Pair pair_log(double x) {
  const Pair ln_2 = {0.6931471805599453, 2.3190468138462996e-17};
  int exponent;
  double m = __nv_frexp(x, &exponent);
  if (m < 0.7071067811865476) m *= 2, exponent--;
  Pair ratio = pair_quotient(pair_of(m - 1), pair_sum(pair_of(m), pair_of(1)));
  Pair square = pair_product(ratio, ratio), series = pair_of(0);
#pragma nounroll
  for (int odd = 37; odd > 0; odd -= 2)
    series = pair_sum(pair_product(series, square), pair_quotient(pair_of(2), pair_of(odd)));
  return pair_sum(pair_product(series, ratio), pair_product(ln_2, pair_of(exponent)));
}
