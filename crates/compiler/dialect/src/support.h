# 1 "<nvcc's dialect>" 3
// Room for a __shared__ variable, whose constructor and destructor do not run.
template <class __T> union __ptxkit_unconstructed {
  __T __value;
  __attribute__((host, device)) __ptxkit_unconstructed() {}
  __attribute__((host, device)) ~__ptxkit_unconstructed() {}
};

// clang refuses a launch in any function that it sees the device call. It does not follow a variable's value.
template <class __F> struct __ptxkit_launch_body {
  static constexpr void (__F::*__call)() const = &__F::operator();
};
template <class __F> __attribute__((host, device, nodebug)) void __ptxkit_launch_from_device(const __F &__body) {
  (__body.*__ptxkit_launch_body<__F>::__call)();
}
