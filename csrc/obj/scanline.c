/* Triangulates a face as a line sweeps over it from left to right, stopping at each corner.
 *
 * The edges under the line stand in a splay tree, lowest first, and every second gap between them is inside. Each such
 * gap has a front: the chain of corners, from its lower edge to its upper one, behind which all is triangles already.
 * Corners are snapped to a grid on which every test is exact. An edge that runs through a corner is restarted there,
 * so touching outlines, keyholes and repeated corners need no cases of their own. */
#include "obj/face.h"

#include <stdlib.h>

enum { GRID_BITS = 30, LOW = 0, HIGH = 1 };

typedef struct {
    int32_t x, y;
    uint32_t corner;
} ScanPoint;

typedef struct {
    ScanPoint point;
    uint32_t next[2];
} Link;

typedef struct {
    uint32_t end[2], latest; /* links */
} Front;

typedef struct {
    ScanPoint from, to;
    uint32_t child[2];
    bool inside_above;
    Front front; /* of the gap above, if that is inside */
} Edge;

/* An edge that leaves the present stop. */
typedef struct {
    ScanPoint from, to;
    uint32_t edge;
} Spoke;

typedef struct {
    StcAllocator *allocator;
    const StcFace *face;
    StcIds *indices;
    ScanPoint *points, *stops; /* in the face's order; in the sweep's */
    Edge *edges;               /* edge i joins corners i and i + 1 */
    STC_ARRAY(Link) links;
    STC_ARRAY(Spoke) spokes;
    uint32_t root, restarts;
} Scanline;

/* Positive if c is to the left of the line from a to b. */
static int64_t scan_turn(ScanPoint a, ScanPoint b, ScanPoint c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

static int sign(int64_t n) { return (n > 0) - (n < 0); }
static int compare_places(ScanPoint a, ScanPoint b) { return sign(a.x != b.x ? a.x - b.x : a.y - b.y); }

static int compare_stops(const void *first, const void *second) {
    const ScanPoint *a = first, *b = second;
    int order = compare_places(*a, *b);
    return order ? order : sign((int64_t)a->corner - b->corner);
}

static int compare_spokes(const void *first, const void *second) {
    const Spoke *a = first, *b = second;
    int order = -sign(scan_turn(a->from, a->to, b->to));
    return order ? order : sign((int64_t)a->edge - b->edge);
}

static bool straddles(const Edge *a, const Edge *b) {
    return sign(scan_turn(a->from, a->to, b->from)) * sign(scan_turn(a->from, a->to, b->to)) < 0;
}

static bool edges_cross(const Edge *edges, uint32_t a, uint32_t b) {
    return a != STC_NONE && b != STC_NONE && straddles(&edges[a], &edges[b]) && straddles(&edges[b], &edges[a]);
}

/* The tree ------------------------------------------------------------------------------------------------------ */

static int way_to(const Edge *edge, const ScanPoint *point, int side) {
    return point ? scan_turn(edge->from, edge->to, *point) > 0 : side;
}

/* Returns the new root: an edge next to `point`, or without one, the last edge on that side. */
static uint32_t splay(Edge *edges, uint32_t root, const ScanPoint *point, int side) {
    if (root == STC_NONE) return root;
    uint32_t passed[2] = {STC_NONE, STC_NONE}, *hook[2] = {&passed[LOW], &passed[HIGH]};
    for (;;) {
        int way = way_to(&edges[root], point, side);
        uint32_t child = edges[root].child[way];
        if (child != STC_NONE && way_to(&edges[child], point, side) == way) {
            edges[root].child[way] = edges[child].child[!way];
            edges[child].child[!way] = root;
            root = child;
            child = edges[root].child[way];
        }
        if (child == STC_NONE) break;
        *hook[!way] = root;
        hook[!way] = &edges[root].child[way];
        root = child;
    }
    for (int way = LOW; way <= HIGH; way++) {
        *hook[way] = edges[root].child[way];
        edges[root].child[way] = passed[way];
    }
    return root;
}

/* Into the edges below the point and the rest. Each half's root is its edge nearest to the point. */
static void split_tree(Edge *edges, uint32_t root, ScanPoint point, uint32_t halves[2]) {
    halves[LOW] = halves[HIGH] = STC_NONE;
    if (root == STC_NONE) return;
    root = splay(edges, root, &point, LOW);
    int way = way_to(&edges[root], &point, LOW);
    halves[!way] = root;
    halves[way] = splay(edges, edges[root].child[way], NULL, !way);
    edges[root].child[way] = STC_NONE;
}

/* Fronts. The callers have made room for the links and triangles. ------------------------------------------------ */

static Front new_front(Scanline *sweep, ScanPoint point) {
    uint32_t link = sweep->links.count;
    stc_array_put(&sweep->links, (Link){point, {STC_NONE, STC_NONE}});
    return (Front){{link, link}, link};
}

/* Makes triangles of all that the point sees of the front, from one end. */
static void clip_front(Scanline *sweep, Front *front, int side, ScanPoint point) {
    const Link *links = sweep->links.items;
    while (front->end[LOW] != front->end[HIGH]) {
        uint32_t outer = front->end[side], inner = links[outer].next[!side];
        ScanPoint low = links[side == LOW ? outer : inner].point, high = links[side == LOW ? inner : outer].point;
        if (scan_turn(low, point, high) <= 0) break;
        stc_put_face_triangle(sweep->face, sweep->indices, low.corner, point.corner, high.corner);
        front->end[side] = inner;
    }
}

static void extend_front(Scanline *sweep, Front *front, int side, ScanPoint point) {
    clip_front(sweep, front, side, point);
    uint32_t link = new_front(sweep, point).latest;
    sweep->links.items[link].next[!side] = front->end[side];
    sweep->links.items[front->end[side]].next[side] = link;
    front->end[side] = front->latest = link;
}

/* Cuts the front at its latest corner, which any point in the gap can see. Returns the upper part. */
static Front split_front(Scanline *sweep, Front *front) {
    Link *links = sweep->links.items;
    Front upper = new_front(sweep, links[front->latest].point);
    if (front->latest != front->end[HIGH]) {
        uint32_t next = links[front->latest].next[HIGH];
        links[upper.latest].next[HIGH] = next;
        links[next].next[LOW] = upper.latest;
        upper.end[HIGH] = front->end[HIGH];
    }
    front->end[HIGH] = front->latest;
    return upper;
}

/* Both have just been extended to the same point, of which one link is kept. */
static void join_fronts(Scanline *sweep, Front *lower, Front upper) {
    Link *links = sweep->links.items;
    uint32_t next = links[upper.end[LOW]].next[HIGH];
    links[lower->latest].next[HIGH] = next;
    links[next].next[LOW] = lower->latest;
    lower->end[HIGH] = upper.end[HIGH];
}

/* The sweep ----------------------------------------------------------------------------------------------------- */

/* Takes the edges that reach the point out of the upper half and closes the gaps between them. Those that run on
 * become spokes. Returns the highest, or NULL. */
static const Edge *end_edges(Scanline *sweep, uint32_t *upper, ScanPoint point) {
    Edge *last = NULL;
    while (*upper != STC_NONE && scan_turn(sweep->edges[*upper].from, sweep->edges[*upper].to, point) == 0) {
        if (last && last->inside_above) {
            clip_front(sweep, &last->front, LOW, point);
            clip_front(sweep, &last->front, HIGH, point);
        }
        last = &sweep->edges[*upper];
        if (compare_places(last->to, point) != 0) {
            stc_array_put(&sweep->spokes, (Spoke){point, last->to, *upper});
            sweep->restarts++;
        }
        *upper = splay(sweep->edges, last->child[HIGH], NULL, LOW);
    }
    return last;
}

/* Puts the spokes on top of the lower half, and returns its new root. The gap above them all gets `top`. */
static uint32_t start_edges(Scanline *sweep, uint32_t lower, Front top) {
    for (uint32_t i = 0; i < sweep->spokes.count; i++) {
        Spoke spoke = sweep->spokes.items[i];
        bool inside = lower == STC_NONE || !sweep->edges[lower].inside_above;
        Front front = inside && i + 1 < sweep->spokes.count ? new_front(sweep, spoke.from) : top;
        sweep->edges[spoke.edge] = (Edge){spoke.from, spoke.to, {lower, STC_NONE}, inside, front};
        lower = spoke.edge;
    }
    return lower;
}

/* An outline that crosses itself at this very point winds round some gap between the spokes twice, or backwards. */
static bool spokes_cross(const Scanline *sweep, int winding) {
    const Spoke *spokes = sweep->spokes.items;
    for (uint32_t i = 0; i < sweep->spokes.count; i++) {
        winding += spokes[i].to.corner == spokes[i].edge ? -1 : 1;
        bool no_gap = i + 1 < sweep->spokes.count && scan_turn(spokes[i].from, spokes[i].to, spokes[i + 1].to) == 0;
        if (!no_gap && winding != 0 && winding != 1) return true;
    }
    return false;
}

/* Moves the line past the point, whose own edges are in `spokes`. False if the outline crosses itself. */
static bool pass_point(Scanline *sweep, ScanPoint point) {
    Edge *edges = sweep->edges;
    uint32_t halves[2];
    split_tree(edges, sweep->root, point, halves);
    const Edge *ended = end_edges(sweep, &halves[HIGH], point);
    uint32_t below = halves[LOW], above = halves[HIGH];
    Front *bottom = below != STC_NONE && edges[below].inside_above ? &edges[below].front : NULL;

    Front top = {{0, 0}, 0};
    if (ended ? ended->inside_above : bottom != NULL) {
        top = ended ? ended->front : split_front(sweep, bottom);
        extend_front(sweep, &top, LOW, point);
    }
    if (bottom) extend_front(sweep, bottom, HIGH, point);
    if (bottom && sweep->spokes.count == 0) join_fronts(sweep, bottom, top);

    qsort(sweep->spokes.items, sweep->spokes.count, sizeof(Spoke), compare_spokes);
    if (spokes_cross(sweep, bottom != NULL)) return false;
    uint32_t highest = start_edges(sweep, below, top);
    if (highest != STC_NONE) edges[highest].child[HIGH] = above;
    sweep->root = highest != STC_NONE ? highest : above;
    if (sweep->spokes.count > 0 && edges_cross(edges, below, sweep->spokes.items[0].edge)) return false;
    return !edges_cross(edges, highest, above);
}

static void add_spoke(Scanline *sweep, ScanPoint from, uint32_t to, uint32_t edge) {
    if (compare_places(from, sweep->points[to]) < 0)
        stc_array_put(&sweep->spokes, (Spoke){from, sweep->points[to], edge});
}

static StcFaceResult pass_all_points(Scanline *sweep) {
    uint32_t count = sweep->face->count;
    for (uint32_t i = 0; i < count;) {
        /* Each triangle takes a link out of a front for good, so there are no more of them than links. */
        size_t links = (size_t)sweep->links.count + count / 2 + 3;
        size_t written = sweep->indices->count;
        if (!stc_array_reserve(sweep->allocator, &sweep->links, links) ||
            !stc_array_reserve(sweep->allocator, sweep->indices, written + 3 * links))
            return STC_FACE_OUT_OF_MEMORY;

        ScanPoint point = sweep->stops[i];
        sweep->spokes.count = 0;
        for (; i < count && compare_places(sweep->stops[i], point) == 0; i++) {
            uint32_t corner = sweep->stops[i].corner, before = (corner + count - 1) % count;
            add_spoke(sweep, point, before, before);
            add_spoke(sweep, point, (corner + 1) % count, corner);
        }
        /* Only an outline that runs over one line again and again needs so many restarts. */
        if (!pass_point(sweep, point) || sweep->restarts > 2 * count) return STC_FACE_CROSSES_ITSELF;
    }
    return STC_FACE_CUT;
}

static void snap_corners(Scanline *sweep, StcDvec across, StcDvec up) {
    const StcFace *face = sweep->face;
    StcDvec origin = stc_face_corner(face, 0);
    double reach = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        StcDvec offset = stc_sub(stc_face_corner(face, i), origin);
        reach = stc_max(reach, stc_max(fabs(stc_dot(offset, across)), fabs(stc_dot(offset, up))));
    }
    int exponent = 0;
    frexp(reach, &exponent);
    int shift = GRID_BITS - 1 - exponent;
    for (uint32_t i = 0; i < face->count; i++) {
        StcDvec offset = stc_sub(stc_face_corner(face, i), origin);
        ScanPoint point = {(int32_t)lround(ldexp(stc_dot(offset, across), shift)),
                           (int32_t)lround(ldexp(stc_dot(offset, up), shift)), i};
        sweep->points[i] = sweep->stops[i] = point;
    }
    qsort(sweep->stops, face->count, sizeof(ScanPoint), compare_stops);
}

StcFaceResult stc_sweep_face(StcAllocator *allocator, const StcFace *face, StcDvec across, StcDvec up,
                             StcIds *indices) {
    Scanline sweep = {.allocator = allocator, .face = face, .indices = indices, .root = STC_NONE};
    sweep.points = stc_allocate(allocator, face->count, sizeof(ScanPoint));
    sweep.stops = stc_allocate(allocator, face->count, sizeof(ScanPoint));
    sweep.edges = stc_allocate(allocator, face->count, sizeof(Edge));
    StcFaceResult result = STC_FACE_OUT_OF_MEMORY;
    if (sweep.points && sweep.stops && sweep.edges && stc_array_reserve(allocator, &sweep.spokes, face->count)) {
        uint32_t start = indices->count;
        snap_corners(&sweep, across, up);
        result = pass_all_points(&sweep);
        if (result == STC_FACE_CUT && indices->count == start) result = STC_FACE_CROSSES_ITSELF;
    }
    stc_release(allocator, sweep.points, face->count, sizeof(ScanPoint));
    stc_release(allocator, sweep.stops, face->count, sizeof(ScanPoint));
    stc_release(allocator, sweep.edges, face->count, sizeof(Edge));
    stc_array_free(allocator, &sweep.links);
    stc_array_free(allocator, &sweep.spokes);
    return result;
}
