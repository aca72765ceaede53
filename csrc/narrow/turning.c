/* The first touch of two shapes of which one turns.
 *
 * Take the direction that parts two convex pieces now, and their separation along it now and at some later time.
 * Between the two, every point strays from its chord by at most acceleration * t * (span - t) / 2, so the separation
 * stays above a parabola, and time may safely go on to that parabola's root. This never steps over a touch, closes in
 * on one about as fast as the secant method, and glides along a floor in few steps. */
#include "narrow/turning.h"

#include "base/array.h"
#include "narrow/convex.h"
#include "shape/solid.h"
#include "shape/surface.h"

enum {
    MOST_TURNING_STEPS = 4096, /* between bends; a half turn at the least gap takes some 300 */
    MOST_SLICES = 64,
};

typedef struct {
    double time;
    StcShape shape;
    StcConvex convex; /* may point to `shape` */
} Sighting;

/* A convex shape, a patch of a plane or one triangle, on its body's track. */
typedef struct {
    StcTracked source; /* with a `local`, it is placed anew for each time */
    StcConvex rigid;   /* otherwise this is turned: it is given from the body's position, and in its axes if it turns */
    StcBox bounds;     /* at home */
    double size, speed, curving;
    Sighting seen[2]; /* the pieces of a mesh ask for the same two times */
} Piece;

typedef struct {
    bool found;
    StcHit hit;
    double error; /* of its point */
} Outcome;

static void size_up(Piece *piece, StcBox bounds, double slack) {
    const StcTrack *track = piece->source.track;
    double radius = slack * stc_track_radius(track, &bounds);
    piece->bounds = bounds;
    piece->size = stc_length(stc_widen(stc_box_size(&bounds)));
    piece->speed = stc_track_speed(track, radius);
    piece->curving = stc_track_curving(track, radius);
    piece->seen[0].time = piece->seen[1].time = -1;
}

static void turn_convex(StcConvex *convex, versors turn, StcDvec position) {
    StcDvec *vectors = convex->kind == STC_CORE_TRIANGLE ? convex->corners
                       : convex->kind == STC_CORE_BOX    ? convex->box.axes
                                                         : &convex->rod.axis;
    int count = convex->kind == STC_CORE_POINT                                      ? 0
                : convex->kind == STC_CORE_TRIANGLE || convex->kind == STC_CORE_BOX ? 3
                                                                                    : 1;
    for (int i = 0; i < count; i++) vectors[i] = stc_rotate(turn, vectors[i]);
    convex->center = stc_add(stc_rotate(turn, convex->center), position);
}

/* `rigid` is at home. */
static void take_rigid(Piece *piece, const StcTrack *track, StcBox bounds) {
    piece->source = (StcTracked){.track = track};
    piece->rigid.center = stc_sub(piece->rigid.center, track->home.position);
    if (track->turn > 0) turn_convex(&piece->rigid, stc_undo_rotation(track->home.orientation), stc_dvec(0, 0, 0));
    size_up(piece, bounds, 1);
}

static void take_triangle(Piece *piece, const StcTrack *track, const StcTriangle *triangle) {
    StcBox bounds = stc_empty_box();
    for (int i = 0; i < 3; i++)
        bounds = stc_box_union(bounds, stc_box_around(triangle->corners[i], triangle->corners[i]));
    stc_convex_from_triangle(triangle->corners, &piece->rigid);
    take_rigid(piece, track, bounds);
}

/* As much of a plane as the other shape can reach, as a box. */
static void take_plane(Piece *piece, const StcTracked *tracked, const StcTracked *other) {
    const StcPlane *plane = &tracked->world->plane;
    StcBox reach = stc_shape_bounds(other->world);
    reach = stc_box_seen_from(other->track, &reach, tracked->track, 0, 1);
    StcDvec middle = stc_scale(stc_add(stc_widen(reach.min), stc_widen(reach.max)), 0.5),
            normal = stc_widen(plane->normal);
    double height = stc_dot(stc_sub(middle, stc_widen(plane->point)), normal);
    float half = (float)(stc_length(stc_widen(stc_box_size(&reach))) + fabs(height)), depth = plane->solid ? half : 0;
    StcDvec center = stc_add_scaled(middle, normal, -height - depth), across = stc_unit_perpendicular(normal);
    StcShape patch = {.type = STC_OBB,
                      .obb = {.axes = {plane->normal, stc_to_float(across), stc_to_float(stc_cross(normal, across))},
                              .half_extents = stc_vec3(depth, half, half)}};
    stc_convex_from_shape(&patch, center, &piece->rigid);
    patch.obb.center = stc_to_float(center);
    take_rigid(piece, tracked->track, stc_shape_bounds(&patch));
}

static void take_shape(Piece *piece, const StcTracked *tracked, const StcTracked *other) {
    if (tracked->world->type == STC_PLANE) {
        take_plane(piece, tracked, other);
        return;
    }
    stc_convex_from_shape(tracked->world, stc_dvec(0, 0, 0), &piece->rigid);
    bool has_own_numbers = piece->rigid.kind != STC_CORE_SHAPE && piece->rigid.kind != STC_CORE_POINTS;
    if (tracked->track->turn == 0 || (has_own_numbers && tracked->world->type != STC_AABB)) {
        take_rigid(piece, tracked->track, stc_shape_bounds(tracked->world));
        return;
    }
    piece->source = *tracked;
    /* An AABB is fitted anew as it turns, so its corners are faster than any point of the body. */
    size_up(piece, stc_shape_bounds(tracked->world), tracked->world->type == STC_AABB ? 2 : 1);
}

static const StcConvex *piece_at(Piece *piece, double time, double time_to_keep) {
    for (int i = 0; i < 2; i++) {
        if (piece->seen[i].time == time) return &piece->seen[i].convex;
    }
    Sighting *sighting = &piece->seen[piece->seen[0].time == time_to_keep];
    sighting->time = time;
    const StcTracked *source = &piece->source;
    StcPose pose = stc_track_at(source->track, time);
    if (source->local) {
        /* Placed at the origin and moved in doubles, so that no rounding makes it jitter. */
        StcTransform turned = {.orientation = pose.orientation, .scale = source->scale};
        stc_shape_transform(source->local, source->pose, &turned, &sighting->shape);
        stc_convex_from_shape(&sighting->shape, pose.position, &sighting->convex);
    } else {
        sighting->convex = piece->rigid;
        if (source->track->turn > 0) {
            turn_convex(&sighting->convex, pose.orientation, pose.position);
        } else {
            sighting->convex.center = stc_add(piece->rigid.center, pose.position);
        }
    }
    return &sighting->convex;
}

/* The depth is negative for two that are apart. The point lies on `b`. */
static StcContact part_pieces(const StcConvex *a, const StcConvex *b) {
    StcGap gap;
    StcContact contact;
    if (stc_convex_gap(a, b, INFINITY, &gap) && gap.distance > 0) {
        return (StcContact){-gap.distance, gap.on_b, stc_unit_or(stc_sub(gap.on_a, gap.on_b), stc_dvec(0, 1, 0))};
    }
    stc_convex_measure_contact(a, b, &contact);
    double below_surface = stc_dot(stc_sub(stc_convex_support(b, contact.normal), contact.point), contact.normal);
    contact.point = stc_add_scaled(contact.point, contact.normal, below_surface);
    return contact;
}

static double separation_along(const StcConvex *a, const StcConvex *b, StcDvec normal) {
    return stc_dot(stc_sub(stc_convex_support(a, stc_negate(normal)), stc_convex_support(b, normal)), normal);
}

/* The first u at which now + (later - now) * u - sag * u * (1 - u) is 0, or 1 if there is none before. */
static double safe_share(double now, double later, double sag) {
    if (now <= 0) return 0;
    double fall = now - later + sag, discriminant = fall * fall - 4 * sag * now;
    return fall <= 0 || discriminant < 0 ? 1 : stc_min(2 * now / (fall + sqrt(discriminant)), 1);
}

static void advance_pieces(Piece *a, Piece *b, double time, double limit, Outcome *outcome) {
    const StcTrack *track_a = a->source.track, *track_b = b->source.track;
    double speed = a->speed + b->speed, curving = a->curving + b->curving, span = 1;
    double noise = 1e-5 * stc_min(a->size, b->size) + 5e-7 * (a->size + b->size + speed);
    double level = NAN; /* the gap at which they meet: 0, or for two that start in touch, a little deeper than that */
    for (int steps = 0; steps < MOST_TURNING_STEPS; steps++) {
        const StcConvex *now_a = piece_at(a, time, time), *now_b = piece_at(b, time, time);
        StcContact parting = part_pieces(now_a, now_b);
        double gap = -parting.depth;
        if (isnan(level)) level = gap <= noise ? gap - 4 * noise : 0;
        if (gap > 2 * noise) level = 0;
        if (gap <= level + noise) {
            *outcome = (Outcome){true, {time, parting.point, parting.normal, 0}, noise};
            return;
        }
        double aim = level + noise / 2, bend = stc_min(stc_next_bend(track_a, time), stc_next_bend(track_b, time));
        double next = time + (gap - aim) / speed; /* safe in whatever direction they move */
        if (next >= limit) return;
        double end = stc_min(stc_min(time + span, bend), limit), trial = end - time;
        double now = separation_along(now_a, now_b, parting.normal) - aim;
        double later = separation_along(piece_at(a, end, time), piece_at(b, end, time), parting.normal) - aim;
        double share = safe_share(now, later, curving * trial * trial / 2);
        next = stc_max(next, share < 1 ? time + share * trial : end);
        if (next >= limit) return;
        span = next >= bend ? 1 : 2 * (next - time);
        steps = next >= bend ? 0 : steps;
        time = next;
    }
}

typedef struct {
    Piece *piece;
    const StcTracked *surface;
    double from, to;
    Outcome *outcome;
} SurfaceTurn;

static double limit_of(const Outcome *outcome, double limit) {
    return outcome->found ? stc_min(outcome->hit.fraction, limit) : limit;
}

static bool meet_triangle(void *context, const StcTriangle *triangle) {
    const SurfaceTurn *turn = context;
    Piece piece;
    take_triangle(&piece, turn->surface->track, triangle);
    Outcome outcome = {0};
    advance_pieces(turn->piece, &piece, turn->from, limit_of(turn->outcome, turn->to), &outcome);
    outcome.hit.triangle = triangle->number;
    double outwards = stc_outer_side(turn->surface->world);
    if (outcome.found && outwards != 0) {
        /* A solid's triangles stop only what comes from outside. */
        const StcConvex *face = piece_at(&piece, outcome.hit.fraction, outcome.hit.fraction);
        outcome.found = outwards * stc_dot(stc_cross(face->corners[1], face->corners[2]), outcome.hit.normal) >= 0;
    }
    if (outcome.found) *turn->outcome = outcome;
    return true;
}

/* A slice of time at a go, in which the piece moves by about its size. */
static void advance_on_surface(Piece *piece, const StcTracked *surface, Outcome *outcome) {
    const StcTrack *track = piece->source.track;
    double speed = piece->speed + stc_track_speed(surface->track, stc_track_radius(surface->track, &piece->bounds));
    int slices = (int)stc_clamp(speed / piece->size, 1, MOST_SLICES);
    for (int slice = 0; slice < slices && (double)slice / slices < limit_of(outcome, 1); slice++) {
        SurfaceTurn turn = {piece, surface, (double)slice / slices, (double)(slice + 1) / slices, outcome};
        StcBox box = stc_finite_box(stc_box_seen_from(track, &piece->bounds, surface->track, turn.from, turn.to));
        stc_surface_visit_box(surface->world, &box, meet_triangle, &turn);
    }
}

typedef struct {
    const StcTracked *a, *b;
    Outcome *outcome;
} SurfacesTurn;

static bool advance_triangle(void *context, const StcTriangle *triangle) {
    const SurfacesTurn *turn = context;
    Piece piece;
    take_triangle(&piece, turn->a->track, triangle);
    advance_on_surface(&piece, turn->b, turn->outcome);
    return true;
}

static const StcTracked *cut_off_tracked(const StcTracked *tracked, const StcTracked *other, StcTracked *cut,
                                         StcShape *room) {
    if (!stc_is_bottomless(tracked->world)) return tracked;
    StcBox reach = stc_finite_bounds(other->world);
    reach = stc_box_seen_from(other->track, &reach, tracked->track, 0, 1);
    *room = stc_cut_off(tracked->world, &reach);
    *cut = *tracked;
    cut->world = room;
    return cut;
}

bool stc_sweep_turning(const StcTracked *a, const StcTracked *b, StcHit *out, double *error) {
    if (a->world->type == STC_PLANE && b->world->type == STC_PLANE) return false;
    StcTracked cut[2];
    StcShape rooms[2];
    a = cut_off_tracked(a, b, &cut[0], &rooms[0]);
    b = cut_off_tracked(b, a, &cut[1], &rooms[1]);
    bool swapped = stc_is_surface(a->world) && !stc_is_surface(b->world);
    if (swapped) STC_SWAP(const StcTracked *, a, b);
    Outcome outcome = {0};
    Piece first, second;
    if (stc_is_surface(a->world)) {
        StcBox box = stc_shape_bounds(b->world);
        box = stc_finite_box(stc_box_seen_from(b->track, &box, a->track, 0, 1));
        stc_surface_visit_box(a->world, &box, advance_triangle, &(SurfacesTurn){a, b, &outcome});
    } else if (stc_is_surface(b->world)) {
        take_shape(&first, a, b);
        advance_on_surface(&first, b, &outcome);
    } else {
        take_shape(&first, a, b);
        take_shape(&second, b, a);
        advance_pieces(&first, &second, 0, 1, &outcome);
    }
    if (!outcome.found) return false;
    *out = outcome.hit;
    *error = outcome.error;
    if (swapped) *out = (StcHit){out->fraction, out->point, stc_negate(out->normal), 0};
    return true;
}
