// The same names as in main.c.
#include <stdio.h>

__attribute__((constructor)) static void up(void) { puts("up other"); }
__attribute__((constructor(150))) static void early(void) { puts("up early"); }
__attribute__((destructor)) static void down(void) { puts("down other"); }
