/* Each inclusion follows the NDEBUG of the moment. */
#include <features.h>

#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) \
  ((__VA_ARGS__) ? (void)0 : __assert_fail(#__VA_ARGS__, __FILE__, __LINE__, __extension__ __PRETTY_FUNCTION__))
#endif

#if !defined __cplusplus && __STDC_VERSION__ >= 201112L && __STDC_VERSION__ <= 201710L
#define static_assert _Static_assert
#endif

__BEGIN_DECLS
void __assert_fail(const char *, const char *, unsigned, const char *) __NORETURN;
__END_DECLS
