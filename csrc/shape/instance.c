#include "shape/instance.h"

/* A column this short is nothing in any result, and float32 still holds its direction. */
#define SHORTEST_COLUMN 1e-30

void stc_transform_instance(const StcShape *local, const StcPlacement *placement, StcShape *out) {
    StcInstance placed = local->instance;
    placed.origin = stc_saturate_vec(stc_placed_point(placement, placed.origin));
    for (int k = 0; k < 3; k++) {
        StcDvec column = stc_basis_apply(&placement->basis, stc_widen(placed.basis[k]));
        if (stc_length_sq(column) < SHORTEST_COLUMN * SHORTEST_COLUMN) {
            column = stc_scale(stc_unit_or(column, stc_dvec(k == 0, k == 1, k == 2)), SHORTEST_COLUMN);
        }
        placed.basis[k] = stc_saturate_vec(column);
    }
    out->instance = placed;
}

bool stc_invert_instance(const StcInstance *instance, StcInverse *out) {
    StcBasis basis = stc_widen_basis(instance->basis), cofactors;
    for (int k = 0; k < 3; k++) {
        cofactors.columns[k] = stc_cross(basis.columns[(k + 1) % 3], basis.columns[(k + 2) % 3]);
    }
    double determinant = stc_dot(basis.columns[0], cofactors.columns[0]);
    if (determinant == 0) return false;
    out->origin = stc_widen(instance->origin);
    out->mirrored = determinant < 0;
    for (int k = 0; k < 3; k++) {
        StcDvec row = cofactors.columns[k];
        out->rows.columns[k] = stc_dvec(row.x / determinant, row.y / determinant, row.z / determinant);
    }
    return true;
}
