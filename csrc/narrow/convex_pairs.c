/* Touch, contact and gap of two convex sets. Their radii only shift the cores' distance. */
#include "narrow/cores.h"

/* Nearer to grazing than this share of their size, two ways to measure a pair may disagree. */
#define DOUBT 1e-6

static bool cores_touch(const StcCores *cores) {
    if (stc_are_bare_polytopes(cores)) return stc_axes_overlap(cores);
    double reach = cores->radius + STC_NOISE * (cores->size + cores->radius);
    StcNearest nearest;
    return stc_find_nearest(cores, (StcWanted){.limit = reach, .enough = reach}, &nearest) &&
           nearest.clearance <= reach;
}

/* At right angles to both, which is the way out for points and segments that meet. */
static StcDvec across_segments(const StcCores *cores) {
    if (cores->b->kind == STC_CORE_POINT) return stc_dvec(0, 1, 0);
    StcDvec axis = cores->b->rod.axis;
    if (cores->a->kind == STC_CORE_SEGMENT) {
        StcDvec across = stc_cross(cores->a->rod.axis, axis);
        if (stc_sum_of_sizes(across) > STC_RESOLUTION) return stc_scale(across, 1 / stc_length(across));
    }
    return stc_unit_perpendicular(axis);
}

static bool plainly_apart(const StcCores *cores, const StcNearest *nearest) {
    return nearest && nearest->clearance > STC_RESOLUTION * cores->size;
}

StcExit stc_find_exit(const StcCores *cores, const StcNearest *nearest) {
    if (plainly_apart(cores, nearest)) return (StcExit){-nearest->clearance, nearest->normal};
    if (cores->b->kind <= STC_CORE_SEGMENT) return (StcExit){0, across_segments(cores)};
    return stc_has_few_axes(cores) ? stc_axes_exit(cores) : stc_epa_exit(cores);
}

static StcParting parting_at(StcDvec on_b, StcExit exit) {
    return (StcParting){stc_add_scaled(on_b, exit.normal, -exit.depth), on_b};
}

StcParting stc_find_parting(const StcCores *cores, StcExit exit, const StcNearest *nearest) {
    StcDvec middle;
    if (stc_patch_middle(cores, exit.normal, &middle)) return parting_at(middle, exit);
    if (nearest && exit.depth <= 0) return (StcParting){nearest->on_a, nearest->on_b};
    /* An exit found on the axes is exact, so a lone corner must be where the two part. */
    if (stc_has_few_axes(cores)) {
        if (stc_ends_in_a_point(cores->b, exit.normal))
            return parting_at(stc_core_support(cores->b, exit.normal), exit);
        if (stc_ends_in_a_point(cores->a, exit.normal)) {
            StcDvec corner = stc_add(cores->offset, stc_core_support(cores->a, stc_negate(exit.normal)));
            return parting_at(stc_add_scaled(corner, exit.normal, exit.depth), exit);
        }
    }
    StcCores parted = stc_moved_cores(cores, exit.normal, exit.depth);
    StcNearest last;
    stc_find_nearest(&parted, STC_EXACTLY, &last);
    return (StcParting){stc_add_scaled(last.on_a, exit.normal, -exit.depth), last.on_b};
}

/* Along a needle that dwarfs the other shape, rounding can carry their shared point far from that one. */
static StcDvec keep_by_dwarf(const StcCores *cores, StcDvec point) {
    double size_a = cores->a->reach + cores->a->radius, size_b = cores->b->reach + cores->b->radius;
    bool dwarfed = stc_min(size_a, size_b) < DOUBT * stc_max(size_a, size_b);
    const StcConvex *dwarf = size_a < size_b ? cores->a : cores->b;
    for (int k = 0; k < 3 && dwarfed; k++) {
        StcDvec axis = stc_dvec(k == 0, k == 1, k == 2);
        point.raw[k] = stc_clamp(point.raw[k], stc_convex_support(dwarf, stc_negate(axis)).raw[k],
                                 stc_convex_support(dwarf, axis).raw[k]);
    }
    return point;
}

static void measure_contact(const StcCores *cores, StcContact *out) {
    StcNearest found;
    const StcNearest *nearest = stc_nearest_if_useful(cores, &found);
    StcExit exit = stc_find_exit(cores, nearest);
    StcDvec on_b = stc_find_parting(cores, exit, nearest).on_b;
    out->depth = stc_max(exit.depth + cores->radius, 0);
    StcDvec middle = stc_add_scaled(on_b, exit.normal, cores->b->radius - out->depth / 2);
    out->point = keep_by_dwarf(cores, stc_add(cores->b->center, middle));
    out->normal = cores->swapped ? stc_negate(exit.normal) : exit.normal;
}

static bool set_gap(const StcCores *cores, const StcNearest *nearest, bool touching, double limit, StcGap *out) {
    StcDvec on_a = stc_add(cores->b->center, nearest->on_a), on_b = stc_add(cores->b->center, nearest->on_b);
    if (touching) {
        double share = cores->radius > 0 ? cores->b->radius / cores->radius : 0;
        StcDvec shared = keep_by_dwarf(cores, stc_add_scaled(on_b, stc_sub(on_a, on_b), share));
        *out = (StcGap){0, shared, shared};
        return true;
    }
    double distance = stc_max(nearest->distance - cores->radius, DBL_MIN);
    if (distance > limit) return false;
    StcDvec way = stc_unit_or(stc_sub(nearest->on_a, nearest->on_b), nearest->normal);
    *out =
        (StcGap){distance, stc_add_scaled(on_a, way, -cores->a->radius), stc_add_scaled(on_b, way, cores->b->radius)};
    if (cores->swapped) stc_flip_gap(out);
    return true;
}

bool stc_convex_touch(const StcConvex *a, const StcConvex *b) {
    StcCores cores = stc_order_cores(a, b);
    return cores_touch(&cores);
}

bool stc_convex_contact(const StcConvex *a, const StcConvex *b, StcContact *out) {
    StcCores cores = stc_order_cores(a, b);
    if (!cores_touch(&cores)) return false;
    measure_contact(&cores, out);
    return true;
}

bool stc_convex_gap(const StcConvex *a, const StcConvex *b, double limit, StcGap *out) {
    StcCores cores = stc_order_cores(a, b);
    double doubtful = cores.radius + DOUBT * (cores.size + cores.radius);
    StcNearest nearest;
    if (!stc_find_nearest(&cores, (StcWanted){.limit = doubtful + limit}, &nearest)) return false;
    return set_gap(&cores, &nearest, nearest.clearance <= doubtful && cores_touch(&cores), limit, out);
}

void stc_convex_measure_contact(const StcConvex *a, const StcConvex *b, StcContact *out) {
    StcCores cores = stc_order_cores(a, b);
    measure_contact(&cores, out);
}

bool stc_convex_measure_gap(const StcConvex *a, const StcConvex *b, bool touching, double limit, StcGap *out) {
    StcCores cores = stc_order_cores(a, b);
    StcNearest nearest;
    return stc_find_nearest(&cores, STC_EXACTLY, &nearest) && set_gap(&cores, &nearest, touching, limit, out);
}
