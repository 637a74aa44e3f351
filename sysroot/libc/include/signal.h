#pragma once
#include <features.h>

__BEGIN_DECLS

typedef int sig_atomic_t;

#define SIG_ERR ((void (*)(int))-1)
#define SIG_DFL ((void (*)(int))0)
#define SIG_IGN ((void (*)(int))1)

#define SIGINT 2
#define SIGILL 4
#define SIGABRT 6
#define SIGFPE 8
#define SIGSEGV 11
#define SIGTERM 15

#define __NO_SIGNALS __UNAVAILABLE("a device has no signals: a fault or abort() ends the whole program")
void (*signal(int, void (*)(int)))(int) __NO_SIGNALS;
int raise(int) __NO_SIGNALS;

#ifdef __USE_POSIX
struct __NO_SIGNALS sigaction;
int sigaction(int, const void *, void *) __NO_SIGNALS;
int kill(int, int) __NO_SIGNALS;
#endif

__END_DECLS
