// Asking the host. The device copies every byte itself, so a bad pointer faults here and not there.
#pragma once
#include "lock.h"
#include "protocol.h"

// Guards the mailbox and the streams. The functions below need it, and no code of the program's runs under it.
#define WITH_HOST LOCKED(&__ptxkit_host_lock)
extern Lock __ptxkit_host_lock;

#define send_number __ptxkit_send_number
#define send_bytes __ptxkit_send_bytes
#define send_string __ptxkit_send_string
#define post __ptxkit_post
#define call __ptxkit_call
#define has_extras __ptxkit_has_extras
#define receive_number __ptxkit_receive_number
#define receive_into __ptxkit_receive_into
#define ask __ptxkit_ask

void send_number(u64);
void send_bytes(const void *, size_t);
void send_string(const char *);

// Ends a request and does not wait for it.
void post(Operation, int subject);
// Ends a request and gives its result. It sets errno if the host's was set. All extras must then be received.
long call(Operation, int subject);

bool has_extras(void);
u64 receive_number(void);
// Receives bytes whose length has been received already.
void receive_into(void *destination, size_t length);

INLINE size_t receive_bytes(void *destination) {
  size_t length = receive_number();
  receive_into(destination, length);
  return length;
}

// A whole call without arguments or extras. It takes the lock itself.
long ask(Operation, int subject);
