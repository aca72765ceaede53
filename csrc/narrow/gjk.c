/* Gilbert, Johnson and Keerthi's algorithm: the point of the difference a - b that is nearest to the origin. */
#include "narrow/cores.h"
#include "narrow/simplex.h"

#define MAX_ITERATIONS 128

/* Against a much larger shape, a step can gain less than rounding loses, and still lead to one that gains much. */
#define MAX_STALLS 4

typedef struct {
    StcDvec points[4]; /* of the difference */
    StcDvec on_b[4];
    int count;
} Simplex;

/* A point of a simplex, as a blend of some of its corners. */
typedef struct {
    StcDvec point;
    double distance_sq;
    double weights[4];
    int corners[4], count;
} Blend;

static Blend nearest_on_edge(const StcDvec *points, int i, int j) {
    StcDvec edge = stc_sub(points[j], points[i]);
    double along = stc_along_edge(stc_negate(points[i]), edge);
    if (along == 0 || along == 1) {
        int end = along == 0 ? i : j;
        return (Blend){points[end], stc_length_sq(points[end]), {1}, {end}, 1};
    }
    /* However short the result, this form keeps it at right angles to the edge. */
    StcDvec point = stc_scale(stc_cross(edge, stc_cross(points[i], edge)), 1 / (stc_length_sq(edge) + 1e-250));
    return (Blend){point, stc_length_sq(point), {1 - along, along}, {i, j}, 2};
}

static void keep_nearer(Blend *best, Blend other) {
    if (other.distance_sq < best->distance_sq) *best = other;
}

/* `i` is the newest corner. Progress involves it, so the edge without it is never tried. */
static Blend nearest_on_triangle(const StcDvec *points, int i, int j, int k) {
    StcDvec apex = points[i], to_j = stc_sub(points[j], apex), to_k = stc_sub(points[k], apex);
    StcDvec normal = stc_area_normal(apex, points[j], points[k]);
    if (stc_has_area(normal, to_j, to_k)) {
        double scale = 1 / stc_length_sq(normal);
        double of_j = stc_dot(stc_cross(to_k, apex), normal) * scale;
        double of_k = stc_dot(stc_cross(apex, to_j), normal) * scale;
        if (of_j > 0 && of_k > 0 && of_j + of_k <= 1) {
            StcDvec point = stc_scale(normal, stc_dot(normal, apex) * scale);
            return (Blend){point, stc_length_sq(point), {1 - of_j - of_k, of_j, of_k}, {i, j, k}, 3};
        }
    }
    Blend best = nearest_on_edge(points, i, j);
    keep_nearer(&best, nearest_on_edge(points, i, k));
    return best;
}

/* Moves a blend of four corners by `way`. Each slope says how one of the first three weights changes with place. */
static void shift_weights(double weights[4], const StcDvec slopes[3], StcDvec way) {
    for (int i = 0; i < 3; i++) weights[i] += stc_dot(slopes[i], way);
    weights[3] = 1 - weights[0] - weights[1] - weights[2];
}

/* Where a blend of four corners that is meant to be the origin really lies: the way from its point of b to that of a.
 */
static StcDvec miss_of(const StcDvec *points, const Blend *blend) {
    StcDvec miss = {{0, 0, 0}};
    for (int i = 0; i < 4; i++) miss = stc_add_scaled(miss, points[i], blend->weights[i]);
    return miss;
}

static Blend nearest_on_tetrahedron(const StcDvec *points) {
    StcDvec apex = points[3], slopes[3];
    Blend best = {.distance_sq = INFINITY};
    bool enclosed = true;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        StcDvec normal = stc_area_normal(apex, points[j], points[k]), edge = stc_sub(points[i], apex);
        double height = stc_dot(edge, normal);
        bool flat = fabs(height) <= 1e-15 * stc_sum_of_sizes(edge) * stc_sum_of_sizes(normal) + 1e-250;
        slopes[i] = stc_scale(normal, flat ? 0 : 1 / height);
        if (!flat && stc_dot(slopes[i], apex) <= 0) continue;
        enclosed = false;
        keep_nearer(&best, nearest_on_triangle(points, 3, j, k));
    }
    if (!enclosed) return best;

    Blend inside = {.corners = {0, 1, 2, 3}, .count = 4};
    shift_weights(inside.weights, slopes, stc_negate(apex));
    /* In a needle the weights miss the origin by much, which a second shift mends. */
    shift_weights(inside.weights, slopes, stc_negate(miss_of(points, &inside)));
    if (!(inside.weights[3] >= 0)) return best;
    /* In the finest needles they stay wrong, and must at least blend the corners rather than overshoot them. */
    double sum = 0;
    for (int i = 0; i < 4; i++) sum += inside.weights[i] = stc_max(inside.weights[i], 0);
    for (int i = 0; i < 4; i++) inside.weights[i] /= sum;
    return inside;
}

static Blend nearest_on_simplex(const Simplex *simplex) {
    if (simplex->count == 2) return nearest_on_edge(simplex->points, 1, 0);
    if (simplex->count == 3) return nearest_on_triangle(simplex->points, 2, 0, 1);
    return nearest_on_tetrahedron(simplex->points);
}

/* Drops the corners that the blend does not use, and returns the blend's point of b. */
static StcDvec reduce(Simplex *simplex, const Blend *blend) {
    Simplex old = *simplex;
    StcDvec on_b = {{0, 0, 0}};
    for (int i = 0; i < blend->count; i++) {
        simplex->points[i] = old.points[blend->corners[i]];
        simplex->on_b[i] = old.on_b[blend->corners[i]];
        on_b = stc_add_scaled(on_b, simplex->on_b[i], blend->weights[i]);
    }
    simplex->count = blend->count;
    return on_b;
}

/* Adds the difference's farthest point against `direction`, and returns it. */
static StcDvec extend(Simplex *simplex, const StcCores *cores, StcDvec direction) {
    StcDvec on_a = stc_add(cores->offset, stc_core_support(cores->a, stc_negate(direction)));
    simplex->on_b[simplex->count] = stc_core_support(cores->b, direction);
    simplex->points[simplex->count] = stc_sub(on_a, simplex->on_b[simplex->count]);
    return simplex->points[simplex->count++];
}

bool stc_gjk_nearest(const StcCores *cores, StcWanted wanted, StcNearest *out) {
    /* Each centre lies in its core, so their difference is a first point. */
    Simplex simplex = {.points = {cores->offset}, .count = 1};
    StcDvec point = cores->offset, on_b = {{0, 0, 0}}, normal = {{0, 1, 0}};
    double distance = stc_length(point), clearance = -INFINITY;
    double tolerance = STC_RESOLUTION * cores->size;
    int stalls = 0;

    for (int i = 0; i < MAX_ITERATIONS && distance > stc_max(wanted.enough, tolerance); i++) {
        StcDvec direction = stc_scale(point, 1 / distance);
        double width = stc_dot(extend(&simplex, cores, direction), direction);
        if (width > wanted.limit) return false;
        if (width > clearance) {
            clearance = width;
            normal = direction;
        }
        if (distance - clearance <= tolerance + wanted.slack * stc_max(clearance - cores->radius, 0)) break;

        Blend blend = nearest_on_simplex(&simplex);
        double next = sqrt(blend.distance_sq);
        if (next >= distance && (next > distance + STC_NOISE * cores->size || ++stalls > MAX_STALLS)) break;
        on_b = reduce(&simplex, &blend);
        /* A shared point is known better on the smaller core. */
        if (blend.count == 4 && cores->a->reach < cores->b->reach)
            on_b = stc_add(on_b, miss_of(simplex.points, &blend));
        point = blend.point;
        distance = next;
    }
    if (distance <= tolerance) distance = 0;
    *out = (StcNearest){distance, stc_min(clearance, distance), normal, stc_add(on_b, point), on_b};
    return true;
}
