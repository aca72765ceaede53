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

static bool is_lively(const StcBroad *broad, const StcTreeItem *item) { return item->padding == broad->round; }

/* Puts the lively movers first, and returns how many. */
static uint32_t sort_lively_first(StcBroad *broad, StcBoxList *movers) {
    movers->changed = 0;
    for (uint32_t i = 0; i < movers->items.count; i++) {
        const StcTreeItem *item = &movers->items.items[i];
        if (is_lively(broad, item)) stc_list_mark_changed(broad, movers, &broad->proxies.items[item->id]);
    }
    return movers->changed;
}

/* Most of a level never moves, and one build makes a better tree than many insertions. */
static void rest_level(StcBroad *broad, StcGroup *group, bool spare_lively) {
    StcItems *movers = &group->movers.items;
    uint32_t kept = spare_lively ? sort_lively_first(broad, &group->movers) : 0, count = movers->count - kept;
    if (count <= FEW_MOVERS || count <= group->resting.leaves / 4) return;
    if (!stc_tree_rebuild(&broad->forest, &group->resting, movers->items + kept, count, true)) return;
    group->rest_count++;
    broad->stats.boxes_built += group->resting.leaves;
    for (uint32_t i = 0; i < kept; i++) broad->forest.lane_of.items[movers->items[i].id] = STC_NONE;
    for (uint32_t i = kept; i < movers->count; i++) broad->proxies.items[movers->items[i].id].residence = STC_RESTING;
    stc_tree_free(broad->forest.allocator, &group->index.tree);
    group->index.tracking = false;
    movers->count = group->movers.changed = kept;
    stc_array_trim(broad->forest.allocator, movers);
}

static void finish_loading(StcBroad *broad) {
    uint32_t lively = 0;
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        const StcItems *movers = &broad->groups.items[i].movers.items;
        for (uint32_t j = 0; j < movers->count; j++) lively += is_lively(broad, &movers->items[j]);
    }
    /* If most have moved, this may be a script that adds its level first and places it after. Should they move again,
     * waking them costs about as much as moving them does. */
    bool spare_lively = lively <= broad->population / 2;
    for (uint32_t i = 0; i < broad->groups.count; i++) rest_level(broad, &broad->groups.items[i], spare_lively);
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
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        broad->stats.changed += broad->groups.items[i].movers.changed + broad->groups.items[i].unbounded.changed;
    }
    if (loaded) finish_loading(broad);
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        StcGroup *group = &broad->groups.items[i];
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
