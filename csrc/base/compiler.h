/* Hints to the compiler. None changes a result. */
#pragma once

#if defined(__GNUC__)
#define STC_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define STC_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define STC_PREFETCH(address) __builtin_prefetch(address)
#define STC_INLINE static inline __attribute__((always_inline))
#define STC_NOINLINE __attribute__((noinline))
#define STC_STACK_ADDRESS() __builtin_frame_address(0) /* AddressSanitizer may keep a local elsewhere */
#else
#define STC_LIKELY(condition) (condition)
#define STC_UNLIKELY(condition) (condition)
#define STC_PREFETCH(address) ((void)(address))
#define STC_INLINE static inline
#define STC_NOINLINE
#define STC_STACK_ADDRESS() (&(char){0})
#endif

#define STC_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
