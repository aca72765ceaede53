/* Cutting a face into triangles that keep its outline and its winding. */
#pragma once

#include "base/array.h"
#include "base/maths.h"

typedef struct {
    const StcDvec *vertices;
    const uint32_t *corners; /* indices into `vertices` */
    uint32_t count;          /* 3 or more */
} StcFace;

typedef enum { STC_FACE_CUT, STC_FACE_CROSSES_ITSELF, STC_FACE_OUT_OF_MEMORY } StcFaceResult;

/* Appends three vertex indices a triangle. What was appended before a failure means nothing. */
StcFaceResult stc_cut_face(StcAllocator *allocator, const StcFace *face, StcIds *indices);

static inline StcDvec stc_face_corner(const StcFace *face, uint32_t corner) {
    return face->vertices[face->corners[corner]];
}

/* The cross product of the sides of the triangle on three corners: its normal, twice its area long. */
static inline StcDvec stc_face_cross(const StcFace *face, uint32_t a, uint32_t b, uint32_t c) {
    StcDvec origin = stc_face_corner(face, a);
    return stc_cross(stc_sub(stc_face_corner(face, b), origin), stc_sub(stc_face_corner(face, c), origin));
}

/* `indices` must have room. */
static inline void stc_put_face_triangle(const StcFace *face, StcIds *indices, uint32_t a, uint32_t b, uint32_t c) {
    stc_array_put(indices, face->corners[a]);
    stc_array_put(indices, face->corners[b]);
    stc_array_put(indices, face->corners[c]);
}

/* The general method, exact and O(n log n). It sees the face along `across` x `up`, about which the outline must run
 * anticlockwise. The outline may touch itself and run back along itself, but not cross itself. */
StcFaceResult stc_sweep_face(StcAllocator *allocator, const StcFace *face, StcDvec across, StcDvec up, StcIds *indices);

enum { STC_MAX_EAR_CORNERS = 256 };

/* The last resort, O(n^2), which gives n - 2 triangles for any outline. `indices` must have room for them.
 * Returns twice the area of those that face away from the unit `normal`. */
double stc_clip_ears(const StcFace *face, StcDvec normal, StcIds *indices);
