/* The contact and gap of two polytopes. One run of GJK serves both: it ends at the nearest points, or in a tetrahedron
 * round the origin from which the way out is grown. */
#include "narrow/polytopes.h"
#include "narrow/shortcuts.h"

enum { MOST_GJK_STEPS = 24 };

/* Nearer to grazing than this share of their size, whether two touch is for stc_touch to say. */
#define GRAZING 1e-6

static const vec3s cube_corners[8] = {{{-1, -1, -1}}, {{1, -1, -1}}, {{-1, 1, -1}}, {{1, 1, -1}},
                                      {{-1, -1, 1}},  {{1, -1, 1}},  {{-1, 1, 1}},  {{1, 1, 1}}};
static const StcCornerGroup cube_groups[2] = {{{{-1, 1, -1, 1}, {-1, -1, 1, 1}, {-1, -1, -1, -1}}},
                                              {{{-1, 1, -1, 1}, {-1, -1, 1, 1}, {1, 1, 1, 1}}}};

uint32_t stc_farthest_of(const vec3s *corners, uint64_t candidates, StcDvec direction) {
    uint32_t best = 0;
    for (double most = -INFINITY; candidates; candidates &= candidates - 1) {
        uint32_t corner = stc_lowest_bit_64(candidates);
        double reach = stc_dot(stc_widen(corners[corner]), direction);
        best = reach > most ? corner : best;
        most = stc_max(reach, most);
    }
    return best;
}

static StcDvec open_box(const StcShape *shape, StcPolytope *out) {
    StcConvex box;
    stc_convex_from_shape(shape, stc_dvec(0, 0, 0), &box);
    *out = (StcPolytope){cube_groups, cube_corners, 2, 0xFF, box.center, .size = box.reach};
    for (int k = 0; k < 3; k++) out->basis.columns[k] = stc_scale(box.box.axes[k], box.box.half_extents.raw[k]);
    return box.center;
}

/* Returns its middle. */
STC_INLINE StcDvec open_polytope(const StcShape *shape, StcPolytope *out) {
    if (shape->type != STC_HULL) return open_box(shape, out);
    const StcHull *hull = shape->instance.geometry;
    out->groups = stc_hull_groups(hull);
    out->corners = stc_hull_vertices(hull);
    out->group_count = hull->group_count;
    out->all = UINT64_MAX >> (64 - hull->vertex_count);
    out->origin = stc_widen(shape->instance.origin);
    out->basis = stc_widen_basis(shape->instance.basis);
    out->size = 0;
    for (int k = 0; k < 3; k++) out->size += stc_sum_of_sizes(out->basis.columns[k]) * hull->half_extents.raw[k];
    return stc_add(out->origin, stc_basis_apply(&out->basis, stc_widen(hull->middle)));
}

static bool is_small_polytope(const StcShape *shape) {
    if (shape->type == STC_HULL) return ((const StcHull *)shape->instance.geometry)->group_count > 0;
    return shape->type == STC_OBB || shape->type == STC_AABB;
}

/* Within this, no number of the search leaves the range of float32. */
static bool is_usual_size(double size) { return size > 1e-6 && size < 1e7; }

STC_INLINE bool open_pair(const StcShape *a, const StcShape *b, StcPolytopes *pair) {
    if (!is_small_polytope(a) || !is_small_polytope(b)) return false;
    pair->origin = open_polytope(b, &pair->b);
    pair->offset = stc_sub(open_polytope(a, &pair->a), pair->origin);
    pair->a.origin = stc_sub(pair->a.origin, pair->origin);
    pair->b.origin = stc_sub(pair->b.origin, pair->origin);
    pair->size = pair->a.size + pair->b.size;
    return is_usual_size(pair->a.size) && is_usual_size(pair->b.size) && is_usual_size(stc_sum_of_sizes(pair->offset));
}

/* The point of a simplex that is nearest to the origin: its newest corner, moved by shares of the ways to two others.
 */
typedef struct {
    StcDvec point;
    double shares[2];
    int others[2], count;
} Foot;

STC_INLINE Foot foot_on_edge(StcDvec newest, StcDvec edge, int other) {
    double share = stc_clamp(-stc_dot(newest, edge) / (stc_length_sq(edge) + DBL_MIN), 0, 1);
    return (Foot){stc_add_scaled(newest, edge, share), {share, 0}, {other, other}, share > 0};
}

STC_INLINE Foot foot_on_triangle(const StcDifferencePoint *points, StcDvec newest, int i, int j) {
    StcDvec to_i = stc_sub(points[i].point, newest), to_j = stc_sub(points[j].point, newest);
    StcDvec normal = stc_cross(to_i, to_j), turned = stc_cross(newest, normal);
    double of_i = stc_dot(to_j, turned), of_j = -stc_dot(to_i, turned), whole = stc_length_sq(normal);
    if ((of_i > 0) & (of_j > 0) & (of_i + of_j <= whole)) {
        double scale = 1 / whole;
        return (Foot){stc_scale(normal, stc_dot(normal, newest) * scale), {of_i * scale, of_j * scale}, {i, j}, 2};
    }
    /* The edge that leads farther towards the origin. */
    double along_i = stc_min(stc_dot(newest, to_i), 0), along_j = stc_min(stc_dot(newest, to_j), 0);
    int other = along_i * along_i * stc_length_sq(to_j) >= along_j * along_j * stc_length_sq(to_i) ? i : j;
    return foot_on_edge(newest, stc_sub(points[other].point, newest), other);
}

/* Has a count of 3 if the tetrahedron holds the origin. */
STC_INLINE Foot foot_on_tetrahedron(const StcDifferencePoint *points, StcDvec newest) {
    StcDvec edges[3];
    for (int i = 0; i < 3; i++) edges[i] = stc_sub(points[i].point, newest);
    StcDvec normals[3] = {stc_cross(edges[1], edges[2]), stc_cross(edges[2], edges[0]), stc_cross(edges[0], edges[1])};
    double volume = stc_dot(edges[0], normals[0]), least = INFINITY;
    uint32_t facing = 0;
    for (int i = 0; i < 3; i++) facing |= (uint32_t)(stc_dot(newest, normals[i]) * volume >= 0) << i;
    Foot best = {.count = 3};
    for (; facing; facing &= facing - 1) {
        int i = (int)stc_lowest_bit(facing);
        Foot foot = foot_on_triangle(points, newest, i == 0, 2 - (i == 2));
        if (foot.count == 2) return foot;
        if (stc_length_sq(foot.point) >= least) continue;
        least = stc_length_sq(foot.point);
        best = foot;
    }
    return best;
}

typedef enum { GAVE_UP, TOO_FAR, NEAREST, ENCLOSED } Approach;

/* Comes ever nearer to the origin within the difference. With NEAREST, *nearest is the point reached. */
STC_INLINE Approach approach_origin(const StcPolytopes *pair, double limit, StcPolytopeSimplex *simplex,
                                    StcDifferencePoint *nearest) {
    StcDifferencePoint *points = simplex->points;
    uint64_t level[2];
    points[0] = stc_polytopes_support(pair, pair->offset, level);
    simplex->count = 1;
    Foot foot = {.point = points[0].point};
    double tolerance = STC_RESOLUTION * pair->size;
    for (int step = 0; step < MOST_GJK_STEPS; step++) {
        double distance = stc_length(foot.point);
        if (distance <= GRAZING * pair->size) return GAVE_UP;
        StcDifferencePoint newest = stc_polytopes_support(pair, stc_negate(foot.point), level);
        double clearance = stc_dot(newest.point, foot.point); /* times the distance */
        if (clearance > limit * distance) return TOO_FAR;
        if (clearance >= (distance - tolerance) * distance) {
            *nearest = (StcDifferencePoint){foot.point, points[0].on_b};
            for (int i = 0; i < foot.count; i++) {
                nearest->on_b =
                    stc_add_scaled(nearest->on_b, stc_sub(points[i + 1].on_b, points[0].on_b), foot.shares[i]);
            }
            return NEAREST;
        }
        if (simplex->count == 1) {
            foot = foot_on_edge(newest.point, stc_sub(points[0].point, newest.point), 0);
        } else if (simplex->count == 2) {
            foot = foot_on_triangle(points, newest.point, 0, 1);
        } else {
            foot = foot_on_tetrahedron(points, newest.point);
        }
        simplex->count = foot.count + 1;
        if (foot.count == 3) {
            points[3] = newest;
            return ENCLOSED;
        }
        StcDifferencePoint first = points[foot.others[0]], second = points[foot.others[1]];
        points[0] = newest;
        points[1] = first;
        points[2] = second;
    }
    return GAVE_UP;
}

static uint32_t count_up_to_three(uint64_t bits) {
    uint64_t rest = bits & (bits - 1);
    return 1u + (rest != 0) + ((rest & (rest - 1)) != 0);
}

/* The point of b where the two part, if there is just one: at a corner of either, or where two edges cross. */
static bool find_lone_parting(const StcPolytopeExit *way, StcDvec *on_b) {
    uint32_t of_a = count_up_to_three(way->level[0]), of_b = count_up_to_three(way->level[1]);
    if (of_a > 1 && of_b > 1 && of_a + of_b > 4) return false;
    /* Across such a face of the difference, the point of b changes evenly, also beyond the triangle found. */
    const StcDifferencePoint *corners = way->corners;
    StcDvec first = stc_sub(corners[1].point, corners[0].point), second = stc_sub(corners[2].point, corners[0].point);
    StcDvec normal = way->exit.normal, turned = stc_cross(corners[0].point, normal);
    double scale = 1 / stc_dot(stc_cross(first, second), normal);
    *on_b = stc_add_scaled(corners[0].on_b, stc_sub(corners[1].on_b, corners[0].on_b), stc_dot(second, turned) * scale);
    *on_b = stc_add_scaled(*on_b, stc_sub(corners[2].on_b, corners[0].on_b), -stc_dot(first, turned) * scale);
    return true;
}

static StcDvec middle_of_patch(const StcShape *a, const StcShape *b, StcExit exit) {
    StcConvex first, second;
    stc_convex_from_shape(a, stc_dvec(0, 0, 0), &first);
    stc_convex_from_shape(b, stc_dvec(0, 0, 0), &second);
    StcCores cores = stc_order_cores(&first, &second);
    if (cores.swapped) exit.normal = stc_negate(exit.normal);
    StcParting parting = stc_find_parting(&cores, exit, NULL);
    return stc_add(cores.b->center, cores.swapped ? parting.on_a : parting.on_b);
}

StcVerdict stc_polytope_contact(const StcShape *a, const StcShape *b, StcContact *out) {
    StcPolytopes pair;
    if (!open_pair(a, b, &pair)) return STC_UNDECIDED;
    StcPolytopeSimplex simplex;
    StcDifferencePoint nearest;
    Approach approach = approach_origin(&pair, GRAZING * pair.size, &simplex, &nearest);
    if (approach != ENCLOSED) return approach == TOO_FAR ? STC_MISSES : STC_UNDECIDED;
    StcPolytopeExit way;
    if (!stc_polytope_exit(&pair, &simplex, &way) || way.exit.depth <= GRAZING * pair.size) return STC_UNDECIDED;
    StcDvec on_b;
    on_b = find_lone_parting(&way, &on_b) ? stc_add(pair.origin, on_b) : middle_of_patch(a, b, way.exit);
    *out = (StcContact){way.exit.depth, stc_add_scaled(on_b, way.exit.normal, -way.exit.depth / 2), way.exit.normal};
    return STC_MEETS;
}

StcVerdict stc_polytope_gap(const StcShape *a, const StcShape *b, double limit, StcGap *out) {
    StcPolytopes pair;
    if (!open_pair(a, b, &pair)) return STC_UNDECIDED;
    StcPolytopeSimplex simplex;
    StcDifferencePoint nearest;
    Approach approach = approach_origin(&pair, limit + GRAZING * pair.size, &simplex, &nearest);
    if (approach != NEAREST) return approach == TOO_FAR ? STC_MISSES : STC_UNDECIDED;
    double distance = stc_length(nearest.point);
    if (distance > limit) return STC_MISSES;
    StcDvec on_b = stc_add(pair.origin, nearest.on_b);
    *out = (StcGap){distance, stc_sub(on_b, nearest.point), on_b};
    return STC_MEETS;
}
