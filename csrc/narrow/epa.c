/* The expanding polytope algorithm: grows a polytope inside the difference b - a, always at its face nearest to the
 * origin. That face bounds the depth from below, and every direction probed bounds it from above. The answer is the
 * best probe, so it parts the two even when the search is cut short. */
#include "narrow/cores.h"

#define MAX_VERTICES 400
#define MAX_FACES (2 * MAX_VERTICES)
#define MAX_RIM 128

/* Past this many vertices the difference is round where it is nearest, and the bounds close too slowly. */
#define MANY_VERTICES 64

typedef struct {
    StcDvec normal; /* unit, outward */
    double distance;
    uint16_t corners[3];
} Face;

typedef struct {
    uint16_t from, to;
} Edge;

typedef struct {
    const StcCores *cores;
    StcExit best;
    double tolerance;
    int vertex_count, face_count;
    StcDvec vertices[MAX_VERTICES];
    Face faces[MAX_FACES];
} Polytope;

static StcDvec probe(Polytope *polytope, StcDvec direction) {
    StcDvec point = stc_difference_support(polytope->cores, direction);
    double depth = stc_dot(point, direction);
    if (depth < polytope->best.depth) polytope->best = (StcExit){depth, direction};
    return point;
}

static bool add_face(Polytope *polytope, int i, int j, int k) {
    const StcDvec *vertices = polytope->vertices;
    StcDvec normal = stc_cross(stc_sub(vertices[i], vertices[k]), stc_sub(vertices[j], vertices[i]));
    double length = stc_length(normal);
    if (length < 1e-150 || polytope->face_count == MAX_FACES) return false;
    normal = stc_scale(normal, 1 / length);
    polytope->faces[polytope->face_count++] =
        (Face){normal, stc_dot(normal, vertices[i]), {(uint16_t)i, (uint16_t)j, (uint16_t)k}};
    return true;
}

/* Adds the difference's farthest point from the first vertex, either way along `direction`. False if there is no depth
 * to look for, which is also so for a flat difference. */
static bool widen(Polytope *polytope, StcDvec direction) {
    StcDvec high = probe(polytope, direction), low = probe(polytope, stc_negate(direction));
    if (polytope->vertex_count == 0) polytope->vertices[polytope->vertex_count++] = low;
    double level = stc_dot(polytope->vertices[0], direction);
    bool upward = stc_dot(high, direction) - level >= level - stc_dot(low, direction);
    polytope->vertices[polytope->vertex_count++] = upward ? high : low;
    return stc_dot(stc_sub(high, low), direction) > polytope->tolerance;
}

/* Any tetrahedron will do: while the origin is outside, the faces that see it are the nearest, and grow towards it. */
static bool start(Polytope *polytope) {
    StcDvec *vertices = polytope->vertices, up = {{0, 1, 0}};
    if (!widen(polytope, stc_unit_or(polytope->cores->offset, up))) return false;
    StcDvec edge = stc_sub(vertices[1], vertices[0]);
    if (!widen(polytope, stc_unit_perpendicular(edge))) return false;
    StcDvec normal = stc_unit_or(stc_cross(edge, stc_sub(vertices[2], vertices[0])), up);
    if (!widen(polytope, normal)) return false;

    int second = stc_dot(stc_sub(vertices[3], vertices[0]), normal) > 0 ? 2 : 1, third = 3 - second;
    return add_face(polytope, 0, second, third) && add_face(polytope, second, 0, 3) &&
           add_face(polytope, third, second, 3) && add_face(polytope, 0, third, 3);
}

/* An edge that two removed faces share is not on the rim of the hole. Returns the new count. */
static int toggle_edge(Edge *rim, int count, Edge edge) {
    for (int i = 0; i < count; i++) {
        if (rim[i].from == edge.to && rim[i].to == edge.from) {
            rim[i] = rim[count - 1];
            return count - 1;
        }
    }
    rim[count] = edge;
    return count + 1;
}

/* Replaces the faces that see `point` with a cone to it. */
static bool expand(Polytope *polytope, StcDvec point) {
    Edge rim[MAX_RIM];
    int rim_count = 0;
    double noise = STC_NOISE * polytope->cores->size;
    for (int i = polytope->face_count - 1; i >= 0; i--) {
        Face *face = &polytope->faces[i];
        if (stc_dot(face->normal, point) - face->distance <= noise) continue;
        if (rim_count + 3 > MAX_RIM) return false;
        for (int k = 0; k < 3; k++) {
            rim_count = toggle_edge(rim, rim_count, (Edge){face->corners[k], face->corners[(k + 1) % 3]});
        }
        *face = polytope->faces[--polytope->face_count];
    }
    int apex = polytope->vertex_count++;
    polytope->vertices[apex] = point;
    for (int i = 0; i < rim_count; i++) {
        if (!add_face(polytope, rim[i].from, rim[i].to, apex)) return false;
    }
    return rim_count > 0;
}

static const Face *nearest_face(const Polytope *polytope) {
    const Face *nearest = polytope->faces;
    for (int i = 1; i < polytope->face_count; i++) {
        if (polytope->faces[i].distance < nearest->distance) nearest = &polytope->faces[i];
    }
    return nearest;
}

/* A cylinder's cap and side, which a polytope of rim points would only come near. */
static void probe_cylinder(Polytope *polytope, const StcConvex *cylinder) {
    if (cylinder->kind != STC_CORE_CYLINDER) return;
    StcDvec axis = cylinder->rod.axis, offset = polytope->cores->offset;
    probe(polytope, stc_dot(offset, axis) < 0 ? stc_negate(axis) : axis);
    probe(polytope, stc_unit_or(stc_cross(stc_cross(axis, offset), axis), stc_unit_perpendicular(axis)));
}

StcExit stc_epa_exit(const StcCores *cores) {
    Polytope polytope;
    polytope.cores = cores;
    polytope.best = (StcExit){INFINITY, {{0, 1, 0}}};
    polytope.tolerance = STC_RESOLUTION * cores->size;
    polytope.vertex_count = polytope.face_count = 0;
    probe_cylinder(&polytope, cores->a);
    probe_cylinder(&polytope, cores->b);
    if (!start(&polytope)) return polytope.best;

    bool curved = cores->a->kind == STC_CORE_CYLINDER || cores->b->kind == STC_CORE_CYLINDER;
    while (polytope.vertex_count < MAX_VERTICES) {
        const Face *face = nearest_face(&polytope);
        StcDvec point = probe(&polytope, face->normal);
        double share = polytope.vertex_count < MANY_VERTICES ? 1e-7 : curved ? 3e-3 : 3e-4;
        if (polytope.best.depth - face->distance <= polytope.tolerance + share * fabs(face->distance)) break;
        if (!expand(&polytope, point)) break;
    }
    return polytope.best;
}
