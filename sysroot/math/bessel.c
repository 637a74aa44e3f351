// Bessel functions of whole order. The power series are summed in pairs of doubles, which outlasts their cancellation
// up to where Hankel's expansions have a double's digits. The float versions go through double.

#define FAR_FROM 20

// The terms of order 0 or 1 are (x/2)^order (sign x^2/4)^k / (k! (k + order)!). `weighted` gets their sum with the
// harmonic numbers H(k) + H(k + order) as factors.
static Pair bessel_series(int order, double x, double sign, Pair *weighted) {
  Pair step = pair_product(pair_of(sign * x / 2), pair_of(x / 2)), term = pair_of(order ? x / 2 : 1), sum = term;
  Pair harmonic = pair_of(order);
  *weighted = pair_product(term, harmonic);
#pragma nounroll
  for (int k = 1; __nv_fabs(term.high) > 0x1p-90 * __nv_fmin(x, 1); k++) {
    Pair divisor = pair_of(k * (k + order));
    term = pair_quotient(pair_product(term, step), divisor);
    harmonic = pair_sum(harmonic, pair_quotient(pair_of(2 * k + order), divisor));
    sum = pair_sum(sum, term);
    *weighted = pair_sum(*weighted, pair_product(term, harmonic));
  }
  return sum;
}

// The sums of every fourth term of Hankel's expansion, from the first four on.
static void hankel_sums(int order, double x, double sums[4]) {
  double terms[4] = {0, 0, 0, 1};
#pragma nounroll
  for (int first = 1; first < 2 * FAR_FROM; first += 4)
    for (int i = 0; i < 4; i++) {
      int k = first + i;
      terms[i] = terms[(i + 3) % 4] * (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k) / x;
      sums[(i + 1) % 4] += terms[i];
    }
}

// J, or with `quarter_turns` 1, Y.
static double far_bessel(int order, double x, int quarter_turns) {
  if (x == INFINITY) return 0;
  double sums[4] = {}, sine = __nv_sin(x), cosine = __nv_cos(x);
  hankel_sums(order, x, sums);
  // The cosine and sine of x - pi/4, times sqrt(2), turned back as often as is needed.
  double along = cosine + sine, across = sine - cosine;
  for (int turn = 0; turn < order + quarter_turns; turn++) {
    double turned = across;
    across = -along, along = turned;
  }
  return ((1 + (sums[0] - sums[2])) * along - (sums[1] - sums[3]) * across) / __nv_sqrt(x) * (0.5 / HALF_SQRT_PI);
}

static double first_kind(int order, double x) {
  Pair unused;
  return x < FAR_FROM ? bessel_series(order, x, -1, &unused).high : far_bessel(order, x, 0);
}

static double second_kind(int order, double x) {
  const Pair gamma_less_ln_2 = {-0.11593151565841245, -3.7780767526472776e-19};
  const Pair reciprocal_pi = {0.3183098861837907, -1.9678676675182486e-17};
  if (!(x > 0)) return x == 0 ? -INFINITY : NAN;
  if (x >= FAR_FROM) return far_bessel(order, x, 1);
  if (order && x < 0x1p-60) return -2 * reciprocal_pi.high / x;
  Pair weighted, first = bessel_series(order, x, -1, &weighted);
  Pair sum = pair_product(pair_sum(pair_log(x), gamma_less_ln_2), (Pair){2 * first.high, 2 * first.low});
  sum = pair_sum(sum, (Pair){-weighted.high, -weighted.low});
  if (order) sum = pair_sum(sum, pair_quotient(pair_of(-2), pair_of(x)));
  return pair_product(sum, reciprocal_pi).high;
}

static double modified(int order, double x) {
  Pair unused;
  if (x < FAR_FROM) return bessel_series(order, x, 1, &unused).high;
  if (x > 720) return INFINITY;
  // The exponential alone would overflow before the result does.
  double sums[4] = {}, root = __nv_exp(x / 2);
  hankel_sums(order, x, sums);
  return root / __nv_sqrt(2 * PI * x) * (1 + ((sums[0] + sums[2]) - (sums[1] + sums[3]))) * root;
}

// From orders 0 and 1 to n. It is stable for Y, and for J up to an order of x.
static double recurred(int n, double x, double previous, double current) {
  for (int k = 1; k < n && !__nv_isinfd(current); k++) {
    double next = __nv_fma(2.0 * k / x, current, -previous);
    previous = current, current = next;
  }
  return n ? current : previous;
}

static double with_parity(int order, double x, double of_size) {
  return order % 2 && __nv_signbitd(x) ? -of_size : of_size;
}

double __nv_j0(double x) { return first_kind(0, __nv_fabs(x)); }
double __nv_j1(double x) { return with_parity(1, x, first_kind(1, __nv_fabs(x))); }
double __nv_y0(double x) { return second_kind(0, x); }
double __nv_y1(double x) { return second_kind(1, x); }
double __nv_cyl_bessel_i0(double x) { return modified(0, __nv_fabs(x)); }
double __nv_cyl_bessel_i1(double x) { return with_parity(1, x, modified(1, __nv_fabs(x))); }
double __nv_yn(int n, double x) { return n < 0 ? NAN : recurred(n, x, __nv_y0(x), __nv_y1(x)); }

double __nv_jn(int n, double x) {
  if (n < 0) return NAN;
  double size = __nv_fabs(x), ratio = 0;
  int stable = size < n ? size : n;
  double result = recurred(stable, size, __nv_j0(size), __nv_j1(size));
  // Beyond that, each order's ratio to the one before is a continued fraction.
  for (long k = stable < n ? n + 20 + (long)__nv_sqrt(40.0 * n) : 0; k > stable; k--) {
    ratio = size / __nv_fma(-size, ratio, 2.0 * k);
    if (k <= n) result *= ratio;
  }
  return with_parity(n, x, result);
}

THROUGH_DOUBLE(j0)
THROUGH_DOUBLE(j1)
THROUGH_DOUBLE(y0)
THROUGH_DOUBLE(y1)
THROUGH_DOUBLE(cyl_bessel_i0)
THROUGH_DOUBLE(cyl_bessel_i1)
float __nv_jnf(int n, float x) { return __nv_jn(n, x); }
float __nv_ynf(int n, float x) { return __nv_yn(n, x); }
