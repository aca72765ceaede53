/* What a world remembers of pairs of bodies, and of the few bodies that walk or are walked into. */
#pragma once

#include "base/array.h"
#include "narrow/track.h"
#include "shape/shape.h"

enum {
    STC_PAIR_ENTERED = 1 << 0,
    STC_PAIR_TOUCHING = 1 << 1,
    STC_PAIR_BROKEN = 1 << 2,
    STC_PAIR_RETAGGED = 1 << 3, /* in the last detection, and not all of its events have come: see StcRetag */
    STC_PAIR_IMPACT = 1 << 4,   /* met on a path or by move_by: an answer that is never kept */
    STC_PAIR_ON_PATH = 1 << 5,
    STC_PAIR_JUST_ENTERED = 1 << 6, /* in the last check */
    STC_PAIR_IMPACT_SHIFT = 8,      /* the index of its impact lies above the flags */
};

typedef struct {
    uint64_t key;     /* the orders of a and b */
    uint32_t a, b;    /* slots; `a` was added earlier */
    uint32_t pairing; /* see rules.h; without ENTERED or TOUCHING, it may be gone */
    uint32_t flags;
} StcPair;

/* For records in the order of the key that each begins with. */
static inline uint32_t stc_count_keys_below(const void *records, uint32_t count, size_t size, uint64_t key) {
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = low + (count - low) / 2;
        if (*(const uint64_t *)((const char *)records + middle * size) < key) {
            low = middle + 1;
        } else {
            count = middle;
        }
    }
    return low;
}

/* Two shapes that met. These pointers are to be compared, never read: the shapes may be gone. */
typedef struct {
    const StcShape *local_a, *local_b;
    uint16_t part_a, part_b; /* as they were then */
    float fraction;          /* of the path */
} StcShapesMet;

typedef enum { STC_ON_PATH, STC_BY_WALKING, STC_BY_STANDING } StcCause;

/* Where two bodies met, on a path or through move_by. */
typedef struct {
    uint32_t a, b;      /* slots */
    StcShapesMet first; /* without shapes, a meeting is void */
    StcDvec point;
    StcDvec normal;                  /* from b to a */
    vec3s at_a, at_b;                /* their positions then */
    uint32_t triangle_a, triangle_b; /* 0 for a shape that has none */
    uint64_t key;
    uint32_t pair;
    uint32_t met, met_count; /* a run of the world's `met`, if more shapes did than the first two */
    uint32_t delay;          /* by how many checks errors have put it off */
    uint16_t breaks_a, breaks_b;
    uint8_t cause;
    bool both_travelled; /* on a path, `a` always did */
    bool delivered;
} StcImpact;

typedef STC_ARRAY(StcPair) StcPairs;
typedef STC_ARRAY(StcImpact) StcImpacts;
typedef STC_ARRAY(StcShapesMet) StcShapesMetList;

/* What the mover wants to know again about how a body stood. */
typedef struct {
    float foot, middle; /* heights above its position */
    float lowest;       /* of its shapes along the ground's normal, from the point at `foot` */
    bool was_passing;   /* through a one-way body, or one that `accept` refused */
} StcFooting;

/* Enough of a body to tell whether its pose or shapes have changed. */
typedef struct {
    StcTransform transform;
    uintptr_t shape_version;
} StcLook;

/* A body that move_by has moved since it was added. */
typedef struct {
    uint32_t slot;
    uint32_t round;           /* of its last walk */
    STC_ARRAY(StcBend) bends; /* of its path in that round */
    uint64_t last_walk;       /* the world's count of walks then */
    bool stands;              /* the rest is how it last stood */
    bool ground_was_edited;
    StcImpact ground;
    StcLook own_look, ground_look;
    StcFooting footing;
} StcWalker;

/* The latest moves of a continuous body that neither a check nor any move_by came between. */
typedef struct {
    uint32_t slot;
    uint32_t round;
    uint64_t walks; /* the world's count then */
    StcPose from, to;
    bool is_first; /* since its path began anew, so that a turn only aims it */
} StcRun;
