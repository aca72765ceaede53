/* A whole move, stride by stride: free the body, slide it, step it up a ledge that stopped it, and set it down. */
#include "world/check.h"
#include "world/mover_state.h"

/* Within this, a body of ordinary size near the origin stops short of a surface. */
#define SKIN 0.002

/* The cosine above which two normals of one shape are those of one surface. */
#define SAME_SURFACE 0.999

enum { MAX_STEPS_IN_A_STRIDE = 4, FIRST_CROWD = 128, MOST_OBSTACLES_KEPT = 4096 };

void stc_free_mover_scratch(StcAllocator *allocator, StcMoverScratch *scratch) {
    stc_array_free(allocator, &scratch->parts);
    stc_array_free(allocator, &scratch->obstacles);
    stc_array_free(allocator, &scratch->refused);
    stc_array_free(allocator, &scratch->hits);
}

static void note_hit(StcMover *mover, const StcMoveHit *hit, uint32_t most) {
    StcMoverScratch *scratch = mover->scratch;
    for (uint32_t i = 0; i < scratch->hits.count; i++) {
        const StcMoveHit *old = &scratch->hits.items[i];
        if (old->slot == hit->slot && stc_dot(old->normal, hit->normal) > SAME_SURFACE) return;
    }
    if (scratch->hits.count >= most) return;
    stc_had_memory(mover->query->hooks, stc_array_push(&mover->query->world->allocator, &scratch->hits, *hit));
}

static StcMoveHit hit_of(const StcMoverContact *contact) {
    StcMoveHit hit = contact->hit;
    hit.normal = contact->ground_normal;
    return hit;
}

static void note_contacts(StcMover *mover, const StcMoverContact *contacts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        StcMoveHit hit = hit_of(&contacts[i]);
        note_hit(mover, &hit, STC_MAX_MOVE_HITS);
    }
}

static double level_distance(const StcMover *mover, StcDvec target) {
    return stc_length(stc_level_part(mover, stc_sub(target, mover->at)));
}

/* The height that takes the body's foot over the ledges that stopped a slide; or minus infinity. */
static double height_to_step_to(StcMover *mover, const StcSlide *slide) {
    double highest = -INFINITY, height;
    for (uint32_t i = 0; i < slide->count; i++) {
        const StcMoverContact *contact = &slide->contacts[i];
        if (stc_is_walkable(mover, contact->hit.normal) || !stc_find_step(mover, contact, &height)) continue;
        highest = stc_max(highest, height + mover->skin - mover->foot);
    }
    return highest;
}

/* Tries again from `from` what `blocked` did not achieve: up, across and down. True if that gets farther. */
static bool step_up(StcMover *mover, StcDvec from, StcDvec target, const StcSlide *blocked, StcMoverContact *landing) {
    StcDvec stopped = mover->at;
    double to_beat = level_distance(mover, target) - mover->skin / 4;
    if (to_beat <= 0 || !blocked->met_ground) return false;
    double lift = height_to_step_to(mover, blocked) - stc_height(mover, from);
    if (lift <= 0) return false;

    StcMoverContact ceiling;
    StcSlide across;
    mover->at = from;
    stc_cast(mover, stc_scale(mover->options.up, lift), &ceiling);
    stc_slide(mover, stc_add(mover->at, stc_level_part(mover, stc_sub(target, mover->at))), NULL, &across);
    double reach = stc_height(mover, stc_sub(mover->at, from)) + mover->options.step_height;
    if (!stc_land(mover, reach, landing) || level_distance(mover, target) >= to_beat) {
        mover->at = stopped;
        return false;
    }
    note_contacts(mover, across.contacts, across.count);
    note_contacts(mover, landing, 1);
    return true;
}

/* True if ground bore the body on the way. */
static bool take_stride(StcMover *mover, StcDvec move, bool rising) {
    StcDvec target = stc_add(mover->at, move);
    StcMoverContact ground;
    bool stands = !rising && stc_find_ground(mover, &ground);
    for (int steps_left = !rising && mover->options.step_height > 0 ? MAX_STEPS_IN_A_STRIDE : 0;; steps_left--) {
        StcDvec from = mover->at;
        StcSlide slide;
        stc_slide(mover, target, stands ? &ground : NULL, &slide);
        if (steps_left == 0 || !step_up(mover, from, target, &slide, &ground)) {
            note_contacts(mover, slide.contacts, slide.count);
            return slide.met_ground;
        }
        if (level_distance(mover, target) <= mover->give) return true;
        stands = true;
    }
}

/* Gathers at once for what a short stride is likely to need, which saves doing so for each of its parts. */
static void prepare_stride(StcMover *mover, StcDvec move) {
    double length = stc_length(move);
    mover->give = stc_min(1e-6 * (length + mover->stride), mover->noise / 2);
    if (length > 2 * mover->stride) return;
    StcDvec up = mover->options.up, level = stc_level_part(mover, move), low, high;
    double height = stc_height(mover, move);
    double above = stc_max(height, stc_length(level));
    double below = stc_min(height, 0) - stc_min(mover->options.snap, 2 * mover->stride);
    for (int k = 0; k < 3; k++) {
        low.raw[k] = stc_min(level.raw[k], 0) + stc_min(above * up.raw[k], below * up.raw[k]);
        high.raw[k] = stc_max(level.raw[k], 0) + stc_max(above * up.raw[k], below * up.raw[k]);
    }
    stc_cover(mover, stc_add(mover->at, low), stc_add(mover->at, high), 0, UINT32_MAX);
}

/* False if the body is stuck. */
static bool begin_stride(StcMover *mover, StcDvec move) {
    prepare_stride(mover, move);
    StcFreedom freedom = stc_free_body(mover);
    if (freedom == STC_FREED) {
        StcMoverContact contacts[STC_MAX_RESTS];
        note_contacts(mover, contacts, stc_rest_contacts(mover, contacts));
    }
    return freedom != STC_STUCK;
}

/* A surface is followed only for a stride, or a pebble would launch a fast body. Strides lengthen with the way gone, so
 * that the longest move takes about two hundred. */
static void walk(StcMover *mover, StcDvec move, StcMove *out) {
    double length = stc_length(move), done = 0, free_height = 0;
    StcDvec heading = stc_unit_or(move, stc_dvec(0, 0, 0));
    bool rising = stc_height(mover, heading) > 1e-6, borne = false, last = false;
    StcMoverContact ground;
    while (!last && !stc_mover_failed(mover)) {
        double stride = stc_max(mover->stride, done / 8);
        last = length - done <= stride;
        if (last) stride = length - done;
        StcDvec part = stc_scale(heading, stride);
        if (!begin_stride(mover, part)) {
            out->stuck = done == 0;
            return;
        }
        StcDvec from = mover->at;
        if (done == 0) free_height = stc_height(mover, from);
        done += stride;
        free_height += stc_height(mover, part);
        borne |= take_stride(mover, part, rising);
        last |= stc_length(stc_sub(mover->at, from)) <= mover->give;

        /* The height that ground gave the body, or kept it from losing, is given back where the ground falls away. */
        double reach = borne ? stc_max(stc_height(mover, mover->at) - free_height, 0) : 0;
        if (last && !rising) reach += mover->options.snap;
        out->grounded = reach > mover->give && stc_land(mover, reach, &ground);
        bool took_off = rising && stc_height(mover, stc_sub(mover->at, from)) > mover->give;
        if (last && !out->grounded && !took_off)
            out->grounded = stc_find_rests(mover) && stc_find_ground(mover, &ground);
    }
    if (!out->grounded) return;
    out->ground = hit_of(&ground);
    note_hit(mover, &out->ground, STC_MAX_MOVE_HITS + 1);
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
        mover->foot = stc_min(mover->foot, stc_height(mover, stc_convex_support(&part->convex, stc_negate(up))));
        mover->head = stc_max(mover->head, stc_height(mover, stc_convex_support(&part->convex, up)));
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
        out->grounded = false;
        walk(&mover, move, out);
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
    vec3s position = stc_narrow(move->position);
    if (!stc_is_zero(stc_sub(stc_widen(position), stc_widen(body->transform.position)))) {
        body->transform.position = position;
        stc_body_moved(body);
    }
    if (!meets) return true;

    /* Of several meetings with one body the last noted counts: a wall if there is one, else the ground as it ends. */
    if (move->grounded) note_meeting(world, body, &move->ground);
    for (uint32_t i = 0; i < move->hit_count; i++) {
        const StcMoveHit *hit = &move->hits[i];
        bool is_ground = move->grounded && hit->slot == move->ground.slot &&
                         stc_dot(hit->normal, move->ground.normal) > SAME_SURFACE;
        if (!is_ground) note_meeting(world, body, hit);
    }
    return true;
}
