/* Poses from matrices and from directions, and matrices of poses. */
#pragma once

#include "base/transform.h"

/* columns[3] is the translation. */
typedef struct {
    double columns[4][4];
} StcMatrix;

typedef enum {
    STC_MATRIX_SOUND,
    STC_MATRIX_PROJECTS,
    STC_MATRIX_FLATTENS,
    STC_MATRIX_SHEARS,
    STC_MATRIX_TOO_LARGE
} StcMatrixFault;

StcMatrix stc_matrix_of_pose(const StcTransform *pose);

/* Of the poses that have this matrix of finite numbers, gives *pose the one that is most like it. A fault leaves it
 * alone. */
StcMatrixFault stc_pose_of_matrix(const StcMatrix *matrix, StcTransform *pose);

/* Takes -z to `way`, which has a length, and +y as near the unit `up` as can be. If that is anywhere, +x stays as near
 * as can be to where `present` takes it. */
versors stc_orientation_towards(StcDvec way, StcDvec up, versors present);
