/* A convex shape swept against a surface.
 *
 * Taken alone, each triangle of a floor would stop a shape that slides in from the next. So a hit does not count if
 * some plane along the move shows that the triangle never gets deeper into the shape than the surface was at the start.
 */
#include "narrow/cores.h"
#include "narrow/surface_convex.h"
#include "narrow/surface_pairs.h"
#include "narrow/sweep_sieve.h"
#include "shape/solid.h"

enum {
    MAX_RESTS = 8,
    MAX_WAITING = 16,
    MOST_SIFTED = 256 /* beyond this many triangles in the path's box, a search that can skip some pays for itself */
};

/* The sine of the steepest angle at which a move may meet a plane and still be sliding along it. Rounding
 * tilts a small triangle far from the origin by almost this much. */
#define SLIDING 0.05

/* The cosine above which two normals are those of one face. */
#define SAME_FACE 0.999

typedef struct {
    StcTriangle triangle;
    StcSifting sifting;
} WaitingTriangle;

typedef struct {
    StcSurfaceSearch search;
    const StcShape *shape;
    StcConvex convex;
    StcBox bounds;
    StcDvec move;
    StcSlabs slabs;
    double outer_side; /* of a solid, whose triangles stop only what comes from outside */

    StcSieve sieve;
    WaitingTriangle waiting[MAX_WAITING];
    uint32_t waiting_count, sifted_count;

    bool found;
    StcHit hit;
    double squareness; /* how near the hit's normal is to its triangle's */

    bool knows_rests;
    double margin; /* so small a share of the sizes is within the tolerance */
    double reach;  /* a shape this near to a triangle rests on it */
    StcContact rests[MAX_RESTS];
    double rest_squareness[MAX_RESTS];
    uint32_t rest_count;
} Sweep;

/* Keeps the deepest contacts, one for each direction. */
static bool note_rest(void *context, const StcTriangle *triangle) {
    Sweep *sweep = context;
    StcConvex face, grown = sweep->convex;
    stc_convex_from_triangle(triangle->corners, &face);
    grown.radius += sweep->reach;
    StcContact rest;
    if (!stc_convex_contact(&grown, &face, &rest)) return true;
    if (stc_dot(rest.normal, sweep->move) < -SLIDING * stc_length(sweep->move)) return true;
    rest.depth = stc_max(rest.depth - sweep->reach, 0);
    uint32_t slot = 0;
    while (slot < sweep->rest_count && stc_dot(sweep->rests[slot].normal, rest.normal) < SAME_FACE) slot++;
    if (slot == MAX_RESTS) {
        slot = 0;
        for (uint32_t i = 1; i < MAX_RESTS; i++) slot = sweep->rests[i].depth < sweep->rests[slot].depth ? i : slot;
    }
    /* Across a gap that is mere rounding, an edge's normal leans any way, and only a face's is true. */
    double squareness = fabs(stc_dot(rest.normal, stc_triangle_normal(triangle)));
    if (slot == sweep->rest_count) {
        sweep->rest_count++;
    } else if (rest.depth < sweep->rests[slot].depth ||
               (rest.depth == sweep->rests[slot].depth && squareness <= sweep->rest_squareness[slot])) {
        return true;
    }
    sweep->rests[slot] = rest;
    sweep->rest_squareness[slot] = squareness;
    return true;
}

static void find_rests(Sweep *sweep) {
    StcSurface surface = stc_open_surface(sweep->shape);
    StcBox whole = surface.kind->whole(surface.geometry).box;
    StcRegion region = stc_region_of(&surface, &whole);
    double surface_size = 0;
    for (int k = 0; k < 3; k++) surface_size = stc_max(surface_size, stc_length(region.halves.columns[k]));
    sweep->margin = 5e-5 * stc_min(glms_vec3_max(stc_box_size(&sweep->bounds)) / 2, surface_size);
    sweep->knows_rests = true;
    sweep->reach = sweep->margin + 2 * FLT_EPSILON * stc_sum_of_sizes(sweep->convex.center);
    StcBox box = stc_swept_box(&sweep->bounds, stc_dvec(0, 0, 0), sweep->reach);
    stc_surface_visit_box(sweep->shape, &box, note_rest, sweep);
}

/* The margin, and how far rounding to float32 may have moved the shape or the hit triangle along `normal`. */
static double tolerance_along(const Sweep *sweep, const StcTriangle *triangle, const StcHit *hit, StcDvec normal) {
    double magnitude = hit->fraction * stc_length(sweep->move);
    for (int k = 0; k < 3; k++) {
        double largest = stc_max(fabs(sweep->convex.center.raw[k]), fabsf(sweep->shape->instance.origin.raw[k]));
        for (int i = 0; i < 3; i++) largest = stc_max(largest, fabs(triangle->corners[i].raw[k]));
        magnitude += fabs(normal.raw[k]) * largest;
    }
    return sweep->margin + 4 * FLT_EPSILON * magnitude;
}

static double top_along(const StcTriangle *triangle, StcDvec normal) {
    const StcDvec *corners = triangle->corners;
    return stc_max(stc_max(stc_dot(corners[0], normal), stc_dot(corners[1], normal)), stc_dot(corners[2], normal));
}

/* Whether, from the hit on, the triangle reaches no more than `depth` into the shape along `normal`. */
static bool stays_behind(const Sweep *sweep, const StcTriangle *triangle, const StcHit *hit, StcDvec normal,
                         double depth) {
    double rise = stc_dot(normal, sweep->move), length = stc_length(sweep->move);
    double allowed = depth + tolerance_along(sweep, triangle, hit, normal);
    /* A shape of no thickness is level with a triangle even as it meets that head-on. */
    bool is_head_on = hit->fraction > 0 && stc_dot(hit->normal, normal) < -SAME_FACE;
    if (rise >= 0 && !is_head_on) {
        double bottom = stc_slab_of(&sweep->convex, normal).low + hit->fraction * rise;
        if (top_along(triangle, normal) - bottom <= allowed) return true;
    }
    if (fabs(rise) > SLIDING * length || rise == 0) return false;

    /* The nearest plane that the move runs exactly along. */
    normal = stc_unit_or(stc_add_scaled(normal, sweep->move, -rise / length / length), normal);
    StcSlab slab = stc_slab_of(&sweep->convex, normal);
    /* A shape thin enough to fit in that depth could pass right through. */
    if (fabs(rise) > allowed - depth && slab.high - slab.low <= 2 * allowed - depth) return false;
    return top_along(triangle, normal) - slab.low <= allowed;
}

static bool only_slides_over(Sweep *sweep, const StcTriangle *triangle, const StcHit *hit, StcDvec face_normal) {
    if (!sweep->knows_rests) find_rests(sweep);
    for (uint32_t i = 0; i < sweep->rest_count; i++) {
        const StcContact *rest = &sweep->rests[i];
        if (stays_behind(sweep, triangle, hit, rest->normal, rest->depth)) return true;
        /* Far along a slope, the triangle's own normal is truer than that of the one at the start. */
        double cosine = stc_dot(rest->normal, face_normal);
        if (fabs(cosine) < SAME_FACE) continue;
        if (stays_behind(sweep, triangle, hit, stc_scale(face_normal, copysign(1, cosine)), rest->depth)) return true;
    }
    return false;
}

/* A shape that slowly sinks into a floor gets too deep just as it meets some seam. Then it is the floor that it hits.
 */
static void ignore_seam(const Sweep *sweep, const StcTriangle *triangle, StcDvec face_normal, StcHit *hit) {
    for (uint32_t i = 0; i < sweep->rest_count; i++) {
        const StcContact *rest = &sweep->rests[i];
        double cosine = stc_dot(rest->normal, face_normal);
        uint8_t seams = cosine > 0 ? triangle->inner_edges_front : triangle->inner_edges_back;
        if (!seams || fabs(cosine) < SAME_FACE || stc_dot(rest->normal, sweep->move) >= 0) continue;
        double depth = top_along(triangle, rest->normal) - stc_slab_of(&sweep->convex, rest->normal).low;
        double tilt = 1e-4 * hit->fraction * stc_length(sweep->move);
        if (depth <= rest->depth + tolerance_along(sweep, triangle, hit, rest->normal) + tilt)
            hit->normal = rest->normal;
    }
}

static void sweep_triangle(Sweep *sweep, const StcTriangle *triangle) {
    StcConvex face;
    stc_convex_from_triangle(triangle->corners, &face);
    StcHit hit;
    if (!stc_convex_sweep(&sweep->convex, sweep->move, &face, sweep->search.cutoff, &hit)) return;
    /* Of triangles that are hit at once, one that is hit on its face has the normal of the surface. */
    StcDvec face_normal = stc_triangle_normal(triangle);
    double squareness = fabs(stc_dot(face_normal, hit.normal));
    if (hit.fraction == 0 && sweep->outer_side * stc_dot(face_normal, hit.normal) < -SLIDING) return;
    if (sweep->found && hit.fraction >= sweep->hit.fraction && squareness <= sweep->squareness) return;
    if (only_slides_over(sweep, triangle, &hit, face_normal)) return;
    ignore_seam(sweep, triangle, face_normal, &hit);
    hit.triangle = triangle->number;
    sweep->found = true;
    sweep->hit = hit;
    sweep->squareness = squareness;
    sweep->search.cutoff = hit.fraction;
}

static bool is_tried_sooner(const StcSifting *a, const StcSifting *b) {
    return a->on_face != b->on_face ? a->on_face : a->earliest < b->earliest;
}

/* The likeliest go first, since a hit rules out most of the others. */
static void sweep_waiting(Sweep *sweep) {
    while (sweep->waiting_count > 0) {
        WaitingTriangle *next = sweep->waiting;
        for (uint32_t i = 1; i < sweep->waiting_count; i++) {
            if (is_tried_sooner(&sweep->waiting[i].sifting, &next->sifting)) next = &sweep->waiting[i];
        }
        if (next->sifting.earliest <= sweep->search.cutoff &&
            !(sweep->found && stc_is_yet_to_touch(&sweep->sieve, &next->triangle, sweep->search.cutoff))) {
            sweep_triangle(sweep, &next->triangle);
        }
        *next = sweep->waiting[--sweep->waiting_count];
    }
}

/* A move can enter a solid only by a face that looks against it. */
static bool may_be_entered(const Sweep *sweep, const StcTriangle *triangle) {
    if (sweep->outer_side == 0) return true;
    StcDvec normal = stc_triangle_normal(triangle);
    return sweep->outer_side * stc_dot(normal, sweep->move) < -STC_SLIDING_SLOPE * stc_length(sweep->move) ||
           stc_is_zero(normal);
}

static bool sift_for_later(void *context, const StcTriangle *triangle) {
    Sweep *sweep = context;
    StcSifting sifting;
    if (may_be_entered(sweep, triangle) && stc_sift_triangle(&sweep->sieve, triangle, sweep->search.cutoff, &sifting)) {
        sweep->waiting[sweep->waiting_count++] = (WaitingTriangle){*triangle, sifting};
        if (sweep->waiting_count == MAX_WAITING) sweep_waiting(sweep);
    }
    return ++sweep->sifted_count < MOST_SIFTED;
}

static bool sift_and_sweep(void *context, const StcTriangle *triangle) {
    sift_for_later(context, triangle);
    sweep_waiting(context);
    return true;
}

double stc_first_overlap(const StcSlabs *slabs, StcDvec move, const StcRegion *region, double limit) {
    StcInterval span = {0, limit};
    for (uint32_t i = 0; i < slabs->count && span.first <= span.last; i++) {
        const StcSlab *slab = &slabs->items[i];
        double center = stc_dot(region->center, slab->axis);
        double reach = stc_region_reach(region, slab->axis) + slabs->noise;
        stc_clip_interval(&span, center - reach - slab->high, center + reach - slab->low, stc_dot(move, slab->axis));
    }
    return span.first <= span.last ? span.first : INFINITY;
}

static double rate_by_fraction(StcSurfaceSearch *search, const StcBox *box) {
    const Sweep *sweep = (const Sweep *)search;
    StcRegion region = stc_region_of(search->surface, box);
    return stc_first_overlap(&sweep->slabs, sweep->move, &region, search->cutoff);
}

bool stc_sweep_convex_surface(const StcConvex *convex, const StcBox *bounds, StcDvec move, const StcShape *surface,
                              double limit, StcHit *out) {
    /* Most of it is room that is written before it is read. */
    Sweep sweep;
    sweep.search.cutoff = stc_min(limit, 1);
    sweep.shape = surface;
    sweep.convex = *convex;
    sweep.bounds = *bounds;
    sweep.move = move;
    sweep.outer_side = stc_outer_side(surface);
    sweep.waiting_count = sweep.sifted_count = sweep.rest_count = 0;
    sweep.found = sweep.knows_rests = false;
    stc_begin_sieve(&sweep.sieve, convex, move);
    StcBox box = stc_swept_box(bounds, stc_scale(move, sweep.search.cutoff), 0);
    bool saw_all = stc_surface_visit_box(surface, &box, sift_for_later, &sweep);
    sweep_waiting(&sweep);
    if (!saw_all) {
        StcSurface opened = stc_open_surface(surface);
        stc_find_slabs(convex, &opened, &sweep.slabs);
        sweep.search = (StcSurfaceSearch){&opened, rate_by_fraction, sift_and_sweep, sweep.search.cutoff};
        stc_search_surface(&sweep.search);
    }
    if (sweep.found) *out = sweep.hit;
    return sweep.found;
}

bool stc_sweep_surface(const StcShape *a, const StcPath *path, const StcShape *surface, double limit, StcHit *out) {
    StcConvex convex;
    stc_convex_from_shape(a, path->offset, &convex);
    StcBox box = stc_shape_bounds(a);
    box = stc_box_around(stc_add(stc_widen(box.min), path->offset), stc_add(stc_widen(box.max), path->offset));
    return stc_sweep_convex_surface(&convex, &box, path->move, surface, limit, out);
}
