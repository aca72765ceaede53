/* How the core asks a script. */
#pragma once

#include "base/status.h"
#include "body/body.h"

/* A script may query, which can move every scratch array of a world: hold indices across a call, not pointers. It
 * cannot change anything. Once `status` is not STC_OK, every hook answers false and asks no one. */
typedef struct StcHooks {
    /* Whether one, or an ancestor of it, ignores the other or an ancestor of that. Runs no script, so it is safe while
     * a tree is walked. */
    bool (*ignores)(struct StcHooks *hooks, const StcBody *a, const StcBody *b);
    /* For two parts of which at least one is script-defined. */
    bool (*touch)(struct StcHooks *hooks, const StcBody *a, uint32_t part_a, const StcBody *b, uint32_t part_b);
    /* A query's filter function, or NULL. */
    bool (*accept)(struct StcHooks *hooks, const StcBody *body);
    /* As `touch`, were `a` under that transform. */
    bool (*touch_at)(struct StcHooks *hooks, const StcBody *a, uint32_t part_a, const StcTransform *transform,
                     const StcBody *b, uint32_t part_b);
    StcStatus status;
} StcHooks;

static inline bool stc_ignore_each_other(StcHooks *hooks, const StcBody *a, const StcBody *b) {
    if (((a->flags | b->flags) & STC_BODY_CHILD) && stc_root_of(a) == stc_root_of(b)) return true;
    return (a->flags & b->flags & STC_BODY_IGNORES) && hooks->ignores(hooks, a, b);
}

/* Records the first failure. Returns `ok`. */
static inline bool stc_had_memory(StcHooks *hooks, bool ok) {
    if (!ok && hooks->status == STC_OK) hooks->status = STC_OUT_OF_MEMORY;
    return ok;
}
