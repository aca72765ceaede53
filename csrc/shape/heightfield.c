#include "shape/heightfield.h"
#include "shape/shape_type.h"
#include "shape/solid.h"

#include <string.h>

typedef struct {
    uint32_t level, x, z;
} Block;

/* How many blocks of a level span so many samples. */
static uint32_t blocks_over(uint32_t samples, uint32_t level) { return ((samples - 2) >> level) + 1; }

static bool exists(const StcHeightfield *field, Block block) {
    return block.x < blocks_over(field->columns, block.level) && block.z < blocks_over(field->rows, block.level);
}

/* Lanes 0 to 3 are the two by two blocks that begin with `first`. */
static Block block_in_lane(Block first, uint32_t lane) {
    return (Block){first.level, first.x + (lane & 1), first.z + (lane >> 1)};
}

static Block first_child(Block block) { return (Block){block.level - 1, 2 * block.x, 2 * block.z}; }

static size_t range_index(const StcHeightfield *field, Block block) {
    return field->first_range[block.level] + block.z * blocks_over(field->columns, block.level) + block.x;
}

STC_INLINE StcHeightRange height_range_of(const StcHeightfield *field, Block block) {
    if (block.level > 0) return stc_height_ranges(field)[range_index(field, block)];
    const float *near = stc_heights(field) + block.z * field->columns + block.x, *far = near + field->columns;
    return (StcHeightRange){stc_minf(stc_minf(near[0], near[1]), stc_minf(far[0], far[1])),
                            stc_maxf(stc_maxf(near[0], near[1]), stc_maxf(far[0], far[1]))};
}

STC_INLINE StcBox box_of(const StcHeightfield *field, Block block) {
    StcHeightRange range = height_range_of(field, block);
    uint32_t last_x = stc_minu((block.x + 1) << block.level, field->columns - 1);
    uint32_t last_z = stc_minu((block.z + 1) << block.level, field->rows - 1);
    return (StcBox){{{(float)(block.x << block.level), range.min, (float)(block.z << block.level)}},
                    {{(float)last_x, range.max, (float)last_z}}};
}

StcHeightfield *stc_begin_heightfield(StcAllocator *allocator, uint32_t columns, uint32_t rows) {
    StcHeightfield head = {.columns = columns, .rows = rows};
    for (uint32_t blocks = 0; blocks != 1;) {
        uint32_t level = ++head.top_level;
        blocks = blocks_over(columns, level) * blocks_over(rows, level);
        head.first_range[level + 1] = head.first_range[level] + blocks;
    }
    StcHeightfield *field = stc_allocate(allocator, stc_heightfield_size(&head), 1);
    if (!field) return NULL;
    *field = head;
    memset((uint8_t *)stc_hole_bits(field), 0, stc_hole_bytes(field));
    return field;
}

static StcHeightRange range_of_children(const StcHeightfield *field, Block block) {
    StcHeightRange all = {INFINITY, -INFINITY};
    for (uint32_t lane = 0; lane < 4; lane++) {
        Block child = block_in_lane(first_child(block), lane);
        if (!exists(field, child)) continue;
        StcHeightRange range = height_range_of(field, child);
        all = (StcHeightRange){stc_minf(all.min, range.min), stc_maxf(all.max, range.max)};
    }
    return all;
}

void stc_finish_heightfield(StcHeightfield *field) {
    StcHeightRange *range = (StcHeightRange *)stc_height_ranges(field);
    for (uint32_t level = 1; level <= field->top_level; level++) {
        for (uint32_t z = 0; z < blocks_over(field->rows, level); z++) {
            for (uint32_t x = 0; x < blocks_over(field->columns, level); x++) {
                *range++ = range_of_children(field, (Block){level, x, z});
            }
        }
    }
    field->box = box_of(field, (Block){field->top_level, 0, 0});
}

bool stc_set_height(StcHeightfield *field, uint32_t x, uint32_t z, float height) {
    float *sample = (float *)stc_heights(field) + z * field->columns + x;
    if (*sample == height) return false;
    *sample = height;
    field->edits++;
    Block low = {0, x - (x > 0), z - (z > 0)},
          high = {0, stc_minu(x, field->columns - 2), stc_minu(z, field->rows - 2)};
    for (bool changed = true; changed && low.level < field->top_level;) {
        low = (Block){low.level + 1, low.x / 2, low.z / 2};
        high = (Block){low.level, high.x / 2, high.z / 2};
        changed = false;
        for (uint32_t lane = 0; lane < 4; lane++) {
            Block block = block_in_lane(low, lane);
            if (block.x > high.x || block.z > high.z) continue;
            StcHeightRange *range = (StcHeightRange *)stc_height_ranges(field) + range_index(field, block),
                           old = *range;
            *range = range_of_children(field, block);
            changed |= range->min != old.min || range->max != old.max;
        }
    }
    field->box = box_of(field, (Block){field->top_level, 0, 0});
    return true;
}

bool stc_set_hole(StcHeightfield *field, uint32_t x, uint32_t z, bool is_hole) {
    if (stc_is_hole(field, x, z) == is_hole) return false;
    uint32_t cell = stc_field_cell(field, x, z);
    ((uint8_t *)stc_hole_bits(field))[cell / 8] ^= (uint8_t)(1u << cell % 8);
    field->hole_count += is_hole ? 1 : UINT32_MAX;
    field->edits++;
    return true;
}

/* The two triangles of a cell, facing +y, without the flags of their edges. */
STC_INLINE void cut_cell(const StcHeightfield *field, uint32_t x, uint32_t z, StcTriangle out[2]) {
    const float *near = stc_heights(field) + z * field->columns + x, *far = near + field->columns;
    StcDvec right = stc_dvec(x + 1, near[1], z), ahead = stc_dvec(x, far[0], z + 1);
    uint32_t number = 2 * stc_field_cell(field, x, z) + 1;
    out[0] = (StcTriangle){{stc_dvec(x, near[0], z), ahead, right}, .number = number};
    out[1] = (StcTriangle){{right, ahead, stc_dvec(x + 1, far[1], z + 1)}, .number = number + 1};
}

/* Seen from above, any two neighbours form a parallelogram. It is flat if its diagonals meet. */
static void flag_field_edge(StcTriangle *triangle, int edge, double height_beyond) {
    double from = triangle->corners[edge].y, to = triangle->corners[(edge + 1) % 3].y;
    double apex = triangle->corners[(edge + 2) % 3].y, rise = apex + height_beyond - from - to;
    double flat = FLT_EPSILON * (fabs(apex) + fabs(height_beyond) + fabs(from) + fabs(to));
    triangle->inner_edges_front |= (uint8_t)((rise >= -flat) << edge);
    triangle->inner_edges_back |= (uint8_t)((rise <= flat) << edge);
}

static void cell_triangles(const StcHeightfield *field, uint32_t x, uint32_t z, StcTriangle out[2]) {
    const float *near = stc_heights(field) + z * field->columns + x, *far = near + field->columns;
    cut_cell(field, x, z, out);
    flag_field_edge(&out[0], 1, far[1]);
    flag_field_edge(&out[1], 0, near[0]);
    if (stc_has_ground(field, x - 1, z)) flag_field_edge(&out[0], 0, far[-1]);
    if (stc_has_ground(field, x, z - 1)) flag_field_edge(&out[0], 2, (near - field->columns)[1]);
    if (stc_has_ground(field, x, z + 1)) flag_field_edge(&out[1], 1, far[field->columns]);
    if (stc_has_ground(field, x + 1, z)) flag_field_edge(&out[1], 2, near[2]);
}

static float bottom_of(const StcHeightfield *field, float depth) { return field->box.min.y - depth; }

static bool may_have_walls(StcGeometry geometry, Block block, const StcBox *box) {
    const StcHeightfield *field = geometry.block;
    if (geometry.depth == 0) return false;
    if (block.level == 0) {
        return !(stc_has_ground(field, block.x - 1, block.z) && stc_has_ground(field, block.x + 1, block.z) &&
                 stc_has_ground(field, block.x, block.z - 1) && stc_has_ground(field, block.x, block.z + 1));
    }
    return field->hole_count > 0 || box->min.x == 0 || box->min.z == 0 || box->max.x == field->box.max.x ||
           box->max.z == field->box.max.z;
}

/* A cell with walls has three leaves. */
enum { CELL_TOP, CELL_WALLS_X, CELL_WALLS_Z = CELL_WALLS_X + 2, CELL_LEAF_SHIFT = 56 };

STC_INLINE StcSurfaceNode part_of(StcGeometry geometry, Block block) {
    StcSurfaceNode part = {box_of(geometry.block, block), block.level == 0,
                           (uint64_t)(block.level << 24 | block.z) * (1u << 24) + block.x};
    if (may_have_walls(geometry, block, &part.box)) {
        part.box.min.y = bottom_of(geometry.block, geometry.depth);
        part.is_leaf = false;
    }
    return part;
}

static Block block_of(uint64_t id) { return (Block){id >> 48 & 0xFF, id & 0xFFFFFF, id >> 24 & 0xFFFFFF}; }

STC_INLINE bool is_there(const StcHeightfield *field, Block block) {
    return exists(field, block) && (block.level > 0 || !stc_is_hole(field, block.x, block.z));
}

static StcSurfaceNode heightfield_whole(StcGeometry geometry) {
    const StcHeightfield *field = geometry.block;
    return part_of(geometry, (Block){field->top_level, 0, 0});
}

static uint32_t heightfield_split(StcGeometry geometry, uint64_t id, StcSurfaceNode out[STC_MAX_SUBPARTS]) {
    Block block = block_of(id);
    if (block.level == 0) {
        StcBox walled = part_of(geometry, block).box;
        out[0] = (StcSurfaceNode){box_of(geometry.block, block), true, id};
        out[1] = (StcSurfaceNode){walled, true, id | (uint64_t)CELL_WALLS_X << CELL_LEAF_SHIFT};
        out[2] = (StcSurfaceNode){walled, true, id | (uint64_t)CELL_WALLS_Z << CELL_LEAF_SHIFT};
        return 3;
    }
    uint32_t count = 0;
    for (uint32_t lane = 0; lane < 4; lane++) {
        Block child = block_in_lane(first_child(block), lane);
        if (is_there(geometry.block, child)) out[count++] = part_of(geometry, child);
    }
    return count;
}

static uint32_t heightfield_leaf_triangles(StcGeometry geometry, uint64_t leaf,
                                           StcTriangle out[STC_MAX_LEAF_TRIANGLES]) {
    const StcHeightfield *field = geometry.block;
    Block cell = block_of(leaf);
    int which = (int)(leaf >> CELL_LEAF_SHIFT);
    if (which != CELL_TOP)
        return stc_cell_walls(field, cell.x, cell.z, which - CELL_WALLS_X, bottom_of(field, geometry.depth), out);
    cell_triangles(field, cell.x, cell.z, out);
    return 2;
}

static StcVertexList heightfield_part_vertices(StcGeometry geometry, uint64_t id, vec3s room[4]) {
    const StcHeightfield *field = geometry.block;
    if (block_of(id).level > 0) return (StcVertexList){NULL, 0};
    for (uint32_t lane = 0; lane < 4; lane++) {
        Block at = block_in_lane(block_of(id), lane);
        room[lane] = stc_vec3((float)at.x, stc_heights(field)[at.z * field->columns + at.x], (float)at.z);
    }
    return (StcVertexList){room, 4};
}

/* The cell that holds a coordinate, or the nearest one. */
static uint32_t cell_at(float coordinate, uint32_t samples) { return (uint32_t)stc_clamp(coordinate, 0, samples - 2); }

/* The first of the smallest two by two blocks that cover all cells under the box, which spares the levels above. */
static Block first_block_under(const StcHeightfield *field, const StcBox *box) {
    /* A box that ends on a grid line touches the cell before it too. */
    Block block = {0, cell_at(box->min.x * (1 - FLT_EPSILON), field->columns),
                   cell_at(box->min.z * (1 - FLT_EPSILON), field->rows)};
    uint32_t last_x = cell_at(box->max.x, field->columns), last_z = cell_at(box->max.z, field->rows);
    for (; last_x > block.x + 1 || last_z > block.z + 1; last_x /= 2, last_z /= 2) {
        block = (Block){block.level + 1, block.x / 2, block.z / 2};
    }
    return block;
}

STC_INLINE bool visit_at_height(const StcTriangle *triangles, uint32_t count, const StcBox *box,
                                StcTriangleVisitor *visit, void *context) {
    for (uint32_t i = 0; i < count; i++) {
        double a = triangles[i].corners[0].y, b = triangles[i].corners[1].y, c = triangles[i].corners[2].y;
        if (stc_min(stc_min(a, b), c) > box->max.y || stc_max(stc_max(a, b), c) < box->min.y) continue;
        if (!visit(context, &triangles[i])) return false;
    }
    return true;
}

static bool visit_cell(StcGeometry geometry, const StcSurfaceNode *part, Block cell, const StcBox *box,
                       StcTriangleVisitor *visit, void *context) {
    StcTriangle triangles[STC_MAX_LEAF_TRIANGLES];
    cell_triangles(geometry.block, cell.x, cell.z, triangles);
    if (!visit_at_height(triangles, 2, box, visit, context)) return false;
    for (int axis = 0; axis < 3 && !part->is_leaf; axis += 2) {
        uint32_t count = stc_cell_walls(geometry.block, cell.x, cell.z, axis, part->box.min.y, triangles);
        if (!visit_at_height(triangles, count, box, visit, context)) return false;
    }
    return true;
}

static bool heightfield_visit_box(StcGeometry geometry, const StcBox *box, StcTriangleVisitor *visit, void *context) {
    const StcHeightfield *field = geometry.block;
    Block stack[3 * STC_HEIGHTFIELD_LEVELS + 1];
    uint32_t size = 0;
    stack[size++] = first_block_under(field, box);
    while (size > 0) {
        Block first = stack[--size];
        for (uint32_t lane = 0; lane < 4; lane++) {
            Block block = block_in_lane(first, lane);
            if (!is_there(field, block)) continue;
            StcSurfaceNode part = part_of(geometry, block);
            if (!stc_boxes_overlap(&part.box, box)) continue;
            if (block.level > 0) {
                stack[size++] = first_child(block);
            } else if (!visit_cell(geometry, &part, block, box, visit, context)) {
                return false;
            }
        }
    }
    return true;
}

/* A bit for each lane of the two by two blocks that the ray may meet, and where it would enter each. */
static uint32_t probe_blocks(const StcHeightfield *field, Block first, const StcProbe *probe, float shares[4]) {
    uint32_t wide = exists(field, block_in_lane(first, 1)), deep = exists(field, block_in_lane(first, 2));
    StcHeightRange ranges[4];
    for (uint32_t lane = 0; lane < 4; lane++)
        ranges[lane] = height_range_of(field, block_in_lane(first, lane & (wide | 2 * deep)));
    StcF4 side = stc_f4_splat((float)(1u << first.level)), near[3], far[3];
    near[0] = stc_f4_mul(stc_f4_add(stc_f4_splat((float)first.x), stc_f4_set(0, 1, 0, 1)), side);
    near[1] = stc_f4_set(ranges[0].min, ranges[1].min, ranges[2].min, ranges[3].min);
    if (probe->solid) near[1] = stc_f4_splat(bottom_of(field, probe->solid->instance.depth));
    near[2] = stc_f4_mul(stc_f4_add(stc_f4_splat((float)first.z), stc_f4_set(0, 0, 1, 1)), side);
    far[0] = stc_f4_add(near[0], side);
    far[1] = stc_f4_set(ranges[0].max, ranges[1].max, ranges[2].max, ranges[3].max);
    far[2] = stc_f4_add(near[2], side);
    for (int k = 0; k < 3; k++) {
        if (probe->inverse[k] < 0) STC_SWAP(StcF4, near[k], far[k]);
    }
    return stc_probe_boxes(probe, near, far, shares) & (1 + 2 * wide) * (1 + 4 * deep);
}

static StcBox box_of_probe(const StcProbe *probe) {
    StcBox box;
    for (int k = 0; k < 3; k++) {
        float from = probe->far_start[k], to = probe->near_start[k] + probe->direction[k] * probe->last_share;
        box.min.raw[k] = stc_minf(from, to);
        box.max.raw[k] = stc_maxf(from, to);
    }
    return box;
}

STC_INLINE void probe_cell(const StcHeightfield *field, Block cell, StcProbe *probe) {
    if (stc_is_hole(field, cell.x, cell.z)) return;
    StcTriangle triangles[STC_MAX_LEAF_TRIANGLES];
    cut_cell(field, cell.x, cell.z, triangles);
    for (int i = 0; i < 2; i++) stc_probe_triangle(probe, triangles[i].corners, triangles[i].number);
    for (int axis = 0; axis < 3 && probe->solid; axis += 2) {
        float bottom = bottom_of(field, probe->solid->instance.depth);
        for (uint32_t i = stc_cell_walls(field, cell.x, cell.z, axis, bottom, triangles); i-- > 0;)
            stc_probe_triangle(probe, triangles[i].corners, triangles[i].number);
    }
}

static void probe_field(const void *geometry, StcProbe *probe) {
    const StcHeightfield *field = geometry;
    struct {
        Block block;
        float share;
    } stack[3 * STC_HEIGHTFIELD_LEVELS + 4];
    uint32_t size = 0, farthest_lane = (probe->inverse[0] > 0 ? 1u : 0) | (probe->inverse[2] > 0 ? 2u : 0);
    StcBox reach = box_of_probe(probe);
    for (Block first = first_block_under(field, &reach);; first = first_child(stack[size].block)) {
        float shares[4];
        uint32_t lanes = probe_blocks(field, first, probe, shares);
        for (uint32_t i = 0; i < 4; i++) {
            uint32_t lane = i ^ farthest_lane;
            stack[size].block = block_in_lane(first, lane);
            stack[size].share = shares[lane];
            size += lanes >> lane & 1;
        }
        for (;;) {
            if (size-- == 0) return;
            if (stack[size].share > probe->last_share) continue;
            if (stack[size].block.level > 0) break;
            probe_cell(field, stack[size].block, probe);
        }
    }
}

static bool heightfield_raycast(const StcShape *shape, const StcRay *ray, double limit, StcHit *out) {
    const StcHeightfield *field = shape->instance.geometry;
    if (!shape->instance.solid)
        return stc_surface_raycast(shape, &(StcProbeTarget){&field->box, probe_field, false}, ray, limit, out);
    StcDvec lowest =
        stc_dot(ray->delta, stc_widen(shape->instance.basis[1])) < 0 ? stc_add(ray->from, ray->delta) : ray->from;
    StcBox reach = stc_box_around(lowest, lowest), box = field->box;
    StcShape cut = stc_cut_off(shape, &reach);
    box.min.y = bottom_of(field, cut.instance.depth);
    return stc_surface_raycast(&cut, &(StcProbeTarget){&box, probe_field, false}, ray, limit, out);
}

static StcBox heightfield_bounds(const StcShape *shape) {
    if (!shape->instance.solid) return stc_surface_bounds(shape);
    StcShape top = *shape;
    top.instance.depth = 0;
    StcBox box = stc_surface_bounds(&top);
    const StcBox *local = &((const StcHeightfield *)shape->instance.geometry)->box;
    double drop = stc_is_bottomless(shape) ? INFINITY : (double)local->max.y - local->min.y + shape->instance.depth;
    for (int k = 0; k < 3; k++) {
        float rise = shape->instance.basis[1].raw[k];
        if (rise != 0) (rise > 0 ? &box.min : &box.max)->raw[k] -= (float)(rise * drop * (1 + 1e-6));
    }
    return box;
}

static StcDvec sample_at(const StcInstance *instance, uint32_t x, uint32_t z) {
    const StcHeightfield *field = instance->geometry;
    return stc_instance_to_world(instance, stc_dvec(x, stc_heights(field)[z * field->columns + x], z));
}

static void heightfield_draw(const StcShape *shape, StcLineSink *sink, void *context) {
    const StcInstance *instance = &shape->instance;
    const StcHeightfield *field = instance->geometry;
    for (uint32_t z = 0; z < field->rows; z++) {
        for (uint32_t x = 0; x < field->columns; x++) {
            bool own = stc_has_ground(field, x, z);
            bool wide = own || stc_has_ground(field, x, z - 1), deep = own || stc_has_ground(field, x - 1, z);
            if (wide) sink(context, sample_at(instance, x, z), sample_at(instance, x + 1, z));
            if (deep) sink(context, sample_at(instance, x, z), sample_at(instance, x, z + 1));
            if (own) sink(context, sample_at(instance, x + 1, z), sample_at(instance, x, z + 1));
        }
    }
}

static StcContents heightfield_contents(const void *geometry) {
    const StcHeightfield *field = geometry;
    return (StcContents){stc_heights(field), stc_heightfield_size(field) - sizeof *field};
}

static const StcSurfaceKind heightfield_kind = {
    heightfield_whole,     heightfield_split,      heightfield_leaf_triangles, heightfield_part_vertices,
    heightfield_visit_box, stc_heightfield_holder, heightfield_contents};

const StcShapeType stc_heightfield_type = {
    .transform = stc_transform_instance,
    .bounds = heightfield_bounds,
    .raycast = heightfield_raycast,
    .draw = heightfield_draw,
    .surface = &heightfield_kind,
};
