/* Two surfaces: a walk down both trees, always splitting the larger of two parts. */
#include "narrow/surface_inquiry.h"

typedef struct {
    StcSurfaceNode parts[2];
    double rating;
} PartPair;

typedef struct {
    StcSurfaceInquiry *inquiry;
    StcSurface surfaces[2];
    StcBasis normals[2];
    double allowance;
} Walk;

static double gap_along(const StcRegion regions[2], StcDvec axis) {
    return fabs(stc_dot(stc_sub(regions[0].center, regions[1].center), axis)) - stc_region_reach(&regions[0], axis) -
           stc_region_reach(&regions[1], axis);
}

static double rate_pair(const Walk *walk, const StcSurfaceNode parts[2]) {
    StcRegion regions[2];
    for (int i = 0; i < 2; i++) regions[i] = stc_region_of(&walk->surfaces[i], &parts[i].box);
    double gap = -INFINITY;
    for (int i = 0; i < 2; i++) {
        gap = stc_max(gap, gap_along(regions, stc_way_from_region(&regions[i], regions[1 - i].center)));
        for (int k = 0; k < 3; k++) gap = stc_max(gap, gap_along(regions, walk->normals[i].columns[k]));
    }
    return gap - walk->allowance;
}

static double size_of(const StcSurface *surface, const StcSurfaceNode *part) {
    if (part->is_leaf) return -1;
    StcRegion region = stc_region_of(surface, &part->box);
    double size = 0;
    for (int k = 0; k < 3; k++) size += stc_length_sq(region.halves.columns[k]);
    return size;
}

typedef struct {
    StcTriangle triangles[STC_MAX_LEAF_TRIANGLES];
    StcDvec normals[STC_MAX_LEAF_TRIANGLES];
    uint32_t count;
} Leaf;

/* Minus infinity if the axis is zero. */
static double triangle_gap_along(const StcTriangle *a, const StcTriangle *b, StcDvec axis) {
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    for (int side = 0; side < 2; side++) {
        for (int i = 0; i < 3; i++) {
            double along = stc_dot((side ? b : a)->corners[i], axis);
            low[side] = stc_min(low[side], along);
            high[side] = stc_max(high[side], along);
        }
    }
    return stc_is_zero(axis) ? -INFINITY : stc_max(low[0] - high[1], low[1] - high[0]);
}

static bool ask_triangles(const Walk *walk, const Leaf leaves[2], uint32_t i, uint32_t j) {
    const StcTriangle *a = &leaves[0].triangles[i], *b = &leaves[1].triangles[j];
    double cutoff = stc_inquiry_cutoff(walk->inquiry, walk->allowance) + walk->allowance;
    if (triangle_gap_along(a, b, leaves[0].normals[i]) > cutoff) return true;
    if (triangle_gap_along(a, b, leaves[1].normals[j]) > cutoff) return true;
    StcDvec between = {{0, 0, 0}};
    for (int k = 0; k < 3; k++) between = stc_add(between, stc_sub(a->corners[k], b->corners[k]));
    if (triangle_gap_along(a, b, stc_unit_or(between, stc_dvec(0, 0, 0))) > cutoff) return true;
    StcConvex first, second;
    stc_convex_from_triangle(a->corners, &first);
    stc_convex_from_triangle(b->corners, &second);
    walk->inquiry->asked = (StcTrianglePair){a->number, b->number};
    return stc_inquire(walk->inquiry, &first, &second);
}

static bool ask_leaves(const Walk *walk, const StcSurfaceNode parts[2]) {
    Leaf leaves[2];
    for (int side = 0; side < 2; side++) {
        Leaf *leaf = &leaves[side];
        leaf->count = stc_leaf_triangles(&walk->surfaces[side], &parts[side], leaf->triangles);
        for (uint32_t i = 0; i < leaf->count; i++) leaf->normals[i] = stc_triangle_normal(&leaf->triangles[i]);
    }
    for (uint32_t i = 0; i < leaves[0].count; i++) {
        for (uint32_t j = 0; j < leaves[1].count; j++) {
            if (!ask_triangles(walk, leaves, i, j)) return false;
        }
    }
    return true;
}

void stc_inquire_surfaces(StcSurfaceInquiry *inquiry, const StcShape *a, const StcShape *b) {
    Walk walk = {.inquiry = inquiry, .surfaces = {stc_open_surface(a), stc_open_surface(b)}};
    walk.allowance = stc_rounding_allowance(&walk.surfaces[0], stc_surface_magnitude(&walk.surfaces[1]));
    PartPair stack[2 * (STC_MAX_SUBPARTS - 1) * STC_MAX_PART_DEPTH + 1];
    for (int i = 0; i < 2; i++) {
        walk.normals[i] = stc_region_normals(&walk.surfaces[i]);
        stack[0].parts[i] = walk.surfaces[i].kind->whole(walk.surfaces[i].geometry);
    }
    stack[0].rating = rate_pair(&walk, stack[0].parts);
    for (uint32_t size = 1; size > 0;) {
        PartPair pair = stack[--size];
        double cutoff = stc_inquiry_cutoff(inquiry, walk.allowance);
        if (pair.rating > cutoff) continue;
        if (pair.parts[0].is_leaf && pair.parts[1].is_leaf) {
            if (!ask_leaves(&walk, pair.parts)) return;
            continue;
        }
        int side = size_of(&walk.surfaces[1], &pair.parts[1]) > size_of(&walk.surfaces[0], &pair.parts[0]);
        const StcSurface *surface = &walk.surfaces[side];
        StcSurfaceNode parts[STC_MAX_SUBPARTS];
        uint32_t count = surface->kind->split(surface->geometry, pair.parts[side].id, parts), bottom = size;
        for (uint32_t i = 0; i < count; i++) {
            pair.parts[side] = parts[i];
            pair.rating = rate_pair(&walk, pair.parts);
            if (pair.rating > cutoff) continue;
            uint32_t slot = size++;
            for (; slot > bottom && stack[slot - 1].rating < pair.rating; slot--) stack[slot] = stack[slot - 1];
            stack[slot] = pair;
        }
    }
}
