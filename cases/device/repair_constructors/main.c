// Within a priority, constructors run in link order and destructors against it, whatever their names.
// flags: -Wno-main-return-type
#include <stdio.h>

__attribute__((constructor)) static void up(void) { puts("up main 1"); }
__attribute__((constructor)) static int again(int argc, char **argv) { return printf("up main 2 of %d\n", argc + !argv[0]); }
__attribute__((destructor)) static void down(void) { puts("down main"); }

static void by_hand(void) { puts("up by hand"); }
__attribute__((section(".init_array.00200"), used)) static void (*entry)(void) = by_hand;

void main() { puts("main"); }
