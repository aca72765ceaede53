/* Reading glTF, for lua/stc/gltf.lua and make_bodies.lua. */
#pragma once

#include "binding/runtime/runtime.h"

extern const luaL_Reg stc_gltf_functions[];
