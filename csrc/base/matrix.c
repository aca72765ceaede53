#include "base/matrix.h"

#include <cglm/struct/mat3.h>

/* These allow for a matrix that was typed with three decimals, or has been through many products in float32. */
#define MOST_SHEAR 5e-3
#define MOST_PROJECTION 1e-4

/* A scale that differs by less is the same, rounded another way by a rotation. */
#define SCALE_NOISE (8 * FLT_EPSILON)

/* Of unit axes at right angles, right-handed. */
static versors orientation_with_axes(const StcDvec axes[3]) {
    mat3s rotation;
    for (int k = 0; k < 3; k++) rotation.col[k] = stc_to_float(axes[k]);
    return stc_compose_rotations(glms_mat3_quat(rotation), stc_identity_transform().orientation);
}

/* Not by cglm, whose norm of a quaternion rounds differently from one processor to another. */
StcMatrix stc_matrix_of_pose(const StcTransform *pose) {
    StcMatrix matrix = {.columns[3][3] = 1};
    for (int k = 0; k < 3; k++) {
        StcDvec axis = stc_rotate(pose->orientation, stc_dvec(k == 0, k == 1, k == 2));
        for (int row = 0; row < 3; row++) matrix.columns[k][row] = axis.raw[row] * pose->scale.raw[k] + 0.0;
        matrix.columns[3][k] = pose->position.raw[k];
    }
    return matrix;
}

/* Any odd number of negative factors would do. Keeping those that it has spares a mirrored body a sudden half turn;
 * otherwise the one is taken that leaves the least rotation. */
static void choose_mirror(StcDvec axes[3], StcDvec *scale, vec3s present) {
    bool is_mirrored = (present.x < 0) ^ (present.y < 0) ^ (present.z < 0);
    int most_reversed = 0;
    for (int k = 1; k < 3; k++)
        most_reversed = axes[k].raw[k] < axes[most_reversed].raw[most_reversed] ? k : most_reversed;
    for (int k = 0; k < 3; k++) {
        if (is_mirrored ? present.raw[k] > 0 : k != most_reversed) continue;
        axes[k] = stc_negate(axes[k]);
        scale->raw[k] = -scale->raw[k];
    }
}

StcMatrixFault stc_pose_of_matrix(const StcMatrix *matrix, StcTransform *pose) {
    StcDvec axes[3], scale, position;
    for (int k = 0; k < 4; k++) {
        if (fabs(matrix->columns[k][3] - (k == 3)) > MOST_PROJECTION) return STC_MATRIX_PROJECTS;
    }
    for (int k = 0; k < 3; k++) {
        StcDvec column = stc_dvec(matrix->columns[k][0], matrix->columns[k][1], matrix->columns[k][2]);
        scale.raw[k] = stc_length(column);
        position.raw[k] = matrix->columns[3][k];
        if (scale.raw[k] > STC_MAX_COORDINATE * (1.0 + SCALE_NOISE) || fabs(position.raw[k]) > STC_MAX_COORDINATE)
            return STC_MATRIX_TOO_LARGE;
        if ((float)scale.raw[k] == 0) return STC_MATRIX_FLATTENS;
        axes[k] = stc_scale(column, 1 / scale.raw[k]);
        scale.raw[k] = stc_min(scale.raw[k], STC_MAX_COORDINATE);
    }
    double volume = stc_dot(stc_cross(axes[0], axes[1]), axes[2]);
    if (fabs(volume) < MOST_SHEAR) return STC_MATRIX_FLATTENS;
    for (int k = 0; k < 3; k++) {
        if (fabs(stc_dot(axes[k], axes[(k + 1) % 3])) > MOST_SHEAR) return STC_MATRIX_SHEARS;
    }
    if (volume < 0) choose_mirror(axes, &scale, pose->scale);
    pose->position = stc_to_float(position);
    pose->orientation = orientation_with_axes(axes);
    for (int k = 0; k < 3; k++) {
        if (fabs(scale.raw[k] - pose->scale.raw[k]) > SCALE_NOISE * fabs(scale.raw[k]))
            pose->scale.raw[k] = (float)scale.raw[k];
    }
    return STC_MATRIX_SOUND;
}

versors stc_orientation_towards(StcDvec way, StcDvec up, versors present) {
    StcDvec back = stc_unit_or(stc_negate(way), stc_dvec(0, 0, 1)), right = stc_cross(up, back);
    /* The present x and z are at right angles, so `back` lies along one of them at most. */
    if (stc_length(right) < 1e-9) right = stc_cross(stc_cross(back, stc_rotate(present, stc_dvec(1, 0, 0))), back);
    if (stc_length(right) < 1e-9) right = stc_rotate(present, stc_dvec(0, 0, 1));
    right = stc_unit_or(right, right);
    return orientation_with_axes((StcDvec[]){right, stc_cross(back, right), back});
}
