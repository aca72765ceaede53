/* Sliding: each surface met bounds the rest of the move, and the body heads for the best place within all bounds. It
 * never bounces from one to the next, so it comes to rest in a corner. */
#include "mover/bounds.h"
#include "mover/state.h"

/* A bound on a move m, as level . m + rise * (the height of m) >= least. The move of no length keeps it. */
typedef struct {
    StcDvec level;
    double rise, least;
} Surface;

typedef struct {
    Surface grounds[STC_MAX_SLIDES], walls[STC_MAX_SLIDES]; /* ceilings are walls */
    uint32_t ground_count, wall_count;
    StcLeeway leeway;
} Surfaces;

static Surface surface_of(const StcMover *mover, StcDvec normal, StcDvec gone_since) {
    double room = stc_max(stc_dot(normal, gone_since), 0);
    return (Surface){stc_level_part(mover, normal), stc_mover_height(mover, normal), -room};
}

static void sort_surfaces(const StcMover *mover, const StcSlide *slide, Surfaces *out) {
    out->ground_count = out->wall_count = 0;
    for (uint32_t i = 0; i < slide->count; i++) {
        const StcMoverContact *contact = &slide->contacts[i];
        StcDvec normal = contact->hit.normal, gone_since = stc_sub(slide->at, contact->at);
        if (mover->is_flat) {
            out->walls[out->wall_count++] = surface_of(mover, stc_level_part(mover, normal), gone_since);
            continue;
        }
        /* The edge of a ledge is both a wall and ground. */
        if (!stc_is_walkable(mover, normal)) out->walls[out->wall_count++] = surface_of(mover, normal, gone_since);
        if (contact->is_ground) out->grounds[out->ground_count++] = surface_of(mover, contact->bearing, gone_since);
    }
    /* Rounding makes a slight wedge of a passage or a level crease. If pressing on into it fails, it is a true one. */
    bool lenient = out->wall_count >= 2 && slide->count <= 4;
    out->leeway = (StcLeeway){mover->tolerance.give / 4, lenient ? STC_GRAZING / 4 : 0};
}

static double height_on(const Surface *surface, StcDvec level) {
    return (surface->least - stc_dot(surface->level, level)) / surface->rise;
}

static const Surface *highest_ground(const Surfaces *surfaces, StcDvec level) {
    const Surface *highest = &surfaces->grounds[0];
    for (uint32_t i = 1; i < surfaces->ground_count; i++) {
        if (height_on(&surfaces->grounds[i], level) > height_on(highest, level)) highest = &surfaces->grounds[i];
    }
    return highest;
}

static StcDvec nearest_or_none(const Surfaces *surfaces, const StcBounds *bounds, StcDvec wanted) {
    StcDvec nearest;
    return stc_nearest_within(bounds, wanted, surfaces->leeway, &nearest) ? nearest : stc_dvec(0, 0, 0);
}

/* A steep slope first takes away the level move that would climb it, and only then turns a fall aside. */
static StcDvec move_in_air(const StcMover *mover, const Surfaces *surfaces, StcDvec level, double height) {
    StcDvec up = mover->options.up;
    double rise = stc_max(height, 0);
    StcBounds bounds;
    bounds.count = 0;
    for (uint32_t i = 0; i < surfaces->wall_count; i++) {
        const Surface *wall = &surfaces->walls[i];
        if (wall->rise > 0) stc_add_bound(&bounds, wall->level, wall->least - wall->rise * rise);
    }
    level = nearest_or_none(surfaces, &bounds, level);

    bounds.count = 0;
    for (uint32_t i = 0; i < surfaces->wall_count; i++) {
        const Surface *wall = &surfaces->walls[i];
        stc_add_bound(&bounds, stc_add_scaled(wall->level, up, wall->rise), wall->least);
    }
    stc_add_bound(&bounds, stc_negate(up), -rise);
    return nearest_or_none(surfaces, &bounds, stc_add_scaled(level, up, height));
}

/* Only walls change the level part, each along its crease with the ground. The ground then sets the height. */
static StcDvec move_on_ground(const StcMover *mover, const Surfaces *surfaces, StcDvec level, double height) {
    const Surface *highest = highest_ground(surfaces, level);
    StcBounds bounds;
    bounds.count = 0;
    for (uint32_t i = 0; i < surfaces->wall_count; i++) {
        const Surface *wall = &surfaces->walls[i];
        for (uint32_t j = 0; j < surfaces->ground_count; j++) {
            const Surface *ground = &surfaces->grounds[j];
            if (wall->rise >= 0 && ground != highest) continue;
            double ratio = wall->rise / ground->rise;
            stc_add_bound(&bounds, stc_add_scaled(wall->level, ground->level, -ratio),
                          stc_min(wall->least - ratio * ground->least, 0));
        }
    }
    level = nearest_or_none(surfaces, &bounds, level);

    for (uint32_t i = 0; i < surfaces->wall_count; i++) {
        if (surfaces->walls[i].rise < -1e-6) height = stc_min(height, height_on(&surfaces->walls[i], level));
    }
    height = stc_max(height, height_on(highest_ground(surfaces, level), level));
    return stc_add_scaled(level, mover->options.up, height);
}

static StcDvec best_move(const StcMover *mover, const StcSlide *slide, StcDvec wanted) {
    if (slide->count == 0) return wanted;
    Surfaces surfaces;
    sort_surfaces(mover, slide, &surfaces);
    StcDvec level = stc_level_part(mover, wanted);
    double height = stc_mover_height(mover, wanted);
    if (surfaces.ground_count == 0) return move_in_air(mover, &surfaces, level, height);
    /* Short of a jump, ground rules alone. Were gravity to slide the body down a steep slope beside it, walking would
     * take it back up, and so on for ever. */
    if (height > mover->tolerance.give) {
        StcDvec move = move_in_air(mover, &surfaces, level, height), way = stc_level_part(mover, move);
        if (stc_mover_height(mover, move) > height_on(highest_ground(&surfaces, way), way)) return move;
    }
    return move_on_ground(mover, &surfaces, level, height);
}

/* A falling body has met a surface, which may bear it although it is steep. */
static void find_support(StcMover *mover, StcSlide *slide) {
    StcMoverContact *last = &slide->contacts[slide->count - 1];
    stc_try_perch(mover, last);
    if (last->is_ground || (slide->count == 1 && !mover->is_locked) || slide->count == STC_MAX_SLIDES) return;
    if (stc_find_rests(mover, slide->at) && stc_find_hold(mover, last + 1)) slide->count++;
}

/* False if the body got where it was heading. */
static bool slide_once(StcMover *mover, StcDvec target, StcSlide *slide) {
    StcDvec move = best_move(mover, slide, stc_sub(target, slide->at));
    if (slide->count > 0 && stc_length_sq(move) <= mover->tolerance.give * mover->tolerance.give) return false;
    StcMoverContact *contact = &slide->contacts[slide->count];
    bool stopped = stc_mover_cast(mover, slide->at, move, contact);
    slide->at = contact->at;
    if (!stopped) return false;
    slide->count++;
    if (!slide->met_ground && stc_mover_height(mover, stc_sub(target, slide->at)) < 0) find_support(mover, slide);
    slide->met_ground |= slide->contacts[slide->count - 1].is_ground;
    return slide->count < STC_MAX_SLIDES;
}

void stc_slide(StcMover *mover, StcDvec from, StcDvec target, const StcMoverContact *ground, StcSlide *out) {
    out->at = from;
    out->count = 0;
    out->met_ground = ground != NULL;
    if (ground) out->contacts[out->count++] = *ground;
    while (slide_once(mover, target, out)) continue;
}

bool stc_land(StcMover *mover, StcDvec from, double reach, StcMoverContact *out) {
    StcDvec target = stc_add_scaled(from, mover->options.up, -(reach + 2 * mover->tolerance.skin));
    StcSlide slide;
    slide.at = from;
    slide.count = 0;
    slide.met_ground = false;
    while (slide_once(mover, target, &slide) && !slide.met_ground) continue;
    if (slide.met_ground) *out = slide.contacts[slide.count - 1];
    out->at = slide.at;
    return slide.met_ground;
}
