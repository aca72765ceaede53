/* The expanding polytope algorithm: grows a polytope inside the difference b - a, always at its face nearest to the
 * origin. That face bounds the depth from below, and every direction probed bounds it from above. The answer is the
 * best probe, so it parts the two even when the search is cut short. */
#include "narrow/cores.h"
#include "narrow/simplex.h"

#define MAX_VERTICES 400
#define MAX_FACES (2 * MAX_VERTICES)
#define MAX_DESCENTS 8
#define NO_FACE UINT16_MAX

/* Past this many vertices the difference is round where it is nearest, and the bounds close too slowly. */
#define MANY_VERTICES 64

typedef struct {
    StcDvec normal;  /* unit, outward */
    double distance; /* infinite once the face is removed */
    uint16_t corners[3];
    uint16_t neighbors[3]; /* across the edge from corner i to the next */
} PolytopeFace;

/* An edge round the hole that removed faces leave, and the face that stays beyond it. */
typedef struct {
    uint16_t from, to, beyond;
} RimEdge;

typedef struct {
    const StcCores *cores;
    StcExit best;
    double tolerance;
    StcDvec inside; /* a point behind every face */
    int vertex_count, face_count;
    StcDvec vertices[MAX_VERTICES];
    PolytopeFace faces[MAX_FACES];
} Polytope;

static StcDvec probe(Polytope *polytope, StcDvec direction) {
    StcDvec point = stc_difference_support(polytope->cores, direction);
    double depth = stc_dot(point, direction);
    if (depth < polytope->best.depth) polytope->best = (StcExit){depth, direction};
    return point;
}

static bool set_face(Polytope *polytope, int index, uint16_t i, uint16_t j, uint16_t k) {
    const StcDvec *vertices = polytope->vertices;
    StcDvec normal = stc_area_normal(vertices[i], vertices[j], vertices[k]);
    double length = stc_length(normal);
    if (length < 1e-150) return false;
    normal = stc_scale(normal, 1 / length);
    polytope->faces[index] = (PolytopeFace){normal, stc_dot(normal, vertices[i]), {i, j, k}, {0}};
    return true;
}

/* Closes a hole with a cone to the newest vertex, in the `free_count` free slots first. False if the rim is no loop. */
static bool close_hole(Polytope *polytope, const RimEdge *rim, int count, uint16_t *slots, int free_count) {
    uint16_t apex = (uint16_t)(polytope->vertex_count - 1), face_from[MAX_VERTICES];
    if (count < 3 || polytope->face_count + count - free_count > MAX_FACES) return false;
    for (int i = 0; i < count; i++) face_from[rim[i].from] = face_from[rim[i].to] = NO_FACE;
    for (int i = 0; i < count; i++) {
        if (i >= free_count) slots[i] = (uint16_t)polytope->face_count++;
        if (face_from[rim[i].from] != NO_FACE) return false;
        if (!set_face(polytope, slots[i], rim[i].from, rim[i].to, apex)) return false;
        face_from[rim[i].from] = slots[i];
    }
    for (int i = 0; i < count; i++) {
        PolytopeFace *face = &polytope->faces[slots[i]], *beyond = &polytope->faces[rim[i].beyond];
        uint16_t next = face_from[rim[i].to];
        if (next == NO_FACE) return false;
        face->neighbors[0] = rim[i].beyond;
        face->neighbors[1] = next;
        polytope->faces[next].neighbors[2] = slots[i];
        for (int k = 0; k < 3; k++) {
            if (beyond->corners[k] == rim[i].to) beyond->neighbors[k] = slots[i];
        }
    }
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

    polytope->inside = stc_scale(stc_add(stc_add(vertices[0], vertices[1]), stc_add(vertices[2], vertices[3])), 0.25);
    uint16_t second = stc_dot(stc_sub(vertices[3], vertices[0]), normal) > 0 ? 2 : 1, third = second == 1 ? 2 : 1;
    RimEdge rim[3] = {{second, 0, 0}, {third, second, 0}, {0, third, 0}};
    uint16_t slots[3];
    polytope->face_count = 1;
    return set_face(polytope, 0, 0, second, third) && close_hole(polytope, rim, 3, slots, 0);
}

/* Whether the face across edge k of a removed one goes too. If `point` is level with it, rounding cannot tell whether
 * it sees the point; it then goes if the new face on that edge would fold back over it. */
static bool neighbor_goes(const Polytope *polytope, const PolytopeFace *face, int k, StcDvec point) {
    const PolytopeFace *neighbor = &polytope->faces[face->neighbors[k]];
    double height = stc_dot(neighbor->normal, point) - neighbor->distance;
    if (height > STC_NOISE * polytope->cores->size) return true;
    if (height < -polytope->tolerance) return false;
    StcDvec from = polytope->vertices[face->corners[k]], to = polytope->vertices[face->corners[(k + 1) % 3]];
    return stc_dot(stc_area_normal(from, to, point), stc_sub(polytope->inside, from)) >= 0;
}

/* Replaces face `first`, and those round it that see `point` too, with a cone to that point. */
static bool expand(Polytope *polytope, uint16_t first, StcDvec point) {
    PolytopeFace *faces = polytope->faces;
    uint16_t removed[MAX_FACES];
    int removed_count = 1, rim_count = 0;
    removed[0] = first;
    faces[first].distance = INFINITY;
    for (int i = 0; i < removed_count; i++) {
        const PolytopeFace *face = &faces[removed[i]];
        for (int k = 0; k < 3; k++) {
            if (faces[face->neighbors[k]].distance == INFINITY || !neighbor_goes(polytope, face, k, point)) continue;
            faces[face->neighbors[k]].distance = INFINITY;
            removed[removed_count++] = face->neighbors[k];
        }
    }
    RimEdge rim[MAX_VERTICES];
    for (int i = 0; i < removed_count; i++) {
        const PolytopeFace *face = &faces[removed[i]];
        for (int k = 0; k < 3; k++) {
            if (faces[face->neighbors[k]].distance == INFINITY) continue;
            if (rim_count == MAX_VERTICES) return false;
            rim[rim_count++] = (RimEdge){face->corners[k], face->corners[(k + 1) % 3], face->neighbors[k]};
        }
    }
    polytope->vertices[polytope->vertex_count++] = point;
    return close_hole(polytope, rim, rim_count, removed, removed_count);
}

static const PolytopeFace *nearest_face(const Polytope *polytope) {
    const PolytopeFace *nearest = polytope->faces;
    for (int i = 1; i < polytope->face_count; i++) {
        if (polytope->faces[i].distance < nearest->distance) nearest = &polytope->faces[i];
    }
    return nearest;
}

static void probe_toward_offset(Polytope *polytope, StcDvec axis) {
    probe(polytope, stc_dot(polytope->cores->offset, axis) < 0 ? stc_negate(axis) : axis);
}

/* The ways out by a core's own faces. Where the difference is round, the polytope would only come near them. */
static void probe_faces(Polytope *polytope, const StcConvex *core) {
    for (int k = 0; k < 3 && core->kind == STC_CORE_BOX; k++) probe_toward_offset(polytope, core->box.axes[k]);
    if (core->kind != STC_CORE_CYLINDER) return;
    StcDvec axis = core->rod.axis, outward = stc_cross(stc_cross(axis, polytope->cores->offset), axis);
    probe_toward_offset(polytope, axis);
    probe(polytope, stc_unit_or(outward, stc_unit_perpendicular(axis)));
}

/* Just beyond any way out, the nearest points show a way that is no longer. This leads to the best face close by. */
static void descend_polytope(Polytope *polytope) {
    for (int i = 0; i < MAX_DESCENTS; i++) {
        StcExit before = polytope->best;
        StcCores parted = stc_moved_cores(polytope->cores, before.normal, before.depth * (1 + 1e-6));
        StcNearest nearest;
        stc_gjk_nearest(&parted, STC_EXACTLY, &nearest);
        probe(polytope, nearest.normal);
        if (polytope->best.depth >= before.depth - polytope->tolerance) return;
    }
}

StcExit stc_epa_exit(const StcCores *cores) {
    Polytope polytope;
    polytope.cores = cores;
    polytope.best = (StcExit){INFINITY, {{0, 1, 0}}};
    polytope.tolerance = STC_RESOLUTION * cores->size;
    polytope.vertex_count = polytope.face_count = 0;
    probe_faces(&polytope, cores->a);
    probe_faces(&polytope, cores->b);
    if (!start(&polytope)) return polytope.best;

    bool curved = cores->a->kind == STC_CORE_CYLINDER || cores->b->kind == STC_CORE_CYLINDER;
    while (polytope.vertex_count < MAX_VERTICES) {
        const PolytopeFace *face = nearest_face(&polytope);
        StcDvec point = probe(&polytope, face->normal);
        double share = polytope.vertex_count < MANY_VERTICES ? 0 : curved ? 3e-3 : 3e-4;
        if (polytope.best.depth - face->distance <= polytope.tolerance + share * fabs(face->distance)) break;
        if (!expand(&polytope, (uint16_t)(face - polytope.faces), point)) break;
    }
    if (polytope.vertex_count == MAX_VERTICES) descend_polytope(&polytope);
    return polytope.best;
}
