// Files, the environment, time, sorting and random numbers behave as with glibc.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

static char text[64];

static void streams(void) {
  char path[] = "/tmp/ptxkit-case-XXXXXX", other[40];
  FILE *file = fdopen(mkstemp(path), "w");
  CHECK(file && fprintf(file, "one 22\nthree\n%5000d\nlast", 4) == 5018 && ftell(file) == 5018);
  CHECK(fgetc(file) == EOF && ferror(file) && (clearerr(file), !ferror(file)) && !fclose(file));
  CHECK(!fopen(path, "wx") && errno == EEXIST && !fopen(path, "q") && errno == EINVAL);

  // Each way of reading takes up where the last left off.
  int number;
  CHECK((file = fopen(path, "rb")) && getc(file) == 'o' && ftell(file) == 1 && ungetc('O', file) == 'O');
  CHECK(fscanf(file, "%s %d", text, &number) == 2 && !strcmp(text, "One") && getc(file) == '\n' &&
        ungetc('\n', file) == '\n');
  CHECK(fgets(text, 9, file) && !strcmp(text, "\n") && fgets(text, 4, file) && !strcmp(text, "thr"));
  fpos_t position;
  char *line = NULL;
  size_t size = 0;
  CHECK(!fgetpos(file, &position) && getline(&line, &size, file) == 3 && getline(&line, &size, file) == 5001);
  CHECK(size > 5001 && !strcmp(line + 4998, " 4\n") && fread(text, 2, 2, file) == 2 && !feof(file));
  CHECK(getline(&line, &size, file) == -1 && feof(file) && !fgets(text, 9, file) && !ferror(file));
  CHECK(!fsetpos(file, &position) && !feof(file) && getc(file) == 'e' && !fseek(file, 2, SEEK_CUR) &&
        ftell(file) == 13);
  CHECK(fputc('x', file) == EOF && errno == EBADF && fprintf(file, "%d", 1) < 0 && fseek(file, -1, SEEK_SET) == -1);

  CHECK(freopen(path, "r+", file) == file && getc(file) == 'o' && !fseek(file, 0, SEEK_CUR) && fputs("NE", file) >= 0);
  rewind(file);
  CHECK(fread(text, 1, 4, file) == 4 && !memcmp(text, "oNE ", 4) && !fclose(file));
  sprintf(other, "%s.moved", path);
  CHECK(!rename(path, other) && access(path, F_OK) == -1 && freopen(other, "r", stdin) &&
        scanf("%*s%d", &number) == 1 && number == 22);

  int descriptor = open(other, O_RDWR | O_APPEND);
  CHECK(descriptor > 2 && write(descriptor, "!", 1) == 1 && lseek(descriptor, -3, SEEK_END) == 5016 &&
        !isatty(descriptor));
  CHECK(read(descriptor, text, 9) == 3 && !memcmp(text, "st!", 3) && !close(descriptor) && close(descriptor) == -1 &&
        errno == EBADF);
  CHECK(!remove(other) && remove(other) == -1 && errno == ENOENT);

  // More than one request can carry.
  enum { COUNT = 160000 };
  long *out = calloc(COUNT, sizeof *out), *in = malloc(COUNT * sizeof *in);
  for (long i = 0; i < COUNT; i += 1000) out[i] = i * i;
  CHECK((file = tmpfile()) && fwrite(out, sizeof *out, COUNT, file) == COUNT && !fseek(file, 0, SEEK_SET));
  CHECK(fread(in, sizeof *in, 1, file) == 1 && fread(in + 1, sizeof *in, COUNT - 1, file) == COUNT - 1);
  CHECK(!memcmp(in, out, COUNT * sizeof *in) && !fclose(file));
  CHECK((file = fopen("/dev/full", "w")) && fputs("lost", file) >= 0 && fclose(file) == EOF && errno == ENOSPC);
}

static void environment(void) {
  CHECK(getenv("PATH") && !getenv("PAT") && !setenv("CASE", "1", 0) && !setenv("CASE", "2", 0) &&
        !strcmp(getenv("CASE"), "1"));
  CHECK(!putenv("CASE=3") && !strcmp(getenv("CASE"), "3") && !unsetenv("CASE") && !getenv("CASE") &&
        setenv("A=", "", 1) == -1);
}

static void calendar(void) {
  time_t moment = 1000000000;
  struct tm parts = *gmtime(&moment);
  CHECK(!strcmp(asctime(&parts), "Sun Sep  9 01:46:40 2001\n") && timegm(&parts) == moment);
  CHECK(!setenv("TZ", "EST5EDT,M3.2.0,M11.1.0", 1) && (tzset(), localtime_r(&moment, &parts)) && parts.tm_isdst == 1);
  CHECK(strftime(text, sizeof text, "%F %T %Z %z %j", &parts) == 33 &&
        !strcmp(text, "2001-09-08 21:46:40 EDT -0400 251"));
  CHECK(strftime(text, 4, "%Y", &parts) == 0 && strftime(text, 5, "%Y", &parts) == 4);
  parts = (struct tm){.tm_year = 100, .tm_mon = 1, .tm_mday = 30, .tm_isdst = -1};
  CHECK(mktime(&parts) == 951886800 && parts.tm_mon == 2 && parts.tm_mday == 1 && parts.tm_wday == 3);

  struct timespec before, after;
  struct timeval now;
  clock_t started = clock();
  CHECK(!clock_gettime(CLOCK_MONOTONIC, &before) && !nanosleep(&(struct timespec){0, 3000000}, NULL) &&
        !clock_gettime(CLOCK_MONOTONIC, &after));
  CHECK((after.tv_sec - before.tv_sec) * 1000000000 + after.tv_nsec - before.tv_nsec >= 2900000 && clock() >= started);
  CHECK(!gettimeofday(&now, NULL) && now.tv_sec > moment && difftime(time(NULL), now.tv_sec) >= -1);
}

typedef struct { char key, order[2]; } Item;
static int by_key(const void *a, const void *b) { return ((const Item *)a)->key - ((const Item *)b)->key; }

static void numbers(void) {
  CHECK(rand() == 1804289383 && rand() == 846930886 && (srand(4000000000u), rand()) == 1111130805);
  CHECK(rand_r(&(unsigned){42}) == 681191333 && (srand48(7), lrand48()) == 572184555);
  Item items[100];
  for (int count = 0; count <= 100; count += count < 10 ? 1 : 45) {
    for (int i = 0; i < count; i++) items[i] = (Item){rand() % 10 * 2, {i}};
    qsort(items, count, sizeof *items, by_key);
    for (int i = 1; i < count; i++)
      CHECK(items[i - 1].key * 128 + *items[i - 1].order < items[i].key * 128 + *items[i].order);
    CHECK(!bsearch(&(Item){7}, items, count, sizeof *items, by_key));
    CHECK(!count || bsearch(&items[count - 1], items, count, sizeof *items, by_key));
  }
  void *block;
  CHECK(div(-7, 2).rem == -1 && llabs(-3) == 3 && posix_memalign(&block, 12, 1) == EINVAL);
  CHECK(!posix_memalign(&block, 4096, 1) && (size_t)block % 4096 == 0);
  free(block);
}

int main(void) {
  streams();
  environment();
  calendar();
  numbers();
  puts("ok");
}
