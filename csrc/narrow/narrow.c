/* Sends a pair of shapes to its test. A bounded convex type needs no entry here: it falls to convex.h. */
#include "narrow/narrow.h"

#include "narrow/box_pairs.h"
#include "narrow/plane_pairs.h"
#include "narrow/primitives.h"
#include "narrow/surface_pairs.h"

/* How many pairs ahead a batch asks for shapes, which lie scattered in memory. */
#define LOOKAHEAD 8

typedef bool Test(const StcShape *a, const StcShape *b);
typedef void Batch(const StcShapePair *pairs, uint32_t count, bool *touching);

static const StcDvec unmoved = {{0, 0, 0}};

STC_INLINE void prefetch_shape(const StcShape *shape) {
    STC_PREFETCH(shape);
    STC_PREFETCH((const char *)shape + sizeof(StcObb));
}

STC_INLINE void test_each(Test *test, const StcShapePair *pairs, uint32_t count, bool *touching) {
    for (uint32_t i = 0; i < count; i++) {
        const StcShapePair *ahead = &pairs[stc_minu(i + LOOKAHEAD, count - 1)];
        prefetch_shape(ahead->a);
        prefetch_shape(ahead->b);
        touching[i] = test(pairs[i].a, pairs[i].b);
    }
}

#define DEFINE_BATCH(name, test)                                                                                       \
    static void name(const StcShapePair *pairs, uint32_t count, bool *touching) {                                      \
        test_each(test, pairs, count, touching);                                                                       \
    }

DEFINE_BATCH(batch_of_spheres, stc_spheres_touch)
DEFINE_BATCH(batch_of_sphere_aabb, stc_sphere_aabb_touch)
DEFINE_BATCH(batch_of_sphere_obb, stc_sphere_obb_touch)
DEFINE_BATCH(batch_of_aabbs, stc_aabbs_touch)
DEFINE_BATCH(batch_of_aabb_obb, stc_aabb_obb_touch)
DEFINE_BATCH(batch_of_obbs, stc_obbs_touch)

/* Indexed by the lower type, then the higher. */
static const struct {
    Test *test;
    Batch *batch;
} special_tests[STC_FIRST_SCRIPT_TYPE][STC_FIRST_SCRIPT_TYPE] = {
    [STC_SPHERE][STC_SPHERE] = {stc_spheres_touch, batch_of_spheres},
    [STC_SPHERE][STC_AABB] = {stc_sphere_aabb_touch, batch_of_sphere_aabb},
    [STC_SPHERE][STC_OBB] = {stc_sphere_obb_touch, batch_of_sphere_obb},
    [STC_AABB][STC_AABB] = {stc_aabbs_touch, batch_of_aabbs},
    [STC_AABB][STC_OBB] = {stc_aabb_obb_touch, batch_of_aabb_obb},
    [STC_OBB][STC_OBB] = {stc_obbs_touch, batch_of_obbs},
};

/* The less convex of two shapes is asked about second. */
static int rank_of(const StcShape *shape) { return stc_is_surface(shape) ? 2 : shape->type == STC_PLANE; }

bool stc_convex_shapes_touch(const StcShape *a, const StcShape *b) {
    StcConvex first, second;
    stc_convex_from_shape(a, unmoved, &first);
    stc_convex_from_shape(b, unmoved, &second);
    return stc_convex_touch(&first, &second);
}

static bool ranked_touch(const StcShape *a, const StcShape *b) {
    if (stc_is_surface(b)) return stc_touch_surface(a, b);
    if (b->type != STC_PLANE) return stc_convex_shapes_touch(a, b);
    StcContact contact;
    if (a->type == STC_PLANE) return stc_planes_contact(&a->plane, &b->plane, &contact);
    StcConvex convex;
    stc_convex_from_shape(a, unmoved, &convex);
    return stc_convex_plane_touch(&convex, &b->plane);
}

static Test *special_test_for(const StcShape *a, const StcShape *b) {
    return special_tests[stc_minu(a->type, b->type)][stc_maxu(a->type, b->type)].test;
}

bool stc_touch(const StcShape *a, const StcShape *b) {
    Test *special = special_test_for(a, b);
    if (special) return a->type <= b->type ? special(a, b) : special(b, a);
    return rank_of(a) <= rank_of(b) ? ranked_touch(a, b) : ranked_touch(b, a);
}

void stc_touch_batch(const StcShapePair *pairs, uint32_t count, bool *touching) {
    if (count == 0) return;
    Batch *special = special_tests[pairs->a->type][pairs->b->type].batch;
    if (special) {
        special(pairs, count, touching);
    } else {
        test_each(stc_touch, pairs, count, touching);
    }
}

static bool ranked_contact(const StcShape *a, const StcShape *b, StcContact *out) {
    if (stc_is_surface(b)) return stc_contact_surface(a, b, out);
    if (a->type == STC_PLANE) return stc_planes_contact(&a->plane, &b->plane, out);
    bool special = special_test_for(a, b) != NULL;
    if (special && !stc_touch(a, b)) return false;
    StcConvex first, second;
    stc_convex_from_shape(a, unmoved, &first);
    if (b->type == STC_PLANE) return stc_convex_plane_contact(&first, &b->plane, out);
    stc_convex_from_shape(b, unmoved, &second);
    if (!special) return stc_convex_contact(&first, &second, out);
    stc_convex_measure_contact(&first, &second, out);
    return true;
}

bool stc_contact(const StcShape *a, const StcShape *b, StcContact *out) {
    if (rank_of(a) <= rank_of(b)) return ranked_contact(a, b, out);
    if (!ranked_contact(b, a, out)) return false;
    stc_flip_contact(out);
    return true;
}

static bool ranked_gap(const StcShape *a, const StcShape *b, double limit, StcGap *out) {
    if (stc_is_surface(b)) return stc_gap_surface(a, b, limit, out);
    if (a->type == STC_PLANE) return stc_planes_gap(&a->plane, &b->plane, limit, out);
    StcConvex first, second;
    stc_convex_from_shape(a, unmoved, &first);
    if (b->type == STC_PLANE) return stc_convex_plane_gap(&first, &b->plane, limit, out);
    stc_convex_from_shape(b, unmoved, &second);
    if (!special_test_for(a, b)) return stc_convex_gap(&first, &second, limit, out);
    return stc_convex_measure_gap(&first, &second, stc_touch(a, b), limit, out);
}

bool stc_gap(const StcShape *a, const StcShape *b, double limit, StcGap *out) {
    if (rank_of(a) <= rank_of(b)) return ranked_gap(a, b, limit, out);
    if (!ranked_gap(b, a, limit, out)) return false;
    stc_flip_gap(out);
    return true;
}

bool stc_sweep(const StcShape *a, const StcPath *path, const StcShape *b, double limit, StcHit *out) {
    if (stc_is_surface(b)) return stc_sweep_surface(a, path, b, limit, out);
    StcConvex mover, obstacle;
    stc_convex_from_shape(a, path->offset, &mover);
    if (b->type == STC_PLANE) return stc_convex_plane_sweep(&mover, path->move, &b->plane, limit, out);
    stc_convex_from_shape(b, unmoved, &obstacle);
    return stc_convex_sweep(&mover, path->move, &obstacle, limit, out);
}
