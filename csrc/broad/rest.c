/* Boxes that stop moving leave the lists that each round reads for trees that it does not. Where memory is short they
 * just stay movers. */
#include "broad/strategies.h"

enum {
    STILL_ROUNDS = 8, /* before a box may rest */
    FEW_MOVERS = 128, /* so few are not worth presuming to be part of the level */
    LEAST_LOAD = 64,  /* fewer arrivals are no level */
    /* An insertion costs as much as reading some 50 movers, so this share keeps a round within twice its cost. */
    MOVERS_PER_INSERTION = 64,
    LEAST_INSERTIONS = 4,
};

/* Most of a level never moves, and one build makes a better tree than many insertions. What does move wakes cheaply. */
static void rest_all(StcBroad *broad, StcGroup *group) {
    StcItems *movers = &group->movers.items;
    if (movers->count <= FEW_MOVERS || movers->count <= group->resting.leaves / 4) return;
    if (!stc_tree_rebuild(&broad->forest, &group->resting, movers->items, movers->count, true)) return;
    group->rest_count++;
    broad->stats.boxes_built += group->resting.leaves;
    for (uint32_t i = 0; i < movers->count; i++) broad->proxies.items[movers->items[i].id].residence = STC_RESTING;
    stc_tree_free(broad->forest.allocator, &group->index.tree);
    stc_array_free(broad->forest.allocator, movers);
    broad->stats.changed += group->movers.changed;
    group->movers.changed = 0;
}

static void finish_loading(StcBroad *broad) {
    for (uint32_t i = 0; i < broad->groups.count; i++) rest_all(broad, &broad->groups.items[i]);
    /* The movers that are left meet their neighbours now, so that the next round is no slower than later ones. */
    StcIdPairs unused = {0};
    for (uint32_t i = 0; i < broad->crossings.count; i++) {
        StcIdPair crossing = broad->crossings.items[i];
        stc_cross_with_resting(broad, &broad->groups.items[crossing.a], crossing.b, &unused);
        stc_cross_with_resting(broad, &broad->groups.items[crossing.b], crossing.a, &unused);
        unused.count = 0;
    }
    stc_array_free(broad->forest.allocator, &unused);
}

static bool rest_one(StcBroad *broad, StcGroup *group, StcTreeItem item) {
    /* An id is in one tree at a time, so it leaves the index first; a failure makes the index look for it. */
    if (broad->forest.lane_of.items[item.id] != STC_NONE) stc_tree_remove(&broad->forest, &group->index.tree, item.id);
    if (!stc_tree_insert(&broad->forest, &group->resting, item.id, &item.box)) {
        group->index.tracking = false;
        return false;
    }
    stc_unlist(broad, &group->movers, item.id);
    broad->proxies.items[item.id].residence = STC_RESTING;
    group->rest_count++;
    broad->stats.tree_edits++;
    return true;
}

static void rest_some(StcBroad *broad, StcGroup *group) {
    const StcBoxList *movers = &group->movers;
    uint32_t insertions = LEAST_INSERTIONS + movers->items.count / MOVERS_PER_INSERTION;
    uint32_t looks = stc_minu(8 * insertions, movers->items.count - movers->changed);
    for (; looks > 0 && insertions > 0; looks--) {
        if (group->rest_cursor <= movers->changed || group->rest_cursor > movers->items.count) {
            group->rest_cursor = movers->items.count;
        }
        StcTreeItem item = movers->items.items[--group->rest_cursor];
        if (broad->round - item.padding < STILL_ROUNDS) continue;
        if (!rest_one(broad, group, item)) return;
        insertions--;
    }
}

void stc_broad_settle(StcBroad *broad) {
    bool loading = broad->arrivals >= LEAST_LOAD && broad->arrivals >= broad->population / 2;
    /* A world that replaces its boxes round after round is not loading a level. */
    bool loaded = loading && (!broad->was_loading || broad->population / 3 > broad->settled_population / 2);
    if (loaded) finish_loading(broad);
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        StcGroup *group = &broad->groups.items[i];
        broad->stats.changed += group->movers.changed + group->unbounded.changed;
        if (group->crossed) rest_some(broad, group);
        group->movers.changed = group->unbounded.changed = 0;
        group->tree_rounds -= group->tree_rounds > 0;
        group->crossed = false;
    }
    broad->was_loading = loading;
    broad->settled_population = broad->population;
    broad->arrivals = 0;
    broad->round++;
}
