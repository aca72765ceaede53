/* What a body touches where it is, less the edges that are buried in other surfaces. */
#include "mover/state.h"

static StcObstacle *rest_obstacle(const StcMover *mover, uint32_t rest) {
    return &mover->scratch->obstacles.items[mover->rests[rest].index];
}

static double gap_to_centre(const StcMover *mover, const StcObstacle *obstacle) {
    StcMoverPart point = stc_point_part();
    StcSeparation known = {.gap = -INFINITY};
    stc_measure(&point, stc_add(mover->scratch->parts.items[obstacle->id.own].home, mover->rested_at), obstacle,
                &known);
    return known.gap;
}

/* A box is as near to every tile under it, but only the one under its centre is sure to have the floor's normal. */
static bool is_nearer(const StcMover *mover, const StcObstacle *a, const StcObstacle *b) {
    bool is_round = mover->scratch->parts.items[a->id.own].convex.radius > 0;
    if (is_round || fabs(a->known.gap - b->known.gap) > mover->tolerance.noise) return a->known.gap < b->known.gap;
    return gap_to_centre(mover, a) < gap_to_centre(mover, b);
}

bool stc_buries(const StcMover *mover, const StcObstacle *near, const StcObstacle *far) {
    if (near->id.own != far->id.own) return false;
    StcDvec normal = near->known.normal, point = far->known.point;
    /* A wall does not bury the floor that runs up to it. */
    double cosine = stc_dot(normal, far->known.normal);
    if (cosine < 0.1) {
        if (far->plane) return false;
        point = stc_convex_support(&far->convex, normal);
    }
    if (stc_dot(stc_sub(point, near->known.point), normal) > mover->tolerance.noise) return false;
    /* Nor does one face bury the next in a blunt corner. */
    return cosine < 0.1 || cosine > 1 - STC_GRAZING * STC_GRAZING ||
           stc_dot(stc_nearest_face(far), far->known.normal) < 1 - 1e-9;
}

/* Keeps the rests in order, nearest first. */
static void add_rest(StcMover *mover, uint32_t index) {
    const StcObstacle *obstacle = &mover->scratch->obstacles.items[index];
    uint32_t place = 0;
    for (; place < mover->rest_count && !is_nearer(mover, obstacle, rest_obstacle(mover, place)); place++) {
        if (stc_buries(mover, rest_obstacle(mover, place), obstacle)) return;
    }
    if (place == STC_MAX_RESTS) return;

    uint32_t kept = place;
    for (uint32_t i = place; i < mover->rest_count; i++) {
        if (!stc_buries(mover, obstacle, rest_obstacle(mover, i))) mover->rests[kept++] = mover->rests[i];
    }
    mover->rest_count = stc_minu(kept + 1, STC_MAX_RESTS);
    for (uint32_t i = mover->rest_count - 1; i > place; i--) mover->rests[i] = mover->rests[i - 1];
    mover->rests[place] = (StcRest){obstacle->id, index};
}

static void collect_rests(StcMover *mover) {
    StcMoverScratch *scratch = mover->scratch;
    double touching = mover->tolerance.touching;
    mover->rest_count = 0;
    for (uint32_t i = 0; i < scratch->obstacles.count; i++) {
        StcObstacle *obstacle = &scratch->obstacles.items[i];
        if (obstacle->refused || stc_gap_bound(&obstacle->known, mover->rested_at) > touching) continue;
        stc_measure(&scratch->parts.items[obstacle->id.own], mover->rested_at, obstacle, &obstacle->known);
        /* It may yet be met as ground, so it must not be refused for the side that is near now. */
        if (obstacle->is_one_way && obstacle->known.gap > 0 && !stc_is_walkable(mover, obstacle->known.normal))
            continue;
        if (obstacle->known.gap > touching || (stc_asks_about_all(mover) && !stc_blocks(mover, obstacle))) continue;
        add_rest(mover, i);
    }
}

static bool all_rests_block(StcMover *mover) {
    for (uint32_t i = 0; i < mover->rest_count; i++) {
        if (!stc_blocks(mover, rest_obstacle(mover, i))) return false;
    }
    return true;
}

StcObstacle *stc_find_rests(StcMover *mover, StcDvec at) {
    mover->rested_at = at;
    stc_mover_cover(mover, at, at, 0, UINT32_MAX);
    do {
        collect_rests(mover);
    } while (!all_rests_block(mover));
    for (uint32_t i = 0; i < mover->rest_count; i++) stc_prefer_face(mover, rest_obstacle(mover, i));
    return mover->rest_count > 0 ? rest_obstacle(mover, 0) : NULL;
}

uint32_t stc_rest_contacts(StcMover *mover, StcMoverContact out[STC_MAX_RESTS]) {
    for (uint32_t i = 0; i < mover->rest_count; i++)
        out[i] = stc_contact_with(mover, rest_obstacle(mover, i), mover->rested_at);
    return mover->rest_count;
}
