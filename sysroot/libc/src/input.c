// Unformatted input.
#include "stream.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_AHEAD 32
#define MOST_AHEAD 4096

// Reads ahead, once all earlier bytes have been used. It fails at the end of the file.
OUT_OF_LINE static bool refill(FILE *stream) {
  if (!stream->ahead && !(stream->ahead = __ptxkit_driver_malloc(MOST_AHEAD))) return !failure(ENOMEM);
  stream->appetite = stream->appetite ? smaller(4 * stream->appetite, MOST_AHEAD) : LEAST_AHEAD;
  send_number(stream->appetite);
  stream->next = 0;
  stream->end = call(OP_BORROW, stream->descriptor) < 0 ? 0 : receive_bytes(stream->ahead);
  return stream->end;
}

OUT_OF_LINE static int read_byte(const char *function, FILE *stream) {
  check_stream(stream, function);
  int byte;
  WITH_HOST byte = stream->next != stream->end || refill(stream) ? stream->ahead[stream->next++] : EOF;
  return byte;
}

API int fgetc(FILE *stream) { return read_byte(__func__, stream); }
API int getc(FILE *stream) { return read_byte(__func__, stream); }
API int getc_unlocked(FILE *stream) { return read_byte(__func__, stream); }
API int getchar(void) { return read_byte(__func__, stdin); }
API int getchar_unlocked(void) { return read_byte(__func__, stdin); }

API int ungetc(int c, FILE *stream) {
  check_stream(stream, __func__);
  if (c == EOF) return EOF;
  int result = (unsigned char)c;
  WITH_HOST {
    if (stream->next && stream->ahead[stream->next - 1] == result) {
      stream->next--;
    } else {
      int descriptor = synchronized(stream);
      send_number(result);
      result = call(OP_UNGET, descriptor);
    }
  }
  return result;
}

// Reads up to and with the delimiter, which may be EOF, or until there is no more room or input. It needs the lock.
OUT_OF_LINE static size_t read_until(FILE *stream, char *destination, size_t room, int delimiter) {
  size_t length = 0;
  bool is_found = false;
  while (!is_found && length < room && (stream->next != stream->end || refill(stream))) {
    const unsigned char *source = stream->ahead + stream->next;
    size_t limit = smaller(room - length, stream->end - stream->next), count = 0;
    for (; count < limit && !is_found; count++) {
      is_found = source[count] == delimiter;
      destination[length + count] = source[count];
    }
    stream->next += count;
    length += count;
  }
  return length;
}

API size_t fread(void *items, size_t size, size_t count, FILE *stream) {
  check_stream(stream, __func__);
  char *bytes = items;
  size_t wanted = size * count, length;
  if (!wanted) return 0;
  WITH_HOST {
    bool is_long = wanted > MOST_AHEAD;
    length = read_until(stream, bytes, is_long ? stream->end - stream->next : wanted, EOF);
    while (is_long && length < wanted) {
      int descriptor = synchronized(stream);
      send_number(wanted - length);
      size_t received = call(OP_READ, descriptor) < 0 ? 0 : receive_bytes(bytes + length);
      length += received;
      is_long = received == MAX_READ;
    }
  }
  return length / size;
}

INLINE char *read_line(const char *function, FILE *stream, char *line, size_t room, size_t *length) {
  check_stream(stream, function);
  WITH_HOST *length = read_until(stream, line, room, '\n');
  if (!*length && room) return NULL;
  line[*length] = 0;
  return line;
}

API char *fgets(char *line, int size, FILE *stream) {
  size_t length;
  return size > 0 ? read_line(__func__, stream, line, size - 1, &length) : NULL;
}

API char *gets(char *line) {
  size_t length;
  if (!read_line(__func__, stdin, line, SIZE_MAX, &length)) return NULL;
  if (line[length - 1] == '\n') line[length - 1] = 0;
  return line;
}

// Reads into a growing buffer on the driver's heap, since the program's realloc may not be called under the lock.
// Gives null if that heap is full.
static char *read_long_line(FILE *stream, const char *start, size_t *length, int delimiter) {
  char *line = NULL;
  size_t room;
  do {
    room = 2 * *length + MOST_AHEAD;
    char *larger = __ptxkit_driver_malloc(room);
    for (size_t i = 0; larger && i < *length; i++) larger[i] = start[i];
    __ptxkit_driver_free(line);
    if (!(start = line = larger)) break;
    *length += read_until(stream, line + *length, room - *length, delimiter);
  } while (*length == room && (unsigned char)line[room - 1] != delimiter);
  return line;
}

static ssize_t read_record(const char *function, FILE *stream, char **line, size_t *size, unsigned char delimiter) {
  check_stream(stream, function);
  if (!line || !size) return failure(EINVAL);
  size_t room = *line && *size ? *size - 1 : 0, length;
  char *long_line = NULL;
  bool is_long;
  WITH_HOST {
    length = read_until(stream, *line, room, delimiter);
    is_long = length == room && (!room || (unsigned char)(*line)[room - 1] != delimiter);
    if (is_long) long_line = read_long_line(stream, *line, &length, delimiter);
  }
  if (is_long) {
    size_t new_size = 2 * length + 120;
    char *larger = long_line ? realloc(*line, new_size) : NULL;
    if (larger) *line = memcpy(larger, long_line, length), *size = new_size;
    __ptxkit_driver_free(long_line);
    if (!larger) return failure(ENOMEM);
  }
  if (!length) return -1;
  (*line)[length] = 0;
  return length;
}

API ssize_t getline(char **line, size_t *size, FILE *stream) { return read_record(__func__, stream, line, size, '\n'); }

API ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *stream) {
  return read_record(__func__, stream, line, size, delimiter);
}
