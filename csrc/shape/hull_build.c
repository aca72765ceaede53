/* Snaps the points, finds how many dimensions they span, and packs the finished hull into its block. */
#include "shape/hull_draft.h"

#include <string.h>

/* With fewer vertices, looking at each is quicker than a tree. */
#define LEAST_VERTICES_FOR_TREE 48

/* No axis gets a finer grid than this share of the coarsest. Noise such as sin(pi) would otherwise make a sliver whose
 * faces doubles cannot tell apart, and rays would hit it outside its outline. */
#define FINEST_AXIS 1e-3

static void snap_to_grid(StcHullDraft *draft, const vec3s *points) {
    vec3s largest = glms_vec3_zero();
    for (uint32_t i = 0; i < draft->count; i++) {
        for (int k = 0; k < 3; k++) largest.raw[k] = stc_maxf(largest.raw[k], fabsf(points[i].raw[k]));
    }
    for (int k = 0; k < 3; k++) {
        int exponent;
        (void)frexp(stc_max(largest.raw[k], FINEST_AXIS * glms_vec3_max(largest)), &exponent);
        draft->step.raw[k] = ldexp(1, exponent - STC_GRID_BITS);
        for (uint32_t i = 0; i < draft->count; i++) {
            draft->points[i].raw[k] = (int32_t)lrint(points[i].raw[k] / draft->step.raw[k]);
        }
    }
}

/* How far a point lies from the point, line or plane through the first `known` seeds, up to a factor. 0 is exact. */
static double remoteness(const StcHullDraft *draft, const uint32_t *seeds, int known, uint32_t point) {
    const StcGridPoint *points = draft->points;
    if (known == 1) return stc_length_sq(stc_sub(stc_draft_point(draft, point), stc_draft_point(draft, seeds[0])));
    StcGridNormal normal = stc_grid_normal(points[seeds[0]], points[seeds[1]], points[known == 2 ? point : seeds[2]]);
    if (known == 3) return fabs(stc_grid_height(&normal, points[seeds[0]], points[point]));
    return stc_length_sq(stc_dvec((double)normal.raw[0], (double)normal.raw[1], (double)normal.raw[2]));
}

/* Sets seeds[known] to the most remote point. False if none leaves the span of the others. */
static bool find_seed(const StcHullDraft *draft, uint32_t *seeds, int known) {
    double best = 0;
    seeds[known] = seeds[0];
    for (uint32_t point = 0; point < draft->count; point++) {
        double measure = remoteness(draft, seeds, known, point);
        if (measure <= best) continue;
        best = measure;
        seeds[known] = point;
    }
    return best > 0;
}

static bool fill_draft(StcHullDraft *draft) {
    uint32_t seeds[4] = {0};
    if (!find_seed(draft, seeds, 1)) return stc_draft_segment(draft, 0, 0);
    /* What lies farthest from any point is a corner, and on a line the farthest from that is the other end. */
    seeds[0] = seeds[1];
    (void)find_seed(draft, seeds, 1);
    if (!find_seed(draft, seeds, 2)) return stc_draft_segment(draft, seeds[0], seeds[1]);
    const StcGridPoint *points = draft->points;
    StcGridNormal normal = stc_grid_normal(points[seeds[0]], points[seeds[1]], points[seeds[2]]);
    if (!find_seed(draft, seeds, 3)) return stc_draft_polygon(draft, &normal);
    if (stc_grid_height(&normal, points[seeds[0]], points[seeds[3]]) > 0) STC_SWAP(uint32_t, seeds[1], seeds[2]);
    return stc_draft_solid(draft, seeds);
}

/* Builds the tree over the corners, and puts them in its order. */
static bool build_tree(StcHullDraft *draft, const vec3s *points, StcNodes *nodes) {
    StcIds *corners = &draft->corners;
    if (corners->count < LEAST_VERTICES_FOR_TREE) return true;
    StcTreeItem *items = stc_allocate(draft->allocator, corners->count, sizeof *items);
    if (!items) return false;
    for (uint32_t i = 0; i < corners->count; i++) {
        uint32_t point = corners->items[i];
        items[i] = (StcTreeItem){.box = {points[point], points[point]}, .id = point};
    }
    bool built = stc_tree_build(draft->allocator, nodes, items, corners->count, 4) > 0;
    for (uint32_t i = 0; i < corners->count; i++) corners->items[i] = items[i].id;
    stc_release(draft->allocator, items, corners->count, sizeof *items);
    return built;
}

/* A hull gets groups unless it has many vertices, or is so tiny that float32 would lose them in a product. */
static void measure_hull(const StcHullDraft *draft, const vec3s *points, StcHull *head) {
    StcBox box = stc_empty_box();
    for (uint32_t i = 0; i < head->vertex_count; i++) {
        box = stc_box_union(box, (StcBox){points[draft->corners.items[i]], points[draft->corners.items[i]]});
    }
    head->half_extents = glms_vec3_scale(stc_box_size(&box), 0.5f);
    head->middle = glms_vec3_add(box.min, head->half_extents);
    if (head->vertex_count <= 4 * STC_MAX_CORNER_GROUPS && glms_vec3_max(head->half_extents) > 1e-10f) {
        head->group_count = (head->vertex_count + 7) / 8 * 2;
    }
}

static void fill_groups(StcHull *hull) {
    StcCornerGroup *groups = (StcCornerGroup *)stc_hull_groups(hull);
    for (uint32_t i = 0; i < 4 * hull->group_count; i++) {
        vec3s corner = glms_vec3_sub(stc_hull_vertices(hull)[stc_minu(i, hull->vertex_count - 1)], hull->middle);
        for (int k = 0; k < 3; k++) groups[i / 4].at[k][i % 4] = corner.raw[k];
    }
}

static StcHull *pack(const StcHullDraft *draft, const vec3s *points, const StcNodes *nodes) {
    uint32_t *vertex_of = stc_allocate(draft->allocator, draft->count, sizeof *vertex_of);
    if (!vertex_of) return NULL;
    StcHull head = {draft->faces.count, draft->corners.count, draft->edges.count, .node_count = nodes->count};
    measure_hull(draft, points, &head);
    StcHull *hull = stc_allocate(draft->allocator, stc_hull_size(&head), 1);
    if (hull) {
        *hull = head;
        vec3s *vertices = (vec3s *)stc_hull_vertices(hull);
        for (uint32_t i = 0; i < head.vertex_count; i++) {
            vertices[i] = points[draft->corners.items[i]];
            vertex_of[draft->corners.items[i]] = i;
        }
        fill_groups(hull);
        StcHullEdge *edges = (StcHullEdge *)stc_hull_edges(hull);
        for (uint32_t i = 0; i < head.edge_count; i++) {
            edges[i] = (StcHullEdge){vertex_of[draft->edges.items[i].from], vertex_of[draft->edges.items[i].to]};
        }
        memcpy((StcHullFace *)stc_hull_faces(hull), draft->faces.items, head.face_count * sizeof(StcHullFace));
        if (nodes->count) memcpy((StcNode *)stc_hull_nodes(hull), nodes->items, nodes->count * sizeof(StcNode));
    }
    stc_release(draft->allocator, vertex_of, draft->count, sizeof *vertex_of);
    return hull;
}

StcHull *stc_build_hull(StcAllocator *allocator, const vec3s *points, uint32_t count) {
    StcHullDraft draft = {.allocator = allocator, .count = count};
    draft.points = stc_allocate(allocator, count, sizeof *draft.points);
    if (!draft.points) return NULL;
    snap_to_grid(&draft, points);
    StcNodes nodes = {0};
    StcHull *hull = fill_draft(&draft) && build_tree(&draft, points, &nodes) ? pack(&draft, points, &nodes) : NULL;
    stc_release(allocator, draft.points, count, sizeof *draft.points);
    stc_array_free(allocator, &draft.corners);
    stc_array_free(allocator, &draft.edges);
    stc_array_free(allocator, &draft.faces);
    stc_array_free(allocator, &nodes);
    return hull;
}
