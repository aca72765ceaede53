/* What a crowd made grow shrinks again once the crowd has gone. Where memory is short, it stays as it is. */
#include "broad/strategies.h"

enum {
    SPARE_NODES_PER_LEAF = 8,
    ROOM_PER_BOX = 4,     /* in a group's lists */
    SCRATCH_PER_BOX = 64, /* more than any strategy asks for */
    SLACK_BOXES = 64,     /* so little is not worth giving back */
};

/* A tree's spare nodes slow its crossing with itself, and the rest are as roomy as they ever were. */
static void compact_tree(StcBroad *broad, StcTree *tree) {
    if (tree->spare_count <= (size_t)SPARE_NODES_PER_LEAF * tree->leaves + SLACK_BOXES) return;
    if (stc_tree_rebuild(&broad->forest, tree, &(StcTreeItem){0}, 0, true)) broad->stats.boxes_built += tree->leaves;
}

void stc_compact_trees(StcBroad *broad, StcGroup *group) {
    compact_tree(broad, &group->resting);
    compact_tree(broad, &group->index.tree);
}

static void trim_list(StcAllocator *allocator, StcItems *items, size_t most) {
    if (items->capacity > most) stc_array_trim(allocator, items);
}

static void trim_group(StcAllocator *allocator, StcGroup *group) {
    size_t most = ROOM_PER_BOX * ((size_t)group->peak + SLACK_BOXES);
    trim_list(allocator, &group->moving.items, most);
    trim_list(allocator, &group->unbounded.items, most);
    if (group->neighbours.rooms.capacity > most) stc_free_neighbours(allocator, &group->neighbours);
    if (group->index.moved.capacity > most) {
        stc_array_free(allocator, &group->index.moved);
        group->index.tracking = false;
    }
    group->peak = 0;
}

void stc_free_broad_scratch(StcAllocator *allocator, StcBroadScratch *scratch) {
    stc_array_free(allocator, &scratch->words);
    stc_array_free(allocator, &scratch->bucket_starts);
    stc_array_free(allocator, &scratch->sorted);
    stc_array_free(allocator, &scratch->links);
    stc_array_free(allocator, &scratch->hits);
}

void stc_trim_broad(StcBroad *broad) {
    size_t peak = 0;
    for (uint32_t i = 0; i < broad->groups.count; i++) {
        peak += broad->groups.items[i].peak;
        trim_group(broad->forest.allocator, &broad->groups.items[i]);
    }
    StcBroadScratch *scratch = &broad->scratch;
    size_t held = (size_t)scratch->words.capacity + scratch->bucket_starts.capacity + scratch->sorted.capacity +
                  scratch->links.capacity + scratch->hits.capacity;
    if (held > SCRATCH_PER_BOX * (peak + (size_t)4 * SLACK_BOXES))
        stc_free_broad_scratch(broad->forest.allocator, scratch);
}
