// Run-time type information and dynamic_cast, with the layouts of the Itanium C++ ABI. A whole program is one module,
// so a type has one type_info, and addresses can be compared.
#include "private.h"

namespace std {
class type_info {
 public:
  virtual ~type_info();
  const char *name;
};
type_info::~type_info() = default;
}  // namespace std

namespace __cxxabiv1 {

struct __class_type_info;

struct Base {
  const __class_type_info *type;
  long offset_and_flags;

  static constexpr long IS_VIRTUAL = 1, IS_PUBLIC = 2, OFFSET_SHIFT = 8;

  // For a virtual base, the offset is that of the place in the vtable that holds the real one.
  const char *within(const char *object) const {
    long offset = offset_and_flags >> OFFSET_SHIFT;
    return object + (offset_and_flags & IS_VIRTUAL ? *(const long *)(*(const char *const *)object + offset) : offset);
  }
};

struct __class_type_info : std::type_info {
  ~__class_type_info() override;
  // Its type is null after the last.
  virtual Base base(unsigned index) const { return {}; }
};

struct __si_class_type_info : __class_type_info {
  ~__si_class_type_info() override;
  Base base(unsigned index) const override { return {index ? nullptr : only_base, Base::IS_PUBLIC}; }
  const __class_type_info *only_base;
};

struct __vmi_class_type_info : __class_type_info {
  ~__vmi_class_type_info() override;
  Base base(unsigned index) const override { return index < count ? bases[index] : Base{}; }
  unsigned flags, count;
  Base bases[];
};

__class_type_info::~__class_type_info() = default;
__si_class_type_info::~__si_class_type_info() = default;
__vmi_class_type_info::~__vmi_class_type_info() = default;

// Only their vtables are needed. With the first one's, clang emits the type_info of each fundamental type.
#define KIND(name)               \
  struct name : std::type_info { \
    ~name() override;            \
  };                             \
  name::~name() = default;
KIND(__fundamental_type_info)
KIND(__array_type_info)
KIND(__function_type_info)
KIND(__enum_type_info)
KIND(__pointer_type_info)
KIND(__pointer_to_member_type_info)

namespace {

struct Subobject {
  const char *address;
  const __class_type_info *type;
  bool operator==(Subobject other) const { return address == other.address && type == other.type; }
};

// The subobjects of one type that have been met. A virtual base may be met more than once.
struct Found {
  const char *address = nullptr;
  bool is_ambiguous = false, is_public = false;

  void add(const char *another, bool is_reached_publicly) {
    is_ambiguous |= address && address != another;
    is_public |= is_reached_publicly;
    address = another;
  }

  void *usable() const { return is_public && !is_ambiguous ? (void *)address : nullptr; }
};

struct Search {
  Subobject source;
  const __class_type_info *target;
  // Targets that are derived from the source, and all targets.
  Found above_source, anywhere;

  enum Path { NONE, HIDDEN, PUBLIC };

  // Gives the most open path from `object` to the source.
  Path visit(Subobject object, bool is_public) {
    Path path = object == source ? PUBLIC : NONE;
    Base base;
    for (unsigned i = 0; (base = object.type->base(i)).type; i++) {
      bool is_public_base = base.offset_and_flags & Base::IS_PUBLIC;
      Path through_base = visit({base.within(object.address), base.type}, is_public && is_public_base);
      if (through_base == PUBLIC && !is_public_base) through_base = HIDDEN;
      if (through_base > path) path = through_base;
    }
    if (object.type == target) {
      anywhere.add(object.address, is_public);
      if (path != NONE) above_source.add(object.address, path == PUBLIC);
    }
    return path;
  }
};

}  // namespace

// [expr.dynamic.cast]: down to the one target that has the source as a public base, or else across the whole object.
extern "C" API void *__dynamic_cast(const char *source, const __class_type_info *type, const __class_type_info *target,
                                    long hint) {
  const long *vtable = *(const long *const *)source;
  Subobject whole = {source + vtable[-2], (const __class_type_info *)vtable[-1]};
  Search search = {{source, type}, target};
  bool is_source_public = search.visit(whole, true) == Search::PUBLIC;
  void *down = search.above_source.usable();
  return down || !is_source_public ? down : search.anywhere.usable();
}

}  // namespace __cxxabiv1
