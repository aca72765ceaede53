/* How finely the buckets and the columns cut space. */
#include "broad/strategies.h"

static float cells_at(const float lengths[3], float density, float most) {
    float cells = 1;
    for (int k = 0; k < 3; k++) cells *= stc_minf(stc_maxf(lengths[k] * density, 1), most);
    return cells;
}

void stc_choose_cells(const float lengths[3], float cells, float density, uint32_t most, uint32_t counts[3]) {
    /* Thinning takes the fourth root of the excess, so it never overshoots by more than the fixed step. It ends at the
     * latest when the density has underflowed. */
    for (float excess; (excess = cells_at(lengths, density, (float)most) / stc_maxf(cells, 1)) > 1;) {
        density *= stc_minf(0.9f, 1 / sqrtf(sqrtf(excess)));
    }
    for (int k = 0; k < 3; k++) counts[k] = (uint32_t)stc_minf(stc_maxf(lengths[k] * density, 1), (float)most);
}
