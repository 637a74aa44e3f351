// Opening, closing and positioning streams.
#include "stream.h"

#define STANDARD_STREAMS 3

// By descriptor. The others are apart so that the image needs no initialiser for them.
static FILE standard[STANDARD_STREAMS] = {{0, true, false}, {1, true, true}, {2, true, true}};
static FILE others[FOPEN_MAX - STANDARD_STREAMS];

API FILE *stdin = &standard[0];
API FILE *stdout = &standard[1];
API FILE *stderr = &standard[2];

#define IS_IN(table, stream) ((u64)(stream) - (u64)(table) < sizeof(table))

OUT_OF_LINE void check_stream(FILE *stream, const char *function) {
  bool is_stream = IS_IN(standard, stream) || IS_IN(others, stream);
  if (is_stream && stream->is_open) return;
  FAIL(function, is_stream ? ": the stream has been closed"
                 : stream  ? ": not a FILE pointer"
                           : ": the FILE pointer is null");
}

void give_back(FILE *stream) {
  if (stream->next != stream->end) {
    send_number(stream->end - stream->next);
    post(OP_GIVE_BACK, stream->descriptor);
    stream->appetite = 0;
  }
  stream->next = stream->end = 0;
}

// Ends a request that opens a stream.
static FILE *open_stream(Operation operation, int subject, const char *mode) {
  int descriptor = call(operation, subject);
  if (descriptor < 0) return NULL;
  FILE *stream = descriptor < STANDARD_STREAMS ? &standard[descriptor] : &others[descriptor - STANDARD_STREAMS];
  *stream = (FILE){.descriptor = descriptor, .is_open = true, .can_write = *mode != 'r', .ahead = stream->ahead};
  for (; *mode; mode++) stream->can_write |= *mode == '+';
  return stream;
}

API FILE *fopen(const char *path, const char *mode) {
  FILE *stream;
  WITH_HOST {
    send_string(mode);
    send_string(path);
    stream = open_stream(OP_OPEN_STREAM, 0, mode);
  }
  return stream;
}

API FILE *freopen(const char *path, const char *mode, FILE *stream) {
  check_stream(stream, __func__);
  FILE *reopened;
  WITH_HOST {
    int descriptor = synchronized(stream);
    send_string(mode);
    if (path) send_string(path);
    reopened = open_stream(OP_REOPEN_STREAM, descriptor, mode);
    stream->is_open = reopened;
  }
  return reopened;
}

API FILE *fdopen(int descriptor, const char *mode) {
  FILE *stream;
  WITH_HOST {
    send_string(mode);
    stream = open_stream(OP_ATTACH_STREAM, descriptor, mode);
  }
  return stream;
}

API FILE *tmpfile(void) {
  FILE *stream;
  WITH_HOST stream = open_stream(OP_TEMPORARY_STREAM, 0, "w+");
  return stream;
}

API int fclose(FILE *stream) {
  check_stream(stream, __func__);
  int result;
  WITH_HOST {
    result = call(OP_CLOSE, synchronized(stream));
    stream->is_open = false;
  }
  return result;
}

// A call whose arguments are the first `count` of two numbers.
OUT_OF_LINE static long operate(const char *function, FILE *stream, Operation operation, int count, long first,
                                long second) {
  check_stream(stream, function);
  long result;
  WITH_HOST {
    int descriptor = synchronized(stream);
    if (count > 0) send_number(first);
    if (count > 1) send_number(second);
    result = call(operation, descriptor);
  }
  return result;
}

#define QUERY(operation) operate(__func__, stream, operation, 0, 0, 0)
#define SEEK(offset, whence) operate(__func__, stream, OP_SEEK, 2, offset, whence)
#define SET_BUFFERING(mode) operate(__func__, stream, OP_SET_BUFFERING, 1, mode, 0)

API int fflush(FILE *stream) { return stream ? QUERY(OP_FLUSH) : ask(OP_FLUSH_ALL, 0); }
API int fseek(FILE *stream, long offset, int whence) { return SEEK(offset, whence); }
API int fseeko(FILE *stream, off_t offset, int whence) { return SEEK(offset, whence); }
API int fsetpos(FILE *stream, const fpos_t *position) { return SEEK(position->__offset, SEEK_SET); }
API long ftell(FILE *stream) { return QUERY(OP_TELL); }
API off_t ftello(FILE *stream) { return QUERY(OP_TELL); }
API int fgetpos(FILE *stream, fpos_t *position) { return (position->__offset = QUERY(OP_TELL)) < 0 ? -1 : 0; }
API int ferror(FILE *stream) { return QUERY(OP_HAS_ERROR); }
API void clearerr(FILE *stream) { QUERY(OP_CLEAR_ERROR); }

API void rewind(FILE *stream) {
  SEEK(0, SEEK_SET);
  QUERY(OP_CLEAR_ERROR);
}

API int feof(FILE *stream) {
  check_stream(stream, __func__);
  return stream->next == stream->end && QUERY(OP_IS_AT_END);
}

// The buffer is the host's, so the program's own goes unused.
API int setvbuf(FILE *stream, char *buffer, int mode, size_t size) { return SET_BUFFERING(mode); }
API void setbuf(FILE *stream, char *buffer) { SET_BUFFERING(buffer ? _IOFBF : _IONBF); }
API void setlinebuf(FILE *stream) { SET_BUFFERING(_IOLBF); }

API int fileno(FILE *stream) {
  check_stream(stream, __func__);
  return stream->descriptor;
}
