/* Finds the true corners, edges and faces among a hull's triangles. */
#include "shape/hull_triangles.h"

#include <string.h>

/* Two faces whose unit normals differ by less were meant as one: rounding bent it. */
#define FLAT_WITHIN 1e-5

/* The creases that meet in a point: none inside a face, two along an edge, more at a corner. */
typedef struct {
    uint32_t count;
    uint32_t far_ends; /* all combined by exclusive or, so that one of two gives the other */
} Creases;

static bool is_crease(const StcHullDraft *draft, const StcHullTriangle *triangle, const StcHullTriangle *neighbour) {
    for (int k = 0; k < 3; k++) {
        if (stc_height_above(draft, triangle, neighbour->corners[k]) != 0) return true;
    }
    return false;
}

/* Adds the face that `start` is part of and removes its triangles. Appends the creases round it to *outline, each as
 * 3 * triangle + edge. `stack` is working space. */
static bool merge_face(StcHullDraft *draft, StcHullTriangle *triangles, uint32_t start, StcIds *stack,
                       StcIds *outline) {
    StcAllocator *allocator = draft->allocator;
    triangles[start].removed = true;
    if (!stc_array_push(allocator, stack, start)) return false;
    while (stack->count > 0) {
        uint32_t index = stack->items[--stack->count];
        if (!stc_array_make_room(allocator, stack, 3) || !stc_array_make_room(allocator, outline, 3)) return false;
        for (uint32_t edge = 0; edge < 3; edge++) {
            uint32_t other = triangles[index].neighbours[edge];
            if (is_crease(draft, &triangles[index], &triangles[other])) {
                stc_array_put(outline, 3 * index + edge);
            } else if (!triangles[other].removed) {
                triangles[other].removed = true;
                stc_array_put(stack, other);
            }
        }
    }
    return stc_draft_add_face(draft, stc_draft_normal(draft, &triangles[start].normal), triangles[start].corners[0]);
}

static StcHullEdge ends_of(const StcHullTriangle *triangles, uint32_t crease) {
    const uint32_t *corners = triangles[crease / 3].corners;
    return (StcHullEdge){corners[crease % 3], corners[(crease + 1) % 3]};
}

static bool is_sharp(const StcHullDraft *draft, const StcHullTriangle *triangles, uint32_t crease) {
    const StcHullTriangle *near = &triangles[crease / 3], *far = &triangles[near->neighbours[crease % 3]];
    StcDvec change = stc_sub(stc_draft_normal(draft, &near->normal), stc_draft_normal(draft, &far->normal));
    return stc_length_sq(change) > FLAT_WITHIN * FLAT_WITHIN;
}

/* Every crease is in the outlines once each way. */
static bool add_corners_and_edges(StcHullDraft *draft, const StcHullTriangle *triangles, const StcIds *outlines,
                                  Creases *creases) {
    memset(creases, 0, draft->count * sizeof *creases);
    for (uint32_t i = 0; i < outlines->count; i++) {
        StcHullEdge edge = ends_of(triangles, outlines->items[i]);
        creases[edge.from].count++;
        creases[edge.from].far_ends ^= edge.to;
    }
    for (uint32_t i = 0; i < outlines->count; i++) {
        StcHullEdge edge = ends_of(triangles, outlines->items[i]);
        if (creases[edge.from].count == 2) continue;
        for (uint32_t before = edge.from; creases[edge.to].count == 2;) {
            uint32_t next = creases[edge.to].far_ends ^ before;
            before = edge.to;
            edge.to = next;
        }
        if (edge.from > edge.to || !is_sharp(draft, triangles, outlines->items[i])) continue;
        if (!stc_draft_add_edge(draft, edge.from, edge.to)) return false;
    }
    for (uint32_t point = 0; point < draft->count; point++) {
        if (creases[point].count > 2 && !stc_array_push(draft->allocator, &draft->corners, point)) return false;
    }
    return true;
}

bool stc_draft_from_triangles(StcHullDraft *draft, StcHullTriangles *triangles) {
    StcAllocator *allocator = draft->allocator;
    StcIds stack = {0}, outlines = {0};
    Creases *creases = stc_allocate(allocator, draft->count, sizeof *creases);
    bool done = creases != NULL;
    for (uint32_t i = 0; done && i < triangles->count; i++) {
        if (!triangles->items[i].removed) done = merge_face(draft, triangles->items, i, &stack, &outlines);
    }
    done = done && add_corners_and_edges(draft, triangles->items, &outlines, creases);
    stc_release(allocator, creases, draft->count, sizeof *creases);
    stc_array_free(allocator, &stack);
    stc_array_free(allocator, &outlines);
    return done;
}
