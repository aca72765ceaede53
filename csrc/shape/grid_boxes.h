/* The solid cells of a grid as boxes in the world, for a walker: it is stopped by whole cells, as it would be by as
 * many bodies. */
#pragma once

#include "shape/shape.h"

typedef struct {
    StcDvec center, half_extents;
    const StcDvec *axes; /* three: unit, and at right angles */
    uint32_t number;     /* of its first cell, from 1 */
} StcGridBox;

/* Returns false to stop. */
typedef bool StcGridBoxVisitor(void *context, const StcGridBox *box);

/* Whether the shape is a grid whose cells are not sheared. */
bool stc_is_made_of_boxes(const StcShape *shape);

/* Visits the cells of such a grid that may overlap the finite `box`; with `joins`, full cells in as few boxes as comes
 * easily. False if the visitor stopped. */
bool stc_visit_grid_boxes(const StcShape *shape, const StcBox *box, bool joins, StcGridBoxVisitor *visit,
                          void *context);

/* The number of the solid cell at a point of the surface, where that has the given normal; or 0. */
uint32_t stc_cell_under(const StcShape *shape, StcDvec point, StcDvec normal);
