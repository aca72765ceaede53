/* Ear clipping that never gets stuck: each step takes the corner whose triangle does the least harm. */
#include "obj/face.h"

typedef struct {
    const StcFace *face;
    StcDvec normal;
    uint32_t before[STC_MAX_EAR_CORNERS], after[STC_MAX_EAR_CORNERS];
    double harm[STC_MAX_EAR_CORNERS];
} Ring;

static double turn(const Ring *ring, uint32_t a, uint32_t b, uint32_t c) {
    return stc_dot(stc_face_cross(ring->face, a, b, c), ring->normal);
}

/* Roughly, twice the area that the corner's triangle would cover outside the outline. */
static double harm_of(const Ring *ring, uint32_t b) {
    uint32_t a = ring->before[b], c = ring->after[b];
    double area = turn(ring, a, b, c), harm = 0;
    /* Spikes and straight corners go first, whichever way they were rounded. */
    StcDvec side = stc_sub(stc_face_corner(ring->face, a), stc_face_corner(ring->face, b));
    if (fabs(area) <= 2e-5 * stc_length_sq(side)) return -1;
    if (area < 0) return -area;
    double slack = 1e-4 * area; /* a corner that was rounded to just outside the triangle is still in the way */
    for (uint32_t p = ring->after[c]; p != a; p = ring->after[p]) {
        double depth = turn(ring, c, a, p), to_first = turn(ring, a, b, p), to_second = turn(ring, b, c, p);
        bool is_shared_corner = (depth <= slack) + (to_first <= slack) + (to_second <= slack) >= 2;
        if (depth >= -slack && to_first >= -slack && to_second >= -slack && !is_shared_corner)
            harm = stc_max(harm, stc_max(depth, 1e-9 * area));
    }
    return harm;
}

double stc_clip_ears(const StcFace *face, StcDvec normal, StcIds *indices) {
    Ring ring = {.face = face, .normal = normal};
    for (uint32_t i = 0; i < face->count; i++) {
        ring.after[i] = (i + 1) % face->count;
        ring.before[ring.after[i]] = i;
    }
    for (uint32_t i = 0; i < face->count; i++) ring.harm[i] = harm_of(&ring, i);

    double flipped = 0;
    uint32_t start = 0;
    for (uint32_t left = face->count; left >= 3; left--) {
        uint32_t b = start;
        for (uint32_t i = ring.after[start]; i != start; i = ring.after[i]) {
            if (ring.harm[i] < ring.harm[b]) b = i;
        }
        uint32_t a = ring.before[b], c = ring.after[b];
        stc_put_face_triangle(face, indices, a, b, c);
        flipped += stc_max(-turn(&ring, a, b, c), 0);
        ring.after[a] = start = c;
        ring.before[c] = a;
        ring.harm[a] = harm_of(&ring, a);
        ring.harm[c] = harm_of(&ring, c);
    }
    return flipped;
}
