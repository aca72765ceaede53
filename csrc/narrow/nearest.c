/* The nearest points of two cores: closed forms for points and segments, and the table that picks one. */
#include "narrow/cores.h"
#include "narrow/simplex.h"

typedef bool NearestFinder(const StcCores *cores, double limit, StcNearest *out);

typedef struct {
    StcDvec from, edge;
} Segment;

static bool set_points(StcDvec on_a, StcDvec on_b, double limit, StcNearest *out) {
    StcDvec between = stc_sub(on_a, on_b);
    double distance = stc_length(between);
    if (distance > limit) return false;
    StcDvec normal = stc_dvec(0, 1, 0);
    if (distance > 1e-150) normal = stc_dvec(between.x / distance, between.y / distance, between.z / distance);
    *out = (StcNearest){distance, distance, normal, on_a, on_b};
    return true;
}

static Segment segment_of(const StcConvex *rod, StcDvec center) {
    StcDvec half = stc_scale(rod->rod.axis, rod->rod.half_length);
    return (Segment){stc_sub(center, half), stc_scale(half, 2)};
}

static StcDvec nearest_on_segment(Segment segment, StcDvec point) {
    return stc_add_scaled(segment.from, segment.edge, stc_along_edge(stc_sub(point, segment.from), segment.edge));
}

/* From the nearest points of the two lines, or from anywhere if they are parallel, two projections lead to the best. */
static void between_segments(Segment a, Segment b, StcDvec *on_a, StcDvec *on_b) {
    StcDvec across = stc_cross(a.edge, b.edge);
    double along = stc_dot(stc_cross(stc_sub(b.from, a.from), b.edge), across), whole = stc_length_sq(across);
    double start = along <= 0 ? 0 : along >= whole ? 1 : along / whole;
    *on_b = nearest_on_segment(b, stc_add_scaled(a.from, a.edge, start));
    *on_a = nearest_on_segment(a, *on_b);
}

static bool point_point(const StcCores *cores, double limit, StcNearest *out) {
    return set_points(cores->offset, stc_dvec(0, 0, 0), limit, out);
}

static bool point_segment(const StcCores *cores, double limit, StcNearest *out) {
    StcDvec axis = cores->b->rod.axis;
    double half = cores->b->rod.half_length;
    return set_points(cores->offset, stc_scale(axis, stc_clamp(stc_dot(cores->offset, axis), -half, half)), limit, out);
}

static bool segment_segment(const StcCores *cores, double limit, StcNearest *out) {
    StcDvec on_a, on_b;
    between_segments(segment_of(cores->a, cores->offset), segment_of(cores->b, stc_dvec(0, 0, 0)), &on_a, &on_b);
    return set_points(on_a, on_b, limit, out);
}

/* For a way from b to `on_a` that is known better than a difference of the two points would give it. */
static bool set_way(StcDvec on_a, StcDvec way, double limit, StcNearest *out) {
    if (!set_points(way, stc_dvec(0, 0, 0), limit, out)) return false;
    out->on_a = on_a;
    out->on_b = stc_sub(on_a, way);
    return true;
}

static bool point_cylinder(const StcCores *cores, double limit, StcNearest *out) {
    StcDvec point = cores->offset, axis = cores->b->rod.axis;
    double along = stc_dot(point, axis), half = cores->b->rod.half_length, radius = cores->b->rod.radius;
    StcDvec outward = stc_cross(stc_cross(axis, point), axis);
    StcDvec way = stc_scale(axis, along - stc_clamp(along, -half, half));
    double away = stc_length(outward);
    if (away > radius) way = stc_add_scaled(way, outward, (away - radius) / away);
    return set_way(point, way, limit, out);
}

static StcDvec into_box(const StcConvex *box, StcDvec v) {
    return stc_dvec(stc_dot(v, box->box.axes[0]), stc_dot(v, box->box.axes[1]), stc_dot(v, box->box.axes[2]));
}

/* The way from a box round the origin to `point`. */
static StcDvec excess_over(StcDvec point, StcDvec half) {
    for (int k = 0; k < 3; k++) point.raw[k] -= stc_clamp(point.raw[k], -half.raw[k], half.raw[k]);
    return point;
}

static bool set_point_and_box(StcDvec point, const StcConvex *box, double limit, StcNearest *out) {
    StcDvec excess = excess_over(into_box(box, point), box->box.half_extents), way = {{0, 0, 0}};
    for (int k = 0; k < 3; k++) way = stc_add_scaled(way, box->box.axes[k], excess.raw[k]);
    return set_way(point, way, limit, out);
}

static bool point_box(const StcCores *cores, double limit, StcNearest *out) {
    return set_point_and_box(cores->offset, cores->b, limit, out);
}

static double slope_at(StcDvec center, StcDvec axis, StcDvec half, double along) {
    return stc_dot(excess_over(stc_add_scaled(center, axis, along), half), axis);
}

/* The squared distance's slope along the segment rises, and is linear between the places where the segment crosses the
 * plane of a face. So bracket its zero between two such places, and interpolate. */
static double nearest_along_to_box(StcDvec center, StcDvec axis, double half_length, StcDvec half) {
    double low = -half_length, low_slope = slope_at(center, axis, half, low);
    if (low_slope >= 0) return low;
    double high = half_length, high_slope = slope_at(center, axis, half, high);
    if (high_slope <= 0) return high;
    for (int face = 0; face < 6; face++) {
        int k = face / 2;
        if (axis.raw[k] == 0) continue;
        double along = ((face % 2 ? half.raw[k] : -half.raw[k]) - center.raw[k]) / axis.raw[k];
        if (along <= low || along >= high) continue;
        double slope = slope_at(center, axis, half, along);
        if (slope < 0) {
            low = along;
            low_slope = slope;
        } else {
            high = along;
            high_slope = slope;
        }
    }
    return low + (high - low) * (low_slope / (low_slope - high_slope));
}

static bool segment_box(const StcCores *cores, double limit, StcNearest *out) {
    const StcConvex *rod = cores->a, *box = cores->b;
    double along = nearest_along_to_box(into_box(box, cores->offset), into_box(box, rod->rod.axis),
                                        rod->rod.half_length, box->box.half_extents);
    return set_point_and_box(stc_add_scaled(cores->offset, rod->rod.axis, along), box, limit, out);
}

static Segment edge_of(const StcDvec corners[3], int i) {
    return (Segment){corners[i], stc_sub(corners[i == 2 ? 0 : i + 1], corners[i])};
}

/* Of the edges whose bit is set in `edges`. */
static bool set_nearest_edge(Segment segment, const StcDvec corners[3], unsigned edges, double limit, StcNearest *out) {
    StcDvec best_a = segment.from, best_b = corners[0];
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        if (!(edges >> i & 1)) continue;
        StcDvec on_a = segment.from, on_b;
        if (stc_is_zero(segment.edge)) {
            on_b = nearest_on_segment(edge_of(corners, i), on_a);
        } else {
            between_segments(segment, edge_of(corners, i), &on_a, &on_b);
        }
        double distance_sq = stc_length_sq(stc_sub(on_a, on_b));
        if (distance_sq < least) {
            least = distance_sq;
            best_a = on_a;
            best_b = on_b;
        }
    }
    return set_points(best_a, best_b, limit, out);
}

/* Either the segment's point nearest to the triangle's plane lies over the triangle, or the nearest point is on an edge
 * that the segment reaches beyond. */
static bool set_segment_and_triangle(Segment segment, const StcDvec corners[3], double limit, StcNearest *out) {
    StcDvec normal = stc_area_normal(corners[0], corners[1], corners[2]);
    /* Beside its longest edge, since rounding would put all along the line of a fine needle between its sides. */
    StcDvec longest = stc_length_sq(corners[1]) > stc_length_sq(corners[2]) ? corners[1] : corners[2];
    if (!stc_has_area(normal, longest, longest)) return set_nearest_edge(segment, corners, 7, limit, out);
    normal = stc_scale(normal, 1 / stc_length(normal));
    double first = stc_dot(segment.from, normal), last = first + stc_dot(segment.edge, normal);
    bool crosses = (first < 0) != (last < 0);
    double along = crosses ? first / (first - last) : fabs(last) < fabs(first);
    double height = crosses ? 0 : along == 0 ? first : last;
    if (fabs(height) > limit) return false;

    unsigned edges = 0;
    bool over = true;
    for (int i = 0; i < 3; i++) {
        Segment side = edge_of(corners, i);
        StcDvec outward = stc_cross(side.edge, normal);
        double start = stc_dot(stc_sub(segment.from, side.from), outward), rise = stc_dot(segment.edge, outward);
        over &= start + rise * along <= 0;
        edges |= (unsigned)(stc_max(start, start + rise) > 0) << i;
    }
    if (!over) return set_nearest_edge(segment, corners, edges, limit, out);
    StcDvec point = stc_add_scaled(segment.from, segment.edge, along);
    *out = (StcNearest){fabs(height), fabs(height), height < 0 ? stc_negate(normal) : normal, point,
                        stc_add_scaled(point, normal, -height)};
    return true;
}

static bool point_triangle(const StcCores *cores, double limit, StcNearest *out) {
    return set_segment_and_triangle((Segment){.from = cores->offset}, cores->b->corners, limit, out);
}

static bool segment_triangle(const StcCores *cores, double limit, StcNearest *out) {
    return set_segment_and_triangle(segment_of(cores->a, cores->offset), cores->b->corners, limit, out);
}

static NearestFinder *const closed_forms[STC_CORE_KINDS][STC_CORE_KINDS] = {
    [STC_CORE_POINT] = {[STC_CORE_POINT] = point_point,
                        [STC_CORE_SEGMENT] = point_segment,
                        [STC_CORE_BOX] = point_box,
                        [STC_CORE_TRIANGLE] = point_triangle,
                        [STC_CORE_CYLINDER] = point_cylinder},
    [STC_CORE_SEGMENT] =
        {[STC_CORE_SEGMENT] = segment_segment, [STC_CORE_BOX] = segment_box, [STC_CORE_TRIANGLE] = segment_triangle},
};

bool stc_find_nearest(const StcCores *cores, StcWanted wanted, StcNearest *out) {
    NearestFinder *closed_form = closed_forms[cores->a->kind][cores->b->kind];
    return closed_form ? closed_form(cores, wanted.limit, out) : stc_gjk_nearest(cores, wanted, out);
}
