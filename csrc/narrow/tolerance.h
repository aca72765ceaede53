/* The tolerance that the manual promises, for the rules that are worded by it. */
#pragma once

#include "narrow/narrow.h"

/* Of two world shapes of built-in types. */
double stc_tolerance(const StcShape *a, const StcShape *b);

/* Whether they overlap by more than that. */
bool stc_is_deeper_in(const StcShape *a, const StcShape *b);
