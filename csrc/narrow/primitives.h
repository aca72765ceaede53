/* Whether spheres and boxes touch: the tests that most checks spend their time in. */
#pragma once

#include "narrow/narrow.h"

typedef struct {
    bool (*one)(const StcShape *a, const StcShape *b);
    void (*many)(const StcShapePair *pairs, uint32_t count, bool *touching);
} StcTouchTest;

/* Indexed by a's type, then b's, which is not lower. Empty where a pair has no test of its own. */
extern const StcTouchTest stc_touch_tests[STC_FIRST_SCRIPT_TYPE][STC_FIRST_SCRIPT_TYPE];
