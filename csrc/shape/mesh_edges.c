/* Which triangles are neighbours. Vertices are the same if their positions are, since files repeat them at seams. */
#include "shape/mesh.h"

/* An edge of more triangles than this is compared with only some of them. */
enum { MAX_NEIGHBOURS = 8 };

/* A fold of less than this many radians is flat. */
#define FLAT_ANGLE 1e-5

/* And one of more than this is not, whatever rounding may have done. */
#define PLAIN_ANGLE 1e-2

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

/* A new list of the lowest index whose key equals keys[i], or NULL. */
static uint32_t *find_firsts(StcAllocator *allocator, const Key *keys, uint32_t count) {
    enum { AHEAD = 16, MAX_PROBES = 256 };
    uint32_t slot_count = 2 * count, *slots = stc_allocate(allocator, slot_count, sizeof *slots);
    if (!slots) return NULL;
    memset(slots, 0xFF, slot_count * sizeof *slots);
    uint32_t *firsts = stc_allocate(allocator, count, sizeof *firsts);
    for (uint32_t i = 0; firsts && i < count; i++) {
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
    return firsts;
}

typedef struct {
    uint32_t edge, lower_end;
} Latest;

typedef struct {
    const vec3s *vertices;
    StcLooseTriangle *triangles;
    uint32_t *first_at; /* by vertex: a list of the edges whose lower end it is */
    Latest *latest_to;  /* by vertex: a list of those of the present list's edges whose higher end it is */
    uint32_t *next;     /* by edge: the link of whichever list it is on */
} Edges;

bool stc_weld_vertices(StcAllocator *allocator, const StcMeshSource *source, bool drops_noise,
                       StcLooseTriangle *triangles) {
    uint32_t count = source->vertex_count;
    Key *keys = stc_allocate(allocator, count, sizeof *keys);
    if (!keys) return false;
    float noise = 0;
    for (uint32_t i = 0; drops_noise && i < count; i++)
        noise = stc_maxf(noise, 1e-10f * glms_vec3_max(glms_vec3_abs(source->vertices[i])));
    for (uint32_t i = 0; i < count; i++) {
        vec3s vertex = source->vertices[i];
        for (int k = 0; k < 3; k++) vertex.raw[k] = fabsf(vertex.raw[k]) <= noise ? 0 : vertex.raw[k];
        memcpy(&keys[i], &vertex, sizeof *keys);
    }
    uint32_t *firsts = find_firsts(allocator, keys, count);
    stc_release(allocator, keys, count, sizeof *keys);
    if (!firsts) return false;
    for (uint32_t t = 0; t < source->triangle_count; t++) {
        for (uint32_t i = 0; i < 3; i++)
            triangles[t].vertices[i] = firsts[source->indices ? source->indices[3 * t + i] : 3 * t + i];
    }
    stc_release(allocator, firsts, count, sizeof *firsts);
    return true;
}

bool stc_number_triangles(StcAllocator *allocator, StcLooseTriangle *triangles, uint32_t count, bool cancels) {
    Key *keys = stc_allocate(allocator, count, sizeof *keys);
    if (!keys) return false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t a = triangles[i].vertices[0], b = triangles[i].vertices[1], c = triangles[i].vertices[2];
        uint32_t low = stc_minu(stc_minu(a, b), c), high = stc_maxu(stc_maxu(a, b), c);
        keys[i] = (Key){{low, a + b + c - low - high, high}};
    }
    uint32_t *firsts = find_firsts(allocator, keys, count);
    stc_release(allocator, keys, count, sizeof *keys);
    if (!firsts) return false;
    for (uint32_t i = 0; i < count; i++) {
        triangles[i].tag = (StcTriangleTag){.number = (firsts[i] == i ? i + 1 : 0) & 0x7FFFFF};
        StcTriangleTag *first = &triangles[firsts[i]].tag;
        if (cancels && firsts[i] != i) first->number = (first->number ? 0 : firsts[i] + 1) & 0x7FFFFF;
    }
    stc_release(allocator, firsts, count, sizeof *firsts);
    return true;
}

/* Edge 4 * t + i leads from corner i of triangle t to the next. */
typedef struct {
    uint32_t from, to, apex;
    StcTriangleTag *tag;
    uint32_t bit;
} MeshEdge;

STC_INLINE MeshEdge open_edge(const Edges *edges, uint32_t edge) {
    static const uint8_t round_three[5] = {0, 1, 2, 0, 1};
    StcLooseTriangle *triangle = &edges->triangles[edge / 4];
    const uint8_t *corners = round_three + edge % 4;
    const uint32_t *vertices = triangle->vertices;
    return (MeshEdge){vertices[corners[0]], vertices[corners[1]], vertices[corners[2]], &triangle->tag, 1u << edge % 4};
}

STC_INLINE void flag_edge(const MeshEdge *edge, bool front, bool back) {
    edge->tag->inner_edges_front = (edge->tag->inner_edges_front | edge->bit * front) & 7;
    edge->tag->inner_edges_back = (edge->tag->inner_edges_back | edge->bit * back) & 7;
}

/* Flags two edges that coincide, by how their triangles fold. */
STC_INLINE void join_edges(const vec3s *vertices, const MeshEdge *edge, const MeshEdge *twin) {
    StcDvec from = stc_widen(vertices[edge->from]), along = stc_sub(stc_widen(vertices[edge->to]), from);
    StcDvec to_apex = stc_sub(stc_widen(vertices[edge->apex]), from);
    StcDvec to_other = stc_sub(stc_widen(vertices[twin->apex]), from);
    StcDvec normal = stc_cross(along, to_apex), other_normal = stc_cross(to_other, along);
    double areas_sq = stc_length_sq(normal) * stc_length_sq(other_normal), rise = stc_dot(normal, to_other);
    if (areas_sq == 0) return;
    double sine_sq = rise * rise * stc_length_sq(along) / areas_sq;
    bool is_flat = sine_sq <= FLAT_ANGLE * FLAT_ANGLE;
    if (!is_flat && sine_sq <= PLAIN_ANGLE * PLAIN_ANGLE) {
        /* Rounding a corner to float32 tilts a triangle by that much over its height. */
        double area = stc_length(normal), other_area = stc_length(other_normal), rounding = 0;
        for (int k = 0; k < 3; k++) {
            double extent = stc_max(fabs(along.raw[k]), stc_max(fabs(to_apex.raw[k]), fabs(to_other.raw[k])));
            rounding += FLT_EPSILON * (fabs(from.raw[k]) + extent) * fabs(normal.raw[k]);
        }
        is_flat = sqrt(sine_sq) <= FLAT_ANGLE + 2 * rounding / area * stc_length(along) * (1 / area + 1 / other_area);
    }
    if (is_flat && stc_dot(normal, other_normal) < 0) return; /* one lies on the other */
    bool front = is_flat | (rise > 0), back = is_flat | (rise < 0);
    bool opposed = twin->from == edge->to;
    flag_edge(edge, front, back);
    flag_edge(twin, opposed ? front : back, opposed ? back : front);
}

static void join_edges_at(const Edges *edges, uint32_t vertex) {
    for (uint32_t id = edges->first_at[vertex], next; id != STC_NONE; id = next) {
        next = edges->next[id];
        MeshEdge edge = open_edge(edges, id);
        Latest *latest = &edges->latest_to[stc_maxu(edge.from, edge.to)];
        uint32_t twin = edges->next[id] = latest->lower_end == vertex ? latest->edge : STC_NONE;
        *latest = (Latest){id, vertex};
        if (twin == STC_NONE) continue;
        edge.tag->repeated_edges = (edge.tag->repeated_edges | edge.bit) & 7;
        for (int i = 0; i < MAX_NEIGHBOURS && twin != STC_NONE; i++, twin = edges->next[twin]) {
            MeshEdge other = open_edge(edges, twin);
            join_edges(edges->vertices, &edge, &other);
        }
    }
}

bool stc_flag_inner_edges(StcAllocator *allocator, const StcMeshSource *source, StcLooseTriangle *triangles) {
    size_t vertex_count = source->vertex_count, edge_count = 4 * (size_t)source->triangle_count;
    uint32_t *links = stc_allocate(allocator, 3 * vertex_count + edge_count, sizeof *links);
    if (!links) return false;
    memset(links, 0xFF, 3 * vertex_count * sizeof *links);
    Edges edges = {source->vertices, triangles, links, (Latest *)(links + vertex_count), links + 3 * vertex_count};
    for (uint32_t t = 0; t < source->triangle_count; t++) {
        if (!triangles[t].tag.number) continue;
        for (uint32_t i = 0; i < 3; i++) {
            uint32_t from = triangles[t].vertices[i], to = triangles[t].vertices[(i + 1) % 3];
            if (from == to) continue;
            edges.next[4 * t + i] = edges.first_at[stc_minu(from, to)];
            edges.first_at[stc_minu(from, to)] = 4 * t + i;
        }
    }
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) join_edges_at(&edges, vertex);
    stc_release(allocator, links, 3 * vertex_count + edge_count, sizeof *links);
    return true;
}
