/* The broad phase: which boxes may overlap. It knows boxes by id, and keeps them in groups that are crossed only where
 * it is told to. */
#pragma once

#include "base/status.h"
#include "broad/dynamic_tree.h"

/* More overlapping boxes than this in one search end it with STC_TOO_MANY_PAIRS. */
#define STC_MAX_PAIRS 10000000

typedef struct {
    uint32_t a, b;
} StcIdPair;

typedef STC_ARRAY(StcIdPair) StcIdPairs;

/* A box in registers. The fourth lanes mean nothing. */
typedef struct {
    StcF4 min, max;
} StcCorners;

static inline StcCorners stc_corners_of(StcBox box) {
    return (StcCorners){stc_f4_set(box.min.x, box.min.y, box.min.z, 0), stc_f4_set(box.max.x, box.max.y, box.max.z, 0)};
}

/* Boxes side by side. The first `changed` have changed since the last stc_broad_settle. */
typedef struct {
    StcItems items;
    uint32_t changed;
} StcBoxList;

/* A tree over a group's moving boxes, brought up to date only when something needs it. */
typedef struct {
    StcTree tree;
    StcIds moved;    /* ids whose leaves are out of date or missing */
    bool tracking;   /* `moved` is complete; otherwise any leaf may be out of date */
    float looseness; /* when it was built: see moving_index.c */
} StcMovingIndex;

/* What lies near a group's moving boxes in one resting tree: see neighbours.c. */
typedef struct {
    StcItems rooms; /* by place; each has the `round` in which it was made */
    StcItems found; /* resting boxes; each has the `room` that it is in */
    StcItems renewed;
    uint32_t group, leaves; /* whose tree it is, and its size when the rooms were last all new */
    uint64_t rest_count;    /* of that group, then */
    uint32_t round, rounds_off;
    float debt; /* in walks of the tree for all moving boxes, that the rooms have cost and not saved */
} StcNeighbours;

typedef struct {
    StcTree resting;
    uint64_t rest_count; /* rises whenever that tree gains a box */
    StcBoxList moving;   /* each has the `round` in which it last moved */
    StcBoxList unbounded;
    StcMovingIndex index;
    StcNeighbours neighbours;
    uint32_t rest_cursor;
    uint32_t peak;        /* the most boxes that it had in a round since the last trim */
    uint32_t tree_rounds; /* left in which to cross by tree, as a quicker way has failed */
    bool crossed;         /* its moving boxes were looked at in this round */
    bool wanted;          /* by the running search, if that is choosy */
} StcGroup;

enum { STC_ABSENT, STC_RESTING, STC_MOVING, STC_UNBOUNDED };

typedef struct {
    uint32_t index; /* in its group's list */
    uint32_t group : 30, residence : 2;
} StcProxy;

typedef struct {
    uint64_t changed, box_tests, tree_edits, boxes_built, fallbacks;
} StcBroadStats;

/* Nothing in it outlasts the function that fills it. */
typedef struct {
    StcIds words;                 /* for any list of numbers */
    StcIds bucket_starts, sorted; /* see columns.c */
    StcIdPairs links;             /* the steps of a walk, or the chains of buckets.c */
    StcIdPairs hits;              /* see tree_pairs.c */
} StcBroadScratch;

typedef struct {
    StcForest forest;
    STC_ARRAY(StcProxy) proxies;
    STC_ARRAY(StcGroup) groups;
    StcIdPairs crossings; /* of groups, each once */
    uint32_t round;
    uint32_t population, arrivals; /* boxes in all; those inserted in this round */
    bool was_loading;              /* the last round replaced most boxes */
    uint32_t settled_population;
    float usual_cast, usual_distance; /* see search.c */
    StcBroadScratch scratch;
    StcBroadStats stats;
} StcBroad;

void stc_broad_init(StcBroad *broad, StcAllocator *allocator);
void stc_broad_free(StcBroad *broad);

/* Makes ids, or groups, below `count` usable. False when out of memory. */
bool stc_broad_reserve_ids(StcBroad *broad, uint32_t count);
bool stc_broad_reserve_groups(StcBroad *broad, uint32_t count);

/* Inserts or moves a box, which may be infinite, and marks it changed. One that is present keeps its group.
 * `lively` says that it has been seen to move. False when out of memory. */
bool stc_broad_put(StcBroad *broad, uint32_t id, uint32_t group, StcCorners box, bool lively);

/* Does nothing for an absent id. */
void stc_broad_remove(StcBroad *broad, uint32_t id);

/* False for an absent id. */
bool stc_broad_get_box(const StcBroad *broad, uint32_t id, StcBox *box, uint32_t *group);

/* Also true for an absent id. */
bool stc_broad_has_changed(const StcBroad *broad, uint32_t id);

/* Appends, once each, every pair from crossed groups whose boxes overlap and of which at least one has changed. It may
 * add a few such pairs whose boxes are only near. */
StcStatus stc_broad_find_pairs(StcBroad *broad, StcIdPairs *pairs);

/* Ends the round: nothing counts as changed any more, and some boxes that stopped moving go to rest. */
void stc_broad_settle(StcBroad *broad);

/* What a visit reads, to be fetched early: a record in an array by id, and parts of the object that it begins with a
 * pointer to. */
typedef struct {
    const char *records;
    size_t record_size, fields[3];
} StcFetching;

/* A visitor may lower the limit, and with one below 0 end the search soon. It must not change the broad phase. */
typedef struct StcSearch {
    void (*visit)(struct StcSearch *search, uint32_t id);
    double limit;          /* a fraction for a cast, a distance for a search from a point */
    bool narrows;          /* visits are likely to lower the limit */
    bool choosy;           /* look only in the groups marked `wanted` */
    StcFetching fetching;  /* its records may be NULL */
    const uint32_t *among; /* look only at these ids, whatever their groups; or NULL */
    uint32_t among_count;
} StcSearch;

/* These visit every box that may lie within reach, once. False when out of memory. */
bool stc_broad_search_box(StcBroad *broad, const StcBox *box, StcSearch *search);
bool stc_broad_search_cast(StcBroad *broad, const StcBox *start, StcDvec move, StcSearch *search);
bool stc_broad_search_near(StcBroad *broad, vec3s point, StcSearch *search);

#ifdef STC_VALIDATE
/* Says which invariant is broken, or returns NULL. */
const char *stc_broad_find_fault(const StcBroad *broad);
#endif

/* For the files of this folder: a moving box's leaf in the index is now out of date. */
static inline void stc_index_note(StcMovingIndex *index, uint32_t id) {
    if (STC_LIKELY(!index->tracking)) return;
    index->tracking = index->moved.count < index->moved.capacity;
    if (index->tracking) stc_array_put(&index->moved, id);
}

/* Moves an item into the changed part of its list, and returns it. */
STC_INLINE StcTreeItem *stc_list_mark_changed(StcBroad *broad, StcBoxList *list, StcProxy *proxy) {
    StcTreeItem *items = list->items.items;
    if (proxy->index >= list->changed) {
        /* When bodies move in the same order each frame, each is already in its place. */
        if (STC_UNLIKELY(proxy->index != list->changed)) {
            broad->proxies.items[items[list->changed].id].index = proxy->index;
            STC_SWAP(StcTreeItem, items[list->changed], items[proxy->index]);
            proxy->index = list->changed;
        }
        list->changed++;
    }
    return &items[proxy->index];
}

/* Fetches what stc_broad_put will need if the box is resting. */
static inline void stc_broad_expect(const StcBroad *broad, uint32_t id) {
    StcProxy proxy = broad->proxies.items[id];
    if (proxy.residence != STC_RESTING) return;
    stc_prefetch_node(&broad->groups.items[proxy.group].resting.nodes.items[broad->forest.lane_of.items[id] / 4]);
}

/* Each corner is stored whole, over the start of what follows it. */
STC_INLINE void stc_set_item(StcTreeItem *item, StcCorners box, uint32_t id, uint32_t round) {
    stc_f4_store((float *)item, box.min);
    stc_f4_store((float *)item + 3, box.max);
    item->id = id;
    item->round = round;
}

/* The quick case of stc_broad_put, for a finite box. Returns the list that it is in, or NULL, having done nothing, if
 * the id is not a moving box. */
STC_INLINE const StcBoxList *stc_broad_try_move(StcBroad *broad, uint32_t id, StcCorners box) {
    StcProxy *proxy = &broad->proxies.items[id];
    if (STC_UNLIKELY(proxy->residence != STC_MOVING)) return NULL;
    StcGroup *group = &broad->groups.items[proxy->group];
    stc_set_item(stc_list_mark_changed(broad, &group->moving, proxy), box, id, broad->round);
    stc_index_note(&group->index, id);
    return &group->moving;
}

/* The group of a moving box, or NULL. */
static inline StcGroup *stc_broad_moving_group(const StcBroad *broad, uint32_t id) {
    StcProxy proxy = broad->proxies.items[id];
    return proxy.residence == STC_MOVING ? &broad->groups.items[proxy.group] : NULL;
}

/* Quicker still, for the first of a group's moving boxes that have yet to change. */
STC_INLINE bool stc_group_is_next(const StcGroup *group, uint32_t id) {
    const StcBoxList *moving = &group->moving;
    return moving->changed < moving->items.count && moving->items.items[moving->changed].id == id;
}

STC_INLINE void stc_group_move_next(StcGroup *group, uint32_t id, StcCorners box, uint32_t round) {
    stc_set_item(&group->moving.items.items[group->moving.changed++], box, id, round);
    stc_index_note(&group->index, id);
}
