#include "narrow/surface_pairs.h"

#include "narrow/cores.h"
#include "narrow/surface_inquiry.h"
#include "shape/solid.h"

#include <string.h>

/* How squarely a triangle faces along the unit `normal`; 0 for any other set. */
static double facing_of(const StcConvex *piece, StcDvec normal) {
    if (piece->kind != STC_CORE_TRIANGLE) return 0;
    return fabs(stc_dot(stc_unit_or(stc_cross(piece->corners[1], piece->corners[2]), stc_dvec(0, 0, 0)), normal));
}

/* The triangles round a corner are equally deep but for rounding, which should not choose among them. */
static bool is_deeper(const StcSurfaceInquiry *inquiry, const StcContact *contact, const StcConvex *a,
                      const StcConvex *b) {
    const StcContact *best = &inquiry->contact;
    if (fabs(contact->depth - best->depth) > 1e-9 * best->depth) return contact->depth > best->depth;
    return facing_of(a, contact->normal) + facing_of(b, contact->normal) >
           facing_of(&inquiry->deepest[0], best->normal) + facing_of(&inquiry->deepest[1], best->normal) + 1e-9;
}

static bool keep_contact(StcSurfaceInquiry *inquiry, const StcContact *contact, const StcConvex *a,
                         const StcConvex *b) {
    if (inquiry->found && !is_deeper(inquiry, contact, a, b)) return true;
    inquiry->found = true;
    inquiry->contact = *contact;
    inquiry->triangles = inquiry->asked;
    inquiry->deepest[0] = *a;
    inquiry->deepest[1] = *b;
    inquiry->cutoff = -contact->depth;
    return true;
}

/* Also keeps the gap of a touch, which is the last answer. */
static bool keep_gap(StcSurfaceInquiry *inquiry, const StcGap *gap) {
    if (inquiry->found && gap->distance >= inquiry->gap.distance) return true;
    inquiry->found = true;
    inquiry->gap = *gap;
    inquiry->cutoff = gap->distance;
    return gap->distance > 0;
}

bool stc_inquire(StcSurfaceInquiry *inquiry, const StcConvex *a, const StcConvex *b) {
    if (inquiry->question == STC_ASK_CONTACT) {
        StcContact contact;
        return !stc_convex_contact(a, b, &contact) || keep_contact(inquiry, &contact, a, b);
    }
    if (inquiry->question == STC_ASK_TOUCH) {
        inquiry->found = stc_convex_touch(a, b);
        return !inquiry->found;
    }
    StcGap gap;
    return !stc_convex_gap(a, b, inquiry->cutoff, &gap) || keep_gap(inquiry, &gap);
}

typedef struct {
    StcSurfaceSearch search;
    StcSurfaceInquiry *inquiry;
    const StcPlane *plane;
    double noise;
} PlaneSearch;

static double rate_by_plane(StcSurfaceSearch *search, const StcBox *box) {
    const PlaneSearch *query = (const PlaneSearch *)search;
    StcRegion region = stc_region_of(search->surface, box);
    StcDvec normal = stc_unit_or(stc_widen(query->plane->normal), stc_dvec(0, 1, 0));
    double height = stc_dot(stc_sub(region.center, stc_widen(query->plane->point)), normal);
    return (query->plane->solid ? height : fabs(height)) - stc_region_reach(&region, normal) - query->noise;
}

static bool ask_plane(void *context, const StcTriangle *triangle) {
    PlaneSearch *query = context;
    StcSurfaceInquiry *inquiry = query->inquiry;
    StcConvex face;
    stc_convex_from_triangle(triangle->corners, &face);
    StcContact contact;
    StcGap gap;
    bool goes_on = true;
    inquiry->asked.b = triangle->number;
    if (inquiry->question == STC_ASK_TOUCH) {
        inquiry->found = stc_convex_plane_touch(&face, query->plane);
        goes_on = !inquiry->found;
    } else if (inquiry->question == STC_ASK_CONTACT && stc_convex_plane_contact(&face, query->plane, &contact)) {
        stc_flip_contact(&contact);
        goes_on = keep_contact(inquiry, &contact, &face, &face);
    } else if (inquiry->question == STC_ASK_GAP && stc_convex_plane_gap(&face, query->plane, inquiry->cutoff, &gap)) {
        stc_flip_gap(&gap);
        goes_on = keep_gap(inquiry, &gap);
    }
    query->search.cutoff = stc_inquiry_cutoff(inquiry, query->noise);
    return goes_on;
}

static void inquire_plane(StcSurfaceInquiry *inquiry, const StcPlane *plane, const StcShape *shape) {
    StcSurface surface = stc_open_surface(shape);
    double noise = stc_rounding_allowance(&surface, stc_sum_of_sizes(stc_widen(plane->point)));
    PlaneSearch query = {{&surface, rate_by_plane, ask_plane, inquiry->cutoff}, inquiry, plane, noise};
    stc_search_surface(&query.search);
}

static bool inquire(StcSurfaceInquiry *inquiry, const StcShape *a, const StcShape *surface) {
    if (a->type == STC_PLANE) {
        inquire_plane(inquiry, &a->plane, surface);
    } else if (stc_is_surface(a)) {
        stc_inquire_surfaces(inquiry, a, surface);
    } else {
        stc_inquire_convex(inquiry, a, surface);
    }
    return inquiry->found;
}

bool stc_touch_surface(const StcShape *a, const StcShape *surface) {
    return inquire(&(StcSurfaceInquiry){.question = STC_ASK_TOUCH}, a, surface);
}

static StcDvec outward_of(const StcShape *shape, const StcConvex *face) {
    if (!stc_is_solid_surface(shape)) return stc_dvec(0, 0, 0);
    return stc_scale(stc_unit_or(stc_cross(face->corners[1], face->corners[2]), stc_dvec(0, 0, 0)),
                     stc_outer_side(shape));
}

/* What touches a solid from outside touches a triangle that faces its middle, and the others only mislead. */
static bool inquire_contact(StcSurfaceInquiry *inquiry, const StcShape *a, const StcShape *surface) {
    if (!surface->instance.solid || !stc_is_bounded_convex(a)) return inquire(inquiry, a, surface);
    if (!stc_touch_surface(a, surface)) return false;
    inquiry->outer_side = stc_outer_side(surface);
    inquiry->middle = stc_convex_middle(a);
    if (inquire(inquiry, a, surface)) return true;
    inquiry->outer_side = 0;
    return inquire(inquiry, a, surface);
}

static bool ordered_contact(const StcShape *a, const StcShape *surface, StcSurfaceContact *out) {
    StcConvex deepest[2];
    StcSurfaceInquiry inquiry = {.question = STC_ASK_CONTACT, .deepest = deepest};
    if (!inquire_contact(&inquiry, a, surface)) return false;
    *out = (StcSurfaceContact){inquiry.contact, inquiry.triangles, outward_of(a, &deepest[0]),
                               outward_of(surface, &deepest[1]), false};
    if (a->type == STC_PLANE) {
        stc_avoid_seams_of_plane(&a->plane, surface, &deepest[1], &out->contact);
    } else {
        out->may_be_long = !stc_avoid_seams(a, surface, deepest, &out->contact);
    }
    return true;
}

bool stc_is_greater_surface(const StcShape *a, const StcShape *b) {
    StcSurface first = stc_open_surface(a), second = stc_open_surface(b);
    StcBox box_a = first.kind->whole(first.geometry).box, box_b = second.kind->whole(second.geometry).box;
    float area_a = stc_box_area(&box_a), area_b = stc_box_area(&box_b);
    if (area_a != area_b) return area_a > area_b;
    for (int i = 0; i < 4; i++) {
        StcDvec of_a = i ? first.basis.columns[i - 1] : first.origin,
                of_b = i ? second.basis.columns[i - 1] : second.origin;
        if (!stc_is_zero(stc_sub(of_a, of_b))) return stc_comes_before(of_a, of_b);
    }
    /* Two layers of one map differ in nothing but what they hold. */
    StcContents in_a = first.kind->contents(first.geometry.block), in_b = second.kind->contents(second.geometry.block);
    if (in_a.size != in_b.size) return in_a.size > in_b.size;
    int order = memcmp(in_a.bytes, in_b.bytes, in_a.size);
    return order != 0 ? order > 0 : a->instance.solid > b->instance.solid;
}

bool stc_contact_surface(const StcShape *a, const StcShape *surface, StcSurfaceContact *out) {
    if (!stc_is_surface(a) || !stc_is_greater_surface(a, surface)) return ordered_contact(a, surface, out);
    if (!ordered_contact(surface, a, out)) return false;
    stc_flip_surface_contact(out);
    return true;
}

typedef struct {
    StcSurfaceSearch search;
    StcConvex point;
    StcSurfaceNearest nearest;
} PointSearch;

static double rate_by_point(StcSurfaceSearch *search, const StcBox *box) {
    StcDvec point = ((const PointSearch *)search)->point.center;
    StcRegion region = stc_region_of(search->surface, box);
    StcDvec way = stc_way_from_region(&region, point);
    return stc_dot(stc_sub(point, region.center), way) - stc_region_reach(&region, way);
}

static bool keep_nearest(void *context, const StcTriangle *triangle) {
    PointSearch *query = context;
    StcConvex face;
    StcGap gap;
    stc_convex_from_triangle(triangle->corners, &face);
    if (!stc_convex_gap(&query->point, &face, query->search.cutoff, &gap)) return true;
    query->nearest = (StcSurfaceNearest){triangle->number, gap.on_b, stc_triangle_normal(triangle)};
    query->search.cutoff = gap.distance * (1 - 1e-9);
    return gap.distance > 0;
}

StcSurfaceNearest stc_find_nearest_triangle(const StcShape *shape, StcDvec point) {
    StcBox reach = stc_box_around(point, point);
    StcShape cut = stc_cut_off(shape, &reach);
    StcSurface surface = stc_open_surface(&cut);
    PointSearch query = {{&surface, rate_by_point, keep_nearest, DBL_MAX}, {.center = point}, {.point = point}};
    stc_search_surface(&query.search);
    query.nearest.outward = stc_scale(query.nearest.outward, stc_outer_side(shape));
    return query.nearest;
}

bool stc_gap_surface(const StcShape *a, const StcShape *surface, double limit, StcGap *out) {
    StcSurfaceInquiry inquiry = {.question = STC_ASK_GAP, .cutoff = stc_min(limit, DBL_MAX)};
    bool found = inquire(&inquiry, a, surface);
    /* Among vast shapes the two searches round differently, and that for a touch has the last word. */
    StcSurfaceContact touch;
    if (found && inquiry.gap.distance == 0) {
        if (!stc_touch_surface(a, surface)) inquiry.gap.distance = FLT_MIN;
    } else if (stc_touch_surface(a, surface) && stc_contact_surface(a, surface, &touch)) {
        inquiry.gap = (StcGap){0, touch.contact.point, touch.contact.point};
    } else if (!found) {
        return false;
    }
    if (inquiry.gap.distance > limit) return false;
    *out = inquiry.gap;
    return true;
}
