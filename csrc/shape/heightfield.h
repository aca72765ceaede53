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

/* The head of one block. The heights follow it, row by row, and then the ranges of the blocks above level 0. */
typedef struct {
    StcBox box;
    uint32_t columns, rows;                           /* of samples: 2 or more */
    uint32_t top_level;                               /* has one block; 1 or more */
    uint32_t first_range[STC_HEIGHTFIELD_LEVELS + 1]; /* by level; the one above the top holds their count */
} StcHeightfield;

static inline const float *stc_heights(const StcHeightfield *field) { return (const float *)(field + 1); }

static inline const StcHeightRange *stc_height_ranges(const StcHeightfield *field) {
    return (const StcHeightRange *)(stc_heights(field) + (size_t)field->columns * field->rows);
}

/* Of the whole block, in bytes. */
static inline size_t stc_heightfield_size(const StcHeightfield *field) {
    return sizeof *field + (size_t)field->columns * field->rows * sizeof(float) +
           (size_t)field->first_range[field->top_level + 1] * sizeof(StcHeightRange);
}

/* stc_heightfield_size bytes from `allocator`, or NULL when out of memory. Write the heights, then finish it. */
StcHeightfield *stc_begin_heightfield(StcAllocator *allocator, uint32_t columns, uint32_t rows);
void stc_finish_heightfield(StcHeightfield *field);
