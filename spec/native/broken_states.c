/* Shows that the validation finds what it is there to find: each case breaks a sound world in one way. */
#include "world/changes.h"
#include "world/check.h"
#include "world/direct.h"
#include "world/family.h"
#include "world/history.h"
#include "world/kinds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BALLS = 4 };

typedef struct {
    StcWorld world;
    StcBody balls[BALLS]; /* the first three touch in a row */
    StcBodyExtra extras[BALLS];
    StcState state;
} Scene;

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    (void)context;
    (void)old_size;
    if (new_size > 0) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void set_up(Scene *scene) {
    static const StcShape ball = {.type = STC_SPHERE, .sphere.radius = 1};
    StcWorld *world = &scene->world;
    stc_world_init(world, (StcAllocator){.resize = resize});
    uint32_t kind = stc_plain_kind(&world->rules, stc_new_name(&world->allocator, &world->rules, false));
    uint32_t any = stc_require_selector(&world->allocator, &world->rules, (StcIdSpan){0});
    if (!stc_rules_make_room(&world->allocator, &world->rules, 1)) abort();
    stc_rules_set_callback(&world->rules, any, any, STC_ENTER);
    if (!stc_world_make_room(world, BALLS + 1)) abort();
    for (int i = 0; i < BALLS; i++) {
        stc_body_init(&scene->balls[i]);
        stc_body_add_shape(&scene->balls[i], &ball, NULL);
        stc_body_set_position(&scene->balls[i], i < 3 ? 1.5f * (float)i : 50, 0, 0);
        stc_world_add(world, &scene->balls[i], kind);
    }
    stc_world_detect(world, &(StcHooks){0});
    for (StcEvent event; stc_world_next_event(world, &event) == STC_EVENT;) {
    }
}

static void steal_slot(Scene *scene) { scene->balls[0].slot = scene->balls[1].slot; }
static void lose_free_slot(Scene *scene) { scene->world.lasting.free_slot = STC_NONE; }
static void miscount_entries(Scene *scene) { stc_slot(&scene->world, scene->balls[3].slot)->entered++; }
static void break_unlisted(Scene *scene) { stc_slot(&scene->world, scene->balls[0].slot)->marks |= STC_SLOT_BROKEN; }
static void change_unmarked(Scene *scene) { scene->balls[2].flags |= STC_BODY_RESHAPED; }
static void move_past_setter(Scene *scene) { scene->balls[3].transform.position.y = 9; }
static void outgrow_box(Scene *scene) { scene->balls[3].only.world.sphere.radius = 2; }
static void drop_box(Scene *scene) { stc_broad_remove(&scene->world.derived.broad, scene->balls[1].slot); }
static void miscount_boxes(Scene *scene) { scene->world.derived.broad.population++; }
static void miscount_kind(Scene *scene) { scene->world.rules.kinds.items[0].population--; }
static void orphan_callback(Scene *scene) { scene->world.rules.rules.items[0].first_callback = STC_NONE; }
static void uncross(Scene *scene) { scene->world.derived.broad.crossings.count = 0; }

static void swap_pairs(Scene *scene) {
    STC_SWAP(StcPair, scene->world.lasting.pairs.items[0], scene->world.lasting.pairs.items[1]);
}

static void hide_parent_alone(Scene *scene) {
    for (int i = 0; i < 2; i++) stc_body_take_extra(&scene->balls[i], &scene->extras[i]);
    stc_body_attach(&scene->balls[0], &scene->balls[1]);
    scene->balls[1].flags |= STC_BODY_DISABLED;
}

static void save_without_looking(Scene *scene) {
    if (!stc_state_open(&scene->world, &scene->state)) abort();
    for (StcIds *dirty = &scene->world.history->dirty; dirty->count > 0;) {
        scene->world.history->base.items[dirty->items[--dirty->count]].is_dirty = false;
    }
}

static void lose_exit(Scene *scene) { scene->world.lasting.pairs.items[0].flags &= ~(unsigned)STC_PAIR_TOUCHING; }

static const struct {
    void (*damage)(Scene *);
    const char *fault;
} cases[] = {
    {steal_slot, "denies its slot"},
    {lose_free_slot, "free slots"},
    {miscount_entries, "entered pairs"},
    {break_unlisted, "broken list"},
    {change_unmarked, "not stale"},
    {move_past_setter, "left its shape"},
    {outgrow_box, "does not hold"},
    {drop_box, "box is missing"},
    {miscount_boxes, "population"},
    {miscount_kind, "miscounts its bodies"},
    {orphan_callback, "no rule's list"},
    {hide_parent_alone, "hidden"},
    {uncross, "not crossed"},
    {swap_pairs, "out of order"},
    {save_without_looking, "escaped"},
    {lose_exit, "exits"},
};

int main(void) {
    static Scene scenes[STC_COUNT_OF(cases)]; /* never freed: they are broken */
    size_t caught = 0;
    for (size_t i = 0; i < STC_COUNT_OF(cases); i++) {
        set_up(&scenes[i]);
        bool was_sound = !stc_world_find_fault_after_detection(&scenes[i].world);
        cases[i].damage(&scenes[i]);
        const char *fault = stc_world_find_fault_after_detection(&scenes[i].world);
        if (was_sound && fault && strstr(fault, cases[i].fault)) {
            caught++;
        } else {
            printf("expected the fault '%s', got '%s'\n", cases[i].fault, fault ? fault : "none");
        }
    }
    printf("%zu of %zu broken states caught\n", caught, STC_COUNT_OF(cases));
    return caught != STC_COUNT_OF(cases);
}
