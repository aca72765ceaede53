/* Boxes that stop moving leave the lists that each round reads for trees that it does not. Where memory is short they
 * just stay moving boxes. */
#include "broad/strategies.h"

enum {
    STILL_ROUNDS = 8, /* before a box may rest */
    FEW_MOVING = 128, /* so few are not worth presuming to be part of the level */
    LEAST_LOAD = 64,  /* fewer arrivals are no level */
    /* An insertion costs as much as reading some 50 moving boxes, so this share keeps a round within twice its cost. */
    MOVING_PER_INSERTION = 64,
    LEAST_INSERTIONS = 4,
    ROUNDS_PER_TRIM = 256, /* so that a crowd which comes and goes keeps its room */
};

static bool is_lively(const StcBroad *broad, const StcTreeItem *item) { return item->round == broad->round; }

/* Puts the lively moving boxes first, and returns how many. */
static uint32_t sort_lively_first(StcBroad *broad, StcBoxList *moving) {
    moving->changed = 0;
    for (uint32_t i = 0; i < moving->items.count; i++) {
        const StcTreeItem *item = &moving->items.items[i];
        if (is_lively(broad, item)) stc_list_mark_changed(broad, moving, &broad->proxies.items[item->id]);
    }
    return moving->changed;
}

/* Most of a level never moves, and one build makes a better tree than many insertions. */
static void rest_level(StcBroad *broad, StcGroup *group, bool spare_lively) {
    StcItems *moving = &group->moving.items;
    uint32_t kept = spare_lively ? sort_lively_first(broad, &group->moving) : 0, count = moving->count - kept;
    if (count <= FEW_MOVING || count <= group->resting.leaves / 4) return;
    if (!stc_tree_rebuild(&broad->forest, &group->resting, moving->items + kept, count, true)) return;
    group->rest_count++;
    broad->stats.boxes_built += group->resting.leaves;
    for (uint32_t i = 0; i < kept; i++) broad->forest.lane_of.items[moving->items[i].id] = STC_NONE;
    for (uint32_t i = kept; i < moving->count; i++) broad->proxies.items[moving->items[i].id].residence = STC_RESTING;
    stc_tree_free(broad->forest.allocator, &group->index.tree);
    group->index.tracking = false;
    moving->count = group->moving.changed = kept;
    stc_array_trim(broad->forest.allocator, moving);
}

static void finish_loading(StcBroad *broad) {
    uint32_t lively = 0;
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        const StcItems *moving = &broad->groups.items[i].moving.items;
        for (uint32_t j = 0; j < moving->count; j++) lively += is_lively(broad, &moving->items[j]);
    }
    /* If most have moved, this may be a script that adds its level first and places it after. Should they move again,
     * waking them costs about as much as moving them does. */
    bool spare_lively = lively <= broad->population / 2;
    for (uint32_t i = 0; i < broad->groups.count; i++) rest_level(broad, &broad->groups.items[i], spare_lively);
    /* The moving boxes that are left meet their neighbours now, so that the next round is no slower than later ones. */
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
    stc_unlist(broad, &group->moving, item.id);
    broad->proxies.items[item.id].residence = STC_RESTING;
    group->rest_count++;
    broad->stats.tree_edits++;
    return true;
}

static void rest_some(StcBroad *broad, StcGroup *group) {
    const StcBoxList *moving = &group->moving;
    uint32_t insertions = LEAST_INSERTIONS + moving->items.count / MOVING_PER_INSERTION;
    uint32_t looks = stc_minu(8 * insertions, moving->items.count - moving->changed);
    for (; looks > 0 && insertions > 0; looks--) {
        if (group->rest_cursor <= moving->changed || group->rest_cursor > moving->items.count) {
            group->rest_cursor = moving->items.count;
        }
        StcTreeItem item = moving->items.items[--group->rest_cursor];
        if (broad->round - item.round < STILL_ROUNDS) continue;
        if (!rest_one(broad, group, item)) return;
        insertions--;
    }
}

void stc_broad_settle(StcBroad *broad) {
    bool loading = broad->arrivals >= LEAST_LOAD && broad->arrivals >= broad->population / 2;
    /* A world that replaces its boxes round after round is not loading a level. */
    bool loaded = loading && (!broad->was_loading || broad->population / 3 > broad->settled_population / 2);
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        broad->stats.changed += broad->groups.items[i].moving.changed + broad->groups.items[i].unbounded.changed;
    }
    if (loaded) finish_loading(broad);
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        StcGroup *group = &broad->groups.items[i];
        if (group->crossed) rest_some(broad, group);
        group->moving.changed = group->unbounded.changed = 0;
        group->tree_rounds -= group->tree_rounds > 0;
        group->crossed = false;
        uint32_t boxes = group->resting.leaves + group->moving.items.count + group->unbounded.items.count;
        group->peak = stc_maxu(group->peak, boxes);
        stc_compact_trees(broad, group);
    }
    broad->was_loading = loading;
    broad->settled_population = broad->population;
    broad->arrivals = 0;
    if (++broad->round % ROUNDS_PER_TRIM == 0) stc_trim_broad(broad);
}
