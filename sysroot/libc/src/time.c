// Clocks, sleeping and the calendar.
#include "host.h"

#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>

#define NANOSECONDS 1000000000l
// The nanosleep instruction goes no higher.
#define LONGEST_NAP 1000000

static int read_clock(clockid_t clock, struct timespec *now) {
  long nanoseconds = ask(OP_CLOCK, clock);
  if (nanoseconds < 0) return -1;
  *now = (struct timespec){nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS};
  return 0;
}

API int clock_gettime(clockid_t clock, struct timespec *now) { return read_clock(clock, now); }
API int timespec_get(struct timespec *now, int base) {
  return base == TIME_UTC && !read_clock(CLOCK_REALTIME, now) ? base : 0;
}
API clock_t clock(void) { return ask(OP_CLOCK, CLOCK_PROCESS_CPUTIME_ID) / (NANOSECONDS / CLOCKS_PER_SEC); }
API double difftime(time_t end, time_t start) {
  return end >= start ? (double)((u64)end - start) : -(double)((u64)start - end);
}

API time_t time(time_t *copy) {
  time_t now = ask(OP_CLOCK, CLOCK_REALTIME) / NANOSECONDS;
  return copy ? *copy = now : now;
}

API int gettimeofday(struct timeval *now, void *zone) {
  long nanoseconds = ask(OP_CLOCK, CLOCK_REALTIME);
  if (now) *now = (struct timeval){nanoseconds / NANOSECONDS, nanoseconds % NANOSECONDS / 1000};
  if (zone) *(struct timezone *)zone = (struct timezone){};
  return 0;
}

INLINE u64 device_time(void) {
  u64 nanoseconds;
  __asm__ volatile("mov.u64 %0, %%globaltimer;" : "=l"(nanoseconds));
  return nanoseconds;
}

// By the device's own clock, so that other threads can use the host meanwhile.
static int sleep_for(u64 seconds, u64 nanoseconds) {
  u64 start = device_time(), duration = smaller(seconds, UINT32_MAX) * NANOSECONDS + nanoseconds;
  for (u64 slept = 0; slept < duration; slept = device_time() - start)
    relax(smaller((duration - slept) / 2, LONGEST_NAP));
  return 0;
}

API unsigned sleep(unsigned seconds) { return sleep_for(seconds, 0); }
API int usleep(useconds_t microseconds) { return sleep_for(0, microseconds * 1000ul); }

API int nanosleep(const struct timespec *duration, struct timespec *left) {
  if (duration->tv_sec < 0 || (u64)duration->tv_nsec >= NANOSECONDS) return failure(EINVAL);
  return sleep_for(duration->tv_sec, duration->tv_nsec);
}

#define INT_FIELDS 9

INLINE void send_time(const struct tm *time, long offset) {
#pragma nounroll
  for (int i = 0; i < INT_FIELDS; i++) send_number(((const int *)time)[i]);
  send_number(offset);
}

// A struct tm points to the name of its zone for ever, so each name is kept. It needs the lock.
static const char *receive_zone_name(void) {
  static struct Name { struct Name *earlier; char text[256]; } *latest, received;
  received.text[receive_bytes(received.text)] = 0;
  struct Name *name = latest;
  while (name && strcmp(name->text, received.text)) name = name->earlier;
  if (name) return name->text;
  if (!(name = __ptxkit_driver_malloc(sizeof *name))) return "";
  name->earlier = latest;
  latest = name;
  return strcpy(name->text, received.text);
}

// Fills `time` from `seconds` or from its own fields, as the operation has it. Says whether it could.
OUT_OF_LINE static bool convert(Operation operation, const time_t *seconds, struct tm *time, time_t *result) {
  const char *zone = operation == OP_LOCAL_TIME || operation == OP_FROM_LOCAL_TIME ? getenv("TZ") : NULL;
  bool is_converted;
  WITH_HOST {
    operation == OP_LOCAL_TIME || operation == OP_UNIVERSAL_TIME ? send_number(*seconds) : send_time(time, 0);
    if (zone) send_string(zone);
    *result = call(operation, 0);
    if ((is_converted = has_extras())) {
#pragma nounroll
      for (int i = 0; i < INT_FIELDS; i++) ((int *)time)[i] = receive_number();
      time->tm_gmtoff = receive_number();
      time->tm_zone = receive_zone_name();
    }
  }
  return is_converted;
}

INLINE struct tm *break_down(Operation operation, const time_t *seconds, struct tm *time) {
  return convert(operation, seconds, time, &(time_t){}) ? time : NULL;
}

INLINE time_t to_seconds(Operation operation, struct tm *time) {
  time_t seconds;
  convert(operation, NULL, time, &seconds);
  return seconds;
}

static struct tm shared_time;

API struct tm *gmtime(const time_t *seconds) { return break_down(OP_UNIVERSAL_TIME, seconds, &shared_time); }
API struct tm *gmtime_r(const time_t *seconds, struct tm *time) { return break_down(OP_UNIVERSAL_TIME, seconds, time); }
API struct tm *localtime(const time_t *seconds) { return break_down(OP_LOCAL_TIME, seconds, &shared_time); }
API struct tm *localtime_r(const time_t *seconds, struct tm *time) { return break_down(OP_LOCAL_TIME, seconds, time); }
API time_t mktime(struct tm *time) { return to_seconds(OP_FROM_LOCAL_TIME, time); }
API time_t timegm(struct tm *time) { return to_seconds(OP_FROM_UNIVERSAL_TIME, time); }

// Each request carries the current TZ, which leaves nothing to do.
API void tzset(void) {}

API size_t strftime(char *buffer, size_t size, const char *format, const struct tm *time) {
  // A program that fills a struct tm itself may leave garbage in the field that ISO C lacks.
  const char *name = strstr(format, "%Z") && time->tm_zone ? time->tm_zone : "", *zone = getenv("TZ");
  size_t length;
  WITH_HOST {
    send_number(size);
    send_string(format);
    send_time(time, time->tm_gmtoff);
    send_string(name);
    if (zone) send_string(zone);
    length = call(OP_FORMAT_TIME, 0) < 0 ? 0 : receive_bytes(buffer);
  }
  if (size) buffer[length] = 0;
  return length;
}

#define ASCTIME_BYTES 26

static char *as_text(const struct tm *time, char *buffer) {
  if (time && strftime(buffer, ASCTIME_BYTES, "%a %b %e %H:%M:%S %Y\n", time)) return buffer;
  errno = EOVERFLOW;
  return NULL;
}

static char shared_text[ASCTIME_BYTES];

API char *asctime(const struct tm *time) { return as_text(time, shared_text); }
API char *asctime_r(const struct tm *time, char *buffer) { return as_text(time, buffer); }
API char *ctime(const time_t *seconds) { return as_text(localtime(seconds), shared_text); }
API char *ctime_r(const time_t *seconds, char *buffer) {
  return as_text(break_down(OP_LOCAL_TIME, seconds, &(struct tm){}), buffer);
}
