#include "body/part_search.h"

/* How far the box must go, at least, to reach `other`. A NaN, which comes of sliding along a side, is ignored. */
static double fraction_to_box(const StcPartSearch *search, const StcBox *other) {
    double enter = 0, leave = INFINITY;
    for (int k = 0; k < 3; k++) {
        double low = (double)other->min.raw[k] - search->box.max.raw[k];
        double high = (double)other->max.raw[k] - search->box.min.raw[k], inverse = search->inverse.raw[k];
        enter = stc_max((inverse < 0 ? high : low) * inverse, enter);
        leave = stc_min((inverse < 0 ? low : high) * inverse, leave);
    }
    return enter <= leave ? enter : INFINITY;
}

static double distance_to_box(const StcPartSearch *search, const StcBox *other) {
    StcDvec below = stc_sub(stc_widen(other->min), stc_widen(search->box.max));
    StcDvec above = stc_sub(stc_widen(search->box.min), stc_widen(other->max)), gap;
    for (int k = 0; k < 3; k++) gap.raw[k] = stc_max(below.raw[k], stc_max(above.raw[k], 0));
    return stc_length(gap);
}

static struct StcPendingPart pending_part(const StcPartSearch *search, uint32_t node) {
    const StcBox *box = &search->body->block->boxes[node];
    return (struct StcPendingPart){node, search->is_cast ? fraction_to_box(search, box) : distance_to_box(search, box)};
}

void stc_search_parts_near(StcPartSearch *search, const StcBody *body, const StcBox *box) {
    search->body = body;
    search->is_cast = false;
    search->count = body->part_count > 0;
    search->stack[0] = (struct StcPendingPart){1, 0};
    if (body->part_count > 1) search->box = *box;
}

void stc_search_parts_along(StcPartSearch *search, const StcBody *body, const StcBox *box, StcDvec move) {
    stc_search_parts_near(search, body, box);
    search->is_cast = true;
    if (body->part_count > 1) search->inverse = stc_dvec(1 / move.x, 1 / move.y, 1 / move.z);
}

bool stc_next_near_part(StcPartSearch *search, double limit, uint32_t *part) {
    uint32_t parts = search->body->part_count;
    while (search->count > 0) {
        struct StcPendingPart next = search->stack[--search->count];
        if (next.nearness > limit) continue;
        if (next.node >= parts) {
            *part = parts > 1 ? (uint32_t)search->body->block->order[next.node - parts] : 0;
            return true;
        }
        struct StcPendingPart left = pending_part(search, 2 * next.node),
                              right = pending_part(search, 2 * next.node + 1);
        bool is_left_nearer = left.nearness <= right.nearness;
        search->stack[search->count++] = is_left_nearer ? right : left;
        search->stack[search->count++] = is_left_nearer ? left : right;
    }
    return false;
}
