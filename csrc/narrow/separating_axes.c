/* Two polytopes are apart just when their shadows are, on the normal of a face or on the cross product of an edge of
 * each. With a box as one of them, these axes suffice however flat either is. */
#include "narrow/cores.h"

#define MAX_AXES 15

typedef struct {
    StcDvec directions[MAX_AXES]; /* not unit; faces come first */
    int count;
} Axes;

/* The moves of a along an axis after which the shadows touch. */
typedef struct {
    double low, high;
} Span;

static int edges_of(const StcConvex *core, StcDvec edges[3]) {
    if (core->kind == STC_CORE_POINT) return 0;
    if (core->kind == STC_CORE_SEGMENT) {
        edges[0] = core->rod.axis;
        return 1;
    }
    for (int i = 0; i < 3; i++) {
        edges[i] =
            core->kind == STC_CORE_BOX ? core->box.axes[i] : stc_sub(core->corners[(i + 1) % 3], core->corners[i]);
    }
    return 3;
}

/* Any direction is a fair axis, so nearly parallel edges need no care beyond this. */
static void add_axis(Axes *axes, StcDvec direction) {
    axes->directions[axes->count] = direction;
    axes->count += stc_length_sq(direction) > 1e-200;
}

static void list_axes(const StcCores *cores, Axes *axes) {
    bool box_is_b = cores->b->kind == STC_CORE_BOX;
    const StcConvex *box = box_is_b ? cores->b : cores->a, *other = box_is_b ? cores->a : cores->b;
    StcDvec edges[3];
    int edge_count = edges_of(other, edges);
    axes->count = 0;
    if (other->kind == STC_CORE_TRIANGLE) add_axis(axes, stc_cross(edges[0], edges[1]));
    /* Up comes first, and so wins a tie. */
    for (int k = 1; k <= 3; k++) add_axis(axes, box->box.axes[k % 3]);
    for (int k = 0; k < 3 && other->kind == STC_CORE_BOX; k++) add_axis(axes, edges[k]);
    for (int i = 0; i < edge_count; i++) {
        for (int k = 0; k < 3; k++) add_axis(axes, stc_cross(box->box.axes[k], edges[i]));
    }
}

static inline Span shadow_of(const StcConvex *core, StcDvec axis) {
    double half = 0;
    if (core->kind == STC_CORE_TRIANGLE) {
        double second = stc_dot(core->corners[1], axis), third = stc_dot(core->corners[2], axis);
        return (Span){stc_min(stc_min(second, third), 0), stc_max(stc_max(second, third), 0)};
    }
    if (core->kind == STC_CORE_SEGMENT) half = core->rod.half_length * fabs(stc_dot(core->rod.axis, axis));
    if (core->kind == STC_CORE_BOX) {
        for (int k = 0; k < 3; k++) half += core->box.half_extents.raw[k] * fabs(stc_dot(core->box.axes[k], axis));
    }
    return (Span){-half, half};
}

static inline Span span_along(const StcCores *cores, StcDvec axis) {
    Span a = shadow_of(cores->a, axis), b = shadow_of(cores->b, axis);
    double offset = stc_dot(cores->offset, axis);
    return (Span){b.low - a.high - offset, b.high - a.low - offset};
}

bool stc_axes_overlap(const StcCores *cores) {
    Axes axes;
    list_axes(cores, &axes);
    for (int i = 0; i < axes.count; i++) {
        Span span = span_along(cores, axes.directions[i]);
        if (span.low > 0 || span.high < 0) return false;
    }
    return true;
}

StcExit stc_axes_exit(const StcCores *cores) {
    Axes axes;
    list_axes(cores, &axes);
    StcExit best = {INFINITY, {{0, 1, 0}}};
    for (int i = 0; i < axes.count; i++) {
        Span span = span_along(cores, axes.directions[i]);
        double scale = 1 / stc_length(axes.directions[i]), depth = stc_min(span.high, -span.low) * scale;
        if (depth < best.depth - STC_NOISE * cores->size) {
            best = (StcExit){depth, stc_scale(axes.directions[i], span.high <= -span.low ? scale : -scale)};
        }
    }
    return best;
}

bool stc_axes_sweep(const StcCores *cores, StcDvec move, double limit, double *time, StcDvec *normal) {
    Axes axes;
    list_axes(cores, &axes);
    double enter = 0, leave = limit;
    StcDvec facing = {{0, 0, 0}};
    for (int i = 0; i < axes.count; i++) {
        Span span = span_along(cores, axes.directions[i]);
        double speed = stc_dot(move, axes.directions[i]);
        if (speed == 0) {
            if (span.low > 0 || span.high < 0) return false;
            continue;
        }
        double first = (speed > 0 ? span.low : span.high) / speed;
        if (first > enter) {
            enter = first;
            facing = stc_scale(axes.directions[i], speed > 0 ? -1 : 1);
        }
        leave = stc_min(leave, (speed > 0 ? span.high : span.low) / speed);
        /* Where both are flat, the two times are one, but for rounding. */
        if (enter > leave * (1 + STC_NOISE)) return false;
    }
    *time = stc_min(enter, limit);
    *normal = stc_unit_or(facing, stc_dvec(0, 1, 0));
    return true;
}
