/* Finding the members of a crowd that are near each other. The ground is cut into strips, and each strip is swept. */
#include "mover/crowd.h"
#include "mover/state.h"

/* In a heap, a member of average size is linked to no more of those after it in its strip. */
#define MOST_NEIGHBOURS 16

/* As shares of a member's width: how near another must be for a link, and how far apart two that overlap are put once
 * they prove to be in a press. */
#define LINKING_MARGIN 0.15
#define ROOM_IN_A_PRESS 0.01

typedef struct {
    const StcLinking *linking;
    StcDvec axes[2];            /* level: along the strips, and across them */
    double origin[2], scale[2]; /* from those to the two halves of a key */
    double mean_area;
    double deepest; /* as a share of the width */
} Survey;

static StcDvec offset_of(const StcCrowd *crowd, uint32_t member) {
    return crowd->members.count > 0 ? crowd->members.items[member].offset : stc_dvec(0, 0, 0);
}

static double width_of(const StcFootprint *print) {
    return stc_minf(print->high[0] - print->low[0], print->high[1] - print->low[1]);
}

static double footprint_area(const StcFootprint *print) {
    return (double)(print->high[0] - print->low[0]) * (print->high[1] - print->low[1]);
}

static StcFootprint footprint_of(const Survey *survey, uint32_t member) {
    const StcCrowd *crowd = survey->linking->crowd;
    StcFootprint print = {.body = stc_slot(survey->linking->query->world, crowd->slots.items[member])->body};
    print.box = stc_body_bounds(print.body);
    if (crowd->members.count > 0) {
        double margin = LINKING_MARGIN * glms_vec3_min(stc_box_size(&print.box));
        StcDvec offset = offset_of(crowd, member), corner = stc_dvec(margin, margin, margin);
        print.box = stc_box_around(stc_add(stc_widen(print.box.min), stc_sub(offset, corner)),
                                   stc_add(stc_widen(print.box.max), stc_add(offset, corner)));
    }
    for (int axis = 0; axis < 2; axis++) {
        double low = 0, high = 0;
        for (int k = 0; k < 3; k++) {
            double a = survey->axes[axis].raw[k] * print.box.min.raw[k],
                   b = survey->axes[axis].raw[k] * print.box.max.raw[k];
            low += stc_min(a, b);
            high += stc_max(a, b);
        }
        print.low[axis] = (float)low;
        print.high[axis] = (float)high;
    }
    return print;
}

static uint32_t key_half(const Survey *survey, int axis, float value) {
    return (uint32_t)((value - survey->origin[axis]) * survey->scale[axis]);
}

/* A strip is as wide as two average members, so that they fill under three entries each, whatever their sizes. */
static bool take_footprints(Survey *survey) {
    StcCrowd *crowd = survey->linking->crowd;
    uint32_t count = crowd->slots.count;
    if (!stc_array_reserve(&survey->linking->query->world->allocator, &crowd->footprints, count)) return false;
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY}, breadth = 0, area = 0;
    for (uint32_t i = 0; i < count; i++) {
        StcFootprint *print = &crowd->footprints.items[i];
        *print = footprint_of(survey, i);
        breadth += print->high[1] - print->low[1];
        area += footprint_area(print);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = stc_min(low[axis], print->low[axis]);
            high[axis] = stc_max(high[axis], print->high[axis]);
        }
    }
    for (int axis = 0; axis < 2; axis++) {
        survey->origin[axis] = low[axis];
        survey->scale[axis] = (UINT32_MAX - 1.0) / (high[axis] - low[axis] + FLT_MIN);
    }
    survey->scale[1] = stc_min(survey->scale[1], count / (2 * breadth + FLT_MIN));
    survey->mean_area = area / count + FLT_MIN;
    return true;
}

static bool sort_into_strips(const Survey *survey) {
    StcCrowd *crowd = survey->linking->crowd;
    StcAllocator *allocator = &survey->linking->query->world->allocator;
    crowd->strips.count = 0;
    for (uint32_t i = 0; i < crowd->slots.count; i++) {
        const StcFootprint *print = &crowd->footprints.items[i];
        uint32_t start = key_half(survey, 0, print->low[0]), end = key_half(survey, 0, print->high[0]);
        uint64_t last = key_half(survey, 1, print->high[1]);
        for (uint64_t strip = key_half(survey, 1, print->low[1]); strip <= last; strip++) {
            if (!stc_array_push(allocator, &crowd->strips, (StcKeyed){strip << 32 | start, i, end})) return false;
        }
    }
    return stc_sort_keyed(allocator, &crowd->strips, &crowd->spare);
}

/* A point of the unit square for each member, spread evenly: it tells those in one place which way to go. */
static StcDvec lot_of(const Survey *survey, uint32_t member) {
    double along = member * 0.7548776662466927, across = member * 0.5698402909980532;
    return stc_add_scaled(stc_scale(survey->axes[0], along - floor(along)), survey->axes[1], across - floor(across));
}

/* The part of `v` along which members may move. */
static StcDvec open_part(const Survey *survey, StcDvec v) {
    const StcMoveOptions *options = survey->linking->options;
    StcDvec lock = stc_without_part(options->lock, options->up);
    v = stc_without_part(v, options->up);
    return stc_length_sq(lock) > STC_GRAZING * STC_GRAZING ? stc_without_part(v, stc_unit_or(lock, lock)) : v;
}

/* The two shapes of two members that are nearest, or overlap most. */
typedef struct {
    StcSeparation known;
    StcConvex a, b;
    uint64_t parts; /* of equals, the earliest count */
} Nearest;

static void measure_shapes(const StcShape *a, const StcShape *b, uint64_t parts, StcDvec offset, Nearest *nearest) {
    if (!stc_is_bounded_convex(a) || !stc_is_bounded_convex(b)) return;
    StcMoverPart part;
    StcObstacle obstacle;
    StcSeparation known = {.gap = -INFINITY};
    stc_convex_from_shape(a, stc_dvec(0, 0, 0), &part.convex);
    stc_convex_from_shape(b, stc_dvec(0, 0, 0), &obstacle.convex);
    part.home = part.convex.center;
    obstacle.plane = NULL;
    stc_measure(&part, offset, &obstacle, &known);
    if (known.gap < nearest->known.gap || (known.gap == nearest->known.gap && parts < nearest->parts))
        *nearest = (Nearest){known, part.convex, obstacle.convex, parts};
}

static bool measure_members(const StcBody *a, const StcBody *b, StcDvec offset, double margin, Nearest *out) {
    if (a->part_count == 1 && b->part_count == 1) {
        measure_shapes(stc_body_shape(a, 0), stc_body_shape(b, 0), 0, offset, out);
        return out->known.gap < margin;
    }
    for (uint32_t i = 0, j = 0; i < a->part_count; i++) {
        StcBox bounds = stc_shape_bounds(stc_body_shape(a, i));
        StcPartWalk walk = stc_walk_parts(b, stc_swept_box(&bounds, offset, margin));
        while (stc_next_part(&walk, &j))
            measure_shapes(stc_body_shape(a, i), stc_body_shape(b, j), stc_pair_key(i, j), offset, out);
    }
    return out->known.gap < margin;
}

static StcDvec box_middle(const StcBox *box) {
    return stc_scale(stc_add(stc_widen(box->min), stc_widen(box->max)), 0.5);
}

/* Two that overlap part by the shortest way if that is level and leads apart. Else it is from middle to middle. */
static StcCrowdLink parting_link(const Survey *survey, uint32_t a, uint32_t b, const Nearest *nearest, double slight) {
    const StcFootprint *prints = survey->linking->crowd->footprints.items;
    StcDvec apart = open_part(survey, stc_sub(box_middle(&prints[a].box), box_middle(&prints[b].box)));
    StcDvec normal = open_part(survey, nearest->known.normal), lot = stc_sub(lot_of(survey, a), lot_of(survey, b));
    if (stc_length(normal) < 0.5 || stc_dot(normal, apart) <= slight) {
        normal = stc_length(apart) > slight ? apart : open_part(survey, lot);
    }
    normal = stc_unit_or(normal, stc_unit_or(open_part(survey, survey->axes[0]), survey->axes[1]));
    /* A straight queue that is pressed from both ends must buckle. */
    if (survey->linking->round > 1) normal = stc_unit_or(stc_add_scaled(normal, open_part(survey, lot), 0.05), normal);

    StcDvec between =
        stc_sub(stc_convex_support(&nearest->b, normal), stc_convex_support(&nearest->a, stc_negate(normal)));
    double need = stc_dot(between, normal), cosine = stc_dot(normal, nearest->known.normal);
    if (need * cosine > -nearest->known.gap) need = -nearest->known.gap / cosine;
    return (StcCrowdLink){a, b, normal, need, 0};
}

static void link_pair(Survey *survey, uint32_t a, uint32_t b) {
    const StcLinking *linking = survey->linking;
    StcCrowd *crowd = linking->crowd;
    const StcFootprint *first = &crowd->footprints.items[a], *second = &crowd->footprints.items[b];
    if (stc_ignore_each_other(linking->query->hooks, first->body, second->body)) return;
    bool only_looks = crowd->members.count == 0;
    double width = stc_min(width_of(first), width_of(second));
    Nearest nearest = {.known.gap = INFINITY};
    StcDvec offset = stc_sub(offset_of(crowd, a), offset_of(crowd, b));
    if (!measure_members(first->body, second->body, offset, only_looks ? 0 : 2 * LINKING_MARGIN * width, &nearest))
        return;

    StcTolerances tolerance = stc_tolerances_for(2 * width, stc_length(nearest.known.point) + width);
    bool overlaps = nearest.known.gap < -stc_true_depth(&tolerance);
    if (overlaps) survey->deepest = stc_max(survey->deepest, -nearest.known.gap / (width + tolerance.skin));
    if (only_looks) return;

    StcCrowdLink link;
    if (overlaps) {
        link = parting_link(survey, a, b, &nearest, tolerance.noise);
        link.need += stc_max(tolerance.skin, linking->round > 0 ? ROOM_IN_A_PRESS * width : 0);
    } else {
        StcDvec normal = open_part(survey, nearest.known.normal);
        double sine = stc_length(normal);
        if (sine < 0.1) return;
        double room =
            stc_max(nearest.known.gap - stc_max(tolerance.skin, linking->round > 0 ? ROOM_IN_A_PRESS * width : 0), 0);
        link = (StcCrowdLink){a, b, stc_scale(normal, 1 / sine), -room / sine, 0};
    }
    stc_had_memory(linking->query->hooks, stc_array_push(&linking->query->world->allocator, &crowd->links, link));
}

static void sweep_from(Survey *survey, uint32_t entry) {
    const StcCrowd *crowd = survey->linking->crowd;
    const StcKeyed *first = &crowd->strips.items[entry], *end = crowd->strips.items + crowd->strips.count;
    const StcFootprint *print = &crowd->footprints.items[first->a];
    uint64_t strip = first->key >> 32, last_key = strip << 32 | first->b;
    double left = MOST_NEIGHBOURS * stc_max(footprint_area(print) / survey->mean_area, 1);
    for (const StcKeyed *second = first + 1; second < end && second->key <= last_key && left > 0; second++) {
        const StcFootprint *other = &crowd->footprints.items[second->a];
        if (!stc_boxes_overlap(&print->box, &other->box)) continue;
        left--;
        /* Two that share several strips are linked in the first. */
        if (key_half(survey, 1, stc_maxf(print->low[1], other->low[1])) == strip)
            link_pair(survey, first->a, second->a);
    }
}

double stc_link_members(const StcLinking *linking) {
    StcCrowd *crowd = linking->crowd;
    StcDvec up = linking->options->up, along = stc_unit_perpendicular(up);
    Survey survey = {.linking = linking, .axes = {along, stc_cross(up, along)}};
    crowd->links.count = 0;
    if (crowd->slots.count < 2) return 0;
    if (!stc_had_memory(linking->query->hooks, take_footprints(&survey) && sort_into_strips(&survey))) return 0;
    for (uint32_t i = 0; i < crowd->strips.count && !(survey.deepest > 0 && crowd->members.count == 0); i++) {
        sweep_from(&survey, i);
    }
    return linking->query->hooks->status == STC_OK ? survey.deepest : 0;
}
