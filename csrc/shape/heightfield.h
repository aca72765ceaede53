/* The geometry of a heightfield. In its own space, the sample of column x and row z lies at (x, height, z), counting
 * from 0; the spacing is in the instance's basis.
 *
 * Its tree is implicit: a block of level n covers 2^n by 2^n cells. */
#pragma once

#include "shape/surface_ray.h"

#define STC_MAX_HEIGHTFIELD_SIDE 1000000   /* rows or columns */
#define STC_MAX_HEIGHTFIELD_CELLS 67108864 /* 8192 by 8192 */
#define STC_HEIGHTFIELD_LEVELS 21

typedef struct {
    float min, max;
} StcHeightRange;

/* The head of one block. The heights follow it, row by row, then the ranges of the blocks above level 0, and then a bit
 * for each cell that is a hole. The ranges take no notice of holes. */
typedef struct {
    StcBox box;
    uint32_t columns, rows;                           /* of samples: 2 or more */
    uint32_t top_level;                               /* has one block; 1 or more */
    uint32_t first_range[STC_HEIGHTFIELD_LEVELS + 1]; /* by level; the one above the top holds their count */
    uint32_t hole_count;
    uint64_t edits;
} StcHeightfield;

static inline const float *stc_heights(const StcHeightfield *field) { return (const float *)(field + 1); }

static inline const StcHeightRange *stc_height_ranges(const StcHeightfield *field) {
    return (const StcHeightRange *)(stc_heights(field) + (size_t)field->columns * field->rows);
}

static inline const uint8_t *stc_hole_bits(const StcHeightfield *field) {
    return (const uint8_t *)(stc_height_ranges(field) + field->first_range[field->top_level + 1]);
}

static inline size_t stc_hole_bytes(const StcHeightfield *field) {
    return ((size_t)(field->columns - 1) * (field->rows - 1) + 7) / 8;
}

/* Of the whole block, in bytes. */
static inline size_t stc_heightfield_size(const StcHeightfield *field) {
    return sizeof *field + (size_t)field->columns * field->rows * sizeof(float) +
           (size_t)field->first_range[field->top_level + 1] * sizeof(StcHeightRange) + stc_hole_bytes(field);
}

/* The number of a cell, from 0. */
static inline uint32_t stc_field_cell(const StcHeightfield *field, uint32_t x, uint32_t z) {
    return z * (field->columns - 1) + x;
}

static inline bool stc_is_hole(const StcHeightfield *field, uint32_t x, uint32_t z) {
    uint32_t cell = stc_field_cell(field, x, z);
    return field->hole_count > 0 && (stc_hole_bits(field)[cell / 8] >> cell % 8 & 1);
}

/* Whether there is such a cell, and it is no hole. The one before the first is UINT32_MAX. */
static inline bool stc_has_ground(const StcHeightfield *field, uint32_t x, uint32_t z) {
    return x < field->columns - 1 && z < field->rows - 1 && !stc_is_hole(field, x, z);
}

/* stc_heightfield_size bytes from `allocator`, or NULL when out of memory. Write the heights, then finish it. */
StcHeightfield *stc_begin_heightfield(StcAllocator *allocator, uint32_t columns, uint32_t rows);
void stc_finish_heightfield(StcHeightfield *field);

/* These return false if they change nothing. */
bool stc_set_height(StcHeightfield *field, uint32_t x, uint32_t z, float height);
bool stc_set_hole(StcHeightfield *field, uint32_t x, uint32_t z, bool is_hole);

/* heightfield_walls.c. Writes the walls of a cell that face along `axis`, which is 0 or 2, and returns how many
 * triangles they have. Each has the number of the triangle above it. */
uint32_t stc_cell_walls(const StcHeightfield *field, uint32_t x, uint32_t z, int axis, double bottom,
                        StcTriangle out[STC_MAX_LEAF_TRIANGLES]);
uint32_t stc_heightfield_holder(const void *geometry, StcDvec point);
