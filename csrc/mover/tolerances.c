#include "mover/tolerances.h"

#include <assert.h>

/* Within this, a body of ordinary size near the origin stops short of a surface. */
#define ORDINARY_SKIN 0.002
#define LEAST_SKIN (ORDINARY_SKIN / 20)
#define SKINS_IN_A_SMALL_BODY 200

/* The position is rounded once, and the shapes were rounded before the move and will be after it. */
#define ROUNDING_PER_DISTANCE (1.25 * FLT_EPSILON)
#define ROUNDINGS_IN_A_SKIN 4
#define FEWEST_ROUNDINGS_IN_A_SKIN 3.5

#define NOISE_PER_SIZE 1e-5
#define MOST_NOISES_IN_A_SKIN 100
#define FEWEST_NOISES_IN_A_SKIN 16

#define GIVE_PER_LENGTH 1e-6
#define RESTING_SKINS 1.01
#define TOUCHING_SKINS 2.5

static void assert_order(const StcTolerances *t) {
#ifdef STC_VALIDATE
    assert(0 <= t->give && t->give <= t->noise / 2 && t->rounding < t->noise && t->noise < t->skin / 2);
    assert(t->least_gap <= t->skin / 2 && stc_ample_gap(t->skin) + t->rounding < t->skin);
    assert(t->skin < t->resting && t->resting < t->touching);
#endif
    (void)t;
}

StcTolerances stc_tolerances_for(double size, double distance) {
    double rounding = ROUNDING_PER_DISTANCE * distance;
    double skin = stc_clamp(size / SKINS_IN_A_SMALL_BODY, LEAST_SKIN, ORDINARY_SKIN);
    skin = stc_max(skin, ROUNDINGS_IN_A_SKIN * rounding);
    double noise = stc_clamp(NOISE_PER_SIZE * size, skin / MOST_NOISES_IN_A_SKIN, skin / FEWEST_NOISES_IN_A_SKIN);
    StcTolerances tolerances = {.rounding = rounding,
                                .noise = noise + rounding,
                                .skin = skin,
                                .resting = RESTING_SKINS * skin + rounding,
                                .touching = TOUCHING_SKINS * skin};
    assert_order(&tolerances);
    return tolerances;
}

bool stc_tolerances_hold_at(const StcTolerances *tolerances, double distance) {
    return FEWEST_ROUNDINGS_IN_A_SKIN * (ROUNDING_PER_DISTANCE * distance) <= tolerances->skin;
}

void stc_fit_give(StcTolerances *tolerances, double length) {
    tolerances->give = stc_min(GIVE_PER_LENGTH * length, tolerances->noise / 2);
    assert_order(tolerances);
}

/* In a passage that it only just fits, the body must still pass the seams. */
void stc_fit_least_gap(StcTolerances *tolerances, double gap) {
    gap = stc_min(gap, tolerances->skin);
    tolerances->least_gap = stc_min(tolerances->skin / 2, gap - stc_max(gap / 4, tolerances->noise));
    assert_order(tolerances);
}
