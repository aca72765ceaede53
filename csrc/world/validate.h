/* The world's invariants. A build with STC_VALIDATE checks them after each operation, and aborts on a fault. */
#pragma once

#include "world/world.h"

#ifdef STC_VALIDATE

/* What is wrong, or NULL. Neither allocates. The second adds what holds only right after a detection. */
const char *stc_world_find_fault(const StcWorld *world);
const char *stc_world_find_fault_after_detection(const StcWorld *world);

/* `world` may be NULL. A large one is left to the next detection, or each operation would cost as much as a check. */
void stc_validate(const StcWorld *world);
void stc_validate_detection(const StcWorld *world);

#else

static inline void stc_validate(const StcWorld *world) { (void)world; }
static inline void stc_validate_detection(const StcWorld *world) { (void)world; }

#endif
