#include "shape/hull.h"

#include "shape/ray_span.h"
#include "shape/shape_type.h"

/* Up to this many vertices, one pass over them gives the bounds sooner than six searches. */
#define FEW_VERTICES 256

/* In the hull's own space. No ray starts this far from one that is not scaled down. */
#define FAR_OFF 1e7

typedef struct {
    uint32_t vertex;
    double reach;
} Farthest;

typedef struct {
    uint32_t child;
    double reach; /* no vertex under it lies farther */
} HullBranch;

static void scan_vertices(const vec3s *vertices, uint32_t first, uint32_t count, StcDvec direction, Farthest *best) {
    Farthest found = *best;
    for (uint32_t i = first; i < first + count; i++) {
        double reach = stc_dot(stc_widen(vertices[i]), direction);
        found.vertex = reach > found.reach ? i : found.vertex;
        found.reach = stc_max(reach, found.reach);
    }
    *best = found;
}

/* Pushes the children that reach past `least`, the most promising last. Returns the new top of the stack. */
static HullBranch *push_children(const StcNode *node, StcDvec direction, double least, HullBranch *top) {
    const float *xs = direction.x < 0 ? node->min[0] : node->max[0];
    const float *ys = direction.y < 0 ? node->min[1] : node->max[1];
    const float *zs = direction.z < 0 ? node->min[2] : node->max[2];
    HullBranch *first = top;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        HullBranch branch = {node->child[lane], stc_dot(stc_dvec(xs[lane], ys[lane], zs[lane]), direction)};
        if (branch.reach <= least) continue;
        HullBranch *place = top++;
        for (; place > first && place[-1].reach > branch.reach; place--) *place = place[-1];
        *place = branch;
    }
    return top;
}

/* Unlike a climb along edges, a search of boxes cannot stall on a flat stretch or crawl round a long rim. */
uint32_t stc_hull_farthest_vertex(const StcHull *hull, StcDvec direction) {
    const vec3s *vertices = stc_hull_vertices(hull);
    Farthest best = {0, -INFINITY};
    if (hull->node_count == 0) {
        scan_vertices(vertices, 0, hull->vertex_count, direction, &best);
        return best.vertex;
    }
    const StcNode *nodes = stc_hull_nodes(hull);
    HullBranch stack[3 * STC_TREE_MAX_DEPTH + 1];
    HullBranch *top = push_children(&nodes[0], direction, best.reach, stack);
    while (top > stack) {
        HullBranch branch = *--top;
        if (branch.reach <= best.reach) continue;
        if (branch.child & STC_LEAF) {
            scan_vertices(vertices, (branch.child & ~STC_LEAF) >> 2, (branch.child & 3) + 1, direction, &best);
        } else {
            top = push_children(&nodes[branch.child], direction, best.reach, top);
        }
    }
    return best.vertex;
}

static StcDvec world_vertex(const StcInstance *instance, uint32_t vertex) {
    return stc_instance_to_world(instance, stc_widen(stc_hull_vertices(instance->geometry)[vertex]));
}

StcDvec stc_hull_support(const StcInstance *instance, StcDvec direction) {
    StcBasis basis = stc_widen_basis(instance->basis);
    StcDvec local = stc_basis_apply_transposed(&basis, direction);
    return world_vertex(instance, stc_hull_farthest_vertex(instance->geometry, local));
}

static StcDvec support(const StcShape *shape, StcDvec direction) {
    return stc_hull_support(&shape->instance, direction);
}

static StcBox hull_bounds(const StcShape *shape) {
    const StcHull *hull = shape->instance.geometry;
    StcBox box = stc_empty_box();
    if (hull->vertex_count <= FEW_VERTICES) {
        for (uint32_t i = 0; i < hull->vertex_count; i++) {
            vec3s vertex = stc_to_float(world_vertex(&shape->instance, i));
            box = stc_box_union(box, (StcBox){vertex, vertex});
        }
        return box;
    }
    for (int k = 0; k < 3; k++) {
        StcDvec axis = stc_dvec(k == 0, k == 1, k == 2);
        box.min.raw[k] = (float)support(shape, stc_negate(axis)).raw[k];
        box.max.raw[k] = (float)support(shape, axis).raw[k];
    }
    return box;
}

/* Seen from a squashed or shrunken hull, a ray starts so far off that rounding would drown the faces. This moves its
 * start along its line to near the hull, 15 digits nearer with each step, and returns the fraction skipped. */
static double approach(const StcInverse *inverse, const StcRay *ray, StcRay *local) {
    StcDvec offset = stc_sub(ray->from, inverse->origin);
    double skipped = 0, length_sq = stc_length_sq(local->delta);
    for (int i = 0; i < 4 && stc_length_sq(local->from) > FAR_OFF * FAR_OFF && length_sq > 0; i++) {
        double step = -stc_dot(local->from, local->delta) / length_sq;
        offset = stc_add_scaled(offset, ray->delta, step);
        local->from = stc_vector_to_local(inverse, offset);
        skipped += step;
    }
    return skipped;
}

static bool hull_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcHull *hull = shape->instance.geometry;
    StcInverse inverse;
    if (!stc_invert_instance(&shape->instance, &inverse)) return false;
    StcRay local = stc_ray_to_local(&inverse, ray);
    double skipped = approach(&inverse, ray, &local);
    StcRaySpan span = stc_whole_line();
    const StcHullFace *faces = stc_hull_faces(hull);
    for (uint32_t i = 0; i < hull->face_count; i++) {
        StcDvec normal = faces[i].normal;
        double height = stc_dot(normal, local.from) - faces[i].offset;
        if (!stc_clip_span(&span, normal, height, stc_dot(normal, local.delta))) return false;
    }
    span.enter += skipped;
    span.exit += skipped;
    if (!stc_span_hits(&span, limit)) return false;
    *out = stc_hit_facing(ray, span.enter, stc_normal_to_world(&inverse, span.normal));
    return true;
}

static void hull_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    const StcInstance *instance = &shape->instance;
    const StcHull *hull = instance->geometry;
    const StcHullEdge *edges = stc_hull_edges(hull);
    if (hull->edge_count == 0) sink(context, world_vertex(instance, 0), world_vertex(instance, 0));
    for (uint32_t i = 0; i < hull->edge_count; i++) {
        sink(context, world_vertex(instance, edges[i].from), world_vertex(instance, edges[i].to));
    }
}

const StcShapeType stc_hull_type = {
    .transform = stc_transform_instance,
    .bounds = hull_bounds,
    .raycast = hull_raycast,
    .draw = hull_draw,
    .support = support,
};
