// dynamic_cast through multiple, repeated, virtual and private bases; typeid; and each form of new and delete.
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <new>
#include <typeinfo>

#define CHECK(c) do { if (!(c)) { printf("FAIL line %d: %s\n", __LINE__, #c); exit(1); } } while (0)

template <class T> static T *opaque(T *pointer) { T *volatile copy = pointer; return copy; }

struct Root { virtual ~Root() {} int root; };
struct Left : virtual Root { int left; };
struct Right : virtual Root { int right; };
struct Other { virtual ~Other() {} };
struct Diamond : Left, Right, Other {};

struct Part : Root {};
struct First : Part {};
struct Second : Part {};
struct Twice : First, Second, Other {};

struct Secret : private Root, Other { Root *root() { return this; } };

static void casts() {
  Diamond diamond;
  Root *root = opaque<Root>(&diamond);
  CHECK(dynamic_cast<Diamond *>(root) == &diamond && dynamic_cast<Right *>(root) == &diamond &&
        !dynamic_cast<Part *>(root));
  CHECK(dynamic_cast<Other *>(root) == &diamond && dynamic_cast<Root *>(opaque<Other>(&diamond)) == root);
  CHECK(dynamic_cast<void *>(opaque<Right>(&diamond)) == &diamond && &dynamic_cast<Left &>(*root) == &diamond);

  Twice twice;
  Second *second = &twice;
  CHECK(dynamic_cast<Part *>(opaque<Root>(second)) == second && dynamic_cast<First *>(opaque<Root>(second)) == &twice);
  CHECK(!dynamic_cast<Part *>(opaque<Other>(&twice)));

  Secret secret;
  CHECK(!dynamic_cast<Secret *>(opaque(secret.root())) && !dynamic_cast<Other *>(opaque(secret.root())));
  CHECK(!dynamic_cast<Root *>(opaque<Other>(&secret)) && dynamic_cast<Secret *>(opaque<Other>(&secret)) == &secret);

  enum Kind {};
  CHECK(typeid(*root) == typeid(Diamond) && typeid(*root) != typeid(Root) && !strcmp(typeid(*root).name(), "7Diamond"));
  CHECK(!strcmp(opaque(&typeid(int))->name(), "i") && *opaque(&typeid(const char *)) != *opaque(&typeid(Root *)));
  CHECK(opaque(&typeid(Kind))->hash_code() != opaque(&typeid(int[2]))->hash_code() &&
        *opaque(&typeid(void())) != *opaque(&typeid(int Root::*)));
}

static int live;
void *operator new(size_t size) { return live++, malloc(size); }
void operator delete(void *block) noexcept { live--, free(block); }

static void allocation() {
  Diamond *many = opaque(new Diamond[3]);
  CHECK(live == 1);
  delete[] many;
  CHECK(live == 0);
  struct alignas(512) Page { char byte; } *pages = opaque(new Page[2]);
  CHECK(uintptr_t(pages) % 512 == 0);
  delete[] pages;
  static int attempts;
  std::set_new_handler([] { if (++attempts == 2) std::set_new_handler(nullptr); });
  CHECK(!operator new(SIZE_MAX / 4, std::align_val_t(64), std::nothrow) && attempts == 2);
}

int main() {
  casts();
  allocation();
  puts("ok");
}
