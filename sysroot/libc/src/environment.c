// The program's environment, which starts as a copy of the loader's.
#include "lock.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Held by writers. Nothing that a reader may be looking at is ever freed.
static Lock lock;

INLINE size_t name_length(const char *text) { return strcspn(text, "="); }

// The first entry for the name, or else the null pointer that ends the list.
static char **find(char **entry, const char *name, size_t length) {
  while (*entry && (strncmp(*entry, name, length) || (*entry)[length] != '=')) entry++;
  return entry;
}

API char *getenv(const char *name) {
  size_t length = length_of(name);
  char *entry = environ ? *find(environ, name, length) : NULL;
  return entry ? entry + length + 1 : NULL;
}

static int put(char *setting) {
  static char *empty;
  int result = 0;
  LOCKED(&lock) {
    char **list = environ ? environ : &empty, **entry = find(list, setting, name_length(setting));
    size_t count = entry - list;
    char **longer = *entry ? NULL : __ptxkit_driver_malloc((count + 2) * sizeof *list);
    if (longer) {
      for (size_t i = 0; i < count; i++) longer[i] = list[i];
      longer[count] = setting, longer[count + 1] = NULL;
      __atomic_store_n(&environ, longer, __ATOMIC_RELEASE);
    } else if (*entry) {
      __atomic_store_n(entry, setting, __ATOMIC_RELEASE);
    } else {
      result = failure(ENOMEM);
    }
  }
  return result;
}

INLINE bool is_name(const char *name) { return name && *name && !name[name_length(name)]; }

static int remove_all(const char *name) {
  if (!is_name(name)) return failure(EINVAL);
  LOCKED(&lock) {
    for (char **entry = environ; entry && *(entry = find(entry, name, length_of(name)));) {
      for (char **later = entry; *later; later++) later[0] = later[1];
    }
  }
  return 0;
}

API int setenv(const char *name, const char *value, int overwrites) {
  if (!is_name(name)) return failure(EINVAL);
  if (!overwrites && getenv(name)) return 0;
  char *setting = __ptxkit_driver_malloc(length_of(name) + length_of(value) + 2);
  return setting ? put(strcat(strcat(strcpy(setting, name), "="), value)) : failure(ENOMEM);
}

API int unsetenv(const char *name) { return remove_all(name); }
API int putenv(char *setting) { return setting[name_length(setting)] ? put(setting) : remove_all(setting); }

// There is no command processor, which is what C lets a program ask with a null pointer.
API int system(const char *command) { return command ? failure(ENOSYS) : 0; }
