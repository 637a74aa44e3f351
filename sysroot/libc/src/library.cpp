// The small parts of libstdc++ that its headers leave to the compiled library. They fix the names and the layouts.
#include "private.h"

#include <stdio.h>
#include <time.h>

namespace std {

// FNV-1a.
API size_t _Hash_bytes(const void *bytes, size_t count, size_t seed) {
  for (size_t i = 0; i < count; i++) seed = (seed ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3;
  return seed;
}

namespace __detail {

// A ring, one node of which is the list's header.
struct _List_node_base {
  using Node = _List_node_base;
  Node *next, *previous;

  static void link(Node *first, Node *second) { first->next = second, second->previous = first; }

  static void swap(Node &, Node &) noexcept;
  void _M_hook(Node *) noexcept;
  void _M_unhook() noexcept;
  void _M_transfer(Node *, Node *) noexcept;
  void _M_reverse() noexcept;
};

API void _List_node_base::_M_hook(Node *later) noexcept { link(later->previous, this), link(this, later); }
API void _List_node_base::_M_unhook() noexcept { link(previous, next); }

// Moves the nodes from `first` up to `end` in front of this one.
API void _List_node_base::_M_transfer(Node *first, Node *end) noexcept {
  if (end == this) return;
  Node *last = end->previous;
  link(first->previous, end), link(previous, first), link(last, this);
}

API void _List_node_base::_M_reverse() noexcept {
  Node *node = this;
  do {
    *node = {node->previous, node->next};
  } while ((node = node->previous) != this);
}

API void _List_node_base::swap(Node &a, Node &b) noexcept {
  Node *first_of_a = a.next, *first_of_b = b.next;
  if (first_of_a != &a) b._M_transfer(first_of_a, &a);
  if (first_of_b != &b) a._M_transfer(first_of_b, first_of_a != &a ? first_of_a : &b);
}

struct _Prime_rehash_policy {
  float max_load;
  // The most elements that the present buckets may hold.
  mutable size_t capacity;

  struct Growth {
    bool is_needed;
    size_t buckets;
  };

  size_t _M_next_bkt(size_t) const;
  Growth _M_need_rehash(size_t, size_t, size_t) const;
};

static bool is_prime(size_t n) {
  for (size_t divisor = 2; divisor * divisor <= n; divisor++) {
    if (n % divisor == 0) return false;
  }
  return true;
}

// A table without elements keeps the one bucket that needs no allocation.
API size_t _Prime_rehash_policy::_M_next_bkt(size_t buckets) const {
  if (!buckets) return 1;
  while (buckets < 2 || !is_prime(buckets)) buckets++;
  capacity = buckets * double(max_load);
  return buckets;
}

API auto _Prime_rehash_policy::_M_need_rehash(size_t buckets, size_t elements, size_t added) const -> Growth {
  constexpr size_t FIRST_BUCKETS = 13;
  if (elements + added <= capacity) return {};
  size_t needed = (elements + added) / double(max_load) + 1, usual = capacity ? 2 * buckets : FIRST_BUCKETS;
  if (needed > buckets) return {true, _M_next_bkt(needed > usual ? needed : usual)};
  capacity = buckets * double(max_load);
  return {};
}

}  // namespace __detail

namespace chrono::_V2 {

struct TimePoint {
  long nanoseconds;
};

static TimePoint read(clockid_t clock) {
  timespec now;
  clock_gettime(clock, &now);
  return {now.tv_sec * 1000000000 + now.tv_nsec};
}

struct system_clock { static TimePoint now() noexcept; };
struct steady_clock { static TimePoint now() noexcept; };
API TimePoint system_clock::now() noexcept { return read(CLOCK_REALTIME); }
API TimePoint steady_clock::now() noexcept { return read(CLOCK_MONOTONIC); }

}  // namespace chrono::_V2

template <class> struct char_traits;
template <class> class allocator;
inline namespace __cxx11 {
template <class, class, class> class basic_string;
}

struct random_device {
  FILE *source;

  void _M_init(const basic_string<char, char_traits<char>, allocator<char>> &);
  void _M_fini();
  unsigned _M_getval();
};

API void random_device::_M_init(const basic_string<char, char_traits<char>, allocator<char>> &) {
  if (!(source = fopen("/dev/urandom", "r"))) FAIL("std::random_device: cannot open /dev/urandom");
}

API void random_device::_M_fini() { fclose(source); }

API unsigned random_device::_M_getval() {
  unsigned value;
  if (fread(&value, sizeof value, 1, source) != 1) FAIL("std::random_device: cannot read /dev/urandom");
  return value;
}

class type_info;

// std::make_shared knows its own tag by address, so no other can be it.
struct _Sp_make_shared_tag { static bool _S_eq(const type_info &) noexcept; };
API bool _Sp_make_shared_tag::_S_eq(const type_info &) noexcept { return false; }

}  // namespace std
