/* The geometry of a grid. In its own space, cell (x, y, z) counts from 0 and is the unit cube from there; the cell size
 * is in the instance's basis.
 *
 * Its tree is implicit: a block of level n covers 2^n cells each way, and from level 2 on a byte tells what it holds.
 */
#pragma once

#include "shape/surface_parts.h"

#define STC_MAX_GRID_SIDE 1000000
#define STC_MAX_GRID_CELLS 268435456 /* 1024 by 256 by 1024 */

enum { STC_GRID_LEVELS = 21, STC_FIRST_GRID_LEVEL = 2, STC_CELL_VALUES = 256 };

/* The level of the least blocks that a ray crosses in one go. */
enum { STC_LEAP_LEVEL = 4 };

/* What a cell or a block holds. A slab has both. */
enum { STC_HAS_SOLID = 1, STC_HAS_AIR = 2 };

/* The head of one block. The forms follow it, then the cells, x fastest, and then the bytes of the blocks. */
typedef struct {
    int32_t size[3];
    uint32_t top_level;                        /* has one block; STC_LEAP_LEVEL or more */
    uint32_t first_block[STC_GRID_LEVELS + 1]; /* by level; the one above the top holds their count */
    uint32_t form_count;
    bool has_round_forms; /* all are whole 256ths of a cell, and none is flat */
    uint64_t edits;
    uint8_t form_of[STC_CELL_VALUES]; /* form 0 is the whole cell */
} StcGrid;

typedef struct {
    int32_t at[3];
} StcCell;

/* Both ends are included. */
typedef struct {
    StcCell low, high;
} StcCellRange;

static inline uint32_t stc_cell_count(const StcGrid *grid) {
    return (uint32_t)(grid->size[0] * grid->size[1] * grid->size[2]);
}

/* What a value other than 0 fills of the unit cube. */
static inline const StcBox *stc_form_of(const StcGrid *grid, uint8_t value) {
    return (const StcBox *)(grid + 1) + grid->form_of[value];
}

static inline const uint8_t *stc_grid_cells(const StcGrid *grid) {
    return (const uint8_t *)((const StcBox *)(grid + 1) + grid->form_count);
}

/* Of the whole block, in bytes. */
static inline size_t stc_grid_size(const StcGrid *grid) {
    return sizeof *grid + grid->form_count * sizeof(StcBox) + stc_cell_count(grid) +
           grid->first_block[grid->top_level + 1];
}

static inline bool stc_grid_has(const StcGrid *grid, StcCell cell) {
    return ((uint32_t)cell.at[0] < (uint32_t)grid->size[0]) & ((uint32_t)cell.at[1] < (uint32_t)grid->size[1]) &
           ((uint32_t)cell.at[2] < (uint32_t)grid->size[2]);
}

/* From 0. */
static inline uint32_t stc_cell_index(const StcGrid *grid, StcCell cell) {
    return (uint32_t)(cell.at[0] + grid->size[0] * (cell.at[1] + grid->size[1] * cell.at[2]));
}

static inline StcCell stc_cell_of_index(const StcGrid *grid, uint32_t index) {
    int32_t row = (int32_t)index / grid->size[0];
    return (StcCell){{(int32_t)index % grid->size[0], row % grid->size[1], row / grid->size[1]}};
}

/* 0 outside the grid. */
static inline uint8_t stc_cell_value(const StcGrid *grid, StcCell cell) {
    return stc_grid_has(grid, cell) ? stc_grid_cells(grid)[stc_cell_index(grid, cell)] : 0;
}

static inline bool stc_is_full(const StcGrid *grid, uint8_t value) {
    return (value != 0) & (grid->form_of[value] == 0);
}

static inline StcCell stc_cell_beside(StcCell cell, int axis, int32_t step) {
    cell.at[axis] += step;
    return cell;
}

static inline uint32_t stc_block_index(const StcGrid *grid, uint32_t level, StcCell cell) {
    int32_t wide = ((grid->size[0] - 1) >> level) + 1, high = ((grid->size[1] - 1) >> level) + 1;
    return grid->first_block[level] +
           (uint32_t)((cell.at[0] >> level) + wide * ((cell.at[1] >> level) + high * (cell.at[2] >> level)));
}

/* Of the block of that level round a cell of the grid. */
static inline uint8_t stc_block_contents(const StcGrid *grid, uint32_t level, StcCell cell) {
    return (stc_grid_cells(grid) + stc_cell_count(grid))[stc_block_index(grid, level, cell)];
}

/* The cells of that block. */
static inline StcCellRange stc_block_range(const StcGrid *grid, uint32_t level, StcCell cell) {
    StcCellRange range;
    for (int k = 0; k < 3; k++) {
        int32_t last = cell.at[k] | ((1 << level) - 1);
        range.low.at[k] = cell.at[k] >> level << level;
        range.high.at[k] = last < grid->size[k] ? last : grid->size[k] - 1;
    }
    return range;
}

/* Steps through a range from its low end, x fastest, by `step` cells. False after the last. */
static inline bool stc_next_cell(const StcCellRange *range, int32_t step, StcCell *cell) {
    for (int k = 0; k < 3; k++) {
        if ((cell->at[k] += step) <= range->high.at[k]) return true;
        cell->at[k] = range->low.at[k];
    }
    return false;
}

/* grid.c. `palette` has a form for each value. Returns stc_grid_size bytes from `allocator`, or NULL when out of
 * memory. Write the cells, which start empty, and then finish it. */
StcGrid *stc_begin_grid(StcAllocator *allocator, const int32_t size[3], const StcBox palette[STC_CELL_VALUES]);
void stc_finish_grid(StcGrid *grid);

/* The range lies within the grid. False if that changes nothing. */
bool stc_fill_grid(StcGrid *grid, const StcCellRange *range, uint8_t value);

/* The cells that touch a box in the grid's space. False if there are none. */
bool stc_cells_touching(const StcGrid *grid, StcDvec min, StcDvec max, StcCellRange *out);

enum { STC_CHUNK_LEVEL = 3, STC_CHUNK_SIDE = 1 << STC_CHUNK_LEVEL };

/* Returns false to stop. */
typedef bool StcChunkVisitor(void *context, const StcCellRange *chunk);

/* Whether the block of that level round a cell is worth a look. */
typedef bool StcBlockTest(const StcGrid *grid, uint32_t level, StcCell cell);

/* Cuts a range into chunks of at most STC_CHUNK_SIDE cells each way, and may skip those in a block that fails the test.
 * False if the visitor stopped. */
bool stc_visit_chunks(const StcGrid *grid, const StcCellRange *range, StcBlockTest *test, StcChunkVisitor *visit,
                      void *context);

/* grid_faces.c. Face 2 * axis + 1 of a cell looks up that axis, and 2 * axis down it. Writes the rectangles of it that
 * no neighbour covers, as flat boxes in the unit cube, and returns how many. The cell is not empty. */
uint32_t stc_open_patches(const StcGrid *grid, StcCell cell, int face, StcBox out[4]);

extern const StcSurfaceKind stc_grid_kind;
void stc_draw_grid(const StcShape *shape, StcLineSink *sink, void *context);

/* grid_ray.c */
bool stc_grid_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out);
