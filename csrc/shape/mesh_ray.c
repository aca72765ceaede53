#include "shape/mesh.h"

void stc_probe_mesh(const void *geometry, StcProbe *probe) {
    const StcNode *nodes = stc_mesh_nodes(geometry);
    const vec3s *vertices = stc_mesh_vertices(geometry);
    uint32_t stack[3 * STC_TREE_MAX_DEPTH + 4], size = 0;
    stack[size++] = 0;
    while (size > 0) {
        uint32_t child = stack[--size];
        if (child & STC_LEAF) {
            const StcMeshTriangle *triangles = stc_mesh_triangles(geometry) + ((child & ~STC_LEAF) >> 2);
            for (uint32_t i = 0; i <= (child & 3); i++) {
                StcDvec corners[3];
                for (int j = 0; j < 3; j++) corners[j] = stc_widen(vertices[triangles[i].vertices[j]]);
                stc_probe_triangle(probe, corners, triangles[i].number);
            }
            continue;
        }
        const StcNode *node = &nodes[child];
        StcF4 near[3], far[3];
        for (int k = 0; k < 3; k++) {
            near[k] = stc_f4_load(probe->inverse[k] < 0 ? node->max[k] : node->min[k]);
            far[k] = stc_f4_load(probe->inverse[k] < 0 ? node->min[k] : node->max[k]);
        }
        float steps[4];
        uint32_t lanes = stc_probe_boxes(probe, near, far, steps);
        for (uint32_t lane = 0; lane < 4; lane++) {
            stack[size] = node->child[lane];
            size += lanes >> lane & 1;
        }
    }
}
