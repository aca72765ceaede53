/* Which triangles are neighbours. Vertices are the same if their positions are, since files repeat them at seams. */
#include "shape/mesh.h"

/* An edge of more triangles than this is compared with only some of them. */
enum { MAX_NEIGHBOURS = 8 };

/* A fold of less than this many radians is flat. */
#define FLAT_ANGLE 1e-5

typedef struct {
    uint32_t words[3];
} Key;

static uint32_t slot_of(const Key *key, uint32_t slot_count) {
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++) {
        hash = (hash ^ key->words[k]) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 29;
    }
    return (uint32_t)((hash >> 32) * slot_count >> 32);
}

/* Sets firsts[i] to the lowest index whose key equals keys[i]. */
static bool find_firsts(StcAllocator *allocator, const Key *keys, uint32_t count, uint32_t *firsts) {
    enum { AHEAD = 16, MAX_PROBES = 256 };
    uint32_t slot_count = 2 * count, *slots = stc_allocate(allocator, slot_count, sizeof *slots);
    if (!slots) return false;
    memset(slots, 0xFF, slot_count * sizeof *slots);
    for (uint32_t i = 0; i < count; i++) {
        if (i + AHEAD < count) STC_PREFETCH(&slots[slot_of(&keys[i + AHEAD], slot_count)]);
        uint32_t slot = slot_of(&keys[i], slot_count);
        firsts[i] = i;
        /* Only keys chosen to collide run out of probes. They pass as distinct. */
        for (int probe = 0; probe < MAX_PROBES; probe++) {
            if (slots[slot] == STC_NONE) slots[slot] = i;
            if (memcmp(&keys[slots[slot]], &keys[i], sizeof *keys) == 0) {
                firsts[i] = slots[slot];
                break;
            }
            slot = slot + 1 < slot_count ? slot + 1 : 0;
        }
    }
    stc_release(allocator, slots, slot_count, sizeof *slots);
    return true;
}

static bool weld(StcAllocator *allocator, const StcMeshSource *source, uint32_t *welded) {
    Key *keys = stc_allocate(allocator, source->vertex_count, sizeof *keys);
    if (!keys) return false;
    for (uint32_t i = 0; i < source->vertex_count; i++) {
        vec3s without_minus_zero = glms_vec3_adds(source->vertices[i], 0);
        memcpy(&keys[i], &without_minus_zero, sizeof *keys);
    }
    bool done = find_firsts(allocator, keys, source->vertex_count, welded);
    stc_release(allocator, keys, source->vertex_count, sizeof *keys);
    return done;
}

static bool find_repeats(StcAllocator *allocator, const StcMeshSource *source, const uint32_t *welded, bool *repeats) {
    uint32_t count = source->triangle_count;
    Key *keys = stc_allocate(allocator, count, sizeof *keys);
    uint32_t *firsts = stc_allocate(allocator, count, sizeof *firsts);
    bool done = keys && firsts;
    for (uint32_t i = 0; done && i < count; i++) {
        const uint32_t *vertices = source->triangles[i].vertices;
        uint32_t a = welded[vertices[0]], b = welded[vertices[1]], c = welded[vertices[2]];
        uint32_t low = stc_minu(stc_minu(a, b), c), high = stc_maxu(stc_maxu(a, b), c);
        keys[i] = (Key){{low, a + b + c - low - high, high}};
    }
    done = done && find_firsts(allocator, keys, count, firsts);
    for (uint32_t i = 0; done && i < count; i++) repeats[i] = firsts[i] != i;
    stc_release(allocator, keys, count, sizeof *keys);
    stc_release(allocator, firsts, count, sizeof *firsts);
    return done;
}

/* Edge 3 * t + i leads from corner i of triangle t to the next. Corners 0 and 1 are its ends, 2 is across from it. */
static uint32_t corner_of(const StcMeshSource *source, uint32_t edge, uint32_t corner) {
    return source->triangles[edge / 3].vertices[(edge + corner) % 3];
}

static void flag_edge(const StcMeshSource *source, uint32_t edge, bool front, bool back) {
    StcMeshTriangle *triangle = &source->triangles[edge / 3];
    triangle->inner_edges_front |= ((uint32_t)front << edge % 3) & 7;
    triangle->inner_edges_back |= ((uint32_t)back << edge % 3) & 7;
}

/* Flags two edges that coincide, by how their triangles fold. */
static void join_edges(const StcMeshSource *source, uint32_t edge, uint32_t twin, bool opposed) {
    StcDvec from = stc_widen(source->vertices[corner_of(source, edge, 0)]);
    StcDvec along = stc_sub(stc_widen(source->vertices[corner_of(source, edge, 1)]), from);
    StcDvec to_apex = stc_sub(stc_widen(source->vertices[corner_of(source, edge, 2)]), from);
    StcDvec to_other = stc_sub(stc_widen(source->vertices[corner_of(source, twin, 2)]), from);
    StcDvec normal = stc_cross(along, to_apex), other_normal = stc_cross(to_other, along);
    double area = stc_length(normal), other_area = stc_length(other_normal), length = stc_length(along);
    if (area == 0 || other_area == 0) return;

    /* Rounding a corner to float32 tilts a triangle by that much over its height. */
    double rounding = 0;
    for (int k = 0; k < 3; k++) {
        double extent = stc_max(fabs(along.raw[k]), stc_max(fabs(to_apex.raw[k]), fabs(to_other.raw[k])));
        rounding += FLT_EPSILON * (fabs(from.raw[k]) + extent) * fabs(normal.raw[k]);
    }
    double flat = stc_min(FLAT_ANGLE + 2 * rounding / area * length * (1 / area + 1 / other_area), 1e-2);
    double sine = stc_dot(normal, to_other) * length / (area * other_area);
    bool is_flat = fabs(sine) <= flat;
    if (is_flat && stc_dot(normal, other_normal) < 0) return; /* one lies on the other */
    bool front = is_flat || sine > 0, back = is_flat || sine < 0;
    flag_edge(source, edge, front, back);
    flag_edge(source, twin, opposed ? front : back, opposed ? back : front);
}

typedef struct {
    const uint32_t *welded;
    uint32_t *first_at;  /* by vertex: a list of the edges whose lower end it is */
    uint32_t *latest_to; /* by vertex: a list of those of the present list's edges whose higher end it is */
    uint32_t *next;      /* by edge: the link of whichever list it is on */
} EdgeLists;

static void join_edges_at(const StcMeshSource *source, const EdgeLists *lists, uint32_t vertex) {
    for (uint32_t edge = lists->first_at[vertex], next; edge != STC_NONE; edge = next) {
        next = lists->next[edge];
        uint32_t from = lists->welded[corner_of(source, edge, 0)], to = lists->welded[corner_of(source, edge, 1)];
        uint32_t *latest = &lists->latest_to[stc_maxu(from, to)], twin = *latest;
        bool stale = twin != STC_NONE && lists->welded[corner_of(source, twin, 0)] != vertex &&
                     lists->welded[corner_of(source, twin, 1)] != vertex;
        lists->next[edge] = twin = stale ? STC_NONE : twin;
        *latest = edge;
        if (twin != STC_NONE) source->triangles[edge / 3].repeated_edges |= (1u << edge % 3) & 7;
        for (int i = 0; i < MAX_NEIGHBOURS && twin != STC_NONE; i++, twin = lists->next[twin]) {
            join_edges(source, edge, twin, lists->welded[corner_of(source, twin, 0)] == to);
        }
    }
}

static bool flag_inner_edges(StcAllocator *allocator, const StcMeshSource *source, const uint32_t *welded,
                             const bool *repeats) {
    size_t vertex_count = source->vertex_count, edge_count = 3 * (size_t)source->triangle_count;
    uint32_t *links = stc_allocate(allocator, 2 * vertex_count + edge_count, sizeof *links);
    if (!links) return false;
    memset(links, 0xFF, 2 * vertex_count * sizeof *links);
    EdgeLists lists = {welded, links, links + vertex_count, links + 2 * vertex_count};
    for (uint32_t edge = 0; edge < edge_count; edge++) {
        uint32_t from = welded[corner_of(source, edge, 0)], to = welded[corner_of(source, edge, 1)];
        if (from == to || repeats[edge / 3]) continue;
        lists.next[edge] = lists.first_at[stc_minu(from, to)];
        lists.first_at[stc_minu(from, to)] = edge;
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) join_edges_at(source, &lists, vertex);
    stc_release(allocator, links, 2 * vertex_count + edge_count, sizeof *links);
    return true;
}

bool stc_connect_triangles(StcAllocator *allocator, const StcMeshSource *source, bool *repeats) {
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        const uint32_t *vertices = source->triangles[i].vertices;
        source->triangles[i] = (StcMeshTriangle){{vertices[0], vertices[1], vertices[2]}, .number = (i + 1) & 0x7FFFFF};
    }
    uint32_t *welded = stc_allocate(allocator, source->vertex_count, sizeof *welded);
    bool done = welded && weld(allocator, source, welded) && find_repeats(allocator, source, welded, repeats) &&
                flag_inner_edges(allocator, source, welded, repeats);
    stc_release(allocator, welded, source->vertex_count, sizeof *welded);
    return done;
}
