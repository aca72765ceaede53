/* A bounded convex shape against a surface. */
#include "narrow/surface_convex.h"

/* Beyond this many triangles, a search that can skip some pays for itself. */
enum { FEW = 48 };

void stc_find_slabs(const StcConvex *convex, const StcSurface *surface, StcSlabs *out) {
    StcBasis normals = stc_region_normals(surface);
    out->count = 0;
    for (int k = 0; k < 3; k++) out->items[out->count++] = stc_slab_of(convex, normals.columns[k]);
    if (convex->kind == STC_CORE_BOX) {
        for (int k = 0; k < 3; k++) {
            out->items[out->count++] = stc_slab_of(convex, stc_unit_or(convex->box.axes[k], stc_dvec(0, 1, 0)));
        }
    } else if (convex->kind == STC_CORE_SEGMENT || convex->kind == STC_CORE_CYLINDER) {
        StcDvec axis = stc_unit_or(convex->rod.axis, stc_dvec(0, 1, 0)), across = stc_unit_perpendicular(axis);
        out->items[out->count++] = stc_slab_of(convex, axis);
        out->items[out->count++] = stc_slab_of(convex, across);
        out->items[out->count++] = stc_slab_of(convex, stc_cross(axis, across));
    }
    out->noise = stc_rounding_allowance(surface, stc_sum_of_sizes(convex->center) + convex->reach + convex->radius);
}

typedef struct {
    StcTriangleVisitor *visit;
    void *context;
    uint32_t count;
} CountedVisit;

static bool visit_and_count(void *context, const StcTriangle *triangle) {
    CountedVisit *counted = context;
    return ++counted->count <= FEW && counted->visit(counted->context, triangle);
}

/* Visits the triangles in `box`, which is quicker than a search while they are few. False if they are too many, and
 * then some have been visited. */
static bool visit_if_few(const StcShape *surface, const StcBox *box, StcTriangleVisitor *visit, void *context) {
    CountedVisit counted = {visit, context, 0};
    stc_surface_visit_box(surface, box, visit_and_count, &counted);
    return counted.count <= FEW;
}

typedef struct {
    StcSurfaceSearch search;
    StcSurfaceInquiry *inquiry;
    StcConvex convex;
    StcSlabs slabs;
} ConvexSearch;

/* A point of the core, for most kinds the nearest to `point`. */
static StcDvec core_point_toward(const StcConvex *convex, StcDvec point) {
    StcDvec offset = stc_sub(point, convex->center), nearest = convex->center;
    if (convex->kind == STC_CORE_BOX) {
        for (int k = 0; k < 3; k++) {
            double half = convex->box.half_extents.raw[k], along = stc_dot(offset, convex->box.axes[k]);
            nearest = stc_add_scaled(nearest, convex->box.axes[k], stc_clamp(along, -half, half));
        }
    } else if (convex->kind == STC_CORE_SEGMENT || convex->kind == STC_CORE_CYLINDER) {
        double half = convex->rod.half_length, along = stc_dot(offset, convex->rod.axis);
        nearest = stc_add_scaled(nearest, convex->rod.axis, stc_clamp(along, -half, half));
    }
    return nearest;
}

static double rate_by_convex(StcSurfaceSearch *search, const StcBox *box) {
    const ConvexSearch *query = (const ConvexSearch *)search;
    StcRegion region = stc_region_of(search->surface, box);
    double gap = -INFINITY;
    for (uint32_t i = 0; i < query->slabs.count; i++) {
        const StcSlab *slab = &query->slabs.items[i];
        double center = stc_dot(region.center, slab->axis);
        gap = stc_max(gap, stc_max(slab->low - center, center - slab->high) - stc_region_reach(&region, slab->axis));
    }
    if (gap - query->slabs.noise <= search->cutoff) {
        StcDvec way = stc_way_from_region(&region, core_point_toward(&query->convex, region.center));
        StcDvec nearest = stc_convex_support(&query->convex, stc_negate(way));
        gap = stc_max(gap, stc_dot(stc_sub(nearest, region.center), way) - stc_region_reach(&region, way));
    }
    return gap - query->slabs.noise;
}

static bool ask_convex(void *context, const StcTriangle *triangle) {
    ConvexSearch *query = context;
    StcConvex face;
    stc_convex_from_triangle(triangle->corners, &face);
    if (query->inquiry->outer_side != 0) {
        StcDvec offset = stc_sub(query->inquiry->middle, face.center);
        double height = query->inquiry->outer_side * stc_dot(offset, stc_triangle_normal(triangle));
        if (height < -1e-12 * stc_sum_of_sizes(offset)) return true;
    }
    query->inquiry->asked.b = triangle->number;
    bool goes_on = stc_inquire(query->inquiry, &query->convex, &face);
    query->search.cutoff = stc_inquiry_cutoff(query->inquiry, query->slabs.noise);
    return goes_on;
}

void stc_inquire_convex(StcSurfaceInquiry *inquiry, const StcShape *convex, const StcShape *shape) {
    ConvexSearch query;
    query.inquiry = inquiry;
    query.slabs.noise = 0;
    stc_convex_from_shape(convex, stc_dvec(0, 0, 0), &query.convex);
    if (inquiry->cutoff <= query.convex.reach + query.convex.radius) {
        StcBox box = stc_shape_bounds(convex);
        box = stc_swept_box(&box, stc_dvec(0, 0, 0), inquiry->cutoff);
        if (visit_if_few(shape, &box, ask_convex, &query)) return;
    }
    StcSurface surface = stc_open_surface(shape);
    stc_find_slabs(&query.convex, &surface, &query.slabs);
    query.search =
        (StcSurfaceSearch){&surface, rate_by_convex, ask_convex, stc_inquiry_cutoff(inquiry, query.slabs.noise)};
    stc_search_surface(&query.search);
}
