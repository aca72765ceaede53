/* Builds an ordinary tree over the triangles, then packs each subtree of few enough leaves into a cluster. */
#include "shape/mesh.h"

enum { MAX_CLUSTER_VERTICES = 3 * 4 * STC_CLUSTER_LEAVES, NODE_WORDS = sizeof(StcNode) / sizeof(uint32_t) };

/* Added to the id of an item that holds its triangle and the next. */
#define PAIRED 0x80000000u

typedef struct {
    StcAllocator *allocator;
    const StcMeshSource *source;
    StcLooseTriangle *triangles;
    StcTreeItem *items;
    StcNodes tree;
    uint32_t *leaf_counts; /* by node of the tree */
    uint8_t *places;       /* by vertex: its place in the last cluster that had it */
    StcMesh head;
    StcIds words; /* the packed nodes, then the clusters */
} Build;

typedef struct {
    StcCluster head;
    StcBox boxes[STC_CLUSTER_LEAVES];
    StcMeshLeaf leaves[STC_CLUSTER_LEAVES];
    uint32_t vertices[MAX_CLUSTER_VERTICES];
} Draft;

static uint8_t place_vertex(const Build *build, Draft *draft, uint32_t vertex) {
    uint8_t *place = &build->places[vertex];
    if (*place >= draft->head.vertex_count || draft->vertices[*place] != vertex) {
        *place = (uint8_t)draft->head.vertex_count++;
        draft->vertices[*place] = vertex;
    }
    return *place;
}

static void add_leaf(const Build *build, Draft *draft, uint32_t child, StcBox box) {
    const StcTreeItem *items = build->items + ((child & ~STC_LEAF) >> 2);
    uint32_t ids[4], count = 0;
    for (uint32_t i = 0; i <= (child & 3); i++) {
        ids[count++] = items[i].id & ~PAIRED;
        if (items[i].id & PAIRED) ids[count++] = (items[i].id & ~PAIRED) + 1;
    }
    draft->boxes[draft->head.leaf_count] = box;
    StcMeshLeaf *leaf = &draft->leaves[draft->head.leaf_count++];
    for (uint32_t lane = 0; lane < 4; lane++) {
        const StcLooseTriangle *triangle = &build->triangles[ids[stc_minu(lane, count - 1)]];
        for (int i = 0; i < 3; i++) leaf->corners[i][lane] = place_vertex(build, draft, triangle->vertices[i]);
        leaf->tags[lane] = lane < count ? triangle->tag : (StcTriangleTag){0};
    }
}

/* Those of a subtree come one after another, so leaves that are near in the list are near in space. */
static void add_leaves_under(const Build *build, Draft *draft, uint32_t top) {
    uint32_t lanes[4 * STC_CLUSTER_LEAVES], size = 0;
    for (uint32_t lane = 0; lane < build->tree.items[top].count; lane++) lanes[size++] = 4 * top + lane;
    while (size-- > 0) {
        const StcNode *node = &build->tree.items[lanes[size] / 4];
        uint32_t child = node->child[lanes[size] % 4];
        if (child & STC_LEAF) {
            add_leaf(build, draft, child, stc_lane_box(node, lanes[size] % 4));
            continue;
        }
        for (uint32_t lane = 0; lane < build->tree.items[child].count; lane++) lanes[size++] = 4 * child + lane;
    }
}

static void quantise_boxes(Draft *draft, const StcBox *all) {
    const double spare = 1.0 / 256; /* of a step: far more than a query's rounding */
    StcCluster *head = &draft->head;
    for (int k = 0; k < 3; k++) {
        double min = all->min.raw[k], max = all->max.raw[k];
        head->origin[k] = all->min.raw[k];
        if (min == max) continue;
        head->origin[k] = nextafterf((float)(min - (max - min) * spare / 128), -INFINITY);
        head->step[k] = stc_maxf((float)((max - head->origin[k]) / 254.9), FLT_MIN);
        double per_step = 1.0 / head->step[k];
        for (uint32_t i = 0; i < head->leaf_count; i++) {
            double low = ((double)draft->boxes[i].min.raw[k] - head->origin[k]) * per_step - spare;
            double high = ((double)draft->boxes[i].max.raw[k] - head->origin[k]) * per_step + spare;
            head->planes[0][k][i] = (uint8_t)stc_max(low, 0);
            head->planes[1][k][i] = (uint8_t)(high + 1);
        }
    }
}

static void append_to_mesh(StcIds *words, const void *data, size_t size) {
    memcpy(words->items + words->count, data, size);
    words->count += (uint32_t)(size / sizeof *words->items);
}

/* Packs a child of the tree, and returns what stands for it from now on; STC_NONE when out of memory. */
static uint32_t pack_cluster(Build *build, uint32_t child, StcBox box) {
    if (!stc_array_make_room(build->allocator, &build->words, sizeof(Draft))) return STC_NONE;
    Draft draft;
    draft.head = (StcCluster){0};
    if (child & STC_LEAF) {
        add_leaf(build, &draft, child, box);
    } else {
        add_leaves_under(build, &draft, child);
    }
    quantise_boxes(&draft, &box);
    uint32_t offset = build->words.count;
    append_to_mesh(&build->words, &draft.head, sizeof draft.head);
    append_to_mesh(&build->words, draft.leaves, draft.head.leaf_count * sizeof *draft.leaves);
    for (uint32_t i = 0; i < draft.head.vertex_count; i++) {
        append_to_mesh(&build->words, &build->source->vertices[draft.vertices[i]], sizeof(vec3s));
    }
    return STC_LEAF | offset;
}

static uint32_t leaves_under(const Build *build, uint32_t child) {
    return child & STC_LEAF ? 1 : build->leaf_counts[child];
}

/* Also counts the nodes that stay above the clusters. */
static void count_leaves(Build *build) {
    for (uint32_t index = build->tree.count; index-- > 0;) {
        const StcNode *node = &build->tree.items[index];
        uint32_t count = 0;
        for (uint32_t lane = 0; lane < node->count; lane++) count += leaves_under(build, node->child[lane]);
        build->leaf_counts[index] = count;
        if (count > STC_CLUSTER_LEAVES) build->head.node_words += NODE_WORDS;
    }
}

/* Packs the nodes in the tree's order. Until its turn comes, a node's `parent` holds the place that it was given. */
static bool pack_tree(Build *build) {
    count_leaves(build);
    if (!stc_array_reserve(build->allocator, &build->words, build->head.node_words)) return false;
    build->words.count = build->head.node_words;
    if (build->head.node_words == 0) build->head.root = pack_cluster(build, 0, build->head.box);
    build->tree.items[0].parent = 0;
    for (uint32_t index = 0, next_place = NODE_WORDS; index < build->tree.count; index++) {
        if (build->leaf_counts[index] <= STC_CLUSTER_LEAVES) continue;
        StcNode node = build->tree.items[index];
        for (uint32_t lane = 0; lane < node.count; lane++) {
            uint32_t *child = &node.child[lane];
            if (leaves_under(build, *child) <= STC_CLUSTER_LEAVES) {
                *child = pack_cluster(build, *child, stc_lane_box(&node, lane));
                if (*child == STC_NONE) return false;
                continue;
            }
            build->tree.items[*child].parent = next_place;
            *child = next_place;
            next_place += NODE_WORDS;
        }
        for (uint32_t lane = node.count; lane < 4; lane++) node.child[lane] = node.child[0];
        memcpy(build->words.items + node.parent, &node, sizeof node);
    }
    return build->head.root != STC_NONE;
}

/* Whether two items are the halves of a quad, as far as their boxes tell. */
static bool share_a_box(const StcTreeItem *items) {
    StcBox both = stc_box_union(items[0].box, items[1].box);
    return items[1].id == items[0].id + 1 &&
           stc_box_area(&both) <= 0.7f * (stc_box_area(&items[0].box) + stc_box_area(&items[1].box));
}

/* Most meshes are made of quads, and a tree over those takes half the work. But a leaf then holds two items, so nearly
 * all must be pairs. Returns how many items there are afterwards. */
static uint32_t pair_up(StcTreeItem *items, uint32_t count) {
    uint32_t single = 0, kept = 0;
    for (uint32_t i = 0; i < count && single <= count / 16; i++) {
        if (i + 1 < count && share_a_box(items + i)) {
            i++;
        } else {
            single++;
        }
    }
    if (single > count / 16) return count;
    for (uint32_t i = 0; i < count; i++) {
        StcTreeItem item = items[i];
        if (i + 1 < count && (single == 0 || share_a_box(items + i))) {
            item.box = stc_box_union(item.box, items[++i].box);
            item.id |= PAIRED;
        }
        items[kept++] = item;
    }
    return kept;
}

static bool build_mesh_tree(Build *build) {
    const StcMeshSource *source = build->source;
    build->items = stc_allocate(build->allocator, source->triangle_count, sizeof *build->items);
    if (!build->items) return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->triangle_count; i++) {
        if (!build->triangles[i].tag.number) continue;
        StcBox box = stc_empty_box();
        for (int corner = 0; corner < 3; corner++) {
            vec3s vertex = source->vertices[build->triangles[i].vertices[corner]];
            box = stc_box_union(box, (StcBox){vertex, vertex});
        }
        build->items[count++] = (StcTreeItem){.box = box, .id = i};
        build->head.box = stc_box_union(build->head.box, box);
    }
    uint32_t paired = pair_up(build->items, count), leaf_size = STC_MAX_LEAF_TRIANGLES / (paired < count ? 2u : 1u);
    return stc_tree_build(build->allocator, &build->tree, build->items, paired, leaf_size) > 0;
}

static bool build_clusters(Build *build) {
    StcAllocator *allocator = build->allocator;
    const StcMeshSource *source = build->source;
    bool done = stc_flag_inner_edges(allocator, source, build->triangles) && build_mesh_tree(build);
    if (done) {
        build->leaf_counts = stc_allocate(allocator, build->tree.count, sizeof *build->leaf_counts);
        build->places = stc_allocate(allocator, source->vertex_count, 1);
        if (build->places) memset(build->places, 0, source->vertex_count);
        done = build->leaf_counts && build->places && pack_tree(build);
    }
    stc_release(allocator, build->places, source->vertex_count, 1);
    stc_release(allocator, build->leaf_counts, build->tree.count, sizeof *build->leaf_counts);
    stc_release(allocator, build->items, source->triangle_count, sizeof *build->items);
    return done;
}

static uint32_t count_needed_indices(const StcMeshSource *source) {
    for (uint32_t i = 0; source->indices && i < 3 * source->triangle_count; i++) {
        if (source->indices[i] != i) return 3 * source->triangle_count;
    }
    return 0;
}

StcMesh *stc_pack_mesh(StcAllocator *allocator, const StcMeshSource *source, StcLooseTriangle *triangles) {
    Build build = {.allocator = allocator, .source = source, .triangles = triangles};
    StcMesh *head = &build.head, *mesh = NULL;
    *head = (StcMesh){stc_empty_box(), .vertex_count = source->vertex_count, .triangle_count = source->triangle_count,
                      .index_count = count_needed_indices(source)};
    if (build_clusters(&build)) {
        head->cluster_words = build.words.count - head->node_words;
        mesh = stc_allocate(allocator, stc_mesh_size(head), 1);
    }
    if (mesh) {
        *mesh = *head;
        memcpy(mesh + 1, build.words.items, build.words.count * sizeof(uint32_t));
        memcpy((void *)stc_mesh_vertices(mesh), source->vertices, head->vertex_count * sizeof(vec3s));
        if (head->index_count) {
            memcpy((void *)stc_mesh_indices(mesh), source->indices, head->index_count * sizeof(uint32_t));
        }
    }
    stc_array_free(allocator, &build.tree);
    stc_array_free(allocator, &build.words);
    return mesh;
}

StcMesh *stc_build_mesh(StcAllocator *allocator, const StcMeshSource *source) {
    StcLooseTriangle *triangles = stc_allocate(allocator, source->triangle_count, sizeof *triangles);
    bool is_numbered = triangles && stc_weld_vertices(allocator, source, false, triangles) &&
                       stc_number_triangles(allocator, triangles, source->triangle_count, false);
    StcMesh *mesh = is_numbered ? stc_pack_mesh(allocator, source, triangles) : NULL;
    stc_release(allocator, triangles, source->triangle_count, sizeof *triangles);
    return mesh;
}
