/* The expanding polytope algorithm of epa.c, cut down to a few dozen faces. Sets of those fit in a word, which spares
 * it a record of neighbours and most branches. It gives up at the first sign of trouble. */
#include "narrow/polytopes.h"

enum { MOST_POINTS = 32, MOST_FACES = 2 * MOST_POINTS - 4 };

typedef struct {
    StcDifferencePoint points[MOST_POINTS];
    /* The planes of the faces, with unit normals. */
    double x[MOST_FACES], y[MOST_FACES], z[MOST_FACES], distance[MOST_FACES];
    uint8_t corners[MOST_FACES][4];
    uint32_t point_count, face_count;
    double least_area_sq;
} Expansion;

/* False if the face is too thin to have a normal, or nearer than `floor`, which means that it folds inward. */
STC_INLINE bool put_face(Expansion *hull, uint32_t face, uint32_t i, uint32_t j, uint32_t k, double floor) {
    StcDvec corner = hull->points[i].point;
    StcDvec normal = stc_cross(stc_sub(hull->points[j].point, corner), stc_sub(hull->points[k].point, corner));
    double area_sq = stc_length_sq(normal);
    normal = stc_scale(normal, 1 / sqrt(area_sq + DBL_MIN));
    hull->x[face] = normal.x;
    hull->y[face] = normal.y;
    hull->z[face] = normal.z;
    hull->distance[face] = stc_dot(normal, corner);
    hull->corners[face][0] = hull->corners[face][3] = (uint8_t)i;
    hull->corners[face][1] = (uint8_t)j;
    hull->corners[face][2] = (uint8_t)k;
    return (area_sq > hull->least_area_sq) & (hull->distance[face] >= floor);
}

static bool begin_expansion(Expansion *hull, const StcPolytopeSimplex *simplex, double floor) {
    const StcDifferencePoint *points = simplex->points;
    for (int i = 0; i < 4; i++) hull->points[i] = points[i];
    StcDvec normal = stc_cross(stc_sub(points[1].point, points[0].point), stc_sub(points[2].point, points[0].point));
    uint32_t second = stc_dot(stc_sub(points[3].point, points[0].point), normal) > 0 ? 2 : 1, third = 3 - second;
    hull->point_count = hull->face_count = 4;
    bool sound = put_face(hull, 0, 0, second, third, floor);
    sound &= put_face(hull, 1, second, 0, 3, floor);
    sound &= put_face(hull, 2, third, second, 3, floor);
    sound &= put_face(hull, 3, 0, third, 3, floor);
    return sound;
}

static uint32_t nearest_of_faces(const Expansion *hull) {
    uint32_t nearest = 0;
    double least = hull->distance[0];
    for (uint32_t face = 1; face < hull->face_count; face++) {
        nearest = hull->distance[face] < least ? face : nearest;
        least = stc_min(hull->distance[face], least);
    }
    return nearest;
}

/* Replaces the faces that see `point` with a cone to it. */
static bool add_to_expansion(Expansion *hull, StcDifferencePoint point, double noise, double floor) {
    uint8_t seen[MOST_FACES + 2] = {0};
    uint32_t seen_count = 0;
    for (uint32_t face = 0; face < hull->face_count; face++) {
        double height = hull->x[face] * point.point.x + hull->y[face] * point.point.y + hull->z[face] * point.point.z;
        seen[seen_count] = (uint8_t)face;
        seen_count += height - hull->distance[face] > noise;
    }
    /* Bit j of leads_to[i]: one of those faces has an edge from i to j. The rim is the edges that lead one way only. */
    uint32_t leads_to[MOST_POINTS] = {0}, rim_count = 0;
    for (uint32_t i = 0; i < seen_count; i++) {
        const uint8_t *corners = hull->corners[seen[i]];
        for (int k = 0; k < 3; k++) leads_to[corners[k]] |= 1u << corners[k + 1];
    }
    uint8_t rim[3 * MOST_FACES][2];
    for (uint32_t i = 0; i < seen_count; i++) {
        const uint8_t *corners = hull->corners[seen[i]];
        for (int k = 0; k < 3; k++) {
            memcpy(rim[rim_count], corners + k, 2);
            rim_count += ~leads_to[corners[k + 1]] >> corners[k] & 1;
        }
    }
    /* A disc of faces has two more edges in its rim, less two for each point inside it. Corners are never inside. */
    if (rim_count != seen_count + 2) return false;
    seen[seen_count] = (uint8_t)hull->face_count++;
    seen[seen_count + 1] = (uint8_t)hull->face_count++;
    uint32_t apex = hull->point_count++;
    hull->points[apex] = point;
    bool sound = true;
    for (uint32_t i = 0; i < rim_count; i++) sound &= put_face(hull, seen[i], rim[i][0], rim[i][1], apex, floor);
    return sound;
}

bool stc_polytope_exit(const StcPolytopes *pair, const StcPolytopeSimplex *simplex, StcPolytopeExit *out) {
    double tolerance = STC_RESOLUTION * pair->size, least_area = 1e-7 * pair->size * pair->size;
    Expansion hull;
    hull.least_area_sq = least_area * least_area;
    if (!begin_expansion(&hull, simplex, -tolerance)) return false;
    for (;;) {
        uint32_t face = nearest_of_faces(&hull);
        StcDvec normal = stc_dvec(hull.x[face], hull.y[face], hull.z[face]);
        StcDifferencePoint point = stc_polytopes_support(pair, normal, out->level);
        double depth = stc_dot(point.point, normal), distance = hull.distance[face];
        if (depth - distance <= tolerance) {
            out->exit = (StcExit){depth, normal};
            for (int k = 0; k < 3; k++) out->corners[k] = hull.points[hull.corners[face][k]];
            return true;
        }
        if (hull.point_count == MOST_POINTS || !add_to_expansion(&hull, point, tolerance / 2, distance - tolerance))
            return false;
    }
}
