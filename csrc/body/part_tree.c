#include "body/part_tree.h"

#include "base/sort.h"

#include <stdlib.h>

enum { FEW_PARTS = 8, CURVE_BITS = 10 };

static int compare_keys(const void *a, const void *b) {
    return STC_COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

static vec3s anchor_of(const StcPart *part) {
    StcBox box = stc_finite_box(stc_shape_bounds(&part->world));
    return glms_vec3_add(glms_vec3_scale(box.min, 0.25f), glms_vec3_scale(box.max, 0.25f));
}

/* The point's place on a Z-order curve through `space`. */
static uint32_t curve_position(vec3s point, const StcBox *space) {
    float longest = glms_vec3_max(stc_box_size(space));
    uint32_t position = 0;
    for (int k = 0; k < 3; k++) {
        float share = stc_minf(stc_maxf((point.raw[k] - space->min.raw[k]) / longest, 0), 1);
        uint32_t step = (uint32_t)(share * ((1 << CURVE_BITS) - 1));
        for (int bit = 0; bit < CURVE_BITS; bit++) position |= (step >> bit & 1) << (3 * bit + k);
    }
    return position;
}

/* Neighbours in the order are near in space, and stay so however the body as a whole moves. */
static void order_parts(StcPartBlock *block, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) block->order[i] = i;
    if (count <= FEW_PARTS) return;
    StcBox space = stc_empty_box();
    for (uint32_t i = 0; i < count; i++) {
        vec3s anchor = anchor_of(&block->parts[i]);
        space = stc_box_union(space, (StcBox){anchor, anchor});
    }
    for (uint32_t i = 0; i < count; i++)
        block->order[i] |= (uint64_t)curve_position(anchor_of(&block->parts[i]), &space) << 32;
    qsort(block->order, count, sizeof *block->order, compare_keys);
}

void stc_fit_part_tree(StcPartBlock *block, uint32_t count) {
    if (block->disorder >= count) {
        order_parts(block, count);
        block->disorder = 0;
    }
    StcBox *boxes = block->boxes;
    block->bounds = stc_empty_box();
    for (uint32_t i = 0; i < count; i++) {
        StcBox bounds = stc_shape_bounds(&block->parts[(uint32_t)block->order[i]].world);
        block->bounds = stc_box_union(block->bounds, bounds);
        boxes[count + i] = stc_padded_box(bounds);
    }
    for (size_t i = count - 1; i > 0; i--) boxes[i] = stc_box_union(boxes[2 * i], boxes[2 * i + 1]);
}

/* The next node after all that lies under `node`, or 0. */
static uint32_t skip_subtree(uint32_t node) {
    while (node & 1) node >>= 1;
    return node ? node + 1 : 0;
}

bool stc_next_part(StcPartWalk *walk, uint32_t *part) {
    uint32_t count = walk->body->part_count, node = walk->next;
    if (count <= 1) {
        *part = walk->next = 0;
        return node != 0;
    }
    const StcPartBlock *block = walk->body->block;
    while (node != 0) {
        if (!stc_boxes_overlap(&block->boxes[node], &walk->box)) {
            node = skip_subtree(node);
        } else if (node < count) {
            node *= 2;
        } else {
            *part = (uint32_t)block->order[node - count];
            walk->next = skip_subtree(node);
            return true;
        }
    }
    walk->next = 0;
    return false;
}
