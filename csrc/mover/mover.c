/* Sizing a move to its body and its place, and making it. */
#include "mover/crowd.h"
#include "mover/state.h"
#include "world/direct.h"
#include "world/walkers.h"

/* How far the cosine of a slope may be out by rounding. */
#define LEAST_SLOPE_SLACK 5e-5
#define MOST_SLOPE_SLACK 0.01

enum { FIRST_CROWD = 128, MOST_OBSTACLES_KEPT = 4096 };

void stc_free_mover_scratch(StcAllocator *allocator, StcMoverScratch *scratch) {
    stc_array_free(allocator, &scratch->parts);
    stc_array_free(allocator, &scratch->obstacles);
    stc_array_free(allocator, &scratch->solids);
    stc_array_free(allocator, &scratch->refused);
    stc_array_free(allocator, &scratch->hits);
    stc_array_free(allocator, &scratch->corners);
    stc_array_free(allocator, &scratch->passed);
    stc_free_crowd(allocator, &scratch->crowd);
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

    /* A slope of just the limit is ground however it was rounded, and an upright wall never is. */
    double slack = stc_min(LEAST_SLOPE_SLACK + 8 * mover->tolerance.rounding / mover->stride, MOST_SLOPE_SLACK);
    mover->ground_cosine = stc_max(cos(mover->options.max_slope) - slack, 0.01);

    StcMoverScratch *scratch = mover->scratch;
    scratch->refused.count = scratch->hits.count = scratch->corners.count = scratch->passed.count = 0;
    mover->low = mover->high = stc_dvec(0, 0, 0);
    mover->leg = 4 * mover->stride;
    mover->crowd = FIRST_CROWD;
    mover->outgrown = NULL;
    stc_mover_focus(mover, (StcFocus){.mode = STC_SEE_ALL});
}

/* What is left of `up` across the lock is up. If nothing is, the body can neither rise nor fall. */
static void take_options(StcMover *mover, const StcMoveOptions *options) {
    mover->options = *options;
    mover->is_locked = mover->is_flat = false;
    if (stc_is_zero(options->lock)) return;
    StcDvec up = stc_without_part(options->up, options->lock);
    mover->is_flat = stc_length(up) < STC_GRAZING;
    mover->is_locked = !mover->is_flat;
    if (mover->is_flat) {
        mover->options.up = stc_scale(options->lock, copysign(1, stc_dot(options->up, options->lock)));
        mover->options.step_height = mover->options.snap = 0;
    } else {
        mover->options.up = stc_unit_or(up, up);
    }
}

/* Returns the body's offset. */
static StcDvec try_move(StcMover *mover, StcDvec move, StcMove *out) {
    StcDvec at = {{0, 0, 0}};
    const StcBody *body = mover->query->subject;
    const StcFooting *footing = body->world == mover->query->world ? stc_body_grew_on(body) : NULL;
    out->grounded = false;
    out->stuck = (footing && !stc_regain_footing(mover, footing, &at)) || !stc_carry(mover, &at);
    if (out->stuck) return at;
    if (mover->options.one_way) stc_pass_one_ways_at(mover, at);
    return stc_walk(mover, at, move, out);
}

void stc_plan_move(const StcQuery *query, StcMoverScratch *scratch, StcDvec move, const StcMoveOptions *options,
                   StcMove *out) {
    StcMover mover;
    mover.query = query;
    mover.scratch = scratch;
    take_options(&mover, options);
    move = stc_unlocked_part(&mover, move);

    StcDvec start = stc_widen(query->subject->transform.position);
    *out = (StcMove){.position = stc_add(start, move)};
    if (!take_shapes(&mover, query->subject)) return;

    /* A move that ends where float32 is much coarser is made again, with the skin that it needs there. */
    StcDvec at = {{0, 0, 0}};
    double distance = distance_out(&mover, at);
    for (int attempt = 0; attempt < 4; attempt++) {
        start_over(&mover, distance);
        at = stc_unlocked_part(&mover, try_move(&mover, move, out));
        distance = distance_out(&mover, at);
        if (stc_tolerances_hold_at(&mover.tolerance, distance)) break;
    }
    stc_finish_trail(&mover, at, out);
    double foot = mover.foot - stc_mover_height(&mover, start);
    out->position = stc_add(start, at);
    bool is_on_slope = out->grounded && stc_mover_height(&mover, out->ground.normal) < 1;
    double lowest = is_on_slope ? stc_lowest_along(&mover, out->ground.normal, foot) : 0;
    out->footing = (StcFooting){(float)foot, (float)(foot + (mover.head - mover.foot) / 2), (float)lowest,
                                scratch->passed.count + scratch->refused.count > 0};
    if (scratch->obstacles.capacity > MOST_OBSTACLES_KEPT) {
        stc_array_free(&query->world->allocator, &scratch->obstacles);
    }
}

static void note_meeting(StcWorld *world, const StcBody *body, const StcMoveHit *hit) {
    const StcBody *other = stc_slot(world, hit->surface.slot)->body;
    stc_world_note_meeting(world, body, hit->own_part, other, hit->surface.part, hit->point, hit->normal)->triangle_b =
        hit->surface.triangle;
}

bool stc_reserve_move(StcWorld *world, const StcBody *body, const StcMove *move) {
    return stc_world_reserve_walk(world, body, stc_maxu(move->corner_count, 1));
}

/* Of several meetings with one body the last noted counts: a wall if there is one, else the ground as it ends. */
static void note_meetings(StcWorld *world, const StcBody *body, const StcMove *move) {
    const StcMoveHit *ground = &move->ground;
    if (move->grounded) {
        note_meeting(world, body, ground);
        stc_world_note_ground(world, body, ground->own_part, stc_slot(world, ground->surface.slot)->body,
                              ground->surface.part, ground->point, ground->normal, move->footing)
            ->triangle_b = ground->surface.triangle;
    }
    for (uint32_t i = 0; i < move->hit_count; i++) {
        const StcMoveHit *hit = &move->hits[i];
        bool is_like_ground = move->grounded && hit->surface.slot == ground->surface.slot &&
                              stc_dot(hit->normal, ground->normal) > STC_ALIKE;
        if (!is_like_ground) note_meeting(world, body, hit);
    }
}

bool stc_make_move(StcWorld *world, StcBody *body, const StcMove *move) {
    bool meets = body->world == world && !(body->flags & STC_BODY_DISABLED);
    if (meets && !(stc_world_reserve_meetings(world, move->hit_count + 1) && stc_reserve_move(world, body, move)))
        return false;
    /* One that has no room to stand up must not forget which side of its ground it is on. */
    if (meets && !(move->stuck && stc_body_grew_on(body))) {
        stc_world_note_walk(world, body, move->corner_count > 0 ? move->corners : &move->position,
                            stc_maxu(move->corner_count, 1));
    }
    vec3s position = stc_to_float(move->position);
    stc_body_set_position(body, position.x, position.y, position.z);
    if (meets) note_meetings(world, body, move);
    return true;
}
