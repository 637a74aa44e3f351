// Files by descriptor and by name.
#include "host.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int open_file(const char *path, int flags, mode_t mode) {
  int descriptor;
  WITH_HOST {
    send_string(path);
    send_number(flags);
    send_number(mode);
    descriptor = call(OP_OPEN, 0);
  }
  return descriptor;
}

API int open(const char *path, int flags, ...) {
  FORWARD_ARGUMENTS(flags, open_file(path, flags, flags & O_CREAT ? va_arg(list, mode_t) : 0));
}

API int creat(const char *path, mode_t mode) { return open_file(path, O_WRONLY | O_CREAT | O_TRUNC, mode); }
API int close(int descriptor) { return ask(OP_CLOSE, descriptor); }
API int isatty(int descriptor) { return ask(OP_IS_TERMINAL, descriptor) == 0; }

API ssize_t write(int descriptor, const void *bytes, size_t count) {
  ssize_t written;
  WITH_HOST {
    send_bytes(bytes, count);
    written = call(OP_RAW_WRITE, descriptor);
  }
  return written;
}

API ssize_t read(int descriptor, void *bytes, size_t count) {
  ssize_t total = 0, received;
  WITH_HOST do {
    send_number(count - total);
    received = call(OP_RAW_READ, descriptor);
    if (received >= 0) total += receive_bytes((char *)bytes + total);
  } while (received == MAX_READ && (size_t)total < count);
  return total ? total : received;
}

API off_t lseek(int descriptor, off_t offset, int whence) {
  WITH_HOST {
    send_number(offset);
    send_number(whence);
    offset = call(OP_RAW_SEEK, descriptor);
  }
  return offset;
}

OUT_OF_LINE static int on_paths(Operation operation, int subject, const char *path, const char *second) {
  int result;
  WITH_HOST {
    send_string(path);
    if (operation == OP_RENAME) send_string(second);
    result = call(operation, subject);
  }
  return result;
}

API int remove(const char *path) { return on_paths(OP_REMOVE, 0, path, NULL); }
API int unlink(const char *path) { return on_paths(OP_UNLINK, 0, path, NULL); }
API int rename(const char *path, const char *new_path) { return on_paths(OP_RENAME, 0, path, new_path); }
API int access(const char *path, int mode) { return on_paths(OP_ACCESS, mode, path, NULL); }

static int open_unique(char *template) {
  int descriptor;
  WITH_HOST {
    send_string(template);
    descriptor = call(OP_OPEN_UNIQUE, 0);
    if (descriptor >= 0) receive_bytes(template);
  }
  return descriptor;
}

API int mkstemp(char *template) { return open_unique(template); }

API char *tmpnam(char *buffer) {
  static char shared[L_tmpnam];
  char *path = strcpy(buffer ? buffer : shared, P_tmpdir "/fileXXXXXX");
  int descriptor = open_unique(path);
  return descriptor < 0 || ask(OP_CLOSE, descriptor) || on_paths(OP_UNLINK, 0, path, NULL) ? NULL : path;
}
