/* Hulls without a volume. Pairs of opposite faces squeeze them flat. */
#include "shape/hull_draft.h"

#include <stdlib.h>

static bool add_opposite_faces(StcHullDraft *draft, StcDvec normal, uint32_t front, uint32_t back) {
    return stc_draft_add_face(draft, normal, front) && stc_draft_add_face(draft, stc_negate(normal), back);
}

bool stc_draft_segment(StcHullDraft *draft, uint32_t from, uint32_t to) {
    StcDvec axis = stc_unit_or(stc_sub(stc_draft_point(draft, to), stc_draft_point(draft, from)), stc_dvec(1, 0, 0));
    StcDvec across = stc_unit_perpendicular(axis);
    if (!stc_array_reserve(draft->allocator, &draft->corners, 2)) return false;
    stc_array_put(&draft->corners, from);
    if (to != from) {
        stc_array_put(&draft->corners, to);
        if (!stc_draft_add_edge(draft, from, to)) return false;
    }
    return add_opposite_faces(draft, axis, to, from) && add_opposite_faces(draft, across, from, from) &&
           add_opposite_faces(draft, stc_cross(axis, across), from, from);
}

/* A point seen along one of the axes. */
typedef struct {
    int32_t u, v;
    uint32_t index;
} Projected;

static int compare_projected(const void *first, const void *second) {
    const Projected *a = first, *b = second;
    if (a->u != b->u) return a->u < b->u ? -1 : 1;
    if (a->v != b->v) return a->v < b->v ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Andrew's monotone chain: one half of the outline, left out its last point, counter-clockwise about `axis`. */
static void add_chain(StcHullDraft *draft, const Projected *sorted, int axis, bool backwards) {
    StcIds *corners = &draft->corners;
    uint32_t first = corners->count;
    for (uint32_t i = 0; i < draft->count; i++) {
        uint32_t next = sorted[backwards ? draft->count - 1 - i : i].index;
        for (; corners->count >= first + 2; corners->count--) {
            const uint32_t *last = &corners->items[corners->count - 2];
            StcGridNormal turn = stc_grid_normal(draft->points[last[0]], draft->points[last[1]], draft->points[next]);
            if (turn.raw[axis] > 0) break;
        }
        stc_array_put(corners, next);
    }
    corners->count--;
}

static bool find_outline(StcHullDraft *draft, int axis) {
    if (!stc_array_reserve(draft->allocator, &draft->corners, 2 * draft->count)) return false;
    Projected *sorted = stc_allocate(draft->allocator, draft->count, sizeof *sorted);
    if (!sorted) return false;
    for (uint32_t i = 0; i < draft->count; i++) {
        sorted[i] = (Projected){draft->points[i].raw[(axis + 1) % 3], draft->points[i].raw[(axis + 2) % 3], i};
    }
    qsort(sorted, draft->count, sizeof *sorted, compare_projected);
    add_chain(draft, sorted, axis, false);
    add_chain(draft, sorted, axis, true);
    stc_release(draft->allocator, sorted, draft->count, sizeof *sorted);
    return true;
}

bool stc_draft_polygon(StcHullDraft *draft, const StcGridNormal *normal) {
    /* The tests are exact, so any axis serves that the plane does not contain. */
    int axis = normal->raw[0] != 0 ? 0 : normal->raw[1] != 0 ? 1 : 2;
    StcDvec up = stc_scale(stc_draft_normal(draft, normal), normal->raw[axis] > 0 ? 1 : -1);
    if (!find_outline(draft, axis) || !add_opposite_faces(draft, up, 0, 0)) return false;
    for (uint32_t i = 0; i < draft->corners.count; i++) {
        uint32_t from = draft->corners.items[i], to = draft->corners.items[(i + 1) % draft->corners.count];
        StcDvec edge = stc_sub(stc_draft_point(draft, to), stc_draft_point(draft, from));
        if (!stc_draft_add_edge(draft, from, to) ||
            !stc_draft_add_face(draft, stc_unit_or(stc_cross(edge, up), up), from)) {
            return false;
        }
    }
    return true;
}
