/* The surface of a grid: what no neighbour covers of its cells' faces, as triangles that are made when asked for. */
#include "shape/grid.h"

enum { CELL_FACES = 6, PATCHES_IN_A_LEAF = STC_MAX_LEAF_TRIANGLES / 2, MOST_LEAVES_IN_A_CELL = 2 * CELL_FACES };

static bool has_extent(const StcBox *box, int axis) { return box->min.raw[axis] < box->max.raw[axis]; }

/* Writes what is left of a flat `patch` outside the shadow of `cover` along the axis. */
static uint32_t subtract_cover(StcBox patch, const StcBox *cover, int axis, StcBox out[4]) {
    for (int k = 0; k < 3; k++) {
        if (k == axis || (cover->min.raw[k] < patch.max.raw[k] && cover->max.raw[k] > patch.min.raw[k])) continue;
        out[0] = patch;
        return 1;
    }
    uint32_t count = 0;
    for (int k = 0; k < 3; k++) {
        if (k == axis) continue;
        if (cover->min.raw[k] > patch.min.raw[k]) {
            out[count] = patch;
            out[count++].max.raw[k] = patch.min.raw[k] = cover->min.raw[k];
        }
        if (cover->max.raw[k] < patch.max.raw[k]) {
            out[count] = patch;
            out[count++].min.raw[k] = patch.max.raw[k] = cover->max.raw[k];
        }
    }
    return count;
}

uint32_t stc_open_patches(const StcGrid *grid, StcCell cell, int face, StcBox out[4]) {
    int axis = face / 2, side = face % 2;
    const StcBox *form = stc_form_of(grid, stc_grid_cells(grid)[stc_cell_index(grid, cell)]);
    /* The rim of a flat form is no face, but a line or a point has nothing else. */
    if (has_extent(form, (axis + 1) % 3) != has_extent(form, (axis + 2) % 3) && has_extent(form, axis)) return 0;
    StcBox patch = *form;
    float level = patch.min.raw[axis] = patch.max.raw[axis] = side ? form->max.raw[axis] : form->min.raw[axis];
    uint8_t beyond = level == (float)side ? stc_cell_value(grid, stc_cell_beside(cell, axis, 2 * side - 1)) : 0;
    if (stc_is_full(grid, beyond)) return 0;
    const StcBox *cover = stc_form_of(grid, beyond);
    if (beyond && (side ? cover->min.raw[axis] == 0 : cover->max.raw[axis] == 1))
        return subtract_cover(patch, cover, axis, out);
    out[0] = patch;
    return 1;
}

static StcDvec corner_of_cell(StcCell cell) { return stc_dvec(cell.at[0], cell.at[1], cell.at[2]); }

/* Counter-clockwise, seen from outside. */
static void find_patch_corners(StcCell cell, int face, const StcBox *patch, StcDvec out[4]) {
    int first = (face / 2 + 2 - face % 2) % 3;
    out[0] = out[1] = stc_add(corner_of_cell(cell), stc_widen(patch->min));
    out[2] = out[3] = stc_add(corner_of_cell(cell), stc_widen(patch->max));
    out[1].raw[first] = out[2].raw[first];
    out[3].raw[first] = out[0].raw[first];
}

static void cut_patch(const StcGrid *grid, StcCell cell, int face, const StcBox *patches, uint32_t patch,
                      StcTriangle out[2]) {
    StcDvec corners[4];
    find_patch_corners(cell, face, &patches[patch], corners);
    for (uint32_t i = 0; i < 2; i++) {
        uint8_t diagonal = i ? 1 : 4, piece = (uint8_t)(8 * (uint32_t)face + 2 * patch + i);
        out[i] = (StcTriangle){
            {corners[0], corners[1 + i], corners[2 + i]}, stc_cell_index(grid, cell) + 1, diagonal, diagonal, piece};
    }
}

static bool may_show_faces(const StcGrid *grid, StcCell cell) {
    uint8_t value = stc_grid_cells(grid)[stc_cell_index(grid, cell)];
    if (!stc_is_full(grid, value)) return value != 0;
    for (int face = 0; face < CELL_FACES; face++) {
        if (!stc_is_full(grid, stc_cell_value(grid, stc_cell_beside(cell, face / 2, face % 2 * 2 - 1)))) return true;
    }
    return false;
}

/* A StcBlockTest for a block of any level, given its lowest cell. */
static bool block_may_show_faces(const StcGrid *grid, uint32_t level, StcCell corner) {
    if (level < STC_FIRST_GRID_LEVEL) {
        StcCellRange range = stc_block_range(grid, level, corner);
        while (!may_show_faces(grid, corner)) {
            if (!stc_next_cell(&range, 1, &corner)) return false;
        }
        return true;
    }
    uint8_t contents = stc_block_contents(grid, level, corner);
    if (contents != STC_HAS_SOLID) return contents != STC_HAS_AIR;
    for (int face = 0; face < CELL_FACES; face++) {
        StcCell other = stc_cell_beside(corner, face / 2, (face % 2 * 2 - 1) * (1 << level));
        if (!stc_grid_has(grid, other) || stc_block_contents(grid, level, other) != STC_HAS_SOLID) return true;
    }
    return false;
}

/* A part has at most four subparts. So a block falls into columns, each of two blocks of the level below, and a cell
 * into groups of leaves. A leaf is the first or the last two patches of a face. */
typedef enum { WHOLE_BLOCK, BLOCK_COLUMN, LEAF_GROUP, FACE_LEAF } GridPartKind;

typedef struct {
    GridPartKind kind;
    uint32_t number; /* the level of a block or of a column's blocks; or which group or leaf */
    StcCell corner;
} GridPart;

static GridPart grid_part_of(const StcGrid *grid, uint64_t id) {
    return (GridPart){(GridPartKind)(id >> 40), id >> 32 & 0xFF, stc_cell_of_index(grid, (uint32_t)id)};
}

static StcSurfaceNode node_of_part(const StcGrid *grid, GridPart part) {
    StcCellRange range = stc_block_range(grid, part.kind <= BLOCK_COLUMN ? part.number : 0, part.corner);
    if (part.kind == BLOCK_COLUMN) range.high.at[1] = stc_block_range(grid, part.number + 1, part.corner).high.at[1];
    StcBox box = {stc_to_float(corner_of_cell(range.low)), glms_vec3_adds(stc_to_float(corner_of_cell(range.high)), 1)};
    uint64_t id = (uint64_t)((uint32_t)part.kind << 8 | part.number) << 32 | stc_cell_index(grid, part.corner);
    return (StcSurfaceNode){box, part.kind == FACE_LEAF, id};
}

static StcSurfaceNode grid_whole(StcGeometry geometry) {
    const StcGrid *grid = geometry.block;
    return node_of_part(grid, (GridPart){WHOLE_BLOCK, grid->top_level, {{0, 0, 0}}});
}

static uint32_t split_column(const StcGrid *grid, uint32_t level, StcCell corner, StcSurfaceNode out[2]) {
    uint32_t count = 0;
    for (int i = 0; i < 2 && stc_grid_has(grid, corner); i++, corner.at[1] += 1 << level) {
        if (block_may_show_faces(grid, level, corner))
            out[count++] = node_of_part(grid, (GridPart){WHOLE_BLOCK, level, corner});
    }
    return count;
}

static uint32_t split_block(const StcGrid *grid, GridPart block, StcSurfaceNode out[STC_MAX_SUBPARTS]) {
    StcCellRange bottom = stc_block_range(grid, block.number, block.corner);
    bottom.high.at[1] = bottom.low.at[1];
    GridPart column = {BLOCK_COLUMN, block.number - 1, block.corner};
    uint32_t count = 0;
    do {
        StcSurfaceNode halves[2];
        uint32_t shown = split_column(grid, column.number, column.corner, halves);
        if (shown > 0) out[count++] = shown == 1 ? halves[0] : node_of_part(grid, column);
    } while (stc_next_cell(&bottom, 1 << column.number, &column.corner));
    return count;
}

static uint32_t split_cell(const StcGrid *grid, GridPart part, StcSurfaceNode out[STC_MAX_SUBPARTS]) {
    uint32_t leaves[MOST_LEAVES_IN_A_CELL], total = 0, count = 0;
    for (int face = 0; face < CELL_FACES; face++) {
        StcBox patches[4];
        uint32_t patch_count = stc_open_patches(grid, part.corner, face, patches);
        for (uint32_t half = 0; half * PATCHES_IN_A_LEAF < patch_count; half++)
            leaves[total++] = 2 * (uint32_t)face + half;
    }
    if (part.kind == WHOLE_BLOCK && total > STC_MAX_SUBPARTS) {
        for (; count * STC_MAX_SUBPARTS < total; count++)
            out[count] = node_of_part(grid, (GridPart){LEAF_GROUP, count, part.corner});
        return count;
    }
    for (uint32_t i = part.number * STC_MAX_SUBPARTS; i < total && count < STC_MAX_SUBPARTS; i++)
        out[count++] = node_of_part(grid, (GridPart){FACE_LEAF, leaves[i], part.corner});
    return count;
}

static uint32_t grid_split(StcGeometry geometry, uint64_t id, StcSurfaceNode out[STC_MAX_SUBPARTS]) {
    const StcGrid *grid = geometry.block;
    GridPart part = grid_part_of(grid, id);
    if (part.kind == BLOCK_COLUMN) return split_column(grid, part.number, part.corner, out);
    return part.kind == WHOLE_BLOCK && part.number > 0 ? split_block(grid, part, out) : split_cell(grid, part, out);
}

static uint32_t grid_leaf_triangles(StcGeometry geometry, uint64_t id, StcTriangle out[STC_MAX_LEAF_TRIANGLES]) {
    GridPart leaf = grid_part_of(geometry.block, id);
    int face = (int)leaf.number / 2;
    StcBox patches[4];
    uint32_t total = stc_open_patches(geometry.block, leaf.corner, face, patches), count = 0;
    for (uint32_t i = leaf.number % 2 * PATCHES_IN_A_LEAF; i < total && count < STC_MAX_LEAF_TRIANGLES; i++, count += 2)
        cut_patch(geometry.block, leaf.corner, face, patches, i, out + count);
    return count;
}

/* A walk over the open patches of some cells. */
typedef struct PatchWalk {
    const StcGrid *grid;
    StcDvec min, max;
    bool (*visit)(const struct PatchWalk *walk, StcCell cell, int face, const StcBox *patches, uint32_t patch);
    const StcInstance *instance;
    StcTriangleVisitor *visit_triangle;
    StcLineSink *sink;
    void *context;
} PatchWalk;

static bool is_in_walk(const PatchWalk *walk, StcCell cell, const StcBox *patch) {
    bool overlaps = true;
    for (int k = 0; k < 3; k++) {
        overlaps &= (cell.at[k] + (double)patch->min.raw[k] <= walk->max.raw[k]) &
                    (cell.at[k] + (double)patch->max.raw[k] >= walk->min.raw[k]);
    }
    return overlaps;
}

static bool walk_patches_in_chunk(void *context, const StcCellRange *chunk) {
    const PatchWalk *walk = context;
    const StcGrid *grid = walk->grid;
    StcCell cell = chunk->low;
    do {
        if (!may_show_faces(grid, cell)) continue;
        /* Drawing calls a script, which may empty the cell. */
        for (int face = 0; face < CELL_FACES && stc_cell_value(grid, cell); face++) {
            StcBox patches[4];
            for (uint32_t i = stc_open_patches(grid, cell, face, patches); i-- > 0;) {
                if (is_in_walk(walk, cell, &patches[i]) && !walk->visit(walk, cell, face, patches, i)) return false;
            }
        }
    } while (stc_next_cell(chunk, 1, &cell));
    return true;
}

static bool walk_patches(PatchWalk *walk) {
    StcCellRange range;
    return !stc_cells_touching(walk->grid, walk->min, walk->max, &range) ||
           stc_visit_chunks(walk->grid, &range, block_may_show_faces, walk_patches_in_chunk, walk);
}

static bool visit_patch_triangles(const PatchWalk *walk, StcCell cell, int face, const StcBox *patches,
                                  uint32_t patch) {
    StcTriangle halves[2];
    cut_patch(walk->grid, cell, face, patches, patch, halves);
    return walk->visit_triangle(walk->context, &halves[0]) && walk->visit_triangle(walk->context, &halves[1]);
}

static bool grid_visit_box(StcGeometry geometry, const StcBox *box, StcTriangleVisitor *visit, void *context) {
    return walk_patches(&(PatchWalk){geometry.block, stc_widen(box->min), stc_widen(box->max), visit_patch_triangles,
                                     .visit_triangle = visit, .context = context});
}

/* The two patches that share an edge go along it in opposite ways, so each draws those that go up an axis. */
static bool draw_patch(const PatchWalk *walk, StcCell cell, int face, const StcBox *patches, uint32_t patch) {
    StcDvec corners[4];
    find_patch_corners(cell, face, &patches[patch], corners);
    for (int i = 0; i < 2; i++) {
        walk->sink(walk->context, stc_instance_to_world(walk->instance, corners[i]),
                   stc_instance_to_world(walk->instance, corners[i + 1]));
    }
    return true;
}

void stc_draw_grid(const StcShape *shape, StcLineSink *sink, void *context) {
    walk_patches(&(PatchWalk){shape->instance.geometry, stc_dvec(0, 0, 0), stc_dvec(INFINITY, INFINITY, INFINITY),
                              draw_patch, &shape->instance, .sink = sink, .context = context});
}

static uint32_t grid_holder(const void *geometry, StcDvec point) {
    const StcGrid *grid = geometry;
    StcCellRange range;
    if (!stc_cells_touching(grid, point, point, &range)) return 0;
    uint32_t index = stc_cell_index(grid, range.high);
    uint8_t value = stc_grid_cells(grid)[index];
    const StcBox *form = stc_form_of(grid, value);
    bool holds = value != 0;
    for (int k = 0; k < 3; k++) {
        double within = point.raw[k] - range.high.at[k];
        holds &= (within >= form->min.raw[k]) & (within <= form->max.raw[k]);
    }
    return holds ? index + 1 : 0;
}

static StcContents grid_contents(const void *geometry) {
    const StcGrid *grid = geometry;
    return (StcContents){grid + 1, stc_grid_size(grid) - sizeof *grid};
}

const StcSurfaceKind stc_grid_kind = {grid_whole,     grid_split,  grid_leaf_triangles, NULL,
                                      grid_visit_box, grid_holder, grid_contents};
