#include "obj/face.h"

/* As shares of a face's size or area. They allow for the few decimals that exporters write. */
#define FLATNESS 1e-3
#define SLIGHT_CROSSING 1e-3

typedef struct {
    StcDvec normal;     /* unit; zero if the corners lie in a line */
    double double_area; /* as seen along the normal */
    double size;
} Facing;

static Facing measure_face(const StcFace *face) {
    StcDvec zero = stc_dvec(0, 0, 0), sum = zero, widest = zero, farthest = zero, origin = stc_face_corner(face, 0);
    for (uint32_t i = 1; i < face->count; i++) {
        StcDvec offset = stc_sub(stc_face_corner(face, i), origin);
        if (stc_length_sq(offset) > stc_length_sq(farthest)) farthest = offset;
        StcDvec cross = stc_face_cross(face, 0, i - 1, i);
        if (stc_length_sq(cross) > stc_length_sq(widest)) widest = cross;
        sum = stc_add(sum, cross);
    }
    Facing facing = {zero, stc_length(sum), stc_length(farthest)};
    if (stc_length(widest) <= 1e-12 * stc_length_sq(farthest)) return facing;
    /* The two loops of a figure of eight cancel. */
    facing.normal = stc_unit_or(facing.double_area > 1e-9 * stc_length(widest) ? sum : widest, zero);
    return facing;
}

static bool is_flat(const StcFace *face, const Facing *facing) {
    for (uint32_t i = 1; i < face->count; i++) {
        double height = stc_dot(stc_sub(stc_face_corner(face, i), stc_face_corner(face, 0)), facing->normal);
        if (fabs(height) > FLATNESS * facing->size) return false;
    }
    return true;
}

/* Every corner turns left, and the outline goes round the first corner less than half a turn. */
static bool is_convex(const StcFace *face, StcDvec normal) {
    uint32_t count = face->count;
    for (uint32_t i = 0; i < count; i++) {
        if (stc_dot(stc_face_cross(face, i, (i + 1) % count, (i + 2) % count), normal) <= 0) return false;
        if (i < 2) continue;
        if (stc_dot(stc_face_cross(face, 0, i - 1, i), normal) <= 0) return false;
        if (stc_dot(stc_face_cross(face, 0, 1, i), normal) <= 0) return false;
    }
    return true;
}

static StcFaceResult put_fan(const StcFace *face, uint32_t hub, StcIds *indices) {
    for (uint32_t i = hub + 2; i < hub + face->count; i++)
        stc_put_face_triangle(face, indices, hub, i - 1, i % face->count);
    return STC_FACE_CUT;
}

/* Renderers cut from the first corner. That is wrong only if it folds the quad over and the other cut folds less. */
static uint32_t quad_hub(const StcFace *face) {
    double first = stc_dot(stc_face_cross(face, 0, 1, 2), stc_face_cross(face, 0, 2, 3));
    if (first >= 0) return 0;
    return stc_dot(stc_face_cross(face, 1, 2, 3), stc_face_cross(face, 1, 3, 0)) > first;
}

/* Dropping a coordinate rounds nothing, so corners that line up still do. */
static StcFaceResult sweep_along_axis(StcAllocator *allocator, const StcFace *face, StcDvec normal, StcIds *indices) {
    int axis = fabs(normal.x) > fabs(normal.y) ? 0 : 1;
    if (fabs(normal.z) > fabs(normal.raw[axis])) axis = 2;
    StcDvec across = stc_dvec(0, 0, 0), up = across;
    across.raw[(axis + 1) % 3] = 1;
    up.raw[(axis + 2) % 3] = normal.raw[axis] > 0 ? 1 : -1;
    return stc_sweep_face(allocator, face, across, up, indices);
}

StcFaceResult stc_cut_face(StcAllocator *allocator, const StcFace *face, StcIds *indices) {
    if (!stc_array_make_room(allocator, indices, 3 * (size_t)(face->count - 2))) return STC_FACE_OUT_OF_MEMORY;
    if (face->count <= 4) return put_fan(face, face->count == 4 ? quad_hub(face) : 0, indices);
    Facing facing = measure_face(face);
    if (stc_is_zero(facing.normal) || is_convex(face, facing.normal)) return put_fan(face, 0, indices);

    uint32_t start = indices->count;
    bool flat = is_flat(face, &facing);
    StcDvec across = stc_unit_perpendicular(facing.normal);
    for (int attempt = 0; attempt < 2; attempt++) {
        StcFaceResult result = flat == (attempt == 0)
                                   ? sweep_along_axis(allocator, face, facing.normal, indices)
                                   : stc_sweep_face(allocator, face, across, stc_cross(facing.normal, across), indices);
        if (result != STC_FACE_CROSSES_ITSELF) return result;
        indices->count = start;
    }

    /* A bent outline may only seem to cross, and a flat one may cross by a rounding error. */
    if (face->count > STC_MAX_EAR_CORNERS) return STC_FACE_CROSSES_ITSELF;
    double flipped = stc_clip_ears(face, facing.normal, indices);
    return flat && flipped > SLIGHT_CROSSING * facing.double_area ? STC_FACE_CROSSES_ITSELF : STC_FACE_CUT;
}
