#include "narrow/primitives.h"

#include "narrow/cores.h"
#include "narrow/quads.h"

/* How many pairs ahead a batch asks for shapes, which lie scattered in memory. */
#define LOOKAHEAD 12

typedef bool Test(const StcShape *a, const StcShape *b);
typedef StcVerdicts QuadTest(const StcShape *const a[4], const StcShape *const b[4]);

/* In doubles, sums and squares of float32 numbers are exact. */
STC_INLINE bool spheres(const StcShape *a, const StcShape *b) {
    double reach = (double)a->sphere.radius + b->sphere.radius;
    return stc_length_sq(stc_sub(stc_widen(a->sphere.center), stc_widen(b->sphere.center))) <= reach * reach;
}

/* max(x, 0), in a form that no compiler turns into a branch, which would be mispredicted half the time. */
STC_INLINE double positive_part(double x) { return (x + fabs(x)) * 0.5; }

STC_INLINE bool sphere_aabb(const StcShape *a, const StcShape *b) {
    StcDvec below = stc_sub(stc_widen(b->aabb.min), stc_widen(a->sphere.center));
    StcDvec above = stc_sub(stc_widen(a->sphere.center), stc_widen(b->aabb.max)), excess;
    for (int k = 0; k < 3; k++) excess.raw[k] = positive_part(stc_max(below.raw[k], above.raw[k]));
    return stc_length_sq(excess) <= (double)a->sphere.radius * a->sphere.radius;
}

static bool sphere_obb(const StcShape *a, const StcShape *b) {
    StcDvec offset = stc_sub(stc_widen(a->sphere.center), stc_widen(b->obb.center)), excess;
    for (int k = 0; k < 3; k++) {
        double along = stc_dot(offset, stc_widen(b->obb.axes[k]));
        excess.raw[k] = positive_part(fabs(along) - b->obb.half_extents.raw[k]);
    }
    return stc_length_sq(excess) <= (double)a->sphere.radius * a->sphere.radius;
}

/* With the axis and the allowance for rounding that convex.h would take. */
static bool sphere_capsule(const StcShape *a, const StcShape *b) {
    StcDvec offset = stc_sub(stc_widen(a->sphere.center), stc_widen(b->rod.center));
    StcDvec axis = stc_polish_unit(stc_widen(b->rod.axis));
    double half = b->rod.half_length, radius = (double)a->sphere.radius + b->rod.radius;
    double along = stc_max(stc_min(stc_dot(offset, axis), half), -half);
    return stc_length(stc_sub(offset, stc_scale(axis, along))) <= radius + STC_NOISE * (half + 1e-40 + radius);
}

STC_INLINE bool aabbs(const StcShape *a, const StcShape *b) { return stc_boxes_overlap(&a->aabb, &b->aabb); }

static bool boxes_in_doubles(const StcShape *a, const StcShape *b) {
    StcConvex first, second;
    stc_convex_from_shape(a, stc_dvec(0, 0, 0), &first);
    stc_convex_from_shape(b, stc_dvec(0, 0, 0), &second);
    return stc_convex_touch(&first, &second);
}

/* `size` is that of the type's struct. */
STC_INLINE void prefetch(const StcShape *shape, size_t size) {
    STC_PREFETCH(&shape->obb);
    STC_PREFETCH((const char *)&shape->obb + size - 1);
}

STC_INLINE void one_by_one(Test *test, const StcShapePair *pairs, uint32_t count, bool *touching) {
    for (uint32_t i = 0; i < count; i++) {
        const StcShapePair *ahead = &pairs[stc_minu(i + LOOKAHEAD, count - 1)];
        prefetch(ahead->a, sizeof(StcBox));
        prefetch(ahead->b, sizeof(StcBox));
        touching[i] = test(pairs[i].a, pairs[i].b);
    }
}

STC_INLINE void test_four(QuadTest *quad, Test *exact, const StcShapePair pairs[4], bool touching[4]) {
    const StcShape *a[4] = {pairs[0].a, pairs[1].a, pairs[2].a, pairs[3].a};
    const StcShape *b[4] = {pairs[0].b, pairs[1].b, pairs[2].b, pairs[3].b};
    StcVerdicts verdicts = quad(a, b);
    for (int i = 0; i < 4; i++) touching[i] = verdicts.touching >> i & 1;
    for (uint32_t open = ~(verdicts.touching | verdicts.apart) & 15; STC_UNLIKELY(open); open &= open - 1) {
        uint32_t i = stc_lowest_bit(open);
        touching[i] = exact(pairs[i].a, pairs[i].b);
    }
}

STC_INLINE void four_by_four(QuadTest *quad, Test *exact, size_t size_a, size_t size_b, const StcShapePair *pairs,
                             uint32_t count, bool *touching) {
    uint32_t done = 0;
    for (; count - done >= 4; done += 4) {
        const StcShapePair *ahead = &pairs[stc_minu(done + LOOKAHEAD, count - 4)];
        for (int i = 0; i < 4; i++) {
            prefetch(ahead[i].a, size_a);
            prefetch(ahead[i].b, size_b);
        }
        test_four(quad, exact, pairs + done, touching + done);
    }
    if (done > 0 && done < count) {
        test_four(quad, exact, pairs + count - 4, touching + count - 4);
        return;
    }
    for (; done < count; done++) touching[done] = stc_touch(pairs[done].a, pairs[done].b);
}

/* Even with three lanes wasted, this is several times as fast as doubles. */
STC_INLINE bool lone_boxes(QuadTest *quad, const StcShape *a, const StcShape *b) {
    StcVerdicts verdicts = quad((const StcShape *const[]){a, a, a, a}, (const StcShape *const[]){b, b, b, b});
    return verdicts.touching | verdicts.apart ? verdicts.touching != 0 : boxes_in_doubles(a, b);
}

static bool aabb_obb(const StcShape *a, const StcShape *b) { return lone_boxes(stc_quad_aabb_obb, a, b); }
static bool obbs(const StcShape *a, const StcShape *b) { return lone_boxes(stc_quad_obbs, a, b); }

static void many_spheres(const StcShapePair *pairs, uint32_t count, bool *touching) {
    four_by_four(stc_quad_spheres, spheres, sizeof(StcSphere), sizeof(StcSphere), pairs, count, touching);
}

static void many_sphere_aabb(const StcShapePair *pairs, uint32_t count, bool *touching) {
    one_by_one(sphere_aabb, pairs, count, touching);
}

static void many_sphere_obb(const StcShapePair *pairs, uint32_t count, bool *touching) {
    four_by_four(stc_quad_sphere_obb, sphere_obb, sizeof(StcSphere), sizeof(StcObb), pairs, count, touching);
}

static void many_sphere_capsule(const StcShapePair *pairs, uint32_t count, bool *touching) {
    one_by_one(sphere_capsule, pairs, count, touching);
}

static void many_aabbs(const StcShapePair *pairs, uint32_t count, bool *touching) {
    one_by_one(aabbs, pairs, count, touching);
}

static void many_aabb_obb(const StcShapePair *pairs, uint32_t count, bool *touching) {
    four_by_four(stc_quad_aabb_obb, boxes_in_doubles, sizeof(StcBox), sizeof(StcObb), pairs, count, touching);
}

static void many_obbs(const StcShapePair *pairs, uint32_t count, bool *touching) {
    four_by_four(stc_quad_obbs, boxes_in_doubles, sizeof(StcObb), sizeof(StcObb), pairs, count, touching);
}

const StcTouchTest stc_touch_tests[STC_FIRST_SCRIPT_TYPE][STC_FIRST_SCRIPT_TYPE] = {
    [STC_SPHERE][STC_SPHERE] = {spheres, many_spheres},
    [STC_SPHERE][STC_AABB] = {sphere_aabb, many_sphere_aabb},
    [STC_SPHERE][STC_OBB] = {sphere_obb, many_sphere_obb},
    [STC_AABB][STC_AABB] = {aabbs, many_aabbs},
    [STC_AABB][STC_OBB] = {aabb_obb, many_aabb_obb},
    [STC_OBB][STC_OBB] = {obbs, many_obbs},
    [STC_SPHERE][STC_CAPSULE] = {sphere_capsule, many_sphere_capsule},
};
