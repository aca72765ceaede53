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

#else

/* An ELF library is pinned by the linker's `-z nodelete`, which needs no libdl. */
void stc_pin_library(const void *address) { (void)address; }

#endif
