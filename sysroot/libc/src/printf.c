// The printf family. The device picks out the arguments, and the host makes the text.
#include "conversion.h"
#include "stream.h"

#include <stdlib.h>
#include <unistd.h>

// Whether the argument at a position takes eight bytes. Only the conversion that names it can tell.
OUT_OF_LINE static bool is_wide_at(const char *format, int position) {
  while (*format) {
    if (*format++ != '%') continue;
    Conversion it = parse_conversion(&format);
    if (it.value_source.is_argument && it.value_source.position == position) return is_wide(&it);
  }
  return false;
}

INLINE u64 next_argument(va_list *list, bool is_wide) { return is_wide ? va_arg(*list, u64) : (u64)va_arg(*list, int); }

OUT_OF_LINE static u64 argument_at(const char *format, va_list list, int position, bool is_wide) {
#pragma nounroll
  for (int earlier = 1; earlier < position; earlier++) next_argument(&list, is_wide_at(format, earlier));
  return next_argument(&list, is_wide);
}

INLINE long send_text(const Conversion *it, u64 address) {
  size_t limit = it->precision < 0 ? SIZE_MAX : it->precision, length = 0;
  if (it->size == 8 && address) {
    const wchar_t *wide = (const wchar_t *)address;
    while (length < limit && wide[length]) length++;
    send_bytes(wide, length * sizeof *wide);
    return UNKNOWN_LENGTH;
  }
  // A null pointer is shown as glibc shows it.
  const char *text = address ? (const char *)address : limit < 6 || it->size == 8 ? "" : "(null)";
  send_bytes(text, length = length_within(text, limit));
  return length;
}

// Sends the format and what it needs. Gives the length that the text will have, or UNKNOWN_LENGTH.
OUT_OF_LINE static long send_format(const char *format, va_list all) {
  va_list rest;
  va_copy(rest, all);
#define ARGUMENT(source, is_wide) \
  (it.source.position ? argument_at(format, all, it.source.position, is_wide) : next_argument(&rest, is_wide))

  long total = length_of(format);
  bool is_known = true;
  send_bytes(format, total);
  for (const char *next = format; *next;) {
    const char *start = next++;
    if (*start != '%') continue;
    Conversion it = parse_conversion(&next);
    if (it.width_source.is_argument) send_number(it.width = ARGUMENT(width_source, false));
    if (it.precision_source.is_argument) send_number(it.precision = ARGUMENT(precision_source, false));
    long length = UNKNOWN_LENGTH;
    if (it.value_source.is_argument) {
      u64 bits = ARGUMENT(value_source, is_wide(&it));
      length = it.letter == 's' ? send_text(&it, bits) : (send_number(bits), length_of_value(&it, bits));
    } else if (it.letter == 'm') {
      send_number(errno);
    } else if (it.letter == '%' && !it.width) {
      length = 1;
    }
    long width = it.width < 0 ? -it.width : it.width;
    is_known &= length != UNKNOWN_LENGTH;
    total += (length > width ? length : width) - (next - start);
  }
  va_end(rest);
  return is_known ? total : UNKNOWN_LENGTH;
}

// Ends a request that was begun with send_format, and carries out its %n conversions.
static int call_formatter(Operation operation, int descriptor) {
  int length = call(operation, descriptor);
  for (u64 stores = length < 0 ? 0 : receive_number(); stores; stores--) receive_bytes((void *)receive_number());
  return length;
}

OUT_OF_LINE static int print(const char *function, FILE *stream, const char *format, va_list list) {
  check_stream(stream, function);
  long length;
  WITH_HOST {
    int descriptor = synchronized(stream);
    length = send_format(format, list);
    if (length != UNKNOWN_LENGTH && length < LONG_WRITE && stream->can_write) {
      post(OP_PRINT, descriptor);
    } else {
      length = call_formatter(OP_PRINT, descriptor);
    }
  }
  return length;
}

OUT_OF_LINE static int print_into(char *buffer, size_t size, const char *format, va_list list) {
  int length;
  WITH_HOST {
    send_number(size ? size - 1 : 0);
    send_format(format, list);
    length = call_formatter(OP_FORMAT, 0);
    size_t stored = length < 0 ? 0 : receive_bytes(buffer);
    if (size) buffer[stored] = 0;
  }
  return length;
}

static int print_allocating(char **text, const char *format, va_list list) {
  int length = print_into(NULL, 0, format, list);
  if (length < 0 || !(*text = malloc(length + 1ul))) return -1;
  return print_into(*text, length + 1ul, format, list);
}

static int print_to_descriptor(int descriptor, const char *format, va_list list) {
  char *text;
  int length = print_allocating(&text, format, list);
  if (length < 0) return -1;
  length = write(descriptor, text, length);
  free(text);
  return length;
}

API int vprintf(const char *format, va_list list) { return print(__func__, stdout, format, list); }
API int vfprintf(FILE *stream, const char *format, va_list list) { return print(__func__, stream, format, list); }
API int vsprintf(char *buffer, const char *format, va_list list) { return print_into(buffer, SIZE_MAX, format, list); }
API int vsnprintf(char *buffer, size_t size, const char *format, va_list list) {
  return print_into(buffer, size, format, list);
}
API int vasprintf(char **text, const char *format, va_list list) { return print_allocating(text, format, list); }
API int vdprintf(int descriptor, const char *format, va_list list) {
  return print_to_descriptor(descriptor, format, list);
}

API int printf(const char *format, ...) { FORWARD_ARGUMENTS(format, print(__func__, stdout, format, list)); }
API int fprintf(FILE *stream, const char *format, ...) {
  FORWARD_ARGUMENTS(format, print(__func__, stream, format, list));
}
API int sprintf(char *buffer, const char *format, ...) {
  FORWARD_ARGUMENTS(format, print_into(buffer, SIZE_MAX, format, list));
}
API int snprintf(char *buffer, size_t size, const char *format, ...) {
  FORWARD_ARGUMENTS(format, print_into(buffer, size, format, list));
}
API int asprintf(char **text, const char *format, ...) {
  FORWARD_ARGUMENTS(format, print_allocating(text, format, list));
}
API int dprintf(int descriptor, const char *format, ...) {
  FORWARD_ARGUMENTS(format, print_to_descriptor(descriptor, format, list));
}
