#include "shape/placement.h"

/* Each one squares the ratio by which the largest eigenvalue leads. */
#define SQUARINGS 26

StcBasis stc_rotation_basis(versors orientation) {
    double x = orientation.x, y = orientation.y, z = orientation.z, w = orientation.w;
    if (x == 0 && y == 0 && z == 0) return (StcBasis){{{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}};
    double xx = x * x, yy = y * y, zz = z * z, ww = w * w;
    /* The squared norm cancels the quaternion's rounding. Its reciprocal would leave a 1 just short. */
    double norm = (ww + xx) + (yy + zz), half = norm / 2;
    return (StcBasis){{
        stc_dvec(((ww + xx) - (yy + zz)) / norm, (x * y + w * z) / half, (x * z - w * y) / half),
        stc_dvec((x * y - w * z) / half, ((ww - xx) + (yy - zz)) / norm, (y * z + w * x) / half),
        stc_dvec((x * z + w * y) / half, (y * z - w * x) / half, ((ww - xx) - (yy - zz)) / norm),
    }};
}

versors stc_orientation_of_axes(const vec3s axes[3]) {
    StcDvec a = stc_widen(axes[0]), b = stc_widen(axes[1]), c = stc_widen(axes[2]);
    /* Row i is the quaternion times four times its own part i, so the largest diagonal marks the soundest row. */
    const double rows[4][4] = {
        {1 + a.x - b.y - c.z, a.y + b.x, a.z + c.x, b.z - c.y},
        {a.y + b.x, 1 - a.x + b.y - c.z, b.z + c.y, c.x - a.z},
        {a.z + c.x, b.z + c.y, 1 - a.x - b.y + c.z, a.y - b.x},
        {b.z - c.y, c.x - a.z, a.y - b.x, 1 + a.x + b.y + c.z},
    };
    int best = 3;
    for (int i = 0; i < 3; i++) {
        if (rows[i][i] > rows[best][best]) best = i;
    }
    const double *row = rows[best];
    double length = copysign(sqrt(row[0] * row[0] + row[1] * row[1] + row[2] * row[2] + row[3] * row[3]), row[3]);
    versors orientation;
    for (int k = 0; k < 4; k++) orientation.raw[k] = (float)(row[k] / length);
    return orientation;
}

static StcBasis basis_of(const StcTransform *transform) {
    StcBasis basis = stc_rotation_basis(transform->orientation);
    for (int k = 0; k < 3; k++) basis.columns[k] = stc_scale(basis.columns[k], transform->scale.raw[k]);
    return basis;
}

static StcBasis product(const StcBasis *second, const StcBasis *first) {
    StcBasis result;
    for (int k = 0; k < 3; k++) result.columns[k] = stc_basis_apply(second, first->columns[k]);
    return result;
}

StcPlacement stc_placement(const StcTransform *inner, const StcTransform *outer) {
    StcPlacement placement = {stc_widen(outer->position), basis_of(outer), {outer, NULL}, 1};
    if (!inner) return placement;
    StcBasis first = basis_of(inner);
    return (StcPlacement){
        stc_placed_point(&placement, inner->position), product(&placement.basis, &first), {inner, outer}, 2};
}

vec3s stc_place_offset(vec3s offset, const StcTransform *transform) {
    StcPlacement placement = stc_placement(NULL, transform);
    return stc_saturate_vec(stc_placed_point(&placement, offset));
}

static double trace(const StcBasis *m) { return m->columns[0].x + m->columns[1].y + m->columns[2].z; }

/* For a symmetric matrix with none negative and one positive. A high power of it keeps only the leading directions. */
static double largest_eigenvalue(const StcBasis *matrix) {
    StcBasis power = *matrix;
    for (int i = 0; i < SQUARINGS; i++) {
        double shrink = 1 / trace(&power);
        for (int k = 0; k < 3; k++) power.columns[k] = stc_scale(power.columns[k], shrink);
        power = product(&power, &power);
    }
    StcBasis next = product(matrix, &power);
    return trace(&next) / trace(&power);
}

double stc_largest_stretch(const StcPlacement *placement) {
    const StcTransform *first = placement->steps[0], *second = placement->steps[1];
    if (placement->step_count == 1) return stc_largest_factor(first);
    if (stc_scales_evenly(first) || stc_scales_evenly(second)) {
        return (double)stc_largest_factor(first) * stc_largest_factor(second);
    }
    const StcBasis *basis = &placement->basis;
    StcBasis gram;
    for (int k = 0; k < 3; k++) gram.columns[k] = stc_basis_apply_transposed(basis, basis->columns[k]);
    return sqrt(largest_eigenvalue(&gram));
}
