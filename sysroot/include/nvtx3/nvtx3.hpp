// NVTX's C++ interface. It calls the C one, so it also serves on top of a program's own copy of that.
#if __has_include_next(<nvtx3/nvtx3.hpp>)
#include_next <nvtx3/nvtx3.hpp>
#elif !defined(NVTX3_CPP_DEFINITIONS_V1_0)
#define NVTX3_CPP_DEFINITIONS_V1_0

#include <memory>
#include <string>
#include <utility>
#include <nvtx3/nvToolsExt.h>

namespace nvtx3 {
inline namespace v1 {

// A domain is named by a type that has a static member `name`.
class domain {
 public:
  struct global {};
  domain(const domain &) = delete;
  domain &operator=(const domain &) = delete;

  template <class D = global> static const domain &get() noexcept {
    static const domain only(create(static_cast<D *>(nullptr)));
    return only;
  }
  operator nvtxDomainHandle_t() const noexcept { return handle_; }

 private:
  explicit domain(nvtxDomainHandle_t handle) : handle_(handle) {}
  static nvtxDomainHandle_t create(global *) { return nullptr; }
  template <class D> static nvtxDomainHandle_t create(D *) { return named(D::name); }
  static nvtxDomainHandle_t named(const char *name) { return nvtxDomainCreateA(name); }
  static nvtxDomainHandle_t named(const wchar_t *name) { return nvtxDomainCreateW(name); }
  nvtxDomainHandle_t handle_;
};

struct rgb {
  using component_type = uint8_t;
  constexpr rgb(uint8_t r, uint8_t g, uint8_t b) noexcept : red(r), green(g), blue(b) {}
  uint8_t red, green, blue;
};

struct argb final : rgb {
  constexpr argb(uint8_t a, uint8_t r, uint8_t g, uint8_t b) noexcept : rgb(r, g, b), alpha(a) {}
  uint8_t alpha;
};

class color {
 public:
  using value_type = uint32_t;
  constexpr explicit color(uint32_t bits) noexcept : bits_(bits) {}
  constexpr color(argb c) noexcept : bits_(uint32_t(c.alpha) << 24 | uint32_t(c.red << 16 | c.green << 8 | c.blue)) {}
  constexpr color(rgb c) noexcept : color(argb(0xff, c.red, c.green, c.blue)) {}
  constexpr uint32_t get_value() const noexcept { return bits_; }
  constexpr nvtxColorType_t get_type() const noexcept { return NVTX_COLOR_ARGB; }

 private:
  uint32_t bits_;
};

class category {
 public:
  using id_type = uint32_t;
  constexpr explicit category(uint32_t id) noexcept : id_(id) {}
  constexpr uint32_t get_id() const noexcept { return id_; }

 private:
  uint32_t id_;
};

template <class D = domain::global> struct named_category_in final : category {
  named_category_in(uint32_t id, const char *name) noexcept : category(id) {
    nvtxDomainNameCategoryA(domain::get<D>(), id, name);
  }
  named_category_in(uint32_t id, const wchar_t *name) noexcept : category(id) {
    nvtxDomainNameCategoryW(domain::get<D>(), id, name);
  }
  template <class C> static const named_category_in &get() noexcept {
    static const named_category_in only(C::id, C::name);
    return only;
  }
};
using named_category = named_category_in<>;

template <class D = domain::global> class registered_string_in {
 public:
  explicit registered_string_in(const char *text) noexcept
      : handle_(nvtxDomainRegisterStringA(domain::get<D>(), text)) {}
  explicit registered_string_in(const wchar_t *text) noexcept
      : handle_(nvtxDomainRegisterStringW(domain::get<D>(), text)) {}
  template <class Char>
  explicit registered_string_in(const std::basic_string<Char> &text) noexcept : registered_string_in(text.c_str()) {}
  template <class M> static const registered_string_in &get() noexcept {
    static const registered_string_in only(M::message);
    return only;
  }
  nvtxStringHandle_t get_handle() const noexcept { return handle_; }

 private:
  nvtxStringHandle_t handle_;
};
using registered_string = registered_string_in<>;

// It only refers to its text, so it takes no temporary string.
class message {
 public:
  using value_type = nvtxMessageValue_t;
  constexpr message(nvtxMessageType_t type, value_type value) noexcept : type_(type), value_(value) {}
  constexpr message(const char *text) noexcept : type_(NVTX_MESSAGE_TYPE_ASCII), value_{text} {}
  message(const wchar_t *text) noexcept : type_(NVTX_MESSAGE_TYPE_UNICODE) { value_.unicode = text; }
  message(nvtxStringHandle_t text) noexcept : type_(NVTX_MESSAGE_TYPE_REGISTERED) { value_.registered = text; }
  template <class D> message(const registered_string_in<D> &text) noexcept : message(text.get_handle()) {}
  template <class Char> message(const std::basic_string<Char> &text) noexcept : message(text.c_str()) {}
  template <class Char> message(std::basic_string<Char> &&) = delete;
  constexpr value_type get_value() const noexcept { return value_; }
  constexpr nvtxMessageType_t get_type() const noexcept { return type_; }

 private:
  nvtxMessageType_t type_;
  value_type value_{};
};

class payload {
 public:
  using value_type = nvtxEventAttributes_t::payload_t;
  constexpr payload(nvtxPayloadType_t type, value_type value) noexcept : type_(type), value_(value) {}
  explicit payload(uint64_t x) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT64) { value_.ullValue = x; }
  explicit payload(int64_t x) noexcept : type_(NVTX_PAYLOAD_TYPE_INT64) { value_.llValue = x; }
  explicit payload(double x) noexcept : type_(NVTX_PAYLOAD_TYPE_DOUBLE) { value_.dValue = x; }
  explicit payload(uint32_t x) noexcept : type_(NVTX_PAYLOAD_TYPE_UNSIGNED_INT32) { value_.uiValue = x; }
  explicit payload(int32_t x) noexcept : type_(NVTX_PAYLOAD_TYPE_INT32) { value_.iValue = x; }
  explicit payload(float x) noexcept : type_(NVTX_PAYLOAD_TYPE_FLOAT) { value_.fValue = x; }
  constexpr value_type get_value() const noexcept { return value_; }
  constexpr nvtxPayloadType_t get_type() const noexcept { return type_; }

 private:
  nvtxPayloadType_t type_;
  value_type value_{};
};

// It takes a category, a colour, a payload and a message in any order. Of two of a kind, the first counts.
class event_attributes {
 public:
  using value_type = nvtxEventAttributes_t;
  constexpr event_attributes() noexcept
      : all_{NVTX_VERSION, NVTX_EVENT_ATTRIB_STRUCT_SIZE, 0, 0, 0, 0, 0, {0}, 0, {nullptr}} {}
  template <class First, class... Rest>
  explicit event_attributes(const First &first, const Rest &...rest) noexcept : event_attributes(rest...) {
    set(first);
  }
  constexpr const value_type *get() const noexcept { return &all_; }

 private:
  void set(const category &x) { all_.category = x.get_id(); }
  void set(const color &x) { all_.colorType = x.get_type(), all_.color = x.get_value(); }
  void set(const payload &x) { all_.payloadType = x.get_type(), all_.payload = x.get_value(); }
  void set(const message &x) { all_.messageType = x.get_type(), all_.message = x.get_value(); }
  value_type all_;
};

template <class D = domain::global> struct __attribute__((unused)) scoped_range_in {
  explicit scoped_range_in(const event_attributes &what) noexcept {
    nvtxDomainRangePushEx(domain::get<D>(), what.get());
  }
  template <class... Parts>
  explicit scoped_range_in(const Parts &...parts) noexcept : scoped_range_in(event_attributes(parts...)) {}
  scoped_range_in(const scoped_range_in &) = delete;
  scoped_range_in &operator=(const scoped_range_in &) = delete;
#if defined(__CUDA__) && defined(__clang__)
  // CCCL 3.2 has an empty `optional` of one in functions that the device runs too.
  __attribute__((host, device))
#endif
  ~scoped_range_in() noexcept {
#ifndef __CUDA_ARCH__
    nvtxDomainRangePop(domain::get<D>());
#endif
  }
};
using scoped_range = scoped_range_in<>;

class range_handle {
 public:
  using value_type = nvtxRangeId_t;
  constexpr range_handle(std::nullptr_t = nullptr) noexcept : id_(0) {}
  constexpr explicit range_handle(nvtxRangeId_t id) noexcept : id_(id) {}
  constexpr explicit operator bool() const noexcept { return id_ != 0; }
  constexpr nvtxRangeId_t get_value() const noexcept { return id_; }
  friend constexpr bool operator==(range_handle a, range_handle b) noexcept { return a.id_ == b.id_; }
  friend constexpr bool operator!=(range_handle a, range_handle b) noexcept { return a.id_ != b.id_; }

 private:
  nvtxRangeId_t id_;
};

template <class D = domain::global, class... Parts> range_handle start_range_in(const Parts &...parts) noexcept {
  return range_handle(nvtxDomainRangeStartEx(domain::get<D>(), event_attributes(parts...).get()));
}
template <class D = domain::global> void end_range_in(range_handle range) noexcept {
  nvtxDomainRangeEnd(domain::get<D>(), range.get_value());
}
template <class D = domain::global, class... Parts> void mark_in(const Parts &...parts) noexcept {
  nvtxDomainMarkEx(domain::get<D>(), event_attributes(parts...).get());
}
template <class... Parts> range_handle start_range(const Parts &...parts) noexcept { return start_range_in(parts...); }
inline void end_range(range_handle range) noexcept { end_range_in(range); }
template <class... Parts> void mark(const Parts &...parts) noexcept { mark_in(parts...); }

// A range that can be moved, and ended on another thread.
template <class D = domain::global> class __attribute__((unused)) unique_range_in {
 public:
  template <class... Parts>
  explicit unique_range_in(const Parts &...parts) noexcept : range_(start_range_in<D>(parts...)) {}
  unique_range_in(unique_range_in &&other) noexcept { std::swap(range_, other.range_); }
  unique_range_in &operator=(unique_range_in other) noexcept { return std::swap(range_, other.range_), *this; }
  ~unique_range_in() noexcept {
    if (range_) end_range_in<D>(range_);
  }

 private:
  range_handle range_;
};
using unique_range = unique_range_in<>;

}  // namespace v1
}  // namespace nvtx3

// A range that lasts for the rest of the function, and has its name.
#define NVTX3_V1_FUNC_RANGE_IF_IN(D, condition)                      \
  const ::std::unique_ptr<::nvtx3::scoped_range_in<D>> __nvtx_range( \
      (condition) ? new ::nvtx3::scoped_range_in<D>(__func__) : nullptr);
#define NVTX3_V1_FUNC_RANGE_IN(D) const ::nvtx3::scoped_range_in<D> __nvtx_range(__func__);
#define NVTX3_V1_FUNC_RANGE_IF(condition) NVTX3_V1_FUNC_RANGE_IF_IN(::nvtx3::domain::global, condition)
#define NVTX3_V1_FUNC_RANGE() NVTX3_V1_FUNC_RANGE_IN(::nvtx3::domain::global)
#define NVTX3_FUNC_RANGE_IF_IN NVTX3_V1_FUNC_RANGE_IF_IN
#define NVTX3_FUNC_RANGE_IN NVTX3_V1_FUNC_RANGE_IN
#define NVTX3_FUNC_RANGE_IF NVTX3_V1_FUNC_RANGE_IF
#define NVTX3_FUNC_RANGE NVTX3_V1_FUNC_RANGE

#endif
