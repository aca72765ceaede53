/* What a solid heightfield has besides its top: walls round its outline and its holes, and an inside. */
#include "shape/heightfield.h"

uint32_t stc_cell_walls(const StcHeightfield *field, uint32_t x, uint32_t z, int axis, double bottom,
                        StcTriangle out[STC_MAX_LEAF_TRIANGLES]) {
    /* For the sides at -x, +x, -z and +z: where the top edge begins and ends, going right as seen from outside. */
    static const uint8_t ends[4][2][2] = {{{0, 0}, {0, 1}}, {{1, 1}, {1, 0}}, {{1, 0}, {0, 0}}, {{0, 1}, {1, 1}}};
    uint32_t count = 0;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t step = 2 * side - 1, wall = (uint32_t)axis + side;
        if (stc_has_ground(field, x + (axis == 0) * step, z + (axis == 2) * step)) continue;
        StcDvec tops[2], feet[2];
        for (int i = 0; i < 2; i++) {
            uint32_t column = x + ends[wall][i][0], row = z + ends[wall][i][1];
            tops[i] = stc_dvec(column, stc_heights(field)[row * field->columns + column], row);
            feet[i] = stc_dvec(column, bottom, row);
        }
        uint32_t number = 2 * stc_field_cell(field, x, z) + 1 + side;
        out[count++] = (StcTriangle){{tops[0], feet[0], tops[1]}, number, 2, 2, (uint8_t)(2 * wall + 1)};
        out[count++] = (StcTriangle){{tops[1], feet[0], feet[1]}, number, 1, 1, (uint8_t)(2 * wall + 2)};
    }
    return count;
}

uint32_t stc_heightfield_holder(const void *geometry, StcDvec point) {
    const StcHeightfield *field = geometry;
    if (!(point.x >= 0 && point.x < field->columns - 1 && point.z >= 0 && point.z < field->rows - 1)) return 0;
    uint32_t x = (uint32_t)point.x, z = (uint32_t)point.z;
    if (!stc_has_ground(field, x, z)) return 0;
    const float *near = stc_heights(field) + z * field->columns + x, *far = near + field->columns;
    double u = point.x - x, v = point.z - z;
    bool is_second = u + v > 1;
    double height = is_second ? far[1] + (1 - u) * ((double)far[0] - far[1]) + (1 - v) * ((double)near[1] - far[1])
                              : near[0] + u * ((double)near[1] - near[0]) + v * ((double)far[0] - near[0]);
    return point.y < height ? 2 * stc_field_cell(field, x, z) + 1 + is_second : 0;
}
