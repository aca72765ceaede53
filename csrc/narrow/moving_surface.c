/* A mesh or heightfield that is swept, against a plane or another surface: its triangles are, one by one. A part of it
 * is skipped unless its box comes to a triangle of the obstacle sooner than the best hit so far. */
#include "narrow/surface_convex.h"
#include "narrow/surface_pairs.h"

typedef struct {
    StcSurfaceSearch search;
    const StcPath *path;
    const StcShape *obstacle;
    StcSurface opened; /* the obstacle, if it is a surface */
    StcBasis normals[2];
    double noise;
    bool found;
    StcHit hit;
} MovingSurface;

/* When a moving part's box may first touch a triangle of the obstacle. */
typedef struct {
    StcSurfaceSearch search;
    StcRegion region;
    StcSlabs slabs;
    StcDvec move;
    double first;
} Arrival;

static StcSlab slab_of_region(const StcRegion *region, StcDvec axis) {
    double center = stc_dot(region->center, axis), reach = stc_region_reach(region, axis);
    return (StcSlab){axis, center - reach, center + reach};
}

static double rate_arrival(StcSurfaceSearch *search, const StcBox *box) {
    const Arrival *arrival = (const Arrival *)search;
    StcRegion region = stc_region_of(search->surface, box);
    return stc_first_overlap(&arrival->slabs, arrival->move, &region, search->cutoff);
}

static void clip_by_triangle(const Arrival *arrival, const StcSlab *slab, const StcTriangle *triangle,
                             StcInterval *span) {
    double low = INFINITY, high = -INFINITY, noise = arrival->slabs.noise;
    for (int i = 0; i < 3; i++) {
        low = stc_min(low, stc_dot(triangle->corners[i], slab->axis));
        high = stc_max(high, stc_dot(triangle->corners[i], slab->axis));
    }
    stc_clip_interval(span, low - noise - slab->high, high + noise - slab->low, stc_dot(arrival->move, slab->axis));
}

static bool note_arrival(void *context, const StcTriangle *triangle) {
    Arrival *arrival = context;
    StcInterval span = {0, arrival->search.cutoff};
    StcSlab across = slab_of_region(&arrival->region, stc_triangle_normal(triangle));
    clip_by_triangle(arrival, &across, triangle, &span);
    for (uint32_t i = 0; i < arrival->slabs.count; i++)
        clip_by_triangle(arrival, &arrival->slabs.items[i], triangle, &span);
    if (span.first > span.last) return true;
    arrival->first = span.first;
    arrival->search.cutoff = nextafter(span.first, -1);
    return span.first > 0;
}

static double arrival_at_plane(const MovingSurface *moving, const StcRegion *region) {
    const StcPlane *plane = &moving->obstacle->plane;
    StcSlab slab = slab_of_region(region, stc_widen(plane->normal));
    double level = stc_dot(stc_widen(plane->point), slab.axis);
    StcInterval span = {0, moving->search.cutoff};
    stc_clip_interval(&span, plane->solid ? -INFINITY : level - moving->noise - slab.high,
                      level + moving->noise - slab.low, stc_dot(moving->path->move, slab.axis));
    return span.first <= span.last ? span.first : INFINITY;
}

static double rate_moving_part(StcSurfaceSearch *search, const StcBox *box) {
    const MovingSurface *moving = (const MovingSurface *)search;
    StcRegion region = stc_region_of(search->surface, box);
    if (!stc_is_surface(moving->obstacle)) return arrival_at_plane(moving, &region);
    Arrival arrival = {{&moving->opened, rate_arrival, note_arrival, search->cutoff},
                       region,
                       {.count = 6, .noise = moving->noise},
                       moving->path->move,
                       INFINITY};
    for (int i = 0; i < 6; i++) arrival.slabs.items[i] = slab_of_region(&region, moving->normals[i / 3].columns[i % 3]);
    stc_search_surface(&arrival.search);
    return arrival.first;
}

static bool sweep_own_triangle(void *context, const StcTriangle *triangle) {
    MovingSurface *moving = context;
    StcConvex face;
    stc_convex_from_triangle(triangle->corners, &face);
    StcDvec move = moving->path->move;
    double limit = moving->search.cutoff;
    StcHit hit;
    bool hits;
    if (stc_is_surface(moving->obstacle)) {
        StcBox bounds = stc_convex_bounds(&face);
        hits = stc_sweep_convex_surface(&face, &bounds, move, moving->obstacle, limit, &hit);
    } else {
        hits = stc_convex_plane_sweep(&face, move, &moving->obstacle->plane, limit, &hit);
        hit.triangle = triangle->number;
    }
    if (!hits || (moving->found && hit.fraction >= limit)) return true;
    moving->found = true;
    moving->hit = hit;
    moving->search.cutoff = hit.fraction;
    return hit.fraction > 0;
}

bool stc_sweep_moving_surface(const StcShape *surface, const StcPath *path, const StcShape *b, double limit,
                              StcHit *out) {
    StcSurface mover = stc_open_surface(surface);
    mover.origin = stc_add(mover.origin, path->offset);
    MovingSurface moving = {{&mover, rate_moving_part, sweep_own_triangle, stc_min(limit, 1)}, path, .obstacle = b};
    double magnitude = stc_sum_of_sizes(stc_widen(b->anchor));
    if (stc_is_surface(b)) {
        moving.opened = stc_open_surface(b);
        moving.normals[0] = stc_region_normals(&moving.opened);
        moving.normals[1] = stc_region_normals(&mover);
        magnitude = stc_surface_magnitude(&moving.opened);
    }
    moving.noise = stc_rounding_allowance(&mover, magnitude);
    stc_search_surface(&moving.search);
    if (moving.found) *out = moving.hit;
    return moving.found;
}
