// Parsing numbers, and integer arithmetic.
#include "host.h"

#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

// No decimal number this short overflows.
#define SAFE_DIGITS 18

// How much of the text could belong to a number. Sending no more keeps a walk through a long text linear.
INLINE size_t plausible_length(const char *text) {
  size_t length = *text == '+' || *text == '-';
  for (char previous = 0, c;; previous = lower_case(c), length++) {
    c = text[length];
    bool is_exponent_sign = (c == '+' || c == '-') && (previous == 'e' || previous == 'p');
    if (!is_digit(c) && !is_letter(c) && !is_exponent_sign && c != '.' && c != '_' && c != '(' && c != ')')
      return length;
  }
}

// Gives the bits of the value.
OUT_OF_LINE static u64 parse(Operation operation, const char *text, char **end, int base) {
  const char *start = text;
  while (is_space(*start)) start++;
  u64 bits, length;
  WITH_HOST {
    send_bytes(start, plausible_length(start));
    bits = call(operation, base);
    length = receive_number();
  }
  if (end) *end = (char *)(length ? start + length : text);
  return bits;
}

// A short decimal number is not worth a trip to the host.
static u64 parse_integer(Operation operation, const char *text, char **end, int base) {
  const char *digits = text;
  while (is_space(*digits)) digits++;
  bool is_negative = *digits == '-';
  digits += is_negative;
  u64 value = 0, count = 0;
  for (; base == 10 && is_digit(digits[count]); count++) value = 10 * value + (digits[count] - '0');
  if (!count || count > SAFE_DIGITS) return parse(operation, text, end, base);
  if (end) *end = (char *)digits + count;
  return is_negative ? -value : value;
}

static double parse_double(const char *text, char **end) {
  return (union { u64 bits; double value; }){parse(OP_PARSE_DOUBLE, text, end, 0)}.value;
}

#define SIGNED_PARSER(T, name) \
  API T name(const char *text, char **end, int base) { return parse_integer(OP_PARSE_SIGNED, text, end, base); }
#define UNSIGNED_PARSER(T, name) \
  API T name(const char *text, char **end, int base) { return parse_integer(OP_PARSE_UNSIGNED, text, end, base); }
SIGNED_PARSER(long, strtol)
SIGNED_PARSER(long long, strtoll)
SIGNED_PARSER(intmax_t, strtoimax)
UNSIGNED_PARSER(unsigned long, strtoul)
UNSIGNED_PARSER(unsigned long long, strtoull)
UNSIGNED_PARSER(uintmax_t, strtoumax)
API int atoi(const char *text) { return parse_integer(OP_PARSE_SIGNED, text, NULL, 10); }
API long atol(const char *text) { return parse_integer(OP_PARSE_SIGNED, text, NULL, 10); }
API long long atoll(const char *text) { return parse_integer(OP_PARSE_SIGNED, text, NULL, 10); }

API double atof(const char *text) { return parse_double(text, NULL); }
API double strtod(const char *text, char **end) { return parse_double(text, end); }
API long double strtold(const char *text, char **end) { return parse_double(text, end); }

API float strtof(const char *text, char **end) {
  return (union { unsigned bits; float value; }){parse(OP_PARSE_FLOAT, text, end, 0)}.value;
}

#define ARITHMETIC(T, prefix)                            \
  API T prefix##abs(T x) { return x < 0 ? 0ul - x : x; } \
  API prefix##div_t prefix##div(T x, T y) { return (prefix##div_t){x / y, x % y}; }
ARITHMETIC(int, )
ARITHMETIC(long, l)
ARITHMETIC(long long, ll)
ARITHMETIC(intmax_t, imax)

INLINE int first_set(u64 bits) { return bits ? __builtin_ctzl(bits) + 1 : 0; }
API int ffs(int bits) { return first_set(bits); }
API int ffsl(long bits) { return first_set(bits); }
API int ffsll(long long bits) { return first_set(bits); }
