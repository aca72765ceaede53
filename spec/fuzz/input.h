/* Turns a fuzzer's bytes into choices and numbers. Past the end, every byte is 0. */
#pragma once

#include "base/maths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))

typedef struct {
    const uint8_t *bytes;
    size_t left;
} Input;

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline _Noreturn void fail(const char *file, int line, const char *what) {
    fprintf(stderr, "%s:%d: broken: %s\n", file, line, what);
    abort();
}

static inline uint32_t take_byte(Input *input) {
    if (input->left == 0) return 0;
    input->left--;
    return *input->bytes++;
}

/* Any float within the limit for coordinates. Most are a few round numbers, so that shapes meet and faces line up. */
static inline float take_number(Input *input) {
    static const float extremes[] = {1e6f, 999999.94f, 1e5f, 1e3f, 1e-3f, 1e-7f, 1e-20f, FLT_TRUE_MIN};
    uint32_t kind = take_byte(input);
    float sign = kind & 1 ? -1 : 1;
    if (kind < 160) return sign * (float)(kind / 2 % 10) / 4;
    if (kind < 208) return sign * (float)(take_byte(input) << 8 | kind) / 16381;
    if (kind < 224) return sign * extremes[kind / 2 % 8];
    if (kind < 232) return nextafterf((float)(take_byte(input) % 10) / 4, sign * 9);
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) bits = bits << 8 | take_byte(input);
    float raw;
    memcpy(&raw, &bits, sizeof raw);
    if (!isfinite(raw)) return 1;
    return fabsf(raw) <= STC_MAX_COORDINATE ? raw : fmodf(raw, (float)STC_MAX_COORDINATE);
}

static inline void *resize_on_heap(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context, (void)old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}
