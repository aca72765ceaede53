/* Tests a check's candidates, a batch at a time, sorted by their pair of shape types so that each test runs in a loop
 * of its own. */
#include "body/body_pairs.h"
#include "world/detection.h"

#include <string.h>

enum { BATCH = 256, LOOK_AHEAD = 16, KINDS = STC_FIRST_SCRIPT_TYPE, CLASSES = KINDS * KINDS };

_Static_assert(CLASSES <= UINT8_MAX + 1, "a pair of shape types no longer fits a byte");

static bool test_bodies(StcWorld *world, StcHooks *hooks, StcIdPair pair) {
    /* In the order added, so that scripts see the same calls whichever way the pair was found. */
    StcKeyed ordered = stc_found_pair(world->lasting.slots.items, pair.a, pair.b);
    const StcBody *a = stc_slot(world, ordered.a)->body, *b = stc_slot(world, ordered.b)->body;
    unsigned flags = a->flags | b->flags;
    if (stc_ignore_each_other(hooks, a, b)) return false;
    /* No script is asked about a pair without a rule, though a few such are candidates. */
    if ((flags & STC_BODY_SCRIPTED) && !stc_are_joined(world, stc_slot(world, a->slot), stc_slot(world, b->slot)))
        return false;
    if ((flags & STC_BODY_CONTINUOUS) && stc_find_path_impact(world, hooks, a, b)) return true;
    /* A script's test need not agree with its bounds, and a candidate may be only near. */
    if ((flags & STC_BODY_SCRIPTED) && !stc_bodies_near(a, b)) return false;
    return stc_bodies_touch(hooks, a, b);
}

typedef struct {
    StcShapePair shapes[BATCH]; /* of plain pairs, the lower type first */
    uint8_t classes[BATCH];     /* one below KINDS is not plain */
    bool touching[BATCH];
} Batch;

/* Returns whether all are of one class. */
static bool classify(const StcSlot *slots, const StcIdPair *pairs, size_t count, Batch *batch) {
    uint32_t any = 0, all = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        const StcSlot *a = &slots[pairs[i].a], *b = &slots[pairs[i].b];
        const StcIdPair *coming = &pairs[i + LOOK_AHEAD < count ? i + LOOK_AHEAD : i];
        STC_PREFETCH(&slots[coming->a]);
        STC_PREFETCH(&slots[coming->b]);
        uint32_t kind_a = a->plain_shape, kind_b = b->plain_shape;
        const StcShape *shapes[2] = {&a->body->only.world, &b->body->only.world};
        STC_PREFETCH(shapes[0]);
        STC_PREFETCH(shapes[1]);
        batch->shapes[i] = (StcShapePair){shapes[kind_a > kind_b], shapes[kind_a <= kind_b]};
        uint32_t pair_class = stc_minu(kind_a, kind_b) * KINDS + stc_maxu(kind_a, kind_b);
        batch->classes[i] = (uint8_t)pair_class;
        any |= pair_class;
        all &= pair_class;
    }
    return any == all;
}

static void test_by_class(StcWorld *world, StcHooks *hooks, const StcIdPair *pairs, uint32_t count, Batch *batch) {
    uint32_t ends[CLASSES] = {0};
    for (uint32_t i = 0; i < count; i++) ends[batch->classes[i]]++;
    stc_sizes_to_starts(ends, CLASSES);
    StcShapePair shapes[BATCH];
    uint8_t origins[BATCH];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = ends[batch->classes[i]]++;
        shapes[at] = batch->shapes[i];
        origins[at] = (uint8_t)i;
    }
    bool touching[BATCH];
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        uint32_t pair_class = batch->classes[origins[first]];
        end = ends[pair_class];
        if (pair_class >= KINDS) stc_touch_batch(shapes + first, end - first, touching + first);
        for (uint32_t i = first; i < end; i++) {
            batch->touching[origins[i]] =
                pair_class >= KINDS ? touching[i] : test_bodies(world, hooks, pairs[origins[i]]);
        }
    }
}

static void test_batch(StcWorld *world, StcHooks *hooks, StcIdPair *pairs, uint32_t count) {
    const StcSlot *slots = world->lasting.slots.items;
    Batch batch;
    memset(batch.touching, 0, sizeof batch.touching);
    if (classify(slots, pairs, count, &batch) && batch.classes[0] >= KINDS) {
        stc_touch_batch(batch.shapes, count, batch.touching);
    } else {
        test_by_class(world, hooks, pairs, count, &batch);
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        pairs[kept] = pairs[i];
        kept += batch.touching[i];
    }
    StcKeyed *found = world->scratch.found.items + world->scratch.found.count;
    for (size_t i = 0; i < kept; i++) found[i] = stc_found_pair(slots, pairs[i].a, pairs[i].b);
    world->scratch.found.count += (uint32_t)kept;
}

void stc_test_candidates(StcWorld *world, StcHooks *hooks) {
    for (uint32_t first = 0; first < world->scratch.candidates.count && hooks->status == STC_OK; first += BATCH) {
        uint32_t count = stc_minu(world->scratch.candidates.count - first, BATCH);
        if (!stc_had_memory(hooks, stc_array_make_room(&world->allocator, &world->scratch.found, count))) return;
        test_batch(world, hooks, world->scratch.candidates.items + first, count);
    }
}
