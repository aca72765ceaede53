/* glTF 2.0 in, nodes and triangles out, in two steps. Between them the caller fetches the files that the model names.
 * All memory comes from a ledger, and the caller frees it as a whole. Results point into the model's bytes. */
#pragma once

#include "base/array.h"
#include "base/maths.h"
#include "gltf/json.h"

/* Of a model, and of the files that it names taken together. lua/stc/gltf.lua holds it too. */
#define STC_GLTF_MAX_MIB 1024
#define STC_GLTF_MAX_NODES 1000000
#define STC_GLTF_MAX_INSTANCES 1000000

typedef struct {
    const char *name; /* with percent-escapes undone */
    uint32_t name_length;
    bool has_scheme;
    uint32_t buffer, needed; /* which of the model's it is, and how many bytes that has */
    const void *bytes;       /* for the caller to set, with `length`; used only within stc_gltf_load */
    size_t length;
} StcGltfFile;

/* Triangles in a row that have one material. */
typedef struct {
    uint32_t triangle_count;
    uint32_t material; /* or STC_NONE */
} StcGltfRun;

typedef struct {
    STC_ARRAY(vec3s) vertices; /* only those that triangles use */
    StcIds indices;            /* from 0, three a triangle */
    STC_ARRAY(StcGltfRun) runs;
} StcGltfMesh;

/* columns[3] is the translation. */
typedef struct {
    StcDvec columns[4];
} StcGltfMap;

/* A mesh in some place. */
typedef struct {
    StcGltfMap map;
    uint32_t mesh;
    bool is_reversed; /* its triangles must be, to keep their facing */
} StcGltfPlacement;

typedef struct {
    const StcJson *name, *extras; /* or NULL */
    uint32_t parent;              /* an earlier node, or STC_NONE */
    StcDvec position, scale;      /* the pose in world space; no factor is zero */
    versors orientation;
    uint32_t first_placement, placement_count; /* none without triangles */
    bool has_own_mesh;                         /* the pose alone cannot place its mesh: see stc_gltf_within_node */
} StcGltfNode;

typedef struct {
    STC_ARRAY(StcGltfFile) files;
    STC_ARRAY(StcGltfNode) nodes;           /* depth first */
    STC_ARRAY(StcGltfPlacement) placements; /* in world space */
    StcGltfMesh *meshes;                    /* by the model's numbers; one that the scene does not use is empty */
    const StcJson **material_names;         /* likewise; NULL for one without a name */

    bool out_of_memory; /* after a failure; if so, there is no cause */
    char cause[400];
    struct StcGltfReader *reader;
} StcGltf;

/* Reads the JSON and lists the files. A scene of more than `most_triangles`, which is below 2^28, is refused. */
bool stc_gltf_open(StcAllocator *ledger, const char *bytes, size_t length, uint32_t most_triangles, StcGltf *gltf);

/* Reads the triangles, once every file has its bytes. */
bool stc_gltf_load(StcGltf *gltf);

/* One of a node's placements, taken from world space into that of the node's pose. */
StcGltfPlacement stc_gltf_within_node(const StcGltfNode *node, StcGltfPlacement placement);

static inline StcGltfMap stc_gltf_identity(void) {
    return (StcGltfMap){{stc_dvec(1, 0, 0), stc_dvec(0, 1, 0), stc_dvec(0, 0, 1), stc_dvec(0, 0, 0)}};
}

static inline StcDvec stc_gltf_map_vector(const StcGltfMap *map, StcDvec v) {
    return stc_add_scaled(stc_add_scaled(stc_scale(map->columns[0], v.x), map->columns[1], v.y), map->columns[2], v.z);
}

static inline StcDvec stc_gltf_map_point(const StcGltfMap *map, StcDvec point) {
    return stc_add(stc_gltf_map_vector(map, point), map->columns[3]);
}
