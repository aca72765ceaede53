/* A ray through a mesh: nearest box first, so that the first hit rules out most of the rest. */
#include "base/simd_bytes.h"
#include "shape/mesh.h"

typedef struct {
    StcProbe *probe;
    uint32_t backwards[3];    /* 1 along the axes where the ray meets a box's high side first */
    StcF4 shear[2], start[2]; /* as the probe's, seen along the ray */
    StcF4 error;              /* of an edge's weight, for each unit of distance to the triangle's corners */
} MeshRayWalk;

STC_INLINE MeshRayWalk begin_walk(const StcMesh *mesh, StcProbe *probe) {
    MeshRayWalk walk = {.probe = probe};
    float magnitude = 0;
    for (int k = 0; k < 3; k++) {
        walk.backwards[k] = probe->inverse[k] < 0;
        magnitude += stc_maxf(stc_maxf(-mesh->box.min.raw[k], mesh->box.max.raw[k]), fabsf(probe->start[k]));
    }
    for (int i = 0; i < 2; i++) {
        float shear = (float)probe->shear[i];
        walk.shear[i] = stc_f4_splat(shear);
        walk.start[i] = stc_f4_splat(probe->start[probe->axes[i]] - shear * probe->start[probe->axes[2]]);
    }
    float blur = stc_saturate(stc_sum_of_sizes(probe->blur) + 1e-14 * stc_sum_of_sizes(probe->from));
    walk.error = stc_f4_splat(48 * FLT_EPSILON * magnitude + 6 * blur + 1e-18f);
    return walk;
}

/* A bit for each triangle that the ray's line may go through. */
STC_INLINE uint32_t sift_leaf(const MeshRayWalk *walk, const StcMeshLeaf *leaf, const vec3s *vertices) {
    const uint32_t *axes = walk->probe->axes;
    StcF4 seen[3][2], weights[3], size = walk->error;
    for (int corner = 0; corner < 3; corner++) {
        StcF4 rows[4];
        for (int lane = 0; lane < 4; lane++) rows[lane] = stc_f4_load(vertices[leaf->corners[corner][lane]].raw);
        stc_f4_transpose(rows);
        for (int i = 0; i < 2; i++) {
            StcF4 offset = stc_f4_sub(rows[axes[i]], walk->start[i]);
            seen[corner][i] = stc_f4_sub(offset, stc_f4_mul(walk->shear[i], rows[axes[2]]));
            size = stc_f4_max(size, stc_f4_abs(seen[corner][i]));
        }
    }
    for (int corner = 0; corner < 3; corner++) {
        const StcF4 *a = seen[corner], *b = seen[(corner + 1) % 3];
        weights[corner] = stc_f4_sub(stc_f4_mul(a[0], b[1]), stc_f4_mul(a[1], b[0]));
    }
    StcF4 least = stc_f4_min(stc_f4_min(weights[0], weights[1]), weights[2]);
    StcF4 most = stc_f4_max(stc_f4_max(weights[0], weights[1]), weights[2]);
    StcF4 disagreement = stc_f4_min(stc_f4_sub(stc_f4_splat(0), least), most);
    return stc_m4_bits(stc_f4_le(disagreement, stc_f4_mul(size, walk->error)));
}

STC_INLINE void probe_leaf(const MeshRayWalk *walk, const StcMeshLeaf *leaf, const vec3s *vertices) {
    for (uint32_t lanes = sift_leaf(walk, leaf, vertices); lanes; lanes &= lanes - 1) {
        uint32_t lane = stc_lowest_bit(lanes);
        if (!leaf->tags[lane].number) return;
        StcDvec corners[3];
        for (int i = 0; i < 3; i++) corners[i] = stc_widen(vertices[leaf->corners[i][lane]]);
        stc_probe_triangle(walk->probe, corners, leaf->tags[lane].number);
    }
}

/* As stc_probe_boxes, for the leaves of a cluster. */
STC_INLINE uint32_t probe_leaf_boxes(const MeshRayWalk *walk, const StcCluster *cluster,
                                     float shares[STC_CLUSTER_LEAVES]) {
    const StcProbe *probe = walk->probe;
    StcF4 enter[4], leave[4];
    for (int i = 0; i < 4; i++) {
        enter[i] = stc_f4_splat(0);
        leave[i] = stc_f4_splat(probe->last_share);
    }
    for (int k = 0; k < 3; k++) {
        StcF4 near[4], far[4], step = stc_f4_splat(cluster->step[k] * probe->inverse[k]);
        StcF4 near_base = stc_f4_splat((cluster->origin[k] - probe->near_start[k]) * probe->inverse[k]);
        StcF4 far_base = stc_f4_splat((cluster->origin[k] - probe->far_start[k]) * probe->inverse[k]);
        stc_f4_from_16_bytes(cluster->planes[walk->backwards[k]][k], near);
        stc_f4_from_16_bytes(cluster->planes[1 - walk->backwards[k]][k], far);
        for (int i = 0; i < 4; i++) {
            enter[i] = stc_f4_max(enter[i], stc_f4_add(stc_f4_mul(near[i], step), near_base));
            leave[i] = stc_f4_min(leave[i], stc_f4_add(stc_f4_mul(far[i], step), far_base));
        }
    }
    uint32_t bits = 0;
    for (int i = 0; i < 4; i++) {
        stc_f4_store(shares + 4 * i, enter[i]);
        bits |= stc_m4_bits(stc_f4_le(enter[i], leave[i])) << 4 * i;
    }
    return bits & ((1u << cluster->leaf_count) - 1);
}

STC_INLINE void probe_cluster(const MeshRayWalk *walk, const StcCluster *cluster) {
    float shares[STC_CLUSTER_LEAVES];
    for (uint32_t leaves = probe_leaf_boxes(walk, cluster, shares); leaves; leaves &= leaves - 1) {
        uint32_t leaf = stc_lowest_bit(leaves);
        if (shares[leaf] > walk->probe->last_share) continue;
        probe_leaf(walk, &stc_cluster_leaves(cluster)[leaf], stc_cluster_vertices(cluster));
    }
}

typedef struct {
    uint32_t child;
    float share;
} Entry;

/* Returns the nearest child that the ray may meet, or STC_NONE, and stacks the others. */
STC_INLINE uint32_t probe_node(const MeshRayWalk *walk, const StcNode *node, Entry **top) {
    StcF4 near[3], far[3];
    for (uint32_t k = 0; k < 3; k++) {
        const float *sides = (const float *)node + 4 * k;
        near[k] = stc_f4_load(sides + 12 * walk->backwards[k]);
        far[k] = stc_f4_load(sides + 12 * (1 - walk->backwards[k]));
    }
    float shares[4];
    uint32_t lanes = stc_probe_boxes(walk->probe, near, far, shares);
    if (!lanes) return STC_NONE;
    Entry nearest = {node->child[stc_lowest_bit(lanes)], shares[stc_lowest_bit(lanes)]};
    for (lanes &= lanes - 1; lanes; lanes &= lanes - 1) {
        Entry other = {node->child[stc_lowest_bit(lanes)], shares[stc_lowest_bit(lanes)]};
        /* Sorts the two without a branch, which would go either way. */
        uint32_t exchange = (nearest.child ^ other.child) * (other.share < nearest.share);
        *(*top)++ = (Entry){other.child ^ exchange, stc_maxf(nearest.share, other.share)};
        nearest = (Entry){nearest.child ^ exchange, stc_minf(nearest.share, other.share)};
    }
    return nearest.child;
}

void stc_probe_mesh(const void *geometry, StcProbe *probe) {
    const StcMesh *mesh = geometry;
    MeshRayWalk walk = begin_walk(mesh, probe);
    Entry stack[3 * STC_TREE_MAX_DEPTH], *top = stack;
    for (uint32_t child = mesh->root;; child = top->child) {
        while (!(child & STC_LEAF)) child = probe_node(&walk, stc_fetch_node(mesh, child), &top);
        if (child != STC_NONE) probe_cluster(&walk, stc_fetch_cluster(mesh, child));
        do {
            if (top == stack) return;
        } while ((--top)->share > probe->last_share);
    }
}
