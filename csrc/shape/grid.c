/* Making and editing a grid, and finding its cells. */
#include "shape/grid.h"

#include "shape/shape_type.h"

#include <string.h>

static bool is_whole_cube(const StcBox *form) { return glms_vec3_eq(form->min, 0) && glms_vec3_eq(form->max, 1); }

static bool is_round_form(const StcBox *form) {
    bool is_round = true;
    for (int k = 0; k < 3; k++) {
        float low = 256 * form->min.raw[k], high = 256 * form->max.raw[k];
        is_round &= low == floorf(low) && high == floorf(high) && low < high;
    }
    return is_round;
}

static StcCellRange all_cells(const StcGrid *grid) {
    return (StcCellRange){.high = {{grid->size[0] - 1, grid->size[1] - 1, grid->size[2] - 1}}};
}

StcGrid *stc_begin_grid(StcAllocator *allocator, const int32_t size[3], const StcBox palette[STC_CELL_VALUES]) {
    StcGrid head = {{size[0], size[1], size[2]}, STC_FIRST_GRID_LEVEL - 1, .form_count = 1, .has_round_forms = true};
    for (uint32_t blocks = 0; blocks != 1 || head.top_level < STC_LEAP_LEVEL;) {
        uint32_t level = ++head.top_level;
        head.first_block[level + 1] = stc_block_index(&head, level, all_cells(&head).high) + 1;
        blocks = head.first_block[level + 1] - head.first_block[level];
    }
    StcBox forms[STC_CELL_VALUES] = {{.max = {{1, 1, 1}}}};
    for (int value = 1; value < STC_CELL_VALUES; value++) {
        if (is_whole_cube(&palette[value])) continue;
        head.has_round_forms &= is_round_form(&palette[value]);
        head.form_of[value] = (uint8_t)head.form_count;
        forms[head.form_count++] = palette[value];
    }
    StcGrid *grid = stc_allocate(allocator, stc_grid_size(&head), 1);
    if (!grid) return NULL;
    memset(grid, 0, stc_grid_size(&head));
    *grid = head;
    memcpy(grid + 1, forms, head.form_count * sizeof *forms);
    return grid;
}

static uint8_t contents_of_cells(const StcGrid *grid, const StcCellRange *range) {
    unsigned contents = 0;
    StcCellRange rows = *range;
    rows.high.at[0] = rows.low.at[0];
    StcCell row = rows.low;
    do {
        const uint8_t *values = stc_grid_cells(grid) + stc_cell_index(grid, row);
        for (int32_t x = 0; x <= range->high.at[0] - range->low.at[0]; x++)
            contents |= (values[x] ? STC_HAS_SOLID : 0u) | (stc_is_full(grid, values[x]) ? 0u : STC_HAS_AIR);
    } while (contents != (STC_HAS_SOLID | STC_HAS_AIR) && stc_next_cell(&rows, 1, &row));
    return (uint8_t)contents;
}

static uint8_t find_contents(const StcGrid *grid, uint32_t level, StcCell corner) {
    StcCellRange range = stc_block_range(grid, level, corner);
    if (level == STC_FIRST_GRID_LEVEL) return contents_of_cells(grid, &range);
    uint8_t contents = 0;
    do contents |= stc_block_contents(grid, level - 1, corner);
    while (stc_next_cell(&range, 1 << (level - 1), &corner));
    return contents;
}

static void sum_up_blocks(StcGrid *grid, StcCellRange range) {
    uint8_t *blocks = (uint8_t *)stc_grid_cells(grid) + stc_cell_count(grid);
    bool changed = true;
    for (uint32_t level = STC_FIRST_GRID_LEVEL; changed && level <= grid->top_level; level++) {
        StcCell corner = range.low = stc_block_range(grid, level, range.low).low;
        changed = false;
        do {
            uint8_t *block = &blocks[stc_block_index(grid, level, corner)], before = *block;
            *block = find_contents(grid, level, corner);
            changed |= *block != before;
        } while (stc_next_cell(&range, 1 << level, &corner));
    }
}

void stc_finish_grid(StcGrid *grid) { sum_up_blocks(grid, all_cells(grid)); }

bool stc_fill_grid(StcGrid *grid, const StcCellRange *range, uint8_t value) {
    StcCellRange rows = *range;
    rows.high.at[0] = rows.low.at[0];
    StcCell row = rows.low;
    int32_t length = range->high.at[0] - range->low.at[0] + 1;
    bool changed = false;
    do {
        uint8_t *values = (uint8_t *)stc_grid_cells(grid) + stc_cell_index(grid, row);
        for (int32_t x = 0; x < length; x++) {
            changed |= values[x] != value;
            values[x] = value;
        }
    } while (stc_next_cell(&rows, 1, &row));
    if (changed) sum_up_blocks(grid, *range);
    grid->edits += changed;
    return changed;
}

bool stc_cells_touching(const StcGrid *grid, StcDvec min, StcDvec max, StcCellRange *out) {
    for (int k = 0; k < 3; k++) {
        if (!(min.raw[k] <= grid->size[k] && max.raw[k] >= 0)) return false;
        int32_t low = (int32_t)stc_max(min.raw[k], 0);
        out->low.at[k] = low - (low > 0 && low == min.raw[k]);
        out->high.at[k] = (int32_t)stc_min(max.raw[k], grid->size[k] - 1);
    }
    return true;
}

static bool clip_range(StcCellRange *range, const StcCellRange *window) {
    bool is_left = true;
    for (int k = 0; k < 3; k++) {
        if (range->low.at[k] < window->low.at[k]) range->low.at[k] = window->low.at[k];
        if (range->high.at[k] > window->high.at[k]) range->high.at[k] = window->high.at[k];
        is_left &= range->low.at[k] <= range->high.at[k];
    }
    return is_left;
}

bool stc_visit_chunks(const StcGrid *grid, const StcCellRange *range, StcBlockTest *test, StcChunkVisitor *visit,
                      void *context) {
    bool is_small = true;
    for (int k = 0; k < 3; k++) is_small &= range->high.at[k] - range->low.at[k] < STC_CHUNK_SIDE;
    if (is_small) return visit(context, range);
    struct PendingBlock {
        uint32_t level;
        StcCell corner;
    } stack[7 * STC_GRID_LEVELS + 1];
    stack[0] = (struct PendingBlock){.level = grid->top_level};
    for (uint32_t size = 1; size > 0;) {
        struct PendingBlock block = stack[--size];
        StcCellRange cells = stc_block_range(grid, block.level, block.corner), wanted = cells;
        if (!clip_range(&wanted, range) || !test(grid, block.level, block.corner)) continue;
        if (block.level == STC_CHUNK_LEVEL) {
            if (!visit(context, &wanted)) return false;
            continue;
        }
        block.level--;
        do stack[size++] = block;
        while (stc_next_cell(&cells, 1 << block.level, &block.corner));
    }
    return true;
}

const StcShapeType stc_grid_type = {
    .transform = stc_transform_instance,
    .bounds = stc_surface_bounds,
    .raycast = stc_grid_raycast,
    .draw = stc_draw_grid,
    .surface = &stc_grid_kind,
};
