/* Compile it as C11 with the headers of your Lua, and link it into the host or as a library:
 *
 *     cc -O2 -fno-math-errno -c -I FOLDER_OF_LUA_H stc.c          (MSVC: cl /O2 /std:c11)
 *
 * It defines luaopen_stc, for package.preload.stc or luaL_requiref. With -DSTC_CORE_ONLY it is the C module alone, and
 * defines luaopen_stc_core, for use with the Lua files of the folder stc/. */

#if defined(_MSC_VER) && !defined(_CRT_SECURE_NO_WARNINGS)
#define _CRT_SECURE_NO_WARNINGS
#endif

/* Without fused multiplications, every build rounds alike and gives the same events. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#elif defined(__GNUC__) && (defined(__FP_FAST_FMA) || defined(__FP_FAST_FMAF))
#pragma GCC optimize("fp-contract=off")
#endif

/* Hidden functions can be inlined in a library, and stay out of the way of the host's. */
#if defined(__GNUC__) && !defined(_WIN32)
#define STC_BEGIN_HIDDEN _Pragma("GCC visibility push(hidden)")
#define STC_END_HIDDEN _Pragma("GCC visibility pop")
#else
#define STC_BEGIN_HIDDEN
#define STC_END_HIDDEN
#endif

/* cglm and jsmn are not written for every warning that stc is. */
#if defined(__GNUC__)
#define STC_BEGIN_LIBRARY                                                                                              \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wconversion\"")                                  \
        _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")                                                        \
            _Pragma("GCC diagnostic ignored \"-Wfloat-conversion\"")
#define STC_END_LIBRARY _Pragma("GCC diagnostic pop")
#else
#define STC_BEGIN_LIBRARY
#define STC_END_LIBRARY
#endif

#ifndef STC_CORE_ONLY
#define STC_CORE_EXPORT static
#endif
