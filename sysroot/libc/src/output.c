// Unformatted output.
#include "stream.h"

// Says whether it succeeded, as far as is known without waiting.
OUT_OF_LINE static bool write_out(const char *function, FILE *stream, const void *bytes, size_t length,
                                  bool ends_line) {
  check_stream(stream, function);
  bool is_written = true;
  WITH_HOST {
    int descriptor = synchronized(stream);
    send_bytes(bytes, length);
    if (length < LONG_WRITE && stream->can_write) {
      post(OP_WRITE, descriptor);
    } else {
      is_written = call(OP_WRITE, descriptor) == 0;
    }
    if (ends_line) {
      send_bytes("\n", 1);
      post(OP_WRITE, descriptor);
    }
  }
  return is_written;
}

INLINE int write_byte(const char *function, FILE *stream, unsigned char byte) {
  return write_out(function, stream, &byte, 1, false) ? byte : EOF;
}

INLINE int write_string(const char *function, FILE *stream, const char *text) {
  return write_out(function, stream, text, length_of(text), false) ? 1 : EOF;
}

API int fputc(int c, FILE *stream) { return write_byte(__func__, stream, c); }
API int putc(int c, FILE *stream) { return write_byte(__func__, stream, c); }
API int putc_unlocked(int c, FILE *stream) { return write_byte(__func__, stream, c); }
API int putchar(int c) { return write_byte(__func__, stdout, c); }
API int putchar_unlocked(int c) { return write_byte(__func__, stdout, c); }
API int fputs(const char *text, FILE *stream) { return write_string(__func__, stream, text); }
API int fputs_unlocked(const char *text, FILE *stream) { return write_string(__func__, stream, text); }

API int puts(const char *text) {
  size_t length = length_of(text);
  return write_out(__func__, stdout, text, length, true) ? smaller(length + 1, __INT_MAX__) : EOF;
}

API size_t fwrite(const void *items, size_t size, size_t count, FILE *stream) {
  return size && count && write_out(__func__, stream, items, size * count, false) ? count : 0;
}
