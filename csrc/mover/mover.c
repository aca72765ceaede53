/* Sizing a move to its body and its place, and making it. */
#include "mover/state.h"
#include "world/direct.h"
#include "world/walkers.h"

enum { FIRST_CROWD = 128, MOST_OBSTACLES_KEPT = 4096 };

void stc_free_mover_scratch(StcAllocator *allocator, StcMoverScratch *scratch) {
    stc_array_free(allocator, &scratch->parts);
    stc_array_free(allocator, &scratch->obstacles);
    stc_array_free(allocator, &scratch->refused);
    stc_array_free(allocator, &scratch->hits);
}

/* False if the body has no shape that anything could stop, or there is no memory. */
static bool take_shapes(StcMover *mover, const StcBody *body) {
    StcMoverScratch *scratch = mover->scratch;
    scratch->parts.count = 0;
    bool has_room = stc_array_reserve(&mover->query->world->allocator, &scratch->parts, body->part_count);
    if (!stc_had_memory(mover->query->hooks, has_room)) return false;

    StcDvec up = mover->options.up;
    mover->bounds = stc_empty_box();
    mover->foot = INFINITY;
    mover->head = -INFINITY;
    for (uint32_t i = 0; i < body->part_count; i++) {
        const StcShape *shape = stc_body_shape(body, i);
        if (!stc_is_bounded_convex(shape)) continue;
        StcMoverPart *part = &scratch->parts.items[scratch->parts.count++];
        stc_convex_from_shape(shape, stc_dvec(0, 0, 0), &part->convex);
        part->home = part->convex.center;
        part->bounds = stc_shape_bounds(shape);
        part->index = i;
        mover->bounds = stc_box_union(mover->bounds, part->bounds);
        mover->foot = stc_min(mover->foot, stc_mover_height(mover, stc_convex_support(&part->convex, stc_negate(up))));
        mover->head = stc_max(mover->head, stc_mover_height(mover, stc_convex_support(&part->convex, up)));
    }
    return scratch->parts.count > 0;
}

/* How far from the origin the position or any shape may lie. */
static double distance_out(const StcMover *mover, StcDvec at) {
    StcDvec position = stc_widen(mover->query->subject->transform.position), largest;
    for (int k = 0; k < 3; k++) {
        double low = stc_min(mover->bounds.min.raw[k], position.raw[k]) + at.raw[k];
        double high = stc_max(mover->bounds.max.raw[k], position.raw[k]) + at.raw[k];
        largest.raw[k] = stc_max(-low, high);
    }
    return stc_length(largest);
}

static void start_over(StcMover *mover, double distance) {
    StcDvec size = stc_sub(stc_widen(mover->bounds.max), stc_widen(mover->bounds.min));
    double width = stc_clamp(size.x, stc_min(size.y, size.z), stc_max(size.y, size.z));
    mover->size = stc_length(size);
    mover->tolerance = stc_tolerances_for(mover->size, distance);
    mover->stride = stc_max(stc_max(width / 2, mover->size / 8), 32 * mover->tolerance.skin);

    mover->high = stc_dvec(0, 0, 0);
    mover->low = stc_dvec(INFINITY, 0, 0);
    mover->leg = 4 * mover->stride;
    mover->crowd = FIRST_CROWD;
    mover->rest_count = mover->scratch->refused.count = mover->scratch->hits.count = 0;
}

void stc_plan_move(const StcQuery *query, StcMoverScratch *scratch, StcDvec move, const StcMoveOptions *options,
                   StcMove *out) {
    StcMover mover;
    mover.query = query;
    mover.scratch = scratch;
    mover.options = *options;
    /* A slope of just the limit is ground however it was rounded, and an upright wall never is. */
    mover.ground_cosine = stc_max(cos(options->max_slope) - 2e-5, 0.01);

    StcDvec start = stc_widen(query->subject->transform.position);
    *out = (StcMove){.position = stc_add(start, move)};
    if (!take_shapes(&mover, query->subject)) return;

    /* A move that ends where float32 is much coarser is made again, with the skin that it needs there. */
    StcDvec at = {{0, 0, 0}};
    double distance = distance_out(&mover, at);
    for (int attempt = 0; attempt < 4; attempt++) {
        start_over(&mover, distance);
        at = stc_walk(&mover, move, out);
        distance = distance_out(&mover, at);
        if (stc_tolerances_hold_at(&mover.tolerance, distance)) break;
    }
    out->position = stc_add(start, at);
    out->hits = scratch->hits.items;
    out->hit_count = scratch->hits.count;
    if (scratch->obstacles.capacity > MOST_OBSTACLES_KEPT) {
        stc_array_free(&query->world->allocator, &scratch->obstacles);
    }
}

static void note_meeting(StcWorld *world, const StcBody *body, const StcMoveHit *hit) {
    const StcBody *other = stc_slot(world, hit->slot)->body;
    stc_world_note_meeting(world, body, hit->own_part, other, hit->part, hit->point, hit->normal);
}

bool stc_make_move(StcWorld *world, StcBody *body, const StcMove *move) {
    bool meets = body->world == world && !(body->flags & STC_BODY_DISABLED);
    if (meets && !stc_world_reserve_meetings(world, move->hit_count + 1)) return false;
    vec3s position = stc_to_float(move->position);
    if (!stc_is_zero(stc_sub(stc_widen(position), stc_widen(body->transform.position)))) {
        stc_body_set_position(body, position.x, position.y, position.z);
    }
    if (!meets) return true;

    /* Of several meetings with one body the last noted counts: a wall if there is one, else the ground as it ends. */
    if (move->grounded) note_meeting(world, body, &move->ground);
    for (uint32_t i = 0; i < move->hit_count; i++) {
        const StcMoveHit *hit = &move->hits[i];
        if (!move->grounded || !stc_same_surface_hit(hit, &move->ground)) note_meeting(world, body, hit);
    }
    return true;
}
