#include "shape/grid_boxes.h"

#include "shape/grid.h"

/* The cosine between two edges that float32 can give without any shear. */
#define SQUARE_CELL_SLACK 1e-6

bool stc_is_made_of_boxes(const StcShape *shape) {
    if (shape->type != STC_GRID) return false;
    if (stc_is_diagonal(&shape->instance)) return true;
    StcBasis basis = stc_widen_basis(shape->instance.basis);
    for (int k = 0; k < 3; k++) {
        StcDvec a = basis.columns[k], b = basis.columns[(k + 1) % 3];
        if (fabs(stc_dot(a, b)) > SQUARE_CELL_SLACK * stc_length(a) * stc_length(b)) return false;
    }
    return true;
}

typedef struct {
    const StcInstance *instance;
    StcDvec axes[3], sides;
    bool joins;
    StcGridBoxVisitor *visit;
    void *context;
} BoxWalk;

/* From the form's low corner in the first cell to its high corner in the last. */
static bool visit_span(const BoxWalk *walk, const StcCellRange *span, const StcBox *form) {
    StcGridBox box = {.axes = walk->axes, .number = stc_cell_index(walk->instance->geometry, span->low) + 1};
    for (int k = 0; k < 3; k++) {
        double low = span->low.at[k] + (double)form->min.raw[k], high = span->high.at[k] + (double)form->max.raw[k];
        box.center.raw[k] = (low + high) / 2;
        box.half_extents.raw[k] = (high - low) / 2 * walk->sides.raw[k];
    }
    box.center = stc_instance_to_world(walk->instance, box.center);
    return walk->visit(walk->context, &box);
}

/* A byte of a layer is a row along x, and each next byte a row further along z. Takes a box out of the layers, from the
 * first cell that is left in `layers[0]`: as wide as it can be, then as deep, then as high. */
static StcCellRange take_joined_box(uint64_t *layers, int32_t layer_count) {
    int32_t first = 0;
    while (!(layers[0] >> first & 1)) first++;
    StcCellRange span = {{{first % 8, 0, first / 8}}, {{first % 8, 0, first / 8}}};
    uint64_t row = (uint64_t)1 << first;
    for (; span.high.at[0] < 7 && !(row << 1 & ~layers[0]); span.high.at[0]++) row |= row << 1;
    uint64_t area = row;
    for (; span.high.at[2] < 7 && !(row << 8 & ~layers[0]); span.high.at[2]++) area |= row <<= 8;
    while (span.high.at[1] + 1 < layer_count && !(area & ~layers[span.high.at[1] + 1])) span.high.at[1]++;
    for (int32_t y = 0; y <= span.high.at[1]; y++) layers[y] &= ~area;
    return span;
}

static bool visit_boxes_in_chunk(void *context, const StcCellRange *chunk) {
    _Static_assert(STC_CHUNK_SIDE == 8, "a layer of a chunk no longer fits a word");
    const BoxWalk *walk = context;
    const StcGrid *grid = walk->instance->geometry;
    const int32_t *corner = chunk->low.at, height = chunk->high.at[1] - corner[1] + 1;
    uint64_t layers[STC_CHUNK_SIDE] = {0};
    StcCell cell = chunk->low;
    do {
        uint8_t value = stc_grid_cells(grid)[stc_cell_index(grid, cell)];
        bool is_joined = walk->joins & stc_is_full(grid, value);
        layers[cell.at[1] - corner[1]] |= (uint64_t)is_joined
                                          << (cell.at[0] - corner[0] + 8 * (cell.at[2] - corner[2]));
        if (((value != 0) & !is_joined) && !visit_span(walk, &(StcCellRange){cell, cell}, stc_form_of(grid, value)))
            return false;
    } while (stc_next_cell(chunk, 1, &cell));
    for (int32_t y = 0; y < height; y++) {
        while (layers[y]) {
            StcCellRange span = take_joined_box(layers + y, height - y);
            for (int k = 0; k < 3; k++) {
                span.low.at[k] += corner[k] + (k == 1) * y;
                span.high.at[k] += corner[k] + (k == 1) * y;
            }
            if (!visit_span(walk, &span, stc_form_of(grid, 0))) return false;
        }
    }
    return true;
}

static bool block_has_solid(const StcGrid *grid, uint32_t level, StcCell corner) {
    return stc_block_contents(grid, level, corner) & STC_HAS_SOLID;
}

/* The box in the grid's space round one in the world, for a grid that is made of boxes. */
static void find_local_span(const StcInstance *instance, StcDvec *min, StcDvec *max) {
    StcDvec half = stc_scale(stc_sub(*max, *min), 0.5), center = stc_add(*min, half), reach;
    StcInverse inverse;
    if (!stc_is_diagonal(instance) && stc_invert_instance(instance, &inverse)) {
        center = stc_point_to_local(&inverse, center);
        for (int k = 0; k < 3; k++) reach.raw[k] = stc_dot(stc_sizes_of(inverse.rows.columns[k]), half);
    } else {
        for (int k = 0; k < 3; k++) {
            double per_side = 1 / (double)instance->basis[k].raw[k];
            center.raw[k] = (center.raw[k] - instance->origin.raw[k]) * per_side;
            reach.raw[k] = half.raw[k] * fabs(per_side);
        }
    }
    *min = stc_sub(center, reach);
    *max = stc_add(center, reach);
}

static void find_box_axes(BoxWalk *walk) {
    StcBasis basis = stc_widen_basis(walk->instance->basis);
    bool is_upright = stc_is_diagonal(walk->instance);
    for (int k = 0; k < 3; k++) {
        walk->sides.raw[k] = is_upright ? fabs(basis.columns[k].raw[k]) : stc_length(basis.columns[k]);
        walk->axes[k] = stc_dvec(k == 0, k == 1, k == 2);
    }
    if (is_upright) return;
    walk->axes[1] = stc_unit_or(basis.columns[1], walk->axes[1]);
    walk->axes[2] = stc_unit_or(stc_cross(basis.columns[0], walk->axes[1]), stc_unit_perpendicular(walk->axes[1]));
    walk->axes[0] = stc_cross(walk->axes[1], walk->axes[2]);
}

bool stc_visit_grid_boxes(const StcShape *shape, const StcBox *box, bool joins, StcGridBoxVisitor *visit,
                          void *context) {
    BoxWalk walk = {.instance = &shape->instance, .joins = joins, .visit = visit, .context = context};
    StcDvec min = stc_widen(box->min), max = stc_widen(box->max);
    StcCellRange range;
    find_local_span(walk.instance, &min, &max);
    if (!stc_cells_touching(walk.instance->geometry, min, max, &range)) return true;
    find_box_axes(&walk);
    return stc_visit_chunks(walk.instance->geometry, &range, block_has_solid, visit_boxes_in_chunk, &walk);
}

uint32_t stc_cell_under(const StcShape *shape, StcDvec point, StcDvec normal) {
    const StcGrid *grid = shape->instance.geometry;
    double side = stc_sum_of_sizes(stc_widen(shape->instance.basis[1]));
    StcDvec inside = stc_add_scaled(point, normal, -1e-6 * side), same = inside, near = {{0.25, 0.25, 0.25}};
    find_local_span(&shape->instance, &inside, &same);
    uint32_t nearest = stc_grid_kind.holder(grid, inside);
    StcCellRange range;
    if (nearest || !stc_cells_touching(grid, stc_sub(inside, near), stc_add(inside, near), &range)) return nearest;
    double least = INFINITY;
    StcCell cell = range.low;
    do {
        uint8_t value = stc_cell_value(grid, cell);
        const StcBox *form = stc_form_of(grid, value);
        double gap = 0;
        for (int k = 0; k < 3; k++) {
            double within = inside.raw[k] - cell.at[k];
            gap += fabs(within - stc_clamp(within, form->min.raw[k], form->max.raw[k]));
        }
        if (!value || gap >= least) continue;
        least = gap;
        nearest = stc_cell_index(grid, cell) + 1;
    } while (stc_next_cell(&range, 1, &cell));
    return nearest;
}
