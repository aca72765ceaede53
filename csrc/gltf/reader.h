/* What the parts of the glTF reader share. Each thing that the scene uses is planned once, from the JSON alone, so that
 * every count is known and limited before any data is read. A function that returns false has given the cause. */
#pragma once

#include "gltf/gltf.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define STC_GLTF_PRINTS __attribute__((format(printf, 2, 3)))
#else
#define STC_GLTF_PRINTS
#endif

/* The lists at the top of a model. */
typedef enum {
    STC_GLTF_SCENES,
    STC_GLTF_NODES,
    STC_GLTF_MESHES,
    STC_GLTF_MATERIALS,
    STC_GLTF_ACCESSORS,
    STC_GLTF_VIEWS,
    STC_GLTF_BUFFERS,
    STC_GLTF_LISTS
} StcGltfList;

typedef enum {
    STC_GLTF_INT8 = 5120,
    STC_GLTF_UINT8 = 5121,
    STC_GLTF_INT16 = 5122,
    STC_GLTF_UINT16 = 5123,
    STC_GLTF_UINT32 = 5125,
    STC_GLTF_FLOAT = 5126
} StcGltfComponent;

/* A JSON object, and how messages name it. */
typedef struct {
    const StcJson *json; /* NULL for one that is missing, which reads as empty */
    char path[128];
} StcGltfObject;

typedef struct {
    bool is_planned;
    uint32_t length;
    const uint8_t *bytes; /* a file's are there only within stc_gltf_load */
} StcGltfBuffer;

typedef struct {
    bool is_planned;
    uint32_t buffer, offset, length, stride; /* the last may be 0 */
} StcGltfView;

/* Elements that lie within a buffer. */
typedef struct {
    uint32_t buffer; /* STC_NONE for zeros */
    uint32_t offset, stride;
    StcGltfComponent component;
} StcGltfSpan;

typedef struct {
    bool is_planned, is_normalized;
    uint32_t count, width; /* of elements, and of components in each; the width of a matrix is 0 */
    uint32_t sparse_count;
    StcGltfSpan elements, sparse_indices, sparse_values;
} StcGltfAccessor;

typedef struct {
    uint32_t number, mode, positions, indices, material, triangle_count;
} StcGltfPrimitive;

typedef struct {
    bool is_planned, is_too_large; /* the second: for a mesh's coordinates, unless it is scaled down */
    uint32_t triangle_count;
    STC_ARRAY(StcGltfPrimitive) primitives; /* those that have triangles */
} StcGltfMeshPlan;

enum { STC_GLTF_TRANSLATION, STC_GLTF_ROTATION, STC_GLTF_SCALE, STC_GLTF_POSE_PARTS };

/* Goes with a StcGltfNode. */
typedef struct {
    StcGltfMap world;
    bool pose_is_exact;
    uint32_t number, mesh;                   /* in the model; STC_NONE without triangles */
    uint32_t instance_count;                 /* 0 for an ordinary node */
    uint32_t instances[STC_GLTF_POSE_PARTS]; /* accessors, or STC_NONE */
} StcGltfNodePlan;

typedef struct StcGltfReader {
    StcAllocator *ledger;
    StcGltf *gltf;
    StcGltfObject root;
    const uint8_t *binary_chunk; /* or NULL */
    uint32_t binary_length;
    struct {
        const StcJson **items;
        uint32_t count;
    } lists[STC_GLTF_LISTS];

    StcGltfBuffer *buffers;
    StcGltfView *views;
    StcGltfAccessor *accessors;
    StcGltfMeshPlan *meshes;
    STC_ARRAY(StcGltfNodePlan) nodes;

    uint32_t most_triangles;
    uint64_t triangle_count, instance_count, sparse_count, file_bytes; /* so far */
    uint32_t longest_positions;
} StcGltfReader;

/* fields.c. A field that is missing leaves *out alone, except where it is required. */

bool stc_gltf_fail(StcGltfReader *reader, const char *format, ...) STC_GLTF_PRINTS;
bool stc_gltf_fail_for_memory(StcGltfReader *reader);
bool stc_gltf_fail_at(StcGltfReader *reader, const StcGltfObject *object, const char *key, const char *rest);

/* Zeroed memory, or NULL after a failure. */
void *stc_gltf_allocate(StcGltfReader *reader, size_t count, size_t item_size);

/* How much of a string from the model a message shows, for "%.*s". */
int stc_gltf_shown(const char *text, uint32_t length);

bool stc_gltf_index_lists(StcGltfReader *reader);
StcGltfObject stc_gltf_item(const StcGltfReader *reader, StcGltfList list, uint32_t number);

bool stc_gltf_require(StcGltfReader *reader, const StcGltfObject *object, const char *key);
bool stc_gltf_get(StcGltfReader *reader, const StcGltfObject *object, const char *key, StcJsonKind kind,
                  const StcJson **out);
bool stc_gltf_get_object(StcGltfReader *reader, const StcGltfObject *object, const char *key, StcGltfObject *out);
bool stc_gltf_get_whole(StcGltfReader *reader, const StcGltfObject *object, const char *key, uint32_t *out);
bool stc_gltf_require_whole(StcGltfReader *reader, const StcGltfObject *object, const char *key, uint32_t *out);
bool stc_gltf_get_numbers(StcGltfReader *reader, const StcGltfObject *object, const char *key, uint32_t count,
                          double *out);

/* The number of an item of `list`. The first reads `value`, which lies under `key`; the second gives STC_NONE if the
 * field is missing. */
bool stc_gltf_read_reference(StcGltfReader *reader, const StcGltfObject *object, const char *key, const StcJson *value,
                             StcGltfList list, uint32_t *out);
bool stc_gltf_get_reference(StcGltfReader *reader, const StcGltfObject *object, const char *key, StcGltfList list,
                            uint32_t *out);

/* For data that is missing: fails if the object has an extension, which must be what holds it. */
bool stc_gltf_check_no_extension(StcGltfReader *reader, const StcGltfObject *object);

/* Fails if the string names an extension that is known to hide or move triangles. */
bool stc_gltf_check_extension(StcGltfReader *reader, const StcJson *name);

/* container.c: finds the JSON, as `root`, and the binary chunk. */
bool stc_gltf_unpack(StcGltfReader *reader, const char *bytes, size_t length);

/* buffers.c */
bool stc_gltf_plan_view(StcGltfReader *reader, uint32_t number);
bool stc_gltf_take_files(StcGltfReader *reader);

/* accessors.c */

/* Plans the accessor under `key`, whose number is then *out; STC_NONE if there is none. A width of 1 asks for indices.
 */
bool stc_gltf_get_accessor(StcGltfReader *reader, const StcGltfObject *object, const char *key, uint32_t width,
                           uint32_t *out);
bool stc_gltf_check_sparse_indices(StcGltfReader *reader);
void stc_gltf_read_indices(const StcGltfReader *reader, uint32_t number, uint32_t *out);
bool stc_gltf_read_element(StcGltfReader *reader, uint32_t number, uint32_t index, float *out);

/* meshes.c */
bool stc_gltf_plan_mesh(StcGltfReader *reader, uint32_t number);
bool stc_gltf_read_meshes(StcGltfReader *reader);
bool stc_gltf_check_triangle_count(StcGltfReader *reader, uint64_t count);

/* scene.c */
bool stc_gltf_plan_scene(StcGltfReader *reader);
bool stc_gltf_place_meshes(StcGltfReader *reader);

/* poses.c */

/* Sets the last node's pose and its map into the world. */
bool stc_gltf_pose_node(StcGltfReader *reader, const StcGltfObject *object);
bool stc_gltf_map_instance(StcGltfReader *reader, const StcGltfNodePlan *plan, uint32_t instance, StcGltfMap *out);
bool stc_gltf_mirrors(const StcGltfMap *map);
