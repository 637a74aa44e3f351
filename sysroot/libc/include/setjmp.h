/* PTX cannot leave a function except by returning from it. A call of one of these is refused, with that reason, when
   the file is compiled. */
#pragma once
#include <features.h>

__BEGIN_DECLS

typedef long jmp_buf[8];
int setjmp(jmp_buf) __attribute__((__returns_twice__));
void longjmp(jmp_buf, int) __NORETURN;
#define setjmp setjmp

#ifdef __USE_POSIX
typedef jmp_buf sigjmp_buf;
int sigsetjmp(sigjmp_buf, int) __attribute__((__returns_twice__));
void siglongjmp(sigjmp_buf, int) __NORETURN;
#endif

__END_DECLS
