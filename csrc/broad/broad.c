/* Which list or tree each box lives in. */
#include "broad/strategies.h"

void stc_broad_init(StcBroad *broad, StcAllocator *allocator) {
    *broad = (StcBroad){.forest.allocator = allocator, .usual_cast = 8, .usual_distance = 2};
}

static void free_group(StcAllocator *allocator, StcGroup *group) {
    stc_tree_free(allocator, &group->resting);
    stc_tree_free(allocator, &group->index.tree);
    stc_array_free(allocator, &group->index.moved);
    stc_free_neighbours(allocator, &group->neighbours);
    stc_array_free(allocator, &group->moving.items);
    stc_array_free(allocator, &group->unbounded.items);
}

void stc_broad_free(StcBroad *broad) {
    StcAllocator *allocator = broad->forest.allocator;
    for (uint32_t i = 0; i < broad->groups.count; i++) free_group(allocator, &broad->groups.items[i]);
    stc_free_broad_scratch(allocator, &broad->scratch);
    stc_array_free(allocator, &broad->groups);
    stc_array_free(allocator, &broad->proxies);
    stc_array_free(allocator, &broad->crossings);
    stc_array_free(allocator, &broad->forest.lane_of);
    stc_broad_init(broad, allocator);
}

bool stc_broad_reserve_ids(StcBroad *broad, uint32_t count) {
    if (!stc_array_reserve(broad->forest.allocator, &broad->proxies, count) ||
        !stc_array_reserve(broad->forest.allocator, &broad->forest.lane_of, count)) {
        return false;
    }
    while (broad->proxies.count < count) {
        stc_array_put(&broad->proxies, (StcProxy){.residence = STC_ABSENT});
        stc_array_put(&broad->forest.lane_of, STC_NONE);
    }
    return true;
}

bool stc_broad_reserve_groups(StcBroad *broad, uint32_t count) {
    if (!stc_array_reserve(broad->forest.allocator, &broad->groups, count)) return false;
    while (broad->groups.count < count) stc_array_put(&broad->groups, (StcGroup){0});
    return true;
}

static void move_item(StcBroad *broad, StcBoxList *list, uint32_t from, uint32_t to) {
    if (from == to) return;
    list->items.items[to] = list->items.items[from];
    broad->proxies.items[list->items.items[to].id].index = to;
}

void stc_unlist(StcBroad *broad, StcBoxList *list, uint32_t id) {
    uint32_t hole = broad->proxies.items[id].index;
    if (hole < list->changed) {
        move_item(broad, list, --list->changed, hole);
        hole = list->changed;
    }
    move_item(broad, list, --list->items.count, hole);
    broad->proxies.items[id].residence = STC_ABSENT;
}

void stc_broad_remove(StcBroad *broad, uint32_t id) {
    StcProxy *proxy = &broad->proxies.items[id];
    if (proxy->residence == STC_ABSENT) return;
    StcGroup *group = &broad->groups.items[proxy->group];
    if (proxy->residence == STC_MOVING) {
        if (broad->forest.lane_of.items[id] != STC_NONE) stc_tree_remove(&broad->forest, &group->index.tree, id);
        stc_unlist(broad, &group->moving, id);
    } else if (proxy->residence == STC_UNBOUNDED) {
        stc_unlist(broad, &group->unbounded, id);
    } else {
        stc_tree_remove(&broad->forest, &group->resting, id);
        proxy->residence = STC_ABSENT;
        broad->stats.tree_edits++;
    }
    broad->population--;
}

static bool is_bounded(StcCorners box) {
    return (stc_m4_bits(stc_f4_lt(stc_f4_sub(box.max, box.min), stc_f4_splat(INFINITY))) & 7) == 7;
}

bool stc_broad_put(StcBroad *broad, uint32_t id, uint32_t group_index, StcCorners box, bool lively) {
    StcProxy *proxy = &broad->proxies.items[id];
    if (proxy->residence != STC_ABSENT) group_index = proxy->group;
    StcGroup *group = &broad->groups.items[group_index];
    bool bounded = is_bounded(box);
    StcBoxList *list = bounded ? &group->moving : &group->unbounded;
    if (proxy->residence != (bounded ? STC_MOVING : STC_UNBOUNDED)) {
        if (!stc_array_make_room(broad->forest.allocator, &list->items, 1)) return false;
        broad->arrivals += proxy->residence == STC_ABSENT;
        stc_broad_remove(broad, id);
        *proxy = (StcProxy){list->items.count, group_index & 0x3FFFFFFF, bounded ? STC_MOVING : STC_UNBOUNDED};
        stc_array_put(&list->items, (StcTreeItem){.id = id});
        broad->population++;
    }
    stc_set_item(stc_list_mark_changed(broad, list, proxy), box, id, broad->round - !lively);
    if (bounded) stc_index_note(&group->index, id);
    return true;
}

bool stc_broad_has_changed(const StcBroad *broad, uint32_t id) {
    StcProxy proxy = broad->proxies.items[id];
    if (proxy.residence == STC_ABSENT || proxy.residence == STC_RESTING) return proxy.residence == STC_ABSENT;
    const StcGroup *group = &broad->groups.items[proxy.group];
    return proxy.index < (proxy.residence == STC_MOVING ? group->moving.changed : group->unbounded.changed);
}

bool stc_broad_get_box(const StcBroad *broad, uint32_t id, StcBox *box, uint32_t *group) {
    if (id >= broad->proxies.count || broad->proxies.items[id].residence == STC_ABSENT) return false;
    StcProxy proxy = broad->proxies.items[id];
    const StcGroup *home = &broad->groups.items[proxy.group];
    *group = proxy.group;
    if (proxy.residence == STC_RESTING) {
        uint32_t at = broad->forest.lane_of.items[id];
        *box = stc_lane_box(&home->resting.nodes.items[at / 4], at % 4);
    } else {
        *box = (proxy.residence == STC_MOVING ? &home->moving : &home->unbounded)->items.items[proxy.index].box;
    }
    return true;
}
