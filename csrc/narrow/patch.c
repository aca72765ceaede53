/* Where faces or edges lie against each other, any shared point is a right answer, but users expect the middle. A
 * core's outline there is found from its farthest points alone, by tilting the direction a little each way. */
#include "narrow/cores.h"

/* Above the tilt that float32 gives a level face, and within the tolerance. */
#define TILT 2e-6

#define HEADINGS 8
#define MAX_CORNERS 32

typedef struct {
    double x, y;
} Point;

/* Perhaps a segment or a point. Convex, unless the face is tilted by about TILT itself. */
typedef struct {
    Point corners[MAX_CORNERS];
    int count;
} Outline;

typedef struct {
    StcDvec x, y;
} Frame;

/* An eighth of a turn apart, and askew, so that an edge along an axis is at right angles to none. */
static const Point headings[HEADINGS] = {{0.96, 0.28},   {0.4808, 0.8768},   {-0.28, 0.96}, {-0.8768, 0.4808},
                                         {-0.96, -0.28}, {-0.4808, -0.8768}, {0.28, -0.96}, {0.8768, -0.4808}};

static Frame frame_across(StcDvec normal) {
    StcDvec x = stc_unit_perpendicular(normal);
    return (Frame){x, stc_cross(normal, x)};
}

static StcDvec lift(const Frame *frame, Point point) {
    return stc_add_scaled(stc_scale(frame->x, point.x), frame->y, point.y);
}

static double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
static bool same(Point a, Point b) { return a.x == b.x && a.y == b.y; }

bool stc_ends_in_a_point(const StcConvex *core, StcDvec direction) {
    if (core->kind == STC_CORE_POINT) return true;
    if (core->kind == STC_CORE_SEGMENT) return fabs(stc_dot(core->rod.axis, direction)) > TILT;
    if (core->kind != STC_CORE_BOX) return false;
    bool corner = true;
    for (int k = 0; k < 3; k++) corner &= fabs(stc_dot(core->box.axes[k], direction)) > TILT;
    return corner;
}

static void trace_patch(const StcConvex *core, StcDvec center, StcDvec direction, const Frame *frame, Outline *out) {
    /* No corner of a segment or a box is blunter than a right angle, so half the headings find them all. */
    int step = core->kind <= STC_CORE_BOX ? 2 : 1;
    out->count = 0;
    for (int i = 0; i < HEADINGS; i += step) {
        StcDvec tilted = stc_add_scaled(direction, lift(frame, headings[i]), TILT);
        StcDvec point = stc_add(center, stc_core_support(core, tilted));
        Point corner = {stc_dot(point, frame->x), stc_dot(point, frame->y)};
        if (i == 0 || (!same(corner, out->corners[out->count - 1]) && !same(corner, out->corners[0]))) {
            out->corners[out->count++] = corner;
        }
    }
}

/* Keeps the points p with outward . p <= level. */
static void clip(Outline *outline, Point outward, double level) {
    double heights[MAX_CORNERS], highest = 0;
    for (int i = 0; i < outline->count; i++) {
        heights[i] = dot(outward, outline->corners[i]) - level;
        highest = stc_max(heights[i], highest);
    }
    if (highest == 0) return;
    Outline old = *outline;
    outline->count = 0;
    for (int i = 0, before = old.count - 1; i < old.count && outline->count + 2 <= MAX_CORNERS; before = i++) {
        Point from = old.corners[before], to = old.corners[i];
        if ((heights[before] > 0) != (heights[i] > 0)) {
            double along = heights[before] / (heights[before] - heights[i]);
            outline->corners[outline->count++] =
                (Point){from.x + (to.x - from.x) * along, from.y + (to.y - from.y) * along};
        }
        if (heights[i] <= 0) outline->corners[outline->count++] = to;
    }
}

static void clip_to_reach(Outline *outline, const Outline *window, Point outward, double slack) {
    double level = -INFINITY;
    for (int i = 0; i < window->count; i++) level = stc_max(dot(outward, window->corners[i]), level);
    clip(outline, outward, level + slack * (fabs(outward.x) + fabs(outward.y)));
}

/* The outward normal of the edge that leaves `corner` in the outline's convex hull; any direction for an inner one. */
static Point outward_after(const Outline *outline, Point corner) {
    Point outward = {0, 0};
    for (int i = 0; i < outline->count; i++) {
        Point edge = {outline->corners[i].x - corner.x, outline->corners[i].y - corner.y};
        if (dot(outward, edge) > 0 || same(outward, (Point){0, 0})) outward = (Point){edge.y, -edge.x};
    }
    return outward;
}

static void intersect(Outline *outline, const Outline *window, double slack) {
    for (int i = 0; i < window->count; i++)
        clip_to_reach(outline, window, outward_after(window, window->corners[i]), slack);
    /* A thin window's edges do not close its ends. */
    for (int i = 0; i < HEADINGS; i += 2) clip_to_reach(outline, window, headings[i], slack);
}

/* The centre of mass of the rim, which a segment has too. */
static Point middle_of(const Outline *outline) {
    Point sum = {0, 0};
    double rim = 0;
    for (int i = 0, before = outline->count - 1; i < outline->count; before = i++) {
        Point from = outline->corners[before], to = outline->corners[i], edge = {to.x - from.x, to.y - from.y};
        double length = sqrt(dot(edge, edge));
        sum = (Point){sum.x + (from.x + to.x) * length, sum.y + (from.y + to.y) * length};
        rim += 2 * length;
    }
    return rim > 0 ? (Point){sum.x / rim, sum.y / rim} : outline->corners[0];
}

static StcDvec at_level_of(StcDvec point, StcDvec other, StcDvec normal) {
    return stc_add_scaled(point, normal, stc_dot(stc_sub(other, point), normal));
}

StcDvec stc_feature_middle(const StcConvex *convex, StcDvec direction) {
    StcDvec farthest = stc_core_support(convex, direction);
    if (stc_ends_in_a_point(convex, direction)) return farthest;
    Frame frame = frame_across(direction);
    Outline outline;
    trace_patch(convex, stc_dvec(0, 0, 0), direction, &frame, &outline);
    return at_level_of(lift(&frame, middle_of(&outline)), farthest, direction);
}

bool stc_patch_middle(const StcCores *cores, StcDvec normal, StcDvec *out) {
    if (stc_ends_in_a_point(cores->a, normal) || stc_ends_in_a_point(cores->b, normal)) return false;
    Frame frame = frame_across(normal);
    Outline of_a, of_b;
    trace_patch(cores->a, cores->offset, stc_negate(normal), &frame, &of_a);
    trace_patch(cores->b, stc_dvec(0, 0, 0), normal, &frame, &of_b);
    intersect(&of_a, &of_b, STC_RESOLUTION * cores->size);
    if (of_a.count == 0) return false;
    *out = at_level_of(lift(&frame, middle_of(&of_a)), stc_core_support(cores->b, normal), normal);
    return true;
}
