/* Sizing a move to its body and its place, and making it. */
#include "mover/state.h"
#include "world/check.h"

/* Within this, a body of ordinary size near the origin stops short of a surface. */
#define SKIN 0.002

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

/* The position is rounded once, and the shapes were rounded before the move and will be after it. */
static double rounding_at(const StcMover *mover, StcDvec at) {
    StcDvec position = stc_widen(mover->query->subject->transform.position), largest;
    for (int k = 0; k < 3; k++) {
        double low = stc_min(mover->bounds.min.raw[k], position.raw[k]) + at.raw[k];
        double high = stc_max(mover->bounds.max.raw[k], position.raw[k]) + at.raw[k];
        largest.raw[k] = stc_max(-low, high);
    }
    return 1.25 * FLT_EPSILON * stc_length(largest);
}

static void start_over(StcMover *mover, double rounding) {
    StcDvec size = stc_sub(stc_widen(mover->bounds.max), stc_widen(mover->bounds.min));
    double width = stc_clamp(size.x, stc_min(size.y, size.z), stc_max(size.y, size.z));
    mover->size = stc_length(size);
    mover->rounding = rounding;
    mover->skin = stc_max(stc_clamp(mover->size / 200, SKIN / 20, SKIN), 4 * rounding);
    mover->noise = stc_clamp(1e-5 * mover->size, mover->skin / 100, mover->skin / 16) + rounding;
    mover->stride = stc_max(stc_max(width / 2, mover->size / 8), 32 * mover->skin);

    mover->at = mover->high = stc_dvec(0, 0, 0);
    mover->low = stc_dvec(INFINITY, 0, 0);
    mover->leg = 4 * mover->stride;
    mover->crowd = FIRST_CROWD;
    mover->rest_count = mover->scratch->refused.count = mover->scratch->hits.count = 0;
}

void stc_plan_move(const StcQuery *query, StcDvec move, const StcMoveOptions *options, StcMove *out) {
    StcMover mover;
    mover.query = query;
    mover.scratch = &query->world->mover;
    mover.options = *options;
    /* A slope of just the limit is ground however it was rounded, and an upright wall never is. */
    mover.ground_cosine = stc_max(cos(options->max_slope) - 2e-5, 0.01);

    StcDvec start = stc_widen(query->subject->transform.position);
    *out = (StcMove){.position = stc_add(start, move)};
    if (!take_shapes(&mover, query->subject)) return;

    /* A move that ends where float32 is much coarser is made again, with the skin that it needs there. */
    double rounding = rounding_at(&mover, stc_dvec(0, 0, 0));
    for (int attempt = 0; attempt < 4; attempt++) {
        start_over(&mover, rounding);
        stc_walk(&mover, move, out);
        rounding = rounding_at(&mover, mover.at);
        if (3.5 * rounding <= mover.skin) break;
    }
    out->position = stc_add(start, mover.at);
    out->hits = mover.scratch->hits.items;
    out->hit_count = mover.scratch->hits.count;
    if (mover.scratch->obstacles.capacity > MOST_OBSTACLES_KEPT) {
        stc_array_free(&query->world->allocator, &mover.scratch->obstacles);
    }
}

static void note_meeting(StcWorld *world, const StcBody *body, const StcMoveHit *hit) {
    const StcBody *other = world->slots.items[hit->slot].body;
    stc_world_note_meeting(world, body, hit->own_part, other, hit->part, hit->point, hit->normal);
}

bool stc_make_move(StcWorld *world, StcBody *body, const StcMove *move) {
    bool meets = body->world == world && !(body->flags & STC_BODY_DISABLED);
    if (meets && !stc_world_reserve_meetings(world, move->hit_count + 1)) return false;
    vec3s position = stc_to_float(move->position);
    if (!stc_is_zero(stc_sub(stc_widen(position), stc_widen(body->transform.position)))) {
        body->transform.position = position;
        stc_body_moved(body);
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
