/* Gathering the obstacles near a moving body, and asking the script which of them block. */
#include "mover/state.h"
#include "shape/surface.h"

/* Older refusals are of obstacles long passed. */
enum { REMEMBERED_REFUSALS = 256 };

typedef struct {
    StcMover *mover;
    StcObstacleId id;
    uint32_t most;
} Gathering;

static bool same_surface(const StcObstacleId *a, const StcObstacleId *b) {
    return a->slot == b->slot && a->part == b->part && a->triangle == b->triangle;
}

/* NULL if there are too many, or no memory. */
static StcObstacle *add_obstacle(const Gathering *gathering) {
    StcMover *mover = gathering->mover;
    StcMoverScratch *scratch = mover->scratch;
    if (scratch->obstacles.count >= gathering->most) return NULL;
    bool has_room = stc_array_make_room(&mover->query->world->allocator, &scratch->obstacles, 1);
    if (!stc_had_memory(mover->query->hooks, has_room)) return NULL;

    StcObstacle *obstacle = &scratch->obstacles.items[scratch->obstacles.count++];
    obstacle->known = (StcSeparation){.gap = -INFINITY};
    obstacle->refused = false;
    obstacle->plane = NULL;
    obstacle->id = gathering->id;
    for (uint32_t i = 0; i < mover->rest_count; i++) {
        StcRest *rest = &mover->rests[i];
        if (same_surface(&rest->id, &obstacle->id) && rest->id.own == obstacle->id.own) {
            rest->index = scratch->obstacles.count - 1;
        }
    }
    return obstacle;
}

static bool add_triangle_obstacle(void *context, const StcTriangle *triangle) {
    Gathering *gathering = context;
    gathering->id.triangle = triangle->number;
    StcObstacle *obstacle = add_obstacle(gathering);
    if (obstacle) stc_convex_from_triangle(triangle->corners, &obstacle->convex);
    return obstacle != NULL;
}

static bool add_shape_obstacle(Gathering *gathering, const StcShape *shape, const StcBox *box) {
    if (stc_is_scripted(shape)) return true;
    if (stc_is_surface(shape)) return stc_surface_visit_box(shape, box, add_triangle_obstacle, gathering);
    gathering->id.triangle = 0;
    StcObstacle *obstacle = add_obstacle(gathering);
    if (!obstacle) return false;
    if (shape->type == STC_PLANE) {
        obstacle->plane = &shape->plane;
    } else {
        stc_convex_from_shape(shape, stc_dvec(0, 0, 0), &obstacle->convex);
    }
    return true;
}

static StcBox reach_of(const StcMover *mover, const StcBox *bounds) {
    double gap = mover->tolerance.touching;
    StcDvec margin = stc_dvec(gap, gap, gap);
    return stc_box_around(stc_add(stc_widen(bounds->min), stc_sub(mover->low, margin)),
                          stc_add(stc_widen(bounds->max), stc_add(mover->high, margin)));
}

static bool add_body(Gathering *gathering, const StcBody *body) {
    const StcMover *mover = gathering->mover;
    gathering->id.slot = body->slot;
    for (uint32_t own = 0; own < mover->scratch->parts.count; own++) {
        gathering->id.own = own;
        StcPartWalk walk = stc_walk_parts(body, reach_of(mover, &mover->scratch->parts.items[own].bounds));
        while (stc_next_part(&walk, &gathering->id.part)) {
            if (!add_shape_obstacle(gathering, stc_body_shape(body, gathering->id.part), &walk.box)) return false;
        }
    }
    return true;
}

static bool gather_obstacles(StcMover *mover, uint32_t most) {
    StcWorld *world = mover->query->world;
    Gathering gathering = {.mover = mover, .most = most};
    mover->scratch->obstacles.count = 0;
    for (uint32_t i = 0; i < mover->rest_count; i++) mover->rests[i].index = STC_NONE;
    if (stc_mover_failed(mover)) return true;

    uint32_t first = world->scratch.query_ids.count;
    StcBox box = reach_of(mover, &mover->bounds);
    stc_query_box(mover->query, &box);
    bool whole = true;
    for (uint32_t i = first; whole && i < world->scratch.query_ids.count && !stc_mover_failed(mover); i++) {
        whole = add_body(&gathering, stc_slot(world, world->scratch.query_ids.items[i])->body);
    }
    world->scratch.query_ids.count = first;
    return whole || stc_mover_failed(mover);
}

bool stc_mover_cover(StcMover *mover, StcDvec from, StcDvec to, double margin, uint32_t most) {
    StcDvec low, high;
    bool covered = true;
    for (int k = 0; k < 3; k++) {
        low.raw[k] = stc_min(from.raw[k], to.raw[k]) - margin;
        high.raw[k] = stc_max(from.raw[k], to.raw[k]) + margin;
        covered &= (mover->low.raw[k] <= low.raw[k]) & (high.raw[k] <= mover->high.raw[k]);
    }
    if (covered) return true;

    /* With some to spare, the next small move needs no gathering. */
    double spare = mover->stride / 8;
    mover->low = stc_sub(low, stc_dvec(spare, spare, spare));
    mover->high = stc_add(high, stc_dvec(spare, spare, spare));
    if (gather_obstacles(mover, most)) return true;
    mover->low.x = INFINITY;
    return false;
}

static bool was_refused(const StcMoverScratch *scratch, const StcObstacleId *id) {
    uint32_t count = scratch->refused.count;
    for (uint32_t i = count - stc_minu(count, REMEMBERED_REFUSALS); i < count; i++) {
        if (same_surface(&scratch->refused.items[i], id)) return true;
    }
    return false;
}

bool stc_blocks(StcMover *mover, StcObstacle *obstacle) {
    if (!mover->options.accept || stc_mover_failed(mover)) return true;
    StcWorld *world = mover->query->world;
    StcHooks *hooks = mover->query->hooks;
    if (!was_refused(mover->scratch, &obstacle->id)) {
        if (mover->options.accept(hooks, stc_slot(world, obstacle->id.slot)->body, obstacle->known.normal)) return true;
        stc_had_memory(hooks, stc_array_push(&world->allocator, &mover->scratch->refused, obstacle->id));
    }
    obstacle->refused = true;
    return false;
}
