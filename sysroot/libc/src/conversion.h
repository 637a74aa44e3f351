// One conversion of a printf format: enough of it to know what its arguments are, and often how long its text is.
// What is used twice is out of line, since each start of a program has to load it.
#pragma once
#include "private.h"

// A width, a precision or a value.
typedef struct {
  bool is_argument;
  // From `2$`. Zero stands for the next argument.
  int position;
} Source;

typedef struct {
  Source width_source, precision_source, value_source;
  // The precision is negative if there is none.
  long width, precision;
  bool always_has_sign, has_other_form;
  // Of an integer, in bytes.
  int size;
  char letter;
} Conversion;

INLINE long parse_number(const char **text) {
  size_t number = 0;
  while (is_digit(**text)) number = smaller(number * 10 + *(*text)++ - '0', __INT_MAX__);
  return number;
}

INLINE int parse_position(const char **text) {
  const char *ahead = *text;
  long number = parse_number(&ahead);
  if (!number || *ahead != '$') return 0;
  *text = ahead + 1;
  return number;
}

OUT_OF_LINE static long parse_amount(const char **text, Source *source) {
  if (**text != '*') return parse_number(text);
  ++*text;
  *source = (Source){true, parse_position(text)};
  return 0;
}

INLINE bool is_real(char letter) { return lower_case(letter) == 'a' || (unsigned)lower_case(letter) - 'e' < 3; }
INLINE bool is_signed(char letter) { return letter == 'd' || letter == 'i'; }
INLINE bool is_address(char letter) { return letter == 's' || letter == 'p' || letter == 'n'; }

// Zero if the letter is not for an integer.
INLINE unsigned base_of(char letter) {
  if (is_signed(letter) || letter == 'u') return 10;
  return lower_case(letter) == 'x' ? 16 : letter == 'o' ? 8 : lower_case(letter) == 'b' ? 2 : 0;
}

// `text` follows the `%`, and is moved past the conversion.
OUT_OF_LINE static Conversion parse_conversion(const char **text) {
  Conversion it = {.value_source.position = parse_position(text), .precision = -1, .size = 4};
  for (;; ++*text) {
    char flag = **text;
    if (flag == '+' || flag == ' ') it.always_has_sign = true;
    else if (flag == '#') it.has_other_form = true;
    else if (flag != '-' && flag != '0' && flag != '\'') break;
  }
  it.width = parse_amount(text, &it.width_source);
  if (**text == '.') ++*text, it.precision = parse_amount(text, &it.precision_source);
  for (;; ++*text) {
    char modifier = **text;
    if (modifier == 'h') it.size = it.size == 4 ? 2 : it.size == 2 ? 1 : 8;
    else if (lower_case(modifier) == 'l' || modifier == 'z' || modifier == 'j' || modifier == 't' || modifier == 'q')
      it.size = 8;
    else break;
  }
  if ((it.letter = **text)) ++*text;
  // POSIX's other names for %lc and %ls.
  if (it.letter == 'C' || it.letter == 'S') it.letter = lower_case(it.letter), it.size = 8;
  it.value_source.is_argument = base_of(it.letter) || is_address(it.letter) || is_real(it.letter) || it.letter == 'c';
  return it;
}

// Whether its value takes eight bytes among the arguments, rather than four.
INLINE bool is_wide(const Conversion *it) { return base_of(it->letter) ? it->size == 8 : it->letter != 'c'; }

// printf has to return the length of its text. Where that is plain to see, it need not wait for the host.
#define UNKNOWN_LENGTH (-1)

OUT_OF_LINE static long digits_in(u64 value, unsigned base) {
  long digits = 1;
  for (u64 rest = value / base, power = 1; power <= rest; power *= base) digits++;
  return digits;
}

INLINE long integer_length(const Conversion *it, u64 bits) {
  int unused = 64 - 8 * it->size;
  bool is_negative = is_signed(it->letter) && (long)(bits << unused) < 0;
  u64 size = (is_negative ? -bits : bits) << unused >> unused;
  long digits = size ? digits_in(size, base_of(it->letter)) : it->precision != 0;
  return (digits > it->precision ? digits : it->precision) +
         (is_negative || (is_signed(it->letter) && it->always_has_sign));
}

INLINE long real_length(const Conversion *it, u64 bits) {
  double size = __builtin_fabs((union { u64 bits; double value; }){bits}.value);
  long precision = it->precision < 0 ? 6 : it->precision;
  long sign_and_fraction = ((long)bits < 0 || it->always_has_sign) + (precision ? 1 + precision : 0);
  if (lower_case(it->letter) == 'e' && (size == 0 || (size > 1e-98 && size < 1e99))) return sign_and_fraction + 5;
  if (lower_case(it->letter) != 'f' || !(size < 1e15)) return UNKNOWN_LENGTH;
  // Rounding may carry into a new digit only from a fraction of a half or more.
  long digits = digits_in(size, 10);
  return digits == digits_in(size + 0.5, 10) ? sign_and_fraction + digits : UNKNOWN_LENGTH;
}

// Without padding, for anything but a string.
INLINE long length_of_value(const Conversion *it, u64 bits) {
  if (it->has_other_form) return UNKNOWN_LENGTH;
  if (base_of(it->letter)) return integer_length(it, bits);
  if (is_real(it->letter)) return real_length(it, bits);
  return it->letter == 'c' && it->size != 8 ? 1 : UNKNOWN_LENGTH;
}
