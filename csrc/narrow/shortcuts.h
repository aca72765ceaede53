/* Quicker ways to the answers of narrow.h, for common pairs in a general position. Each leaves a pair that grazes, or
 * that is hard in any other way, to the general algorithms. */
#pragma once

#include "narrow/narrow.h"

/* *out is written only with STC_MEETS. */
typedef enum { STC_UNDECIDED, STC_MISSES, STC_MEETS } StcVerdict;

/* box_contact.c */
StcVerdict stc_box_contact(const StcObb *a, const StcObb *b, StcContact *out);

/* polytope_pairs.c, for a hull of few corners and another, or a box. The gap "meets" if it is within the limit. */
StcVerdict stc_polytope_contact(const StcShape *a, const StcShape *b, StcContact *out);
StcVerdict stc_polytope_gap(const StcShape *a, const StcShape *b, double limit, StcGap *out);
