/* What stc asks of the compiler. No hint changes a result. */
#pragma once

#if (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || defined(_M_FP_FAST)
#error "stc relies on NaN and infinity to refuse bad input: compile it without -ffast-math or /fp:fast"
#endif

#if defined(__GNUC__)
#define STC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define STC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define STC_PREFETCH(address) __builtin_prefetch(address)
#define STC_STACK_ADDRESS() __builtin_frame_address(0) /* AddressSanitizer may keep a local elsewhere */
#else
#define STC_LIKELY(condition) (condition)
#define STC_UNLIKELY(condition) (condition)
#define STC_PREFETCH(address) ((void)(address))
#define STC_STACK_ADDRESS() (&(char){0})
#endif

#if defined(__GNUC__)
#define STC_INLINE static inline __attribute__((always_inline))
#define STC_NOINLINE __attribute__((noinline))
#elif defined(_MSC_VER)
#define STC_INLINE static __forceinline
#define STC_NOINLINE __declspec(noinline)
#else
#define STC_INLINE static inline
#define STC_NOINLINE
#endif

#define STC_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
