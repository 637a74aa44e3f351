// Everyday work for one thread. For each kind it prints the seconds, the count in `executed`, and a checksum.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// bench/interpreter has a copy of the program count its PTX instructions here.
volatile unsigned long executed;

static unsigned long sieve(void) {
  enum { N = 3000000 };
  static char is_composite[N];
  unsigned long primes = 0;
  for (long n = 2; n < N; n++)
    if (!is_composite[n]) {
      primes++;
      for (long multiple = n * n; multiple < N; multiple += n) is_composite[multiple] = 1;
    }
  return primes;
}

static unsigned long fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
static unsigned long recursion(void) { return fibonacci(31); }

static unsigned long matrices(void) {
  enum { N = 180 };
  static double a[N][N], b[N][N], c[N][N];
  for (int i = 0; i < N * N; i++) a[i / N][i % N] = i % 7, b[i / N][i % N] = i % 5;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++)
      for (int k = 0; k < N; k++) c[i][j] += a[i][k] * b[k][j];
  return c[N - 1][N - 2];
}

static unsigned next_random(unsigned *state) { return (*state = *state * 1664525 + 1013904223) >> 8; }
static int compare_words(const void *a, const void *b) { return strcmp(a, b); }

static unsigned long sorting(void) {
  enum { N = 20000 };
  static char words[N][8];
  unsigned state = 1;
  for (int i = 0; i < 7 * N; i++) words[i / 7][i % 7] = 'a' + next_random(&state) % 26;
  qsort(words, N, sizeof *words, compare_words);
  return words[N / 2][2];
}

struct node {
  unsigned key;
  struct node *children[2];
};

static unsigned long tree(void) {
  struct node *root = NULL;
  unsigned long steps = 0;
  unsigned state = 1;
  for (int i = 0; i < 30000; i++) {
    struct node **place = &root, fresh = {next_random(&state)};
    for (; *place; steps++) place = &(*place)->children[fresh.key > (*place)->key];
    *(*place = malloc(sizeof fresh)) = fresh;
  }
  return steps;
}

static double seconds(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return now.tv_sec % 100000 + 1e-9 * now.tv_nsec;
}

static void measure(const char *name, unsigned long (*volatile work)(void)) {
  double start = seconds();
  unsigned long before = executed, checksum = work(), count = executed - before;
  printf("%s %f %lu %lu\n", name, seconds() - start, count, checksum);
}

int main(void) {
  measure("sieve", sieve);
  measure("recursion", recursion);
  measure("matrices", matrices);
  measure("sorting", sorting);
  measure("tree", tree);
}
