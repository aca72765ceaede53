#include "narrow/tolerance.h"

#include "narrow/solid_pairs.h"

typedef struct {
    double diameter, farthest; /* of its bounds, and their largest coordinate */
} ShapeExtent;

static ShapeExtent measure_extent(const StcShape *shape) {
    StcBox box = stc_finite_bounds(shape);
    double farthest = stc_max(glms_vec3_max(box.max), -glms_vec3_min(box.min));
    double diagonal = stc_length(stc_sub(stc_widen(box.max), stc_widen(box.min)));
    return (ShapeExtent){shape->type == STC_SPHERE ? 2.0 * shape->sphere.radius : diagonal, farthest};
}

double stc_tolerance(const StcShape *a, const StcShape *b) {
    ShapeExtent first = measure_extent(a), second = measure_extent(b);
    double larger = stc_max(first.diameter, second.diameter);
    double smaller = a->type == STC_PLANE || b->type == STC_PLANE ? larger : stc_min(first.diameter, second.diameter);
    return 1e-4 * smaller + 2e-6 * stc_max(larger, stc_max(first.farthest, second.farthest));
}

bool stc_is_deeper_in(const StcShape *a, const StcShape *b) {
    /* The way out of a solid surface takes long to find, and is no shorter than that of the middle. */
    if (stc_is_bounded_convex(a) && stc_is_solid_surface(b) &&
        stc_holds_deeply(b, stc_to_float(stc_convex_middle(a)), 2 * stc_tolerance(a, b))) {
        return true;
    }
    StcContact contact;
    return stc_contact(a, b, &contact) && contact.depth > stc_tolerance(a, b);
}
