/* For the files of this folder: noting that a body has changed. */
#pragma once

#include "world/validate.h"

void stc_history_touch(struct StcHistory *history, uint32_t slot);

/* For a change that a saved state has to know of, and that neither makes the body stale nor moves its box. */
static inline void stc_note_change(const StcBody *body) {
    if (STC_UNLIKELY(body->world && body->world->history)) stc_history_touch(body->world->history, body->slot);
}

static inline void stc_body_mark(StcBody *body, unsigned flags) {
    if (!(body->flags & STC_BODY_STALE) && body->world) {
        stc_array_put(&body->world->derived.stale, body->slot);
        flags |= STC_BODY_STALE;
    }
    body->flags = (uint16_t)((body->flags | flags) & ~(unsigned)STC_BODY_DIRECT);
}

/* One of these follows every change of a body, whether or not it is in a world. */
static inline void stc_body_moved(StcBody *body) {
    stc_body_mark(body, STC_BODY_MOVED | STC_BODY_UNPLACED | STC_BODY_LIVELY);
}
static inline void stc_body_reshaped(StcBody *body) { stc_body_mark(body, STC_BODY_RESHAPED | STC_BODY_UNPLACED); }

static inline void stc_body_needs_new_answers(StcBody *body) {
    if (body->world) body->world->derived.body_flags |= body->flags;
    stc_body_mark(body, 0);
}
