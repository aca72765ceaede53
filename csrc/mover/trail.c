/* What a move leaves behind: the surfaces that it met, and the corners of its way. */
#include "mover/state.h"
#include "shape/back_off.h"
#include "shape/grid_boxes.h"

static bool lie_in_one_surface(const StcMover *mover, const StcMoveHit *a, const StcMoveHit *b) {
    if (a->surface.slot != b->surface.slot || a->surface.part != b->surface.part) return false;
    if (stc_dot(a->normal, b->normal) <= STC_ALIKE) return false;
    StcDvec between = stc_sub(a->point, b->point);
    double bend = stc_length(stc_sub(a->normal, b->normal)) + STC_GRAZING;
    return fabs(stc_dot(between, a->normal)) <= mover->tolerance.touching + bend * stc_length(between);
}

static StcMoveHit *find_noted(const StcMover *mover, const StcMoveHit *hit) {
    for (uint32_t i = 0; i < mover->scratch->hits.count; i++) {
        if (lie_in_one_surface(mover, &mover->scratch->hits.items[i], hit)) return &mover->scratch->hits.items[i];
    }
    return NULL;
}

static void add_move_hit(StcMover *mover, const StcMoveHit *hit) {
    stc_had_memory(mover->query->hooks, stc_array_push(&mover->query->world->allocator, &mover->scratch->hits, *hit));
}

static StcMoveHit hit_of(const StcMoverContact *contact) {
    StcMoveHit hit = contact->hit;
    hit.normal = contact->ground_normal;
    return hit;
}

void stc_note_place(StcMover *mover, StcDvec at) {
    if (!(mover->query->subject->flags & (STC_BODY_CONTINUOUS | STC_BODY_PARENT))) return;
    stc_had_memory(mover->query->hooks, stc_array_push(&mover->query->world->allocator, &mover->scratch->corners, at));
}

void stc_note_contacts(StcMover *mover, const StcMoverContact *contacts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        StcMoveHit hit = hit_of(&contacts[i]);
        if (mover->scratch->hits.count < STC_MAX_MOVE_HITS && !find_noted(mover, &hit)) add_move_hit(mover, &hit);
        stc_note_place(mover, contacts[i].at);
    }
}

StcMoveHit stc_note_ground(StcMover *mover, const StcMoverContact *ground) {
    StcMoveHit hit = hit_of(ground), *noted = find_noted(mover, &hit);
    if (noted) {
        *noted = hit;
    } else {
        add_move_hit(mover, &hit);
    }
    return hit;
}

static double distance_from_way(StcDvec point, StcDvec from, StcDvec to) {
    StcDvec way = stc_sub(to, from), offset = stc_sub(point, from);
    double along = stc_clamp(stc_dot(offset, way) / (stc_length_sq(way) + DBL_MIN), 0, 1);
    return stc_length(stc_add_scaled(offset, way, -along));
}

/* A place is no corner if the way from the last corner to the next place passes it, and all others left out, within
 * half a skin. */
static void keep_corners(StcMover *mover) {
    StcDvec *places = mover->scratch->corners.items, last = {{0, 0, 0}};
    StcDvec start = stc_widen(mover->query->subject->transform.position);
    uint32_t count = mover->scratch->corners.count, kept = 0;
    double strayed = 0;
    for (uint32_t i = 0; i < count; i++) {
        strayed += i + 1 < count ? distance_from_way(places[i], last, places[i + 1]) : INFINITY;
        if (strayed <= mover->tolerance.skin / 2) continue;
        strayed = 0;
        last = places[i];
        places[kept++] = stc_add(start, last);
    }
    mover->scratch->corners.count = kept;
}

void stc_finish_trail(StcMover *mover, StcDvec end, StcMove *out) {
    StcMoverScratch *scratch = mover->scratch;
    stc_note_place(mover, end);
    keep_corners(mover);
    for (uint32_t i = 0; i < scratch->hits.count && !stc_mover_failed(mover); i++) {
        StcMoveHit *hit = &scratch->hits.items[i];
        const StcShape *struck = stc_body_shape(stc_body_in_slot(mover, hit->surface.slot), hit->surface.part);
        bool is_ground = out->grounded && stc_is_same_hit(hit, &out->ground);
        if (!mover->options.accept && stc_is_made_of_boxes(struck)) {
            uint32_t cell = stc_cell_under(struck, hit->point, hit->normal);
            if (cell) hit->surface.triangle = cell;
        }
        hit->point = stc_back_off(struck, hit->point, hit->normal, 0);
        if (is_ground) out->ground = *hit;
    }
    out->hits = scratch->hits.items;
    out->hit_count = scratch->hits.count;
    out->corners = scratch->corners.items;
    out->corner_count = scratch->corners.count;
}
