/* Fuzzes the shapes, their builders and the narrow phase with any legal floats. FUZZ_SHOW=1 prints each case as Lua. */
#include "input.h"
#include "narrow/narrow.h"
#include "shape/grid.h"
#include "shape/heightfield.h"
#include "shape/hull.h"
#include "shape/mesh.h"
#include "shape/obb.h"
#include "shape/rod.h"
#include "shape/solid.h"

enum { MAX_POINTS = 96 };

static bool showing;
#define SHOW(...) (showing ? (void)fprintf(stderr, __VA_ARGS__) : (void)0)

/* Making shapes ---------------------------------------------------------------------------------------------------- */

static vec3s take_vec(Input *input, const char *label) {
    vec3s v;
    for (int k = 0; k < 3; k++) v.raw[k] = take_number(input);
    SHOW("%s{ %.9g, %.9g, %.9g }, ", label, v.x, v.y, v.z);
    return v;
}

static float take_size(Input *input, const char *label, float if_zero) {
    float size = fabsf(take_number(input));
    if (size == 0) size = if_zero;
    SHOW("%s%.9g, ", label, size);
    return size;
}

static versors take_orientation(Input *input) {
    double q[4] = {0, 0, 0, 0}, square = 0;
    for (int k = take_byte(input) % 2 ? 0 : 4; k < 4; k++) {
        q[k] = take_number(input);
        square += q[k] * q[k];
    }
    if (square == 0) square = q[3] = 1;
    SHOW("orientation = { %.9g, %.9g, %.9g, %.9g }, ", q[0], q[1], q[2], q[3]);
    versors unit;
    for (int k = 0; k < 4; k++) unit.raw[k] = (float)(q[k] / sqrt(square));
    return unit;
}

static StcTransform take_transform(Input *input) {
    StcTransform transform = stc_identity_transform();
    transform.position = take_vec(input, "position = ");
    transform.orientation = take_orientation(input);
    uint32_t scaled = take_byte(input) % 4;
    for (int k = 0; k < 3 && scaled > 1; k++) {
        float factor = k == 0 || scaled == 3 ? take_number(input) : transform.scale.x;
        if (factor != 0) transform.scale.raw[k] = factor;
    }
    SHOW("scale = { %.9g, %.9g, %.9g }, ", transform.scale.x, transform.scale.y, transform.scale.z);
    return transform;
}

static uint32_t take_points(Input *input, const char *field, uint32_t multiple, vec3s points[MAX_POINTS]) {
    uint32_t choice = take_byte(input);
    uint32_t count = multiple * (1 + choice % (choice < 240 ? 9 : MAX_POINTS) / multiple);
    SHOW("%s = { ", field);
    for (uint32_t i = 0; i < count; i++) points[i] = take_vec(input, "");
    SHOW("}");
    return count;
}

static const StcHull *take_hull(Input *input, StcAllocator *heap) {
    vec3s points[MAX_POINTS];
    uint32_t count = take_points(input, "points", 1, points);
    const StcHull *hull = stc_build_hull(heap, points, count);
    REQUIRE(hull && hull->vertex_count >= 1 && hull->vertex_count <= count && heap->bytes == stc_hull_size(hull));
    double slack = FLT_MIN;
    for (uint32_t i = 0; i < count; i++) slack = stc_max(slack, 1e-5 * stc_length(stc_widen(points[i])));
    for (uint32_t f = 0; f < hull->face_count; f++) {
        StcHullFace face = stc_hull_faces(hull)[f];
        REQUIRE(fabs(stc_length(face.normal) - 1) < 1e-6);
        for (uint32_t i = 0; i < count; i++) REQUIRE(stc_dot(face.normal, stc_widen(points[i])) <= face.offset + slack);
    }
    for (uint32_t i = 0; i < count; i++) {
        StcDvec point = stc_widen(points[i]),
                way = stc_unit_or(stc_sub(point, stc_widen(points[0])), stc_dvec(1, 0, 0));
        StcDvec farthest = stc_widen(stc_hull_vertices(hull)[stc_hull_farthest_vertex(hull, way)]);
        REQUIRE(stc_dot(way, farthest) >= stc_dot(way, point) - slack);
    }
    return hull;
}

static const StcMesh *take_mesh(Input *input, StcAllocator *heap) {
    vec3s points[MAX_POINTS];
    uint32_t count = take_points(input, "vertices", 3, points);
    const StcMesh *mesh = stc_build_mesh(heap, &(StcMeshSource){points, NULL, count, count / 3});
    REQUIRE(mesh && heap->bytes == stc_mesh_size(mesh));
    return mesh;
}

/* One or two tetrahedra, which may overlap, share corners or be flat. */
static StcInstance take_solid_mesh(Input *input, StcAllocator *heap) {
    static const uint32_t indices[] = {0, 1, 2, 0, 1, 3, 0, 2, 3, 1, 2, 3, 4, 5, 6, 4, 5, 7, 4, 6, 7, 5, 6, 7};
    uint32_t count = 4 + 4 * (take_byte(input) % 2);
    vec3s points[8];
    SHOW("vertices = { ");
    for (uint32_t i = 0; i < count; i++) points[i] = take_vec(input, "");
    SHOW("}, indices = { ");
    for (uint32_t i = 0; i < 3 * count; i++) SHOW("%u, ", indices[i] + 1);
    StcMeshSource source = {points, indices, count, count};
    StcOpenEdge open;
    const StcMesh *mesh = stc_build_solid_mesh(heap, &source, &open);
    REQUIRE(!mesh == (open.triangle > 0));
    SHOW("}, solid = %s", mesh ? "true" : "false");
    StcInstance instance = stc_identity_instance(mesh ? mesh : stc_build_mesh(heap, &source));
    instance.solid = mesh != NULL;
    REQUIRE(heap->bytes == stc_mesh_size(instance.geometry));
    return instance;
}

/* Its first cell is never empty. */
static StcInstance take_grid(Input *input, StcAllocator *heap) {
    enum { VALUES = 4 };
    int32_t size[3];
    StcBox palette[STC_CELL_VALUES];
    for (int value = 0; value < STC_CELL_VALUES; value++) palette[value] = (StcBox){.max = {{1, 1, 1}}};
    SHOW("palette = { ");
    for (int value = 2; value < VALUES; value++) {
        float *min = palette[value].min.raw, *max = palette[value].max.raw;
        for (int k = 0; k < 3; k++) {
            uint32_t ends = take_byte(input);
            min[k] = (float)stc_minu(ends % 5, ends / 5 % 5) / 4;
            max[k] = (float)stc_maxu(ends % 5, ends / 5 % 5) / 4;
        }
        SHOW("[%d] = stc.aabb { min = { %g, %g, %g }, max = { %g, %g, %g } }, ", value, min[0], min[1], min[2], max[0],
             max[1], max[2]);
    }
    for (int k = 0; k < 3; k++) size[k] = 1 + (int32_t)(take_byte(input) % (k == 0 ? 10 : 3));
    StcGrid *grid = stc_begin_grid(heap, size, palette);
    REQUIRE(grid);
    stc_finish_grid(grid);
    SHOW("}, size = { %d, %d, %d }, cells = { ", size[0], size[1], size[2]);
    for (uint32_t i = 0, values = 0; i < stc_cell_count(grid); i++, values /= VALUES) {
        if (i % 4 == 0) values = take_byte(input);
        StcCell cell = stc_cell_of_index(grid, i);
        stc_fill_grid(grid, &(StcCellRange){cell, cell}, (uint8_t)stc_maxu(values % VALUES, i == 0));
        SHOW("%d, ", stc_cell_value(grid, cell));
    }
    StcInstance instance = stc_identity_instance(grid);
    instance.solid = true;
    for (int k = 0; k < 3; k++) instance.basis[k].raw[k] = take_size(input, k == 0 ? "}, cell_size = { " : "", 1);
    SHOW("}");
    return instance;
}

static StcInstance take_heightfield(Input *input, StcAllocator *heap) {
    uint32_t columns = 2 + take_byte(input) % 4, rows = 2 + take_byte(input) % 3;
    StcHeightfield *field = stc_begin_heightfield(heap, columns, rows);
    REQUIRE(field);
    float *heights = (float *)stc_heights(field);
    SHOW("heights = { ");
    for (uint32_t i = 0; i < columns * rows; i++) {
        heights[i] = take_number(input);
        SHOW("%s%.9g%s, ", i % columns ? "" : "{ ", heights[i], (i + 1) % columns ? "" : " }");
    }
    stc_finish_heightfield(field);
    StcInstance instance = stc_identity_instance(field);
    uint32_t choices = take_byte(input);
    instance.solid = choices % 2;
    SHOW("}, solid = %s, holes = { ", instance.solid ? "true" : "false");
    for (uint32_t cell = 1; cell < (columns - 1) * (rows - 1); cell++) {
        if (!stc_set_hole(field, cell % (columns - 1), cell / (columns - 1), choices >> cell & 1)) continue;
        SHOW("{ %u, %u }, ", cell / (columns - 1) + 1, cell % (columns - 1) + 1);
    }
    instance.basis[0].x = take_size(input, "}, spacing = { ", 1);
    instance.basis[2].z = take_size(input, "", 1);
    SHOW("}");
    return instance;
}

static StcRod take_rod(Input *input, bool capsule) {
    float radius = take_size(input, "radius = ", 0);
    if (capsule) {
        vec3s from = take_vec(input, "from = ");
        return stc_rod_between(from, take_vec(input, "to = "), radius);
    }
    float height = take_size(input, "height = ", 0);
    return stc_rod_along(stc_vec3(0, 0, 0), take_orientation(input), height / 2, radius);
}

static vec3s take_half_extents(Input *input) {
    vec3s half;
    for (int k = 0; k < 3; k++) half.raw[k] = take_size(input, k == 0 ? "half_extents = { " : "", 0);
    SHOW("}, ");
    return half;
}

static StcShape take_local_shape(Input *input) {
    StcAllocator heap = {.resize = resize_on_heap};
    StcShape shape = {.type = STC_SPHERE + take_byte(input) % (STC_FIRST_SCRIPT_TYPE - 1)};
    SHOW("stc.%s { ", stc_shape_type_name(shape.type));
    switch (shape.type) {
    case STC_SPHERE:
        shape.sphere.radius = take_size(input, "radius = ", 0);
        shape.sphere.center = take_vec(input, "center = ");
        break;
    case STC_AABB:
        shape.aabb.max = take_half_extents(input);
        shape.aabb.min = glms_vec3_negate(shape.aabb.max);
        break;
    case STC_PLANE:
        shape.plane.normal = stc_to_float(stc_unit_or(stc_widen(take_vec(input, "normal = ")), stc_dvec(0, 1, 0)));
        shape.plane.solid = take_byte(input) % 2;
        SHOW("solid = %s", shape.plane.solid ? "true" : "false");
        break;
    case STC_OBB:
        shape.obb.half_extents = take_half_extents(input);
        stc_axes_of_orientation(take_orientation(input), shape.obb.axes);
        break;
    case STC_HULL:
        shape.instance = stc_identity_instance(take_hull(input, &heap));
        break;
    case STC_MESH:
        shape.instance =
            take_byte(input) % 2 ? take_solid_mesh(input, &heap) : stc_identity_instance(take_mesh(input, &heap));
        break;
    case STC_GRID:
        shape.instance = take_grid(input, &heap);
        break;
    case STC_HEIGHTFIELD:
        shape.instance = take_heightfield(input, &heap);
        break;
    default:
        shape.rod = take_rod(input, shape.type == STC_CAPSULE);
    }
    SHOW("}");
    return shape;
}

/* A script can transform a copy any number of times, and so reach sizes that no constructor takes. */
static StcShape take_shape(Input *input, const char *name) {
    SHOW("local %s = ", name);
    StcShape shape = take_local_shape(input);
    uint32_t choice = take_byte(input);
    for (uint32_t step = choice < 240 ? 1 : 2 + choice % 4; step > 0; step--) {
        SHOW("\n%s = stc.body { shapes = { %s }, ", name, name);
        StcTransform transform = take_transform(input);
        SHOW("}:get_world_shapes()[1]");
        stc_shape_transform(&shape, NULL, &transform, &shape);
    }
    SHOW("\n");
    return shape;
}

/* Checking them ---------------------------------------------------------------------------------------------------- */

static bool is_finite(StcDvec v) { return isfinite(v.x) && isfinite(v.y) && isfinite(v.z); }
static bool is_unit(StcDvec v) { return fabs(stc_length(v) - 1) < 1e-5; }

/* The documented tolerance, taking the larger shape's size for the smaller's. */
static double tolerance_of(const StcShape *shape) {
    if (shape->type == STC_PLANE) return 1e-5 * stc_length(stc_widen(shape->plane.point)) + FLT_MIN;
    StcBox box = stc_finite_bounds(shape);
    StcDvec low = stc_widen(box.min), high = stc_widen(box.max);
    return 1e-4 * stc_length(stc_sub(high, low)) + 1e-5 * (stc_length(low) + stc_length(high)) + FLT_MIN;
}

static bool lies_in_bounds(const StcShape *shape, StcDvec point, double slack) {
    StcBox box = stc_shape_bounds(shape);
    for (int k = 0; k < 3; k++) {
        if (!(point.raw[k] >= box.min.raw[k] - slack && point.raw[k] <= box.max.raw[k] + slack)) return false;
    }
    return is_finite(point);
}

static void check_line(void *context, StcDvec from, StcDvec to) {
    (void)context;
    REQUIRE(is_finite(from) && is_finite(to));
}

static void check_shape(const StcShape *shape, bool draw) {
    StcBox box = stc_shape_bounds(shape);
    for (int k = 0; k < 3; k++) REQUIRE(box.min.raw[k] <= box.max.raw[k]);
    REQUIRE(!stc_is_bounded(shape) || (is_finite(stc_widen(box.min)) && is_finite(stc_widen(box.max))));
    if (draw) stc_shape_draw(shape, check_line, NULL);
}

static void check_contact(const StcShape *a, const StcShape *b, bool touching, double slack) {
    StcContact ab, ba;
    REQUIRE(stc_contact(a, b, &ab) == touching && stc_contact(b, a, &ba) == touching);
    if (!touching) return;
    REQUIRE(ab.depth >= 0 && isfinite(ab.depth) && is_unit(ab.normal) && is_finite(ab.point));
    REQUIRE(fabs(ab.depth - ba.depth) <= slack + 0.02 * ab.depth);
    REQUIRE(lies_in_bounds(a, ab.point, ab.depth + slack) && lies_in_bounds(b, ab.point, ab.depth + slack));
}

static void check_gap(const StcShape *a, const StcShape *b, bool touching, double slack) {
    StcGap ab, ba;
    REQUIRE(stc_gap(a, b, INFINITY, &ab) && stc_gap(b, a, INFINITY, &ba));
    REQUIRE(ab.distance >= 0 && isfinite(ab.distance));
    REQUIRE(ab.distance > 0 || touching);
    REQUIRE(ab.distance == 0 || !touching);
    REQUIRE(fabs(ab.distance - ba.distance) <= slack);
    REQUIRE(lies_in_bounds(a, ab.on_a, slack) && lies_in_bounds(b, ab.on_b, slack));
    REQUIRE(fabs(stc_length(stc_sub(ab.on_a, ab.on_b)) - ab.distance) <= 2 * slack);
}

static void check_hit(const StcShape *struck, const StcHit *hit, double slack) {
    REQUIRE(hit->fraction >= 0 && hit->fraction <= 1 && is_unit(hit->normal));
    REQUIRE(lies_in_bounds(struck, hit->point, slack));
    REQUIRE((hit->triangle > 0) == stc_is_surface(struck));
}

static void check_casts(Input *input, const StcShape *a, const StcShape *b, double slack) {
    SHOW("local cast = { ");
    StcDvec from = stc_widen(take_vec(input, "from = ")), move = stc_widen(take_vec(input, "move = "));
    SHOW("}\n");
    if (stc_is_zero(move)) return;
    slack += 1e-5 * stc_length(move);
    StcHit hit;
    if (stc_shape_raycast(b, &(StcRay){from, move}, 1, &hit)) {
        check_hit(b, &hit, slack + 1e-5 * stc_length(from));
        REQUIRE(stc_dot(hit.normal, move) <= 1e-5 * stc_length(move));
    }
    if (stc_sweep(a, &(StcPath){.move = move}, b, 1, &hit)) check_hit(b, &hit, slack);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    showing = getenv("FUZZ_SHOW") != NULL;
    Input input = {bytes, size};
    StcShape a = take_shape(&input, "a"), b = take_shape(&input, "b");
    check_shape(&a, size % 8 == 0);
    check_shape(&b, false);

    bool touching = stc_touch(&a, &b), batched;
    REQUIRE(stc_touch(&b, &a) == touching);
    stc_touch_batch(a.type <= b.type ? &(StcShapePair){&a, &b} : &(StcShapePair){&b, &a}, 1, &batched);
    REQUIRE(batched == touching);

    double slack = tolerance_of(&a) + tolerance_of(&b);
    check_casts(&input, &a, &b, slack);
    check_contact(&a, &b, touching, slack);
    check_gap(&a, &b, touching, slack);

    if (stc_has_geometry(&a)) free((void *)a.instance.geometry);
    if (stc_has_geometry(&b)) free((void *)b.instance.geometry);
    return 0;
}
