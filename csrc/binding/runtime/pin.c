#include "binding/runtime/pin.h"

#if defined(_WIN32)

/* Declared here, since <windows.h> would flood a build of all files as one with its names. */
struct HINSTANCE__;
__declspec(dllimport) int __stdcall GetModuleHandleExA(unsigned long flags, const char *name, struct HINSTANCE__ **out);

void stc_pin_library(const void *address) {
    enum { PIN = 1, BY_ADDRESS = 4 };
    struct HINSTANCE__ *library = 0;
    GetModuleHandleExA(PIN | BY_ADDRESS, address, &library);
}

#elif defined(__APPLE__)

#include <dlfcn.h>

void stc_pin_library(const void *address) {
    Dl_info library;
    if (dladdr(address, &library)) (void)dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

#elif defined(__unix__) && defined(__ELF__)

#include <dlfcn.h>

/* Weak, so that no build needs a flag or libdl: a process that lacks these has loaded no library. They have names of
 * their own since <dlfcn.h> declares dladdr only under _GNU_SOURCE. */
typedef struct {
    const char *path;
    const void *rest[3];
} StcLibrary;
int stc_dladdr(const void *address, StcLibrary *out) __asm__("dladdr") __attribute__((weak, visibility("default")));
void *stc_dlopen(const char *path, int flags) __asm__("dlopen") __attribute__((weak, visibility("default")));

void stc_pin_library(const void *address) {
    StcLibrary library;
    if (stc_dladdr && stc_dlopen && stc_dladdr(address, &library)) {
        (void)stc_dlopen(library.path, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
    }
}

#else

void stc_pin_library(const void *address) { (void)address; }

#endif
