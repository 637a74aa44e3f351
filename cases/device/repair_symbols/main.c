// Aliases, weak references, common variables, cycles across files, and names that PTX cannot spell or reserves.
// flags: -fcommon
#include <stdio.h>
#include <stdlib.h>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

struct node { const struct node *next; int value; };

extern const struct node theirs;
static const struct node hidden = {&theirs, 2};
const struct node ours = {&hidden, 1};
static struct node loop = {&loop, 4};

int tentative;
int counter = 5;
extern int same_counter __attribute__((alias("counter")));
static int usual(void) { return 1; }
int overridden(void) __attribute__((weak, alias("usual")));
int kept(void) __attribute__((weak, alias("usual")));
__attribute__((weak)) int loses(void) { return 3; }
int loser(void) __attribute__((alias("loses")));

extern int absent __attribute__((weak)), present __attribute__((weak));
int absent_function(int) __attribute__((weak));
int *volatile absent_pointer = &absent;

extern int dotted __asm__("a.dotted-name"), größe, WARP_SZ, function_name, A7, _;
int param0(int), read_through_alias(void), (*their_view_of_kept(void))(void);

int main(void) {
  const struct node *volatile start = &ours;
  struct node *volatile itself = &loop;
  CHECK(start->next->next->value == 3 && start->next->next->next == &ours);
  CHECK(itself->next == itself);

  tentative = 9;
  same_counter++;
  CHECK(read_through_alias() == 6 + 9);
  CHECK(overridden() == 2 && kept() == 1 && their_view_of_kept() == kept);
  CHECK(loses() == 4 && loser() == 3);

  CHECK(!&absent && !absent_pointer && !absent_function && &present && present == 8);
  CHECK((&absent ? absent : -1) == -1 && (absent_function ? absent_function(1) : -1) == -1);
  CHECK(dotted == 1 && größe == 2 && WARP_SZ == 3 && function_name == 4 && A7 == 5 && _ == 6 && param0(6) == 7);
  puts("ok");
}
