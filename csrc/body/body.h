/* A body: local shapes, a transform, and the world shapes that follow from them. The binding owns its memory. */
#pragma once

#include "base/compiler.h"
#include "shape/shape.h"

#include <stddef.h>

#define STC_MAX_PARTS 10000

typedef struct {
    const StcShape *local;
    StcShape world;
} StcPart;

typedef struct {
    StcTransform transform;
    bool is_set;
} StcPartPose;

/* The parts of a body that has several shapes, or a posed or script-defined one. The arrays follow it in its block. */
typedef struct {
    uint32_t capacity;
    uint32_t definitions; /* of script-defined shapes, counted when these were placed */
    uint32_t disorder;    /* grows as parts change; they are sorted anew when it reaches their count */
    uintptr_t version;    /* see stc_body_shape_version; going back in time brings an old one back */
    uint32_t last_version;
    StcBox bounds;    /* of two parts or more */
    StcShape *turned; /* each part as it would be with the body at the origin */
    StcPartPose *poses;
    StcBox *boxes;   /* padded, in a binary heap: the root at 1, the parts from their count on */
    uint64_t *order; /* for each of those leaves, its part in the low half */
    StcPart parts[];
} StcPartBlock;

enum {
    STC_BODY_MOVED = 1 << 0,    /* since its world shapes were worked out */
    STC_BODY_RESHAPED = 1 << 1, /* the same, for any change but of position */
    STC_BODY_STALE = 1 << 2,    /* in its world's stale list */
    STC_BODY_UNPLACED = 1 << 3, /* its script-defined shapes, if any, await their `transform` */
    STC_BODY_PLACING = 1 << 4,  /* which is running now */
    STC_BODY_SCRIPTED = 1 << 5, /* has a script-defined shape */
    STC_BODY_DISABLED = 1 << 6, /* itself, or an ancestor */
    STC_BODY_CONTINUOUS = 1 << 7,
    STC_BODY_IGNORES = 1 << 8, /* it, or an ancestor, may ignore some other body */
    STC_BODY_DIRECT = 1 << 9,  /* see direct.h; any other change ends it until the next refresh */
    STC_BODY_HAS_BLOCK = 1 << 10,
    STC_BODY_LIVELY = 1 << 11, /* it has moved since it was added */
    STC_BODY_ADRIFT = 1 << 12, /* made, removed or disabled, and not put anywhere since: see stc_body_awaits_placing */
    STC_BODY_PARENT = 1 << 13,
    STC_BODY_CHILD = 1 << 14,
    STC_BODY_TAGGED = 1 << 15, /* may have tags */
};

/* A body's place in its family: see world/family.h. */
typedef struct {
    /* For a child. What a move of its parent reads comes first. */
    struct StcBody *parent, *next;
    StcDvec offset; /* from its parent, in the world's axes; if `knows_offset` */
    bool knows_offset, switched_off;
    uint32_t local_round; /* in which `local` last changed */
    StcTransform local;
    struct StcBody *root, *previous;
    uint64_t rank; /* rises along its parent's children */

    /* For a parent. */
    struct StcBody *first_child, *last_child;
    uint64_t last_rank;
} StcKin;

/* What few bodies have. The binding owns its memory too, which starts as zeros. */
typedef struct {
    StcKin kin;
    vec3s velocity, angular_velocity;
    uint32_t motion;
    uint32_t ignores_version; /* rises whenever it begins or ceases to ignore a body */
} StcBodyExtra;

typedef struct StcBody {
    struct StcWorld *world; /* or NULL */
    uint32_t slot;
    uint16_t flags;
    uint16_t part_count;
    union {
        vec3s reach;               /* of a direct body: half the size of its box */
        versors start_orientation; /* of a continuous one or a parent */
    };
    vec3s start; /* where it set out from, in the round of its departure: see world/paths.h */
    uint32_t departure;
    StcTransform transform;
    union {
        StcPart only;
        StcPartBlock *block; /* with STC_BODY_HAS_BLOCK */
    };
    StcBodyExtra *extra; /* or NULL */
} StcBody;

static inline bool stc_has_block(const StcBody *body) { return body->flags & STC_BODY_HAS_BLOCK; }

static inline const StcPart *stc_body_parts(const StcBody *body) {
    return stc_has_block(body) ? body->block->parts : &body->only;
}

static inline const StcShape *stc_body_shape(const StcBody *body, uint32_t part) {
    return &stc_body_parts(body)[part].world;
}

static inline StcBody *stc_parent_of(const StcBody *body) {
    return body->flags & STC_BODY_CHILD ? body->extra->kin.parent : NULL;
}

static inline const StcBody *stc_root_of(const StcBody *body) {
    return body->flags & STC_BODY_CHILD ? body->extra->kin.root : body;
}

/* Its own switch, whatever its ancestors' are. */
static inline bool stc_body_is_enabled(const StcBody *body) {
    return body->flags & STC_BODY_CHILD ? !body->extra->kin.switched_off : !(body->flags & STC_BODY_DISABLED);
}

/* Goes through the descendants of `top`, depth first and with no stack. NULL after the last. */
static inline StcBody *stc_next_descendant(const StcBody *body, const StcBody *top) {
    if (body->flags & STC_BODY_PARENT) return body->extra->kin.first_child;
    while (body != top && !body->extra->kin.next) body = body->extra->kin.parent;
    return body == top ? NULL : body->extra->kin.next;
}

/* Changes with its shapes and their poses. */
static inline uintptr_t stc_body_shape_version(const StcBody *body) {
    return stc_has_block(body) ? body->block->version : body->part_count > 0 ? (uintptr_t)body->only.local : 0;
}

static inline bool stc_body_awaits_script(const StcBody *body) {
    return (body->flags & STC_BODY_SCRIPTED) && (body->flags & STC_BODY_UNPLACED);
}

STC_INLINE void stc_prefetch_body(const StcBody *body) {
    for (size_t offset = 0; offset < sizeof *body; offset += 64) STC_PREFETCH((const char *)body + offset);
}

void stc_body_init(StcBody *body);
void stc_body_take_extra(StcBody *body, void *memory);

/* A stand-in that lets a lone shape be asked all that a body can. */
void stc_body_of_shape(StcBody *body, const StcShape *shape);

/* These tell no world: see world/changes.h for the ones that do. */
size_t stc_part_block_size(uint32_t capacity);
void stc_body_adopt_block(StcBody *body, void *memory, uint32_t capacity); /* moves its parts there */
void stc_body_add_part(StcBody *body, const StcShape *local);              /* there is room */
void stc_body_remove_part(StcBody *body, uint32_t part);
void stc_body_pose_part(StcBody *body, uint32_t part, const StcTransform *pose); /* it has a block */

/* The pose of a part, or NULL. */
const StcTransform *stc_body_part_pose(const StcBody *body, uint32_t part);

/* The part with that local shape, or STC_NONE. The pointer is only compared. */
uint32_t stc_body_find_part(const StcBody *body, const StcShape *local);

/* Gives a script-defined part its bounds. */
void stc_body_place_part(StcBody *body, uint32_t part, StcBox bounds);

/* Round the script that works out all such parts, by that count of definitions. */
void stc_body_begin_placing(StcBody *body);
void stc_body_end_placing(StcBody *body, bool placed, uint32_t definitions);

/* Brings the built-in world shapes up to date. All that reads world shapes expects this done. */
void stc_body_refresh(StcBody *body);

/* An empty box without shapes. */
StcBox stc_body_bounds(const StcBody *body);

/* Yields the parts that may overlap `box`, in no promised order. The box may shrink on the way. */
typedef struct {
    const StcBody *body;
    StcBox box;
    uint32_t next;
} StcPartWalk;

static inline StcPartWalk stc_walk_parts(const StcBody *body, StcBox box) {
    return (StcPartWalk){body, box, body->part_count > 0};
}

bool stc_next_part(StcPartWalk *walk, uint32_t *part);

#define STC_PADDING 8e-7f
#define STC_LEAST_PADDING 1e-20f

/* Grown by more than the rounding of bounds and of any pair test, so that shapes which touch have boxes that do. */
static inline StcBox stc_padded_box(StcBox box) {
    for (int k = 0; k < 3; k++) {
        float margin = STC_PADDING / 2 * (fabsf(box.min.raw[k]) + fabsf(box.max.raw[k])) + STC_LEAST_PADDING;
        box.min.raw[k] -= margin;
        box.max.raw[k] += margin;
    }
    return box;
}
