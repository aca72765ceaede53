/* Tests a check's candidates, a batch at a time, sorted by their pair of shape types so that each test runs in a loop
 * of its own. */
#include "world/body_pairs.h"
#include "world/detection.h"

enum { BATCH = 256, KINDS = STC_FIRST_SCRIPT_TYPE, CLASSES = KINDS * KINDS };

static bool test_bodies(StcWorld *world, StcHooks *hooks, StcIdPair pair) {
    /* In the order added, so that scripts see the same calls whichever way the pair was found. */
    StcKeyed ordered = stc_found_pair(world->slots.items, pair.a, pair.b);
    const StcBody *a = world->slots.items[ordered.a].body, *b = world->slots.items[ordered.b].body;
    unsigned flags = a->flags | b->flags;
    if (stc_ignore_each_other(hooks, a, b)) return false;
    if ((flags & STC_BODY_CONTINUOUS) && stc_find_path_impact(world, hooks, a, b)) return true;
    /* A script's test need not agree with its bounds, and a candidate may be only near. */
    if ((flags & STC_BODY_SCRIPTED) && !stc_bodies_near(a, b)) return false;
    return stc_bodies_touch(hooks, a, b);
}

/* Puts the lower shape type first in each pair, and returns the class of each. A class below KINDS is not plain. */
static void classify(const StcSlot *slots, StcIdPair *pairs, uint32_t count, uint8_t *classes, uint16_t *sizes) {
    for (uint32_t i = 0; i < count; i++) {
        StcIdPair pair = pairs[i];
        uint32_t a = slots[pair.a].plain_shape, b = slots[pair.b].plain_shape;
        uint32_t swap = (pair.a ^ pair.b) & (0 - (uint32_t)(a > b));
        pairs[i] = (StcIdPair){pair.a ^ swap, pair.b ^ swap};
        classes[i] = (uint8_t)(stc_minu(a, b) * KINDS + stc_maxu(a, b));
        sizes[classes[i]]++;
    }
}

static void test_batch(StcWorld *world, StcHooks *hooks, StcIdPair *pairs, uint32_t count) {
    const StcSlot *slots = world->slots.items;
    uint8_t classes[BATCH];
    uint16_t ends[CLASSES] = {0};
    classify(slots, pairs, count, classes, ends);
    for (uint32_t i = 0, sum = 0; sum < count; i++) {
        uint32_t size = ends[i];
        ends[i] = (uint16_t)sum;
        sum += size;
    }
    StcIdPair sorted[BATCH];
    StcShapePair shapes[BATCH];
    uint8_t sorted_classes[BATCH];
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = ends[classes[i]]++;
        sorted[at] = pairs[i];
        sorted_classes[at] = classes[i];
        shapes[at] = (StcShapePair){&slots[pairs[i].a].body->only.world, &slots[pairs[i].b].body->only.world};
        STC_PREFETCH(shapes[at].a);
        STC_PREFETCH(shapes[at].b);
    }
    bool touching[BATCH];
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        end = ends[sorted_classes[first]];
        if (sorted_classes[first] >= KINDS) {
            stc_touch_batch(shapes + first, end - first, touching + first);
            continue;
        }
        for (uint32_t i = first; i < end; i++) touching[i] = test_bodies(world, hooks, sorted[i]);
    }
    StcKeyed *found = world->found.items + world->found.count;
    for (uint32_t i = 0; i < count; i++) {
        *found = stc_found_pair(slots, sorted[i].a, sorted[i].b);
        found += touching[i];
    }
    world->found.count = (uint32_t)(found - world->found.items);
}

void stc_test_candidates(StcWorld *world, StcHooks *hooks) {
    for (uint32_t first = 0; first < world->candidates.count && hooks->status == STC_OK; first += BATCH) {
        uint32_t count = stc_minu(world->candidates.count - first, BATCH);
        if (!stc_had_memory(hooks, stc_array_make_room(&world->allocator, &world->found, count))) return;
        test_batch(world, hooks, world->candidates.items + first, count);
    }
}
