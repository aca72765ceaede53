/* Sends a pair of shapes to its test. A bounded convex type needs no entry here: it falls to convex.h. */
#include "narrow/narrow.h"

#include "narrow/cores.h"
#include "narrow/plane_pairs.h"
#include "narrow/primitives.h"
#include "narrow/shortcuts.h"
#include "narrow/solid_pairs.h"
#include "shape/back_off.h"

#include <stddef.h>

/* How far off the surface the point of a sweep may come out, as a share of the way to it. */
#define SWEEP_ERROR 1e-9

static const StcDvec unmoved = {{0, 0, 0}};

/* The less convex of two shapes is asked about second. */
static int rank_of(const StcShape *shape) { return stc_is_surface(shape) ? 2 : shape->type == STC_PLANE; }

static bool has_own_test(const StcShape *a, const StcShape *b) {
    return stc_touch_tests[stc_minu(a->type, b->type)][stc_maxu(a->type, b->type)].one != NULL;
}

static bool has_solid_surface(const StcShape *a, const StcShape *b) {
    return stc_is_solid_surface(a) || stc_is_solid_surface(b);
}

static bool ranked_touch(const StcShape *a, const StcShape *b) {
    if (stc_is_surface(b)) return has_solid_surface(a, b) ? stc_touch_solid(a, b) : stc_touch_surface(a, b);
    StcContact contact;
    if (a->type == STC_PLANE) return stc_planes_contact(&a->plane, &b->plane, &contact);
    StcConvex first, second;
    stc_convex_from_shape(a, unmoved, &first);
    if (b->type == STC_PLANE) return stc_convex_plane_touch(&first, &b->plane);
    stc_convex_from_shape(b, unmoved, &second);
    return stc_convex_touch(&first, &second);
}

bool stc_touch(const StcShape *a, const StcShape *b) {
    const StcShape *low = a->type <= b->type ? a : b, *high = a->type <= b->type ? b : a;
    if (has_own_test(low, high)) return stc_touch_tests[low->type][high->type].one(low, high);
    return rank_of(a) <= rank_of(b) ? ranked_touch(a, b) : ranked_touch(b, a);
}

void stc_touch_batch(const StcShapePair *pairs, uint32_t count, bool *touching) {
    if (count > 0 && has_own_test(pairs->a, pairs->b)) {
        stc_touch_tests[pairs->a->type][pairs->b->type].many(pairs, count, touching);
        return;
    }
    for (uint32_t i = 0; i < count; i++) touching[i] = stc_touch(pairs[i].a, pairs[i].b);
}

bool stc_contact_and_triangles(const StcShape *a, const StcShape *b, StcContact *out, StcTrianglePair *triangles) {
    *triangles = (StcTrianglePair){0, 0};
    if (!stc_is_surface(a) && !stc_is_surface(b)) return stc_contact(a, b, out);
    bool turned = !stc_is_surface(b);
    StcSurfaceContact found;
    if (!(has_solid_surface(a, b) ? stc_contact_solid : stc_contact_surface)(turned ? b : a, turned ? a : b, &found))
        return false;
    if (turned) stc_flip_surface_contact(&found);
    *out = found.contact;
    *triangles = found.triangles;
    return true;
}

uint32_t stc_triangle_near(const StcShape *shape, StcDvec point) {
    if (!stc_is_surface(shape)) return 0;
    uint32_t holder = shape->type == STC_GRID ? stc_solid_holder(shape, point) : 0;
    return holder ? holder : stc_find_nearest_triangle(shape, point).number;
}

static bool ranked_contact(const StcShape *a, const StcShape *b, StcContact *out) {
    if (stc_is_surface(b)) return stc_contact_and_triangles(a, b, out, &(StcTrianglePair){0, 0});
    if (a->type == STC_PLANE) return stc_planes_contact(&a->plane, &b->plane, out);
    bool special = has_own_test(a, b);
    if (special && !stc_touch(a, b)) return false;
    StcConvex first, second;
    stc_convex_from_shape(a, unmoved, &first);
    if (b->type == STC_PLANE) return stc_convex_plane_contact(&first, &b->plane, out);
    stc_convex_from_shape(b, unmoved, &second);
    if (!special) return stc_convex_contact(&first, &second, out);
    stc_convex_measure_contact(&first, &second, out);
    return true;
}

static bool has_hull(const StcShape *a, const StcShape *b) { return a->type == STC_HULL || b->type == STC_HULL; }

/* The shortcuts get a pair in one order whichever way it is asked about, and so round alike. */
static bool is_turned_round(const StcShape *a, const StcShape *b) {
    return stc_comes_before(stc_widen(b->anchor), stc_widen(a->anchor));
}

static StcVerdict contact_by_shortcut(const StcShape *a, const StcShape *b, StcContact *out) {
    bool boxes = a->type == STC_OBB && b->type == STC_OBB;
    if (!boxes && !has_hull(a, b)) return STC_UNDECIDED;
    bool turned = is_turned_round(a, b);
    const StcShape *both[2] = {a, b}, *first = both[turned], *second = both[!turned];
    StcVerdict verdict =
        boxes ? stc_box_contact(&first->obb, &second->obb, out) : stc_polytope_contact(first, second, out);
    /* Adding zero turns -0 into 0. */
    if (verdict == STC_MEETS) out->normal = stc_add_scaled(unmoved, out->normal, 1 - 2 * (int)turned);
    return verdict;
}

static StcVerdict gap_by_shortcut(const StcShape *a, const StcShape *b, double limit, StcGap *out) {
    if (!has_hull(a, b)) return STC_UNDECIDED;
    bool turned = is_turned_round(a, b);
    const StcShape *both[2] = {a, b};
    StcVerdict verdict = stc_polytope_gap(both[turned], both[!turned], limit, out);
    if (verdict == STC_MEETS && turned) stc_flip_gap(out);
    return verdict;
}

bool stc_contact(const StcShape *a, const StcShape *b, StcContact *out) {
    StcVerdict verdict = contact_by_shortcut(a, b, out);
    if (verdict != STC_UNDECIDED) return verdict == STC_MEETS;
    if (rank_of(a) <= rank_of(b)) return ranked_contact(a, b, out);
    if (!ranked_contact(b, a, out)) return false;
    stc_flip_contact(out);
    return true;
}

static bool ranked_gap(const StcShape *a, const StcShape *b, double limit, StcGap *out) {
    if (stc_is_surface(b)) return (has_solid_surface(a, b) ? stc_gap_solid : stc_gap_surface)(a, b, limit, out);
    if (a->type == STC_PLANE) return stc_planes_gap(&a->plane, &b->plane, limit, out);
    StcConvex first, second;
    stc_convex_from_shape(a, unmoved, &first);
    if (b->type == STC_PLANE) return stc_convex_plane_gap(&first, &b->plane, limit, out);
    stc_convex_from_shape(b, unmoved, &second);
    if (!has_own_test(a, b)) return stc_convex_gap(&first, &second, limit, out);
    return stc_convex_measure_gap(&first, &second, stc_touch(a, b), limit, out);
}

bool stc_gap(const StcShape *a, const StcShape *b, double limit, StcGap *out) {
    StcVerdict verdict = gap_by_shortcut(a, b, limit, out);
    if (verdict != STC_UNDECIDED) return verdict == STC_MEETS;
    if (rank_of(a) <= rank_of(b)) return ranked_gap(a, b, limit, out);
    if (!ranked_gap(b, a, limit, out)) return false;
    stc_flip_gap(out);
    return true;
}

static bool sweep_convex(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out) {
    if (stc_is_surface(b)) return stc_sweep_surface(a, path, b, limit, out);
    StcConvex mover, obstacle;
    stc_convex_from_shape(a, path->offset, &mover);
    if (b->type == STC_PLANE) return stc_convex_plane_sweep(&mover, path->move, &b->plane, limit, out);
    stc_convex_from_shape(b, unmoved, &obstacle);
    return stc_convex_sweep(&mover, path->move, &obstacle, limit, out);
}

/* For an `a` that is no plane, unless `b` is one too, and that is convex if `b` is. */
static bool ranked_sweep(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out) {
    if (has_solid_surface(a, b)) return stc_sweep_solid(a, path, b, limit, out);
    if (stc_is_bounded_convex(a)) return sweep_convex(a, path, b, limit, out);
    if (stc_is_surface(a)) return stc_sweep_moving_surface(a, path, b, limit, out);
    return stc_planes_sweep(&a->plane, path, &b->plane, limit, out);
}

/* Lets `b` come to `a` instead. */
static bool sweep_backwards(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out) {
    StcPath backwards = {stc_negate(path->offset), stc_negate(path->move)};
    if (!ranked_sweep(b, &backwards, a, limit, out)) return false;
    out->point = stc_add_scaled(stc_add(out->point, path->offset), path->move, out->fraction);
    out->normal = stc_negate(out->normal);
    /* If the two overlap from the start, that point of `a` need not be one of `b`. */
    StcShape point = {STC_SPHERE, .sphere = {stc_saturate_vec(out->point), 0}};
    StcGap gap;
    if (out->fraction == 0 && stc_gap(&point, b, INFINITY, &gap)) out->point = gap.on_b;
    return true;
}

bool stc_sweep(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out) {
    bool backwards =
        !stc_is_bounded_convex(a) && (stc_is_bounded_convex(b) || (a->type == STC_PLANE && stc_is_surface(b)));
    if (!(backwards ? sweep_backwards : ranked_sweep)(a, path, b, limit, out)) return false;
    if (!stc_is_surface(b)) out->triangle = 0;
    StcDvec start = stc_add(stc_widen(a->anchor), path->offset);
    double way = stc_sum_of_sizes(stc_sub(out->point, start)) + out->fraction * stc_sum_of_sizes(path->move);
    out->point = stc_back_off(b, out->point, out->normal, SWEEP_ERROR * way);
    return true;
}
