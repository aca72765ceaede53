/* LuaJIT unloads a C module before the last finalizers have run, and one of those may still call it. */
#pragma once

/* Keeps the library that holds `address` loaded until the process ends. */
void stc_pin_library(const void *address);
