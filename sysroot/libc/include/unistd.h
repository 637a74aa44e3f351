#pragma once
#include <bits/seek.h>
#include <sys/types.h>

__BEGIN_DECLS

#define STDIN_FILENO 0
#define STDOUT_FILENO 1
#define STDERR_FILENO 2

#define F_OK 0
#define X_OK 1
#define W_OK 2
#define R_OK 4

extern char **environ;

ssize_t read(int, void *, size_t);
ssize_t write(int, const void *, size_t);
off_t lseek(int, off_t, int);
int close(int);
int isatty(int);
int access(const char *, int);
int unlink(const char *);
unsigned sleep(unsigned);
int usleep(useconds_t);
void _exit(int) __NORETURN;

pid_t fork(void) __UNAVAILABLE("a device program cannot start processes");

__END_DECLS
