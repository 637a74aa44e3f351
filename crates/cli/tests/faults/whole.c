// flags: --threads 2
#include "scenario.h"

static int shared_total;

static int is_first(void) { return __nvvm_read_ptx_sreg_tid_x() == 0; }

MAIN {
  SCENARIO(unguarded_global) FIXED ? __atomic_fetch_add(&shared_total, 1, __ATOMIC_RELAXED) : shared_total++;
  if (!is_first()) return 0;
  char *text = malloc(5 + FIXED);
  SCENARIO(no_room_for_nul) strcpy(text, "hello");
  SCENARIO(before_the_block) text[FIXED - 1] = 0;
  SCENARIO(never_written) {
    if (FIXED) *text = 0;
    if (*text == 'x') puts("x");
  }
  SCENARIO(stale_after_realloc) {
    char *old = text;
    text = realloc(text, 100);
    *(FIXED ? text : old) = 0;
  }
  SCENARIO(local_array) {
    char name[4];
    for (int i = 0; i < 5 - FIXED; i++) name[i] = 0;
  }
  SCENARIO(freed_twice) if (!FIXED) free(text);
  SCENARIO(leak) if (!FIXED) return 0;
  free(text);
}
