/* glTF's numbers are little-endian, and a careless exporter's are not aligned. */
#pragma once

#include <stdint.h>

static inline uint32_t stc_load_uint16(const uint8_t *at) { return at[0] | (uint32_t)at[1] << 8; }
static inline uint32_t stc_load_uint32(const uint8_t *at) {
    return stc_load_uint16(at) | stc_load_uint16(at + 2) << 16;
}
