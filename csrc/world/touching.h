/* Which pairs have entered, and have not exited or broken. The bodies are in that world. */
#pragma once

#include "world/queries.h"

/* Their pair that has entered and not exited, broken or not; or NULL. */
const StcPair *stc_entered_pair(const StcWorld *world, const StcBody *a, const StcBody *b);

bool stc_are_touching(const StcWorld *world, const StcBody *a, const StcBody *b);

/* Appends to query_ids the slots of those that touch it and pass the filter, oldest first. */
void stc_query_entered(const StcQuery *query, const StcBody *body);
