/* Gathering the obstacles near a moving body, and asking the script which of them block. */
#include "mover/state.h"
#include "shape/grid_boxes.h"
#include "shape/surface.h"

/* Older refusals are of obstacles long passed. */
enum { REMEMBERED_REFUSALS = 256 };

typedef struct {
    StcMover *mover;
    StcObstacleId id;
    bool is_one_way;
    uint32_t most;
} Gathering;

static bool same_surface(const StcObstacleId *a, const StcObstacleId *b) {
    return a->surface.slot == b->surface.slot && a->surface.part == b->surface.part &&
           a->surface.triangle == b->surface.triangle && a->piece == b->piece;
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
    obstacle->is_one_way = gathering->is_one_way;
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
    gathering->id.surface.triangle = triangle->number;
    gathering->id.piece = triangle->piece;
    StcObstacle *obstacle = add_obstacle(gathering);
    if (obstacle) stc_convex_from_triangle(triangle->corners, &obstacle->convex);
    return obstacle != NULL;
}

static bool add_box_obstacle(void *context, const StcGridBox *box) {
    Gathering *gathering = context;
    gathering->id.surface.triangle = box->number;
    StcObstacle *obstacle = add_obstacle(gathering);
    if (!obstacle) return false;
    obstacle->convex = (StcConvex){STC_CORE_BOX, box->center, 0, stc_sum_of_sizes(box->half_extents),
                                   .box = {{box->axes[0], box->axes[1], box->axes[2]}, box->half_extents}};
    return true;
}

/* `accept` may refuse any cell. Then its neighbours must still stand, and the body may be inside the grid. */
static bool add_surface_obstacles(Gathering *gathering, const StcShape *shape, const StcBox *box) {
    StcMover *mover = gathering->mover;
    bool has_boxes = stc_is_made_of_boxes(shape);
    if (shape->instance.solid && !(has_boxes && mover->options.accept)) {
        StcNearSolid solid = {gathering->id, gathering->is_one_way, false};
        stc_had_memory(mover->query->hooks,
                       stc_array_push(&mover->query->world->allocator, &mover->scratch->solids, solid));
    }
    if (has_boxes) return stc_visit_grid_boxes(shape, box, !mover->options.accept, add_box_obstacle, gathering);
    return stc_surface_visit_box(shape, box, add_triangle_obstacle, gathering);
}

static bool add_shape_obstacle(Gathering *gathering, const StcShape *shape, const StcBox *box) {
    if (stc_is_scripted(shape)) return true;
    gathering->id.surface.triangle = gathering->id.piece = 0;
    if (stc_is_surface(shape)) return add_surface_obstacles(gathering, shape, box);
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

bool stc_mover_sees(const StcMover *mover, StcDvec point, double margin) {
    StcBox reach = reach_of(mover, &mover->scratch->parts.items[0].bounds);
    StcDvec corner = stc_dvec(margin, margin, margin);
    StcBox wanted = stc_box_around(stc_sub(point, corner), stc_add(point, corner));
    return mover->low.x < INFINITY && stc_box_holds(&reach, &wanted);
}

static bool is_in_focus(const StcFocus *focus, const StcSurfaceId *id) {
    if (focus->mode == STC_SEE_ALL) return true;
    bool named = id->slot == focus->slot && (focus->part == STC_NONE || id->part == focus->part);
    return named == (focus->mode == STC_SEE_ONLY);
}

/* `slots` are in the order added. */
static bool is_among(const StcWorld *world, const uint32_t *slots, uint32_t count, uint32_t slot) {
    uint32_t low = 0, high = count, order = stc_slot(world, slot)->order;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (stc_slot(world, slots[middle])->order < order) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && slots[low] == slot;
}

static bool add_part(Gathering *gathering, const StcBody *body, uint32_t part, const StcBox *box) {
    gathering->id.surface.part = part;
    return !is_in_focus(&gathering->mover->focus, &gathering->id.surface) ||
           add_shape_obstacle(gathering, stc_body_shape(body, part), box);
}

/* In the order of its shapes, which settles ties. That of a walk depends on how they were once posed. */
static bool add_parts(Gathering *gathering, const StcBody *body, StcBox box) {
    if (body->part_count == 1) return add_part(gathering, body, 0, &box);
    StcWorld *world = gathering->mover->query->world;
    if (!stc_had_memory(gathering->mover->query->hooks, stc_world_make_room_for_ids(world, body->part_count)))
        return false;
    uint32_t first = world->scratch.query_ids.count, part = 0;
    for (StcPartWalk walk = stc_walk_parts(body, box); stc_next_part(&walk, &part);) stc_world_push_id(world, part);
    StcIdRange parts = stc_world_sort_ids(world, first);
    bool whole = true;
    for (uint32_t i = 0; whole && i < parts.count; i++)
        whole = add_part(gathering, body, stc_span_of(world, parts).items[i], &box);
    stc_world_pop_ids(world, first);
    return whole;
}

static bool add_body(Gathering *gathering, uint32_t slot) {
    const StcMover *mover = gathering->mover;
    const StcIds *crowd = mover->options.crowd;
    if (crowd && is_among(mover->query->world, crowd->items, crowd->count, slot)) return true;
    const StcBody *body = stc_body_in_slot(mover, slot);
    gathering->id.surface.slot = slot;
    for (uint32_t own = 0; own < mover->scratch->parts.count; own++) {
        gathering->id.own = own;
        if (!add_parts(gathering, body, reach_of(mover, &mover->scratch->parts.items[own].bounds))) return false;
    }
    return true;
}

static bool gather_obstacles(StcMover *mover, uint32_t most) {
    StcWorld *world = mover->query->world;
    StcIds *ids = &world->scratch.query_ids;
    Gathering gathering = {.mover = mover, .most = most};
    mover->scratch->obstacles.count = mover->scratch->solids.count = 0;
    for (uint32_t i = 0; i < mover->rest_count; i++) mover->rests[i].index = STC_NONE;
    if (stc_mover_failed(mover)) return true;

    StcBox box = reach_of(mover, &mover->bounds);
    uint32_t first = ids->count;
    if (mover->options.one_way) {
        stc_query_box(mover->options.one_way, &box);
        mover->query->hooks->status = mover->options.one_way->hooks->status;
    }
    uint32_t one_ways = ids->count - first;
    if (!stc_mover_failed(mover)) stc_query_box(mover->query, &box);
    bool whole = true;
    for (uint32_t i = first; whole && i < ids->count && !stc_mover_failed(mover); i++) {
        const StcIds *passed = &mover->scratch->passed;
        gathering.is_one_way = i < first + one_ways;
        bool is_left_out = gathering.is_one_way ? is_among(world, passed->items, passed->count, ids->items[i])
                                                : is_among(world, ids->items + first, one_ways, ids->items[i]);
        if (!is_left_out) whole = add_body(&gathering, ids->items[i]);
    }
    ids->count = first;
    return whole || stc_mover_failed(mover);
}

void stc_mover_focus(StcMover *mover, StcFocus focus) {
    mover->focus = focus;
    mover->low.x = INFINITY;
    mover->rest_count = 0;
}

static void pass_one_way(StcMover *mover, uint32_t slot) {
    StcWorld *world = mover->query->world;
    StcIds *passed = &mover->scratch->passed;
    if (is_among(world, passed->items, passed->count, slot) ||
        !stc_had_memory(mover->query->hooks, stc_array_push(&world->allocator, passed, slot))) {
        return;
    }
    for (uint32_t i = passed->count - 1;
         i > 0 && stc_slot(world, passed->items[i - 1])->order > stc_slot(world, slot)->order; i--)
        STC_SWAP(uint32_t, passed->items[i - 1], passed->items[i]);
}

void stc_pass_one_ways_at(StcMover *mover, StcDvec at) {
    StcMoverScratch *scratch = mover->scratch;
    StcIds *passed = &scratch->passed;
    stc_mover_cover(mover, at, at, 0, UINT32_MAX);
    for (uint32_t i = 0; i < scratch->obstacles.count && scratch->obstacles.items[i].is_one_way; i++) {
        StcObstacle *obstacle = &scratch->obstacles.items[i];
        uint32_t slot = obstacle->id.surface.slot;
        if (passed->count > 0 && passed->items[passed->count - 1] == slot) continue;
        stc_measure(stc_part_against(mover, obstacle), at, obstacle, &obstacle->known);
        if (obstacle->known.gap < -stc_true_depth(&mover->tolerance)) pass_one_way(mover, slot);
    }
    for (uint32_t i = 0; i < scratch->solids.count; i++) {
        const StcNearSolid *solid = &scratch->solids.items[i];
        if (solid->is_one_way && stc_lies_in_solid(mover, solid, at)) pass_one_way(mover, solid->id.surface.slot);
    }
    if (passed->count > 0) stc_mover_focus(mover, mover->focus);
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

static bool would_block(StcMover *mover, const StcObstacle *obstacle) {
    const StcSeparation *known = &obstacle->known;
    bool is_inside = known->gap < -4 * stc_true_depth(&mover->tolerance);
    if (obstacle->is_one_way && (is_inside || !stc_is_walkable(mover, known->normal))) return false;
    return !mover->options.accept || mover->options.accept(mover->query->hooks, &obstacle->id.surface, known->normal);
}

bool stc_blocks(StcMover *mover, StcObstacle *obstacle) {
    if (!(mover->options.accept || obstacle->is_one_way) || stc_mover_failed(mover)) return true;
    if (!was_refused(mover->scratch, &obstacle->id)) {
        if (would_block(mover, obstacle)) return true;
        StcAllocator *allocator = &mover->query->world->allocator;
        stc_had_memory(mover->query->hooks, stc_array_push(allocator, &mover->scratch->refused, obstacle->id));
    }
    obstacle->refused = true;
    return false;
}
