/* A ray through a grid, from cell to cell, and over whole blocks that are all air or all solid.
 *
 * The fraction at which it crosses a plane is always the same quotient. So all agree on the order of two crossings, and
 * a ray that goes exactly through an edge is seen to. */
#include "shape/back_off.h"
#include "shape/grid.h"
#include "shape/surface_ray.h"

/* A share of a cell by which a ray may miss an open patch, so that none slips in where two cells meet. */
#define PATCH_SLACK 1e-9

/* A run counts fractions in ticks. Each of its steps may lose one, so crossings nearer than this are told apart
 * exactly. */
#define TICKS_IN_A_RAY 0x1p44
enum { LONGEST_RUN = 48, DOUBTFUL_TICKS = 4 * LONGEST_RUN };

typedef struct {
    const StcGrid *grid;
    StcDvec from, delta; /* in the grid's space */
    double solid_until;  /* it was in a full cell up to this fraction, and so enters nothing then */
    double fraction;     /* of the hit, or the limit */
    int face;            /* -1 until there is a hit */
    StcCell cell;
} GridCast;

static double crossing_of(const GridCast *cast, int axis, double plane) {
    return (plane - cast->from.raw[axis]) / cast->delta.raw[axis];
}

static int32_t step_along(const GridCast *cast, int axis) { return 2 * (cast->delta.raw[axis] > 0) - 1; }

static double exit_from(const GridCast *cast, int axis, int32_t at) {
    return cast->delta.raw[axis] == 0 ? INFINITY : crossing_of(cast, axis, at + (cast->delta.raw[axis] > 0));
}

static bool is_open_at(const GridCast *cast, StcCell cell, int face, double fraction) {
    StcBox patches[4];
    for (uint32_t i = stc_open_patches(cast->grid, cell, face, patches); i-- > 0;) {
        bool holds = true;
        for (int k = 0; k < 3; k++) {
            double within = cast->from.raw[k] + cast->delta.raw[k] * fraction - cell.at[k];
            double slack = PATCH_SLACK + 1e-15 * fabs(cast->from.raw[k]);
            holds &= (within >= patches[i].min.raw[k] - slack) & (within <= patches[i].max.raw[k] + slack);
        }
        if (holds) return true;
    }
    return false;
}

STC_INLINE bool take_hit(GridCast *cast, StcCell cell, int face, double fraction) {
    if (cast->face >= 0 && fraction == cast->fraction) return true;
    cast->fraction = fraction;
    cast->face = face;
    cast->cell = cell;
    return true;
}

static int face_met_along(const GridCast *cast, int axis) { return 2 * axis + (cast->delta.raw[axis] < 0); }

/* Whether the ray comes to the cell's form through an open patch. */
static STC_NOINLINE bool enter_form(GridCast *cast, StcCell cell) {
    uint8_t value = stc_cell_value(cast->grid, cell);
    if (!value) return false;
    const StcBox *form = stc_form_of(cast->grid, value);
    double entries[3], enter = -INFINITY, leave = cast->fraction;
    for (int k = 0; k < 3; k++) {
        double low = cell.at[k] + (double)form->min.raw[k], high = cell.at[k] + (double)form->max.raw[k];
        bool rises = cast->delta.raw[k] > 0;
        entries[k] = -INFINITY;
        if (cast->delta.raw[k] == 0) {
            if (cast->from.raw[k] < low || cast->from.raw[k] > high) return false;
            continue;
        }
        entries[k] = crossing_of(cast, k, rises ? low : high);
        enter = stc_max(enter, entries[k]);
        leave = stc_min(leave, crossing_of(cast, k, rises ? high : low));
    }
    if (enter > leave || enter < 0) return false;
    for (int k = 0; k < 3; k++) {
        bool counts = enter > cast->solid_until || (enter == 0 && form->min.raw[k] == form->max.raw[k]);
        if (entries[k] == enter && counts && is_open_at(cast, cell, face_met_along(cast, k), enter))
            return take_hit(cast, cell, face_met_along(cast, k), enter);
    }
    return false;
}

/* The cell between `low` and `high` that the ray is in at that fraction; on a plane, the one that it is leaving. */
STC_INLINE int32_t cell_along(const GridCast *cast, int axis, double fraction, int32_t low, int32_t high) {
    double position = cast->from.raw[axis] + cast->delta.raw[axis] * fraction;
    int32_t at = (int32_t)stc_clamp(position, low, high), step = step_along(cast, axis);
    if (fabs(position - at - 0.5) < 0.499) return at;
    if (at != (step > 0 ? low : high) && exit_from(cast, axis, at - step) >= fraction) return at - step;
    return at != (step > 0 ? high : low) && exit_from(cast, axis, at) < fraction ? at + step : at;
}

/* Goes to the ray's last cell in the largest block round it that has only these contents. False if it ends there. */
static STC_NOINLINE bool cross_block(const GridCast *cast, uint8_t contents, StcCell *cell) {
    const StcGrid *grid = cast->grid;
    uint32_t level = STC_LEAP_LEVEL;
    while (level < grid->top_level && stc_block_contents(grid, level + 1, *cell) == contents) level++;
    StcCellRange ahead = stc_block_range(grid, level, *cell);
    double leave = INFINITY;
    for (int k = 0; k < 3; k++) {
        bool rises = cast->delta.raw[k] > 0;
        (rises ? &ahead.low : &ahead.high)->at[k] = cell->at[k];
        leave = stc_min(leave, exit_from(cast, k, rises ? ahead.high.at[k] : ahead.low.at[k]));
    }
    if (leave > cast->fraction) return false;
    for (int k = 0; k < 3; k++) {
        if (cast->delta.raw[k] != 0) cell->at[k] = cell_along(cast, k, leave, ahead.low.at[k], ahead.high.at[k]);
    }
    return true;
}

STC_INLINE int64_t least_tick(int64_t a, int64_t b) { return a < b ? a : b; }
STC_INLINE int64_t most_tick(int64_t a, int64_t b) { return a > b ? a : b; }
STC_INLINE int64_t ticks_of(double fraction) { return (int64_t)(stc_min(fraction, 2) * TICKS_IN_A_RAY); }

/* Most of a ray's way: steps from one empty cell to the next, in whole numbers and with no branch to guess. It stops
 * short of any crossing whose turn is in doubt. True if the ray has hit or ended. */
STC_INLINE bool run_through_air(GridCast *cast, StcCell *cell) {
    const StcGrid *grid = cast->grid;
    const int64_t strides[3] = {1, grid->size[0], (int64_t)grid->size[0] * grid->size[1]};
    int64_t next[3], period[3], jump[3], count[3] = {0, 0, 0}, end = ticks_of(cast->fraction), stop = end;
    for (int k = 0; k < 3; k++) {
        double per_cell = 1 / fabs(cast->delta.raw[k]), from = cast->from.raw[k];
        int rises = cast->delta.raw[k] > 0;
        /* With no move along this axis these are infinite or NaN, which both count as never. */
        next[k] = ticks_of(fabs(cell->at[k] + rises - from) * per_cell);
        stop = least_tick(stop, ticks_of(fabs(grid->size[k] * rises - from) * per_cell));
        period[k] = ticks_of(per_cell);
        jump[k] = strides[k] * (2 * rises - 1);
    }
    if (least_tick(least_tick(next[0], next[1]), next[2]) < DOUBTFUL_TICKS) return false;
    const uint8_t *value = stc_grid_cells(grid) + stc_cell_index(grid, *cell);
    int64_t now = 0;
    int axis = -1;
    for (int steps = 0; steps < LONGEST_RUN; steps++) {
        int64_t low = least_tick(next[0], next[1]);
        now = least_tick(low, next[2]);
        int64_t second = least_tick(most_tick(next[0], next[1]), most_tick(low, next[2]));
        if (least_tick(second, stop) - now < DOUBTFUL_TICKS) break;
        int64_t x = -(int64_t)(next[0] == now), y = -(int64_t)(next[1] == now), z = ~(x | y);
        value += (jump[0] & x) + (jump[1] & y) + (jump[2] & z);
        if (*value) {
            axis = (int)((y & 1) | (z & 2));
            break;
        }
        next[0] += period[0] & x;
        next[1] += period[1] & y;
        next[2] += period[2] & z;
        count[0] -= x;
        count[1] -= y;
        count[2] -= z;
    }
    if (now > end + DOUBTFUL_TICKS) return true;
    bool hits = axis >= 0 && stc_is_full(grid, *value);
    for (int k = 0; k < 3; k++) cell->at[k] += (int32_t)(count[k] + (hits & (k == axis))) * step_along(cast, k);
    if (!hits) return false;
    double fraction = crossing_of(cast, axis, cell->at[axis] + (cast->delta.raw[axis] < 0));
    return take_hit(cast, *cell, face_met_along(cast, axis), fraction);
}

/* One exact step. Through an edge or a corner, the ray grazes the cells that it does not enter. Returns its fraction.
 */
static STC_NOINLINE double step_to_next_cell(GridCast *cast, bool leaves_full_cell, StcCell *cell) {
    StcCell start = *cell;
    double exits[3];
    for (int k = 0; k < 3; k++) exits[k] = exit_from(cast, k, start.at[k]);
    double fraction = stc_min(stc_min(exits[0], exits[1]), exits[2]);
    if (fraction > cast->fraction) return fraction;
    if (leaves_full_cell) cast->solid_until = fraction;
    unsigned axes = 0;
    for (int k = 0; k < 3; k++) axes |= (unsigned)(exits[k] == fraction) << k;
    for (unsigned some = axes & -axes;; some = (some - axes) & axes) {
        for (int k = 0; k < 3; k++) cell->at[k] = start.at[k] + (int32_t)(some >> k & 1) * step_along(cast, k);
        if (some == axes) return fraction;
        enter_form(cast, *cell);
    }
}

/* `lower` has a bit for each axis along which the ray runs on a plane, and is to be taken as just below it. */
STC_INLINE bool enter_grid(const GridCast *cast, unsigned lower, StcCell *out) {
    const int32_t *size = cast->grid->size;
    double enter = 0, leave = cast->fraction;
    for (int k = 0; k < 3; k++) {
        double from = cast->from.raw[k], delta = cast->delta.raw[k];
        if (from >= 0 && from <= size[k]) continue;
        if (delta == 0 || (from < 0) != (delta > 0)) return false;
        enter = stc_max(enter, crossing_of(cast, k, delta > 0 ? 0 : size[k]));
    }
    for (int k = 0; k < 3 && enter > 0; k++)
        leave = stc_min(leave, exit_from(cast, k, cast->delta.raw[k] > 0 ? size[k] - 1 : 0));
    if (enter > leave) return false;
    for (int k = 0; k < 3; k++) {
        out->at[k] = cast->delta.raw[k] == 0 ? (int32_t)cast->from.raw[k] - (int32_t)(lower >> k & 1)
                                             : cell_along(cast, k, enter, 0, size[k] - 1);
    }
    return true;
}

static void follow_cells(GridCast *cast, unsigned lower) {
    const StcGrid *grid = cast->grid;
    StcCell cell;
    if (!enter_grid(cast, lower, &cell)) return;
    cast->solid_until = 0;
    for (double entered = 0; entered <= cast->fraction && stc_grid_has(grid, cell);) {
        uint8_t value = stc_grid_cells(grid)[stc_cell_index(grid, cell)];
        bool is_full = stc_is_full(grid, value);
        if (value && !(is_full && entered > 0 && entered == cast->solid_until) && enter_form(cast, cell)) return;
        uint8_t contents = stc_block_contents(grid, STC_LEAP_LEVEL, cell);
        if (contents != (STC_HAS_AIR | STC_HAS_SOLID) ? !cross_block(cast, contents, &cell)
                                                      : !value && run_through_air(cast, &cell))
            return;
        entered = step_to_next_cell(cast, is_full, &cell);
    }
}

/* Whether the grid is solid just beside the ray's start, on the high side along each axis with a bit in `octant`. */
static bool fills_octant(const GridCast *cast, unsigned octant, StcCell *cell) {
    for (int k = 0; k < 3; k++) {
        cell->at[k] = (int32_t)cast->from.raw[k];
        cell->at[k] -= !(octant >> k & 1) && cell->at[k] == cast->from.raw[k];
    }
    uint8_t value = stc_cell_value(cast->grid, *cell);
    bool fills = value != 0;
    for (int k = 0; k < 3 && fills; k++) {
        double low = cell->at[k] + (double)stc_form_of(cast->grid, value)->min.raw[k], at = cast->from.raw[k];
        double high = cell->at[k] + (double)stc_form_of(cast->grid, value)->max.raw[k];
        fills = octant >> k & 1 ? low <= at && at < high : low < at && at <= high;
    }
    return fills;
}

/* A ray that starts on the surface hits if all is solid just ahead of it, and an open face there looks against it. */
static STC_NOINLINE bool starts_inwards(GridCast *cast) {
    unsigned rising = 0, moving = 0, filled = 0;
    for (int k = 0; k < 3; k++) {
        if (!(cast->from.raw[k] >= 0 && cast->from.raw[k] <= cast->grid->size[k])) return false;
        rising |= (unsigned)(cast->delta.raw[k] > 0) << k;
        moving |= (unsigned)(cast->delta.raw[k] != 0) << k;
    }
    StcCell cells[8];
    for (unsigned i = 0; i < 8; i++) {
        bool fills = fills_octant(cast, i ^ rising, &cells[i]);
        if (!fills && !(i & moving)) return false;
        filled |= (unsigned)fills << i;
    }
    for (unsigned i = 0; i < 8; i++) {
        for (int k = 0; k < 3; k++) {
            unsigned behind = i | 1u << k;
            if ((moving >> k & 1) && (filled >> i & 1) && !(filled >> behind & 1))
                return take_hit(cast, cells[i], face_met_along(cast, k), 0);
        }
    }
    return false;
}

static void cast_through_grid(GridCast *cast) {
    unsigned on_planes = 0, still = 0;
    for (int k = 0; k < 3; k++) {
        double from = cast->from.raw[k];
        on_planes |= (unsigned)((int32_t)stc_clamp(from, 0, STC_MAX_GRID_SIDE) == from) << k;
        still |= (unsigned)(cast->delta.raw[k] == 0) << k;
    }
    if ((on_planes || cast->grid->form_count > 1) && starts_inwards(cast)) return;
    on_planes &= still;
    for (unsigned lower = 0; lower <= on_planes; lower++) {
        if (!(lower & ~on_planes)) follow_cells(cast, lower);
    }
}

/* Whether float32 holds the planes of the cell that was hit, so that a point on it can stay there. */
static bool has_exact_planes(const GridCast *cast, const StcInstance *instance) {
    const StcBox *form = stc_form_of(cast->grid, stc_cell_value(cast->grid, cast->cell));
    bool is_exact = cast->grid->has_round_forms;
    for (int k = 0; k < 3; k++) {
        double size = instance->basis[k].raw[k], corner = instance->origin.raw[k] + size * cast->cell.at[k];
        double low = corner + size * form->min.raw[k], high = corner + size * form->max.raw[k];
        is_exact &= ((float)low == low) & ((float)high == high);
    }
    return is_exact;
}

static void put_point_on_face(const GridCast *cast, const StcInstance *instance, StcHit *hit) {
    const StcBox *form = stc_form_of(cast->grid, stc_cell_value(cast->grid, cast->cell));
    int axis = cast->face / 2;
    double plane = cast->cell.at[axis] + (double)(cast->face % 2 ? &form->max : &form->min)->raw[axis];
    hit->point.raw[axis] = instance->origin.raw[axis] + instance->basis[axis].raw[axis] * plane;
}

/* With no way into its space, the ray meets its triangles, and needs no walk. */
static STC_NOINLINE bool cast_at_flattened(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    StcBox box = stc_grid_kind.whole((StcGeometry){.block = shape->instance.geometry}).box;
    return stc_surface_raycast(shape, &(StcProbeTarget){.box = &box}, ray, limit, out);
}

bool stc_grid_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcInstance *instance = &shape->instance;
    GridCast cast = {.grid = instance->geometry, .fraction = stc_min(limit, 1), .face = -1};
    bool is_upright = stc_is_diagonal(instance);
    StcInverse inverse;
    if (is_upright) {
        for (int k = 0; k < 3; k++) {
            cast.from.raw[k] = (ray->from.raw[k] - instance->origin.raw[k]) / instance->basis[k].raw[k];
            cast.delta.raw[k] = ray->delta.raw[k] / instance->basis[k].raw[k];
        }
    } else {
        if (!stc_invert_surface(instance, &inverse)) return cast_at_flattened(shape, ray, limit, out);
        cast.from = stc_point_to_local(&inverse, ray->from);
        cast.delta = stc_vector_to_local(&inverse, ray->delta);
    }
    if (!(stc_sum_of_sizes(cast.from) + stc_sum_of_sizes(cast.delta) < INFINITY)) return false;
    cast_through_grid(&cast);
    if (cast.face < 0) return false;

    int axis = cast.face / 2;
    *out = (StcHit){fabs(cast.fraction), stc_add_scaled(ray->from, ray->delta, cast.fraction), stc_dvec(0, 0, 0),
                    stc_cell_index(cast.grid, cast.cell) + 1};
    if (is_upright) {
        out->normal.raw[axis] = -copysign(1, ray->delta.raw[axis]);
    } else {
        StcDvec outward = stc_scale(inverse.rows.columns[axis], -step_along(&cast, axis));
        out->normal = stc_add(out->normal, stc_unit_or(outward, stc_dvec(0, 1, 0)));
    }
    if (is_upright && has_exact_planes(&cast, instance)) {
        put_point_on_face(&cast, instance, out);
    } else {
        StcSurface surface = stc_open_surface(shape);
        stc_back_off_surface_ray(shape, ray, stc_surface_magnitude(&surface), true, out);
    }
    return true;
}
