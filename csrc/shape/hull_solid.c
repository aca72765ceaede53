/* Quickhull: each step joins the highest point above some triangle to the horizon of all that it sees. */
#include "shape/hull_triangles.h"

#define SMALL_CONE 16
#define GOLDEN_STRIDE 2654435769u /* 2^32 over the golden ratio */

typedef struct {
    uint32_t next_outside;  /* in its triangle's list */
    uint32_t cone_triangle; /* the new triangle whose horizon edge starts here */
} PointLinks;

typedef struct {
    StcHullDraft *draft;
    StcHullTriangles triangles;
    PointLinks *links;
    StcIds spare;   /* removed triangles, for reuse */
    StcIds waiting; /* triangles that were given points, oldest first */
    StcIds seen;    /* from the point being added */
    StcIds cone;    /* the triangles made for it */
} Builder;

/* Appends a triangle to the cone, with no neighbours yet. */
static bool add_triangle(Builder *builder, uint32_t a, uint32_t b, uint32_t c) {
    StcAllocator *allocator = builder->draft->allocator;
    if (!stc_array_make_room(allocator, &builder->triangles, 1) || !stc_array_make_room(allocator, &builder->cone, 1)) {
        return false;
    }
    const StcGridPoint *points = builder->draft->points;
    uint32_t index = builder->spare.count ? builder->spare.items[--builder->spare.count] : builder->triangles.count++;
    builder->triangles.items[index] = (StcHullTriangle){
        .normal = stc_grid_normal(points[a], points[b], points[c]), .corners = {a, b, c}, .outside = STC_NONE};
    stc_array_put(&builder->cone, index);
    return true;
}

/* Lists the point with the cone's triangle at `place` if it lies above it. */
static inline bool try_assign(Builder *builder, uint32_t point, uint32_t place) {
    StcHullTriangle *triangle = &builder->triangles.items[builder->cone.items[place]];
    double height = stc_height_above(builder->draft, triangle, point);
    if (height <= 0) return false;
    uint32_t *link = &triangle->outside;
    if (*link != STC_NONE && height <= stc_height_above(builder->draft, triangle, *link)) {
        link = &builder->links[*link].next_outside;
    }
    builder->links[point].next_outside = *link;
    *link = point;
    return true;
}

/* Lists a point with some triangle of the cone that it lies above. If there is none, it is inside for good.
 * A large cone must not be searched in order: a point sees either the few triangles near `hint`, or a broad stretch
 * elsewhere, which scattered probes soon strike. */
static void assign_point(Builder *builder, uint32_t point, uint32_t hint) {
    uint32_t count = builder->cone.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = hint + (i & 1 ? count - (i + 1) / 2 : i / 2);
        if (try_assign(builder, point, place < count ? place : place - count)) return;
        if (count <= SMALL_CONE) continue;
        uint32_t scattered = (uint32_t)((uint64_t)((point + i) * GOLDEN_STRIDE) * count >> 32);
        if (try_assign(builder, point, scattered)) return;
    }
}

static bool queue_cone(Builder *builder) {
    if (!stc_array_make_room(builder->draft->allocator, &builder->waiting, builder->cone.count)) return false;
    for (uint32_t i = 0; i < builder->cone.count; i++) {
        uint32_t index = builder->cone.items[i];
        if (builder->triangles.items[index].outside != STC_NONE) stc_array_put(&builder->waiting, index);
    }
    builder->cone.count = 0;
    return true;
}

static bool start_tetrahedron(Builder *builder, const uint32_t seeds[4]) {
    static const uint8_t corners[4][3] = {{0, 1, 2}, {1, 0, 3}, {2, 1, 3}, {0, 2, 3}};
    static const uint8_t neighbours[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    for (int i = 0; i < 4; i++) {
        if (!add_triangle(builder, seeds[corners[i][0]], seeds[corners[i][1]], seeds[corners[i][2]])) return false;
        for (int edge = 0; edge < 3; edge++) builder->triangles.items[i].neighbours[edge] = neighbours[i][edge];
    }
    for (uint32_t point = 0; point < builder->draft->count; point++) assign_point(builder, point, 0);
    return queue_cone(builder);
}

static bool remove_triangle(Builder *builder, uint32_t index) {
    builder->triangles.items[index].removed = true;
    return stc_array_push(builder->draft->allocator, &builder->seen, index);
}

/* Adds the triangle from a horizon edge to the apex, and joins it to the one that stays behind that edge. */
static bool add_to_cone(Builder *builder, uint32_t from, uint32_t to, uint32_t apex, uint32_t behind) {
    if (!add_triangle(builder, from, to, apex)) return false;
    uint32_t added = builder->cone.items[builder->cone.count - 1];
    StcHullTriangle *triangles = builder->triangles.items;
    triangles[added].neighbours[0] = behind;
    for (int edge = 0; edge < 3; edge++) {
        if (triangles[behind].corners[edge] == to) triangles[behind].neighbours[edge] = added;
    }
    builder->links[from].cone_triangle = added;
    return true;
}

/* Replaces the triangles that the apex sees, which spread from `start`, by a cone. */
static bool build_cone(Builder *builder, uint32_t start, uint32_t apex) {
    if (!remove_triangle(builder, start)) return false;
    for (uint32_t i = 0; i < builder->seen.count; i++) {
        const StcHullTriangle seen = builder->triangles.items[builder->seen.items[i]];
        for (int edge = 0; edge < 3; edge++) {
            uint32_t other = seen.neighbours[edge];
            if (builder->triangles.items[other].removed) continue;
            bool done = stc_height_above(builder->draft, &builder->triangles.items[other], apex) > 0
                            ? remove_triangle(builder, other)
                            : add_to_cone(builder, seen.corners[edge], seen.corners[(edge + 1) % 3], apex, other);
            if (!done) return false;
        }
    }
    StcHullTriangle *triangles = builder->triangles.items;
    for (uint32_t i = 0; i < builder->cone.count; i++) {
        uint32_t index = builder->cone.items[i], next = builder->links[triangles[index].corners[1]].cone_triangle;
        triangles[index].neighbours[1] = next;
        triangles[next].neighbours[2] = index;
    }
    return true;
}

/* Hands the points of the removed triangles to the cone. */
static bool recycle_seen(Builder *builder) {
    if (!stc_array_make_room(builder->draft->allocator, &builder->spare, builder->seen.count)) return false;
    for (uint32_t i = 0; i < builder->seen.count; i++) {
        StcHullTriangle *triangle = &builder->triangles.items[builder->seen.items[i]];
        /* The cone was made in the order in which these were seen. */
        uint32_t hint = (uint32_t)((uint64_t)i * builder->cone.count / builder->seen.count);
        while (triangle->outside != STC_NONE) {
            uint32_t point = triangle->outside;
            triangle->outside = builder->links[point].next_outside;
            assign_point(builder, point, hint);
        }
        stc_array_put(&builder->spare, builder->seen.items[i]);
    }
    builder->seen.count = 0;
    return true;
}

/* Taking the oldest triangle first refines all sides evenly, which keeps the cones small. */
static bool grow(Builder *builder) {
    for (uint32_t i = 0; i < builder->waiting.count; i++) {
        uint32_t index = builder->waiting.items[i], apex = builder->triangles.items[index].outside;
        if (apex == STC_NONE) continue;
        builder->triangles.items[index].outside = builder->links[apex].next_outside;
        if (!build_cone(builder, index, apex) || !recycle_seen(builder) || !queue_cone(builder)) return false;
    }
    return true;
}

bool stc_draft_solid(StcHullDraft *draft, const uint32_t seeds[4]) {
    StcAllocator *allocator = draft->allocator;
    Builder builder = {.draft = draft, .links = stc_allocate(allocator, draft->count, sizeof(PointLinks))};
    bool done = builder.links && start_tetrahedron(&builder, seeds) && grow(&builder);
    stc_release(allocator, builder.links, draft->count, sizeof(PointLinks));
    stc_array_free(allocator, &builder.spare);
    stc_array_free(allocator, &builder.waiting);
    stc_array_free(allocator, &builder.seen);
    stc_array_free(allocator, &builder.cone);
    done = done && stc_draft_from_triangles(draft, &builder.triangles);
    stc_array_free(allocator, &builder.triangles);
    return done;
}
