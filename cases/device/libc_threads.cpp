// flags: --threads 48 --blocks 3 -Wno-atomic-alignment
// Every thread uses the library at once. The last to finish checks what they have done together.
#include <atomic>
#include <cerrno>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

constexpr int THREADS = 48 * 3;

struct Triple { long a, b, c; };

static FILE *lines = tmpfile();
static int started, finished, initialisations, handlers_run, guarded;
static long random_sum;
static std::mutex mutex;
static std::atomic<Triple> triple;
static __int128 wide = UINT64_MAX, twins;

static int initialise() {
  initialisations++;
  return strtod("7", nullptr);
}

static void check_together() {
  CHECK(initialisations == 1 && handlers_run == THREADS && guarded == THREADS);
  CHECK(triple.load().c == 3 * THREADS && wide == (__int128)UINT64_MAX + THREADS);
  srand(1);
  for (int i = 0; i < THREADS; i++) random_sum -= rand();
  CHECK(random_sum == 0);
  bool seen[THREADS] = {};
  rewind(lines);
  for (int i = 0, first, second; i < THREADS; i++) {
    CHECK(fscanf(lines, "thread %d is thread %d\n", &first, &second) == 2 && first == second && !seen[first]);
    seen[first] = true;
  }
  puts("ok");
}

static int registered = atexit(check_together);

int main() {
  int self = __atomic_fetch_add(&started, 1, __ATOMIC_RELAXED);
  static int once = initialise();
  CHECK(once == 7 && errno == 0);

  strtol(self % 2 ? "99999999999999999999" : "0x10", nullptr, 0);
  char *text = (char *)malloc(16);
  CHECK(snprintf(text, 16, "thread,%d", self) > 7 && strtok(text, ",") == text);
  fprintf(lines, "%s %d is %s %s\n", text, self, text, strtok(nullptr, ","));
  free(text);
  CHECK(errno == (self % 2 ? ERANGE : 0));

  __atomic_fetch_add(&random_sum, rand(), __ATOMIC_RELAXED);
  __atomic_fetch_add(&wide, 1, __ATOMIC_RELAXED);
  __atomic_store_n(&twins, (__int128)self << 64 | self, __ATOMIC_RELEASE);
  __int128 seen = __atomic_load_n(&twins, __ATOMIC_ACQUIRE);
  while (!__atomic_compare_exchange_n(&twins, &seen, ~seen, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {}
  __int128 replaced = __atomic_exchange_n(&twins, seen, __ATOMIC_ACQ_REL);
  CHECK((int64_t)seen == seen >> 64 && (int64_t)replaced == replaced >> 64);
  for (Triple old = triple; !triple.compare_exchange_weak(old, {old.a + 1, old.b + 2, old.c + 3});) {}
  atexit([] { handlers_run++; });
  std::lock_guard<std::mutex>{mutex}, guarded++;
  if (__atomic_add_fetch(&finished, 1, __ATOMIC_ACQ_REL) == THREADS) exit(0);
}
