/* What LuaJIT's compiled code calls through the FFI. It is handed pointers rather than names, so that stc may be linked
 * into the host. The caller has checked that `body` is one. */
#include "binding/api/ffi_setters.h"

#include "binding/api/quick_setters.h"

static bool ffi_set_position(const StcRuntime *runtime, StcBody *body, double x, double y, double z) {
    return runtime->lock == 0 && stc_try_set_position(body, (float)x, (float)y, (float)z);
}

static bool ffi_translate(const StcRuntime *runtime, StcBody *body, double dx, double dy, double dz) {
    return runtime->lock == 0 && stc_try_translate(body, (float)dx, (float)dy, (float)dz);
}

static bool ffi_set_orientation(const StcRuntime *runtime, StcBody *body, double x, double y, double z, double w) {
    return runtime->lock == 0 && stc_try_set_orientation(body, (float)x, (float)y, (float)z, (float)w);
}

static bool ffi_set_velocity(const StcRuntime *runtime, StcBody *body, double x, double y, double z) {
    return runtime->lock == 0 && stc_try_set_velocity(body, (float)x, (float)y, (float)z);
}

/* Declared again in stc/ffi_setters.lua. */
static const struct {
    bool (*set_position)(const StcRuntime *, StcBody *, double, double, double);
    bool (*translate)(const StcRuntime *, StcBody *, double, double, double);
    bool (*set_orientation)(const StcRuntime *, StcBody *, double, double, double, double);
    bool (*set_velocity)(const StcRuntime *, StcBody *, double, double, double);
} ffi_setters = {ffi_set_position, ffi_translate, ffi_set_orientation, ffi_set_velocity};

int stc_l_get_ffi_setters(lua_State *L) {
    lua_pushvalue(L, STC_UP_BODY_META);
    lua_pushlightuserdata(L, stc_runtime(L));
    lua_pushlightuserdata(L, (void *)&ffi_setters);
    return 3;
}
