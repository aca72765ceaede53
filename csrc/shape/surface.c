#include "shape/shape_type.h"
#include "shape/solid.h"
#include "shape/surface_parts.h"

StcSurface stc_open_surface(const StcShape *shape) {
    const StcInstance *instance = &shape->instance;
    StcBasis basis = stc_widen_basis(instance->basis);
    return (StcSurface){
        .kind = stc_shape_types[shape->type]->surface,
        .geometry = {instance->geometry, instance->depth},
        .origin = stc_widen(instance->origin),
        .basis = basis,
        .mirrored = stc_dot(basis.columns[0], stc_cross(basis.columns[1], basis.columns[2])) < 0,
    };
}

bool stc_invert_surface(const StcInstance *instance, StcInverse *out) {
    if (!stc_invert_instance(instance, out)) return false;
    double longest_column = 0, longest_row = 0, skew = 0;
    for (int k = 0; k < 3; k++) {
        double column = stc_sum_of_sizes(stc_widen(instance->basis[k])), row = stc_sum_of_sizes(out->rows.columns[k]);
        longest_column = stc_max(longest_column, column);
        longest_row = stc_max(longest_row, row);
        skew = stc_max(skew, column * row);
    }
    return skew < 1e3 && longest_column * longest_row < 1e9;
}

STC_INLINE void place_triangle(const StcSurface *surface, const StcTriangle *local, StcTriangle *out) {
    StcTriangle placed = *local;
    for (int i = 0; i < 3; i++) {
        placed.corners[i] = stc_add(surface->origin, stc_basis_apply(&surface->basis, local->corners[i]));
    }
    if (surface->mirrored) STC_SWAP(uint8_t, placed.inner_edges_front, placed.inner_edges_back);
    *out = placed;
}

uint32_t stc_leaf_triangles(const StcSurface *surface, const StcSurfaceNode *leaf,
                            StcTriangle out[STC_MAX_LEAF_TRIANGLES]) {
    uint32_t count = surface->kind->triangles(surface->geometry, leaf->id, out);
    for (uint32_t i = 0; i < count; i++) place_triangle(surface, &out[i], &out[i]);
    return count;
}

StcBasis stc_region_normals(const StcSurface *surface) {
    const StcDvec *edges = surface->basis.columns;
    StcBasis normals;
    for (int k = 0; k < 3; k++) {
        normals.columns[k] = stc_unit_or(stc_cross(edges[(k + 1) % 3], edges[(k + 2) % 3]), stc_dvec(0, 1, 0));
    }
    return normals;
}

double stc_surface_magnitude(const StcSurface *surface) {
    StcBox box = surface->kind->whole(surface->geometry).box;
    double magnitude = stc_sum_of_sizes(surface->origin);
    for (int k = 0; k < 3; k++) {
        magnitude += stc_sum_of_sizes(surface->basis.columns[k]) * stc_maxf(-box.min.raw[k], box.max.raw[k]);
    }
    return magnitude;
}

typedef struct {
    StcSurfaceNode part;
    double rating;
} RatedPart;

bool stc_search_surface(StcSurfaceSearch *search) {
    const StcSurface *surface = search->surface;
    RatedPart stack[(STC_MAX_SUBPARTS - 1) * STC_MAX_PART_DEPTH + 1];
    uint32_t size = 1;
    stack[0].part = surface->kind->whole(surface->geometry);
    stack[0].rating = search->rate(search, &stack[0].part.box);
    while (size > 0) {
        RatedPart top = stack[--size];
        if (top.rating > search->cutoff) continue;
        if (top.part.is_leaf) {
            StcTriangle triangles[STC_MAX_LEAF_TRIANGLES];
            uint32_t count = stc_leaf_triangles(surface, &top.part, triangles);
            for (uint32_t i = 0; i < count; i++) {
                if (!search->visit(search, &triangles[i])) return false;
            }
            continue;
        }
        StcSurfaceNode parts[STC_MAX_SUBPARTS];
        uint32_t count = surface->kind->split(surface->geometry, top.part.id, parts), bottom = size;
        for (uint32_t i = 0; i < count; i++) {
            double rating = search->rate(search, &parts[i].box);
            if (rating > search->cutoff) continue;
            uint32_t slot = size++;
            for (; slot > bottom && stack[slot - 1].rating < rating; slot--) stack[slot] = stack[slot - 1];
            stack[slot] = (RatedPart){parts[i], rating};
        }
    }
    return true;
}

typedef struct {
    StcSurfaceSearch search;
    StcDvec min, max;
    StcTriangleVisitor *visit;
    void *context;
} BoxVisit;

static bool visit_if_in_box(void *context, const StcTriangle *triangle) {
    const BoxVisit *query = context;
    bool apart = false;
    for (int k = 0; k < 3; k++) {
        double a = triangle->corners[0].raw[k], b = triangle->corners[1].raw[k], c = triangle->corners[2].raw[k];
        apart |= (stc_min(stc_min(a, b), c) > query->max.raw[k]) || (stc_max(stc_max(a, b), c) < query->min.raw[k]);
    }
    return apart || query->visit(query->context, triangle);
}

static bool place_and_visit(void *context, const StcTriangle *local) {
    const BoxVisit *query = context;
    StcTriangle triangle;
    place_triangle(query->search.surface, local, &triangle);
    return visit_if_in_box(context, &triangle);
}

static double rate_gap_to_box(StcSurfaceSearch *search, const StcBox *box) {
    const BoxVisit *query = (const BoxVisit *)search;
    StcRegion region = stc_region_of(search->surface, box);
    double gap = -INFINITY;
    for (int k = 0; k < 3; k++) {
        double center = region.center.raw[k], reach = stc_region_reach(&region, stc_dvec(k == 0, k == 1, k == 2));
        gap = stc_max(gap, stc_max(query->min.raw[k] - center, center - query->max.raw[k]) - reach);
    }
    return gap;
}

bool stc_surface_visit_box(const StcShape *shape, const StcBox *box, StcTriangleVisitor *visit, void *context) {
    StcSurface surface = stc_open_surface(shape);
    if (stc_is_bottomless(shape)) surface.geometry.depth = stc_cut_off(shape, box).instance.depth;
    BoxVisit query = {
        {&surface, rate_gap_to_box, visit_if_in_box, 0}, stc_widen(box->min), stc_widen(box->max), visit, context};
    if (stc_is_identity(&shape->instance)) return surface.kind->visit_box(surface.geometry, box, visit, context);
    StcInverse inverse;
    if (!stc_invert_surface(&shape->instance, &inverse)) {
        query.search.cutoff = stc_surface_noise(&surface);
        return stc_search_surface(&query.search);
    }
    StcDvec half = stc_scale(stc_sub(query.max, query.min), 0.5), center = stc_add(query.min, half);
    double noise = 1e-9 * (stc_sum_of_sizes(center) + stc_sum_of_sizes(surface.origin) + stc_sum_of_sizes(half));
    half = stc_add(half, stc_dvec(noise, noise, noise));
    center = stc_point_to_local(&inverse, center);
    StcDvec min, max;
    for (int k = 0; k < 3; k++) {
        double reach = stc_dot(stc_sizes_of(inverse.rows.columns[k]), half);
        min.raw[k] = stc_saturate(center.raw[k] - reach);
        max.raw[k] = stc_saturate(center.raw[k] + reach);
    }
    StcBox local = stc_box_around(min, max);
    return surface.kind->visit_box(surface.geometry, &local, place_and_visit, &query);
}
