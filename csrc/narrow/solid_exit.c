/* The way out of a solid surface, for a shape that has sunk in too far for any one triangle to tell.
 *
 * Ways are proposed, and one counts only if the shape is clear at its end. From there it is swept back until it
 * touches, and the plane of that touch proposes a shorter way. */
#include "narrow/cores.h"
#include "narrow/solid_pairs.h"
#include "narrow/surface_inquiry.h"

enum {
    MOST_NUDGES = 8,
    MOST_SHORTCUTS = 8,
    MOST_HULL_POINTS = 40,
    MOST_HALVINGS = 5,
    EVEN_STRIDES = 16,
    MOST_STRIDES = 80
};

typedef struct {
    const StcShape *a, *solid;
    StcBox bounds; /* of `a` */
    double size;
    double hair; /* more than rounding moves it by, and within the tolerance */
    double length;
    StcDvec heading;
    StcDvec parting; /* where it last touches the solid */
    StcDvec normal;  /* there */
} Exit;

static Exit begin_exit(const StcShape *a, const StcShape *solid) {
    Exit exit = {a, solid, stc_finite_bounds(a), .length = INFINITY};
    StcDvec min = stc_widen(exit.bounds.min), max = stc_widen(exit.bounds.max);
    exit.size = stc_length(stc_sub(max, min));
    double magnitude = stc_sum_of_sizes(min) + stc_sum_of_sizes(max) + stc_sum_of_sizes(stc_widen(a->anchor));
    exit.hair = 1e-6 * exit.size + FLT_EPSILON * magnitude + FLT_MIN;
    return exit;
}

static double hair_after(const Exit *exit, double length) { return exit->hair + 4 * FLT_EPSILON * length; }

static StcShape moved_by(const Exit *exit, StcDvec move) {
    StcShape moved;
    stc_shape_translate(exit->a, stc_saturate_vec(move), &moved);
    return moved;
}

/* A convex shape may still graze, as it does a wall that it stands by. */
static bool is_clear_after(const Exit *exit, StcDvec move) {
    StcShape moved = moved_by(exit, move);
    if (!stc_is_bounded_convex(&moved)) return !stc_touch(&moved, exit->solid);
    StcSurfaceContact found;
    return !stc_solid_holder(exit->solid, stc_convex_middle(&moved)) &&
           !(stc_contact_from_outside(&moved, exit->solid, &found) && found.contact.depth > exit->hair);
}

/* Brings the shape back from the end of a way that is clear, and keeps what is left of that if it is the best. */
static bool keep_way(Exit *exit, StcDvec move) {
    double length = stc_length(move);
    StcDvec heading = stc_unit_or(move, stc_dvec(0, 1, 0));
    StcHit hit = {.point = stc_add(exit->parting, move), .normal = heading};
    stc_sweep_from_outside(exit->a, &(StcPath){move, stc_negate(move)}, exit->solid, 1, &hit);
    length *= 1 - hit.fraction;
    if (length >= exit->length) return false;
    exit->length = length;
    exit->heading = heading;
    exit->parting = hit.point;
    exit->normal = hit.normal;
    return true;
}

static bool try_way(Exit *exit, StcDvec heading, double length) {
    StcDvec move = stc_scale(heading, length + 2 * hair_after(exit, length));
    return is_clear_after(exit, move) && keep_way(exit, move);
}

static void take_shortcuts(Exit *exit) {
    for (int i = 0; i < MOST_SHORTCUTS && exit->length < INFINITY; i++) {
        double cosine = stc_dot(exit->heading, exit->normal);
        if (cosine > 1 - 1e-14 || cosine <= 0 || !try_way(exit, exit->normal, exit->length * cosine)) return;
    }
}

/* In strides that are short at first, so as to find room nearby. */
static void march_out(Exit *exit, StcDvec heading, double limit) {
    limit = stc_min(limit, exit->length - 4 * hair_after(exit, exit->length < INFINITY ? exit->length : 0));
    double stride = stc_max(exit->size / 8, limit / 4096), gone = 0;
    for (int i = 0; i < MOST_STRIDES && gone < limit; i++) {
        gone = stc_min(gone + stride, limit);
        if (i >= EVEN_STRIDES) stride *= 1.25;
        StcShape moved = moved_by(exit, stc_scale(heading, gone));
        if (stc_touch(&moved, exit->solid)) continue;
        keep_way(exit, stc_scale(heading, gone));
        return;
    }
}

/* After this along `heading`, the shape is beyond the solid's bounds. */
static double way_past_bounds(const Exit *exit, StcDvec heading) {
    StcSurface surface = stc_open_surface(exit->solid);
    StcBox box = surface.kind->whole(surface.geometry).box;
    StcRegion region = stc_region_of(&surface, &box);
    StcDvec half = stc_scale(stc_sub(stc_widen(exit->bounds.max), stc_widen(exit->bounds.min)), 0.5);
    StcDvec between = stc_sub(region.center, stc_add(stc_widen(exit->bounds.min), half));
    double way = stc_dot(between, heading) + stc_region_reach(&region, heading) + stc_dot(stc_sizes_of(heading), half);
    return stc_max(way, 0) * 1.01 + exit->size / 8 + 8 * exit->hair + 1e-6 * stc_surface_magnitude(&surface);
}

double stc_exit_distance(const StcShape *a, const StcShape *solid, StcDvec heading, double limit) {
    Exit exit = begin_exit(a, solid);
    march_out(&exit, heading, limit);
    return exit.length;
}

static void rise_to_top(Exit *exit, StcDvec heading) {
    StcDvec top = stc_region_normals(&(StcSurface){.basis = stc_widen_basis(exit->solid->instance.basis)}).columns[1];
    double cosine = stc_dot(top, heading);
    top = stc_scale(top, copysign(1, cosine));
    keep_way(exit, stc_scale(heading, way_past_bounds(exit, top) / stc_max(fabs(cosine), 1e-6)));
}

double stc_rise_to_top(const StcShape *a, const StcShape *field, StcDvec heading) {
    Exit exit = begin_exit(a, field);
    rise_to_top(&exit, heading);
    return exit.length;
}

/* The way from a point to the nearest triangle, and a hair through it. */
static StcDvec way_through_nearest(const Exit *exit, StcDvec point) {
    StcSurfaceNearest nearest = stc_find_nearest_triangle(exit->solid, point);
    StcDvec way = stc_sub(nearest.point, point);
    double hair = hair_after(exit, stc_length(way));
    return stc_add_scaled(way, stc_length(way) > hair ? stc_unit_or(way, way) : nearest.outward, 4 * hair);
}

/* Takes the middle out by the nearest way, and then the rest off one face after another. */
static void nudge_out(Exit *exit) {
    StcDvec middle = stc_convex_middle(exit->a), move = {{0, 0, 0}};
    if (stc_solid_holder(exit->solid, middle)) move = way_through_nearest(exit, middle);
    for (int i = 0; i < MOST_NUDGES && !stc_solid_holder(exit->solid, stc_add(middle, move)); i++) {
        StcShape moved = moved_by(exit, move);
        StcSurfaceContact found;
        if (!stc_contact_from_outside(&moved, exit->solid, &found) || found.contact.depth <= exit->hair) {
            keep_way(exit, move);
            return;
        }
        bool leads_in = stc_dot(found.contact.normal, found.outward_b) < 0;
        double depth = found.contact.depth + 2 * hair_after(exit, stc_length(move));
        move = stc_add_scaled(move, leads_in ? found.outward_b : found.contact.normal, depth);
    }
}

typedef struct {
    StcConvex shape;
    StcDvec outward, corner;
    double level;
    bool found;
} CornerBeyond;

static bool note_corner_beyond(void *context, const StcTriangle *triangle) {
    CornerBeyond *beyond = context;
    StcConvex face;
    stc_convex_from_triangle(triangle->corners, &face);
    StcDvec corner = stc_convex_support(&face, beyond->outward);
    if (stc_dot(corner, beyond->outward) <= beyond->level || !stc_convex_touch(&beyond->shape, &face)) return true;
    beyond->level = stc_dot(corner, beyond->outward);
    beyond->corner = corner;
    beyond->found = true;
    return true;
}

/* No way out of the hull of some of a convex solid's points is longer than the shortest out of all of it. So the hull
 * grows by whatever is still in the way, and its first way that is clear is the shortest. */
static void outgrow_hull(Exit *exit, StcDvec held) {
    StcDvec points[MOST_HULL_POINTS] = {{{0, 0, 0}}};
    StcConvex own, hull = {.kind = STC_CORE_POINTS, .center = held, .cloud = {points, 1}};
    stc_convex_from_shape(exit->a, stc_dvec(0, 0, 0), &own);
    while (hull.cloud.count < MOST_HULL_POINTS) {
        StcContact way;
        stc_convex_measure_contact(&own, &hull, &way);
        if (way.depth >= exit->length - 2 * exit->hair) return;
        CornerBeyond beyond = {own, way.normal, .level = stc_dot(stc_convex_support(&hull, way.normal), way.normal)};
        beyond.shape.center = stc_add_scaled(own.center, way.normal, way.depth + exit->hair);
        StcBox box = stc_convex_bounds(&beyond.shape);
        stc_surface_visit_box(exit->solid, &box, note_corner_beyond, &beyond);
        if (!beyond.found) {
            if (!stc_solid_holder(exit->solid, beyond.corner = beyond.shape.center)) {
                try_way(exit, way.normal, way.depth);
                return;
            }
            for (int share = MOST_HALVINGS; share >= 0; share--) {
                StcDvec further = stc_add_scaled(beyond.shape.center, way.normal, exit->length / (1 << share));
                if (!stc_solid_holder(exit->solid, further)) break;
                beyond.corner = further;
            }
        }
        points[hull.cloud.count] = stc_sub(beyond.corner, held);
        hull.reach = stc_max(hull.reach, stc_sum_of_sizes(points[hull.cloud.count++]));
    }
}

static void leave_bounded_solid(Exit *exit, StcDvec held) {
    bool is_convex = stc_is_bounded_convex(exit->a);
    if (is_convex) nudge_out(exit);
    bool is_nudged = exit->length < INFINITY;
    take_shortcuts(exit);
    if (is_nudged && exit->a->type == STC_SPHERE && stc_dot(exit->heading, exit->normal) > 1 - 1e-9) return;
    StcSurface surface = stc_open_surface(exit->solid);
    StcBasis axes = stc_region_normals(&surface);
    /* Up comes first, and so wins a tie. */
    for (int i = 0; i < 7 - is_nudged; i++) {
        StcDvec heading = i < 6 ? stc_scale(axes.columns[(i + 1) % 3], i < 3 ? 1 : -1)
                                : stc_unit_or(way_through_nearest(exit, held), axes.columns[1]);
        if (is_nudged) {
            try_way(exit, heading, exit->length - 6 * hair_after(exit, exit->length));
        } else {
            march_out(exit, heading, way_past_bounds(exit, heading));
        }
    }
    take_shortcuts(exit);
    if (is_convex && exit->length < INFINITY) outgrow_hull(exit, held);
}

StcSurfaceContact stc_find_way_out(const StcShape *a, const StcShape *solid, StcDvec held) {
    Exit exit = begin_exit(a, solid);
    exit.parting = held;
    if (stc_is_bottomless(solid) && !stc_is_bottomless(a)) {
        rise_to_top(&exit, stc_field_up(solid));
        /* What still shows leaves a slope as it did while less deep. */
        StcShape top = *solid;
        top.instance.solid = false;
        if (stc_touch_surface(a, &top)) take_shortcuts(&exit);
    } else {
        leave_bounded_solid(&exit, held);
    }
    StcContact contact = {0, held, stc_dvec(0, 1, 0)};
    if (exit.length < INFINITY) {
        /* Adding zero turns -0 into 0. */
        contact = (StcContact){exit.length, stc_add_scaled(exit.parting, exit.heading, -exit.length / 2),
                               stc_add(exit.heading, stc_dvec(0, 0, 0))};
    }
    uint32_t holder = solid->type == STC_GRID ? stc_solid_holder(solid, held) : 0;
    StcTrianglePair triangles = {stc_triangle_near(a, held), holder ? holder : stc_triangle_near(solid, exit.parting)};
    return (StcSurfaceContact){.contact = contact, .triangles = triangles};
}
