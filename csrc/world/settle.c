#include "world/check.h"
#include "world/runs.h"
#include "world/validate.h"

static void enter_quietly(StcWorld *world, StcPair *pair) {
    bool is_new = !(pair->flags & STC_PAIR_ENTERED);
    stc_slot(world, pair->a)->entered += is_new;
    stc_slot(world, pair->b)->entered += is_new;
    pair->flags = STC_PAIR_TOUCHING | STC_PAIR_ENTERED;
}

void stc_world_settle(StcWorld *world, StcHooks *hooks) {
    StcLasting *lasting = &world->lasting;
    StcScratch *scratch = &world->scratch;
    scratch->is_settling = true;
    stc_world_detect(world, hooks);
    scratch->is_settling = false;
    if (hooks->status != STC_OK) return;
    for (uint32_t i = 0; i < scratch->retags.count; i++)
        lasting->pairs.items[scratch->retags.items[i].pair].pairing = scratch->retags.items[i].later;
    for (uint32_t i = 0; i < lasting->pairs.count; i++) {
        StcPair *pair = &lasting->pairs.items[i];
        if (pair->flags & STC_PAIR_TOUCHING) {
            enter_quietly(world, pair);
            continue;
        }
        pair->flags = STC_PAIR_BROKEN;
        stc_world_end_entry(world, pair->a);
        stc_world_end_entry(world, pair->b);
    }
    scratch->exits.count = 0;
    for (uint32_t i = 0; i < lasting->walkers.records.count; i++) lasting->walkers.records.items[i].stands = false;
    stc_forget_runs(world);
    stc_validate(world);
}
