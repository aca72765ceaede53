#include "world/validate.h"

#ifdef STC_VALIDATE

#include "world/history.h"
#include "world/kinds.h"
#include "world/pairings.h"
#include "world/paths.h"
#include "world/refresh.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SLOTS_IN_SMALL_WORLD = 300 };

#define REQUIRE(condition, fault)                                                                                      \
    if (!(condition)) return fault

/* Two bags of numbers that give the same sum are the same bag, so lists can be compared with no memory to work in. */
static uint64_t print_of(uint64_t number) { return stc_hash(number + 1); }

static uint64_t print_of_list(const StcIds *ids) {
    uint64_t print = 0;
    for (uint32_t i = 0; i < ids->count; i++) print += print_of(ids->items[i]);
    return print;
}

/* The length of a list of slots that are linked by `next`; more than there are slots if it loops or strays. */
static uint32_t follow_slots(const StcWorld *world, uint32_t slot, uint64_t *print) {
    uint32_t length = 0, count = world->lasting.slots.count;
    for (; slot != STC_NONE && length <= count; slot = stc_slot(world, slot)->next, length++) {
        if (slot >= count) return count + 1;
        *print += print_of(slot);
    }
    return length;
}

static const char *find_slot_fault(const StcWorld *world) {
    const StcLasting *lasting = &world->lasting;
    uint64_t unused = 0, listed = 0, entries = 0;
    uint32_t bodies = 0;
    for (uint32_t i = 0; i < lasting->slots.count; i++) {
        const StcSlot *slot = stc_slot(world, i);
        REQUIRE(!slot->body || (slot->body->world == world && slot->body->slot == i), "a body denies its slot");
        bodies += slot->body != NULL;
        unused += !slot->body && slot->entered == 0 ? print_of(i) : 0;
        entries += slot->entered * print_of(i);
    }
    REQUIRE(bodies == lasting->body_count, "the count of bodies is wrong");
    REQUIRE(follow_slots(world, lasting->free_slot, &listed) == lasting->free_slots,
            "the count of free slots is wrong");
    follow_slots(world, lasting->released_slot, &listed);
    REQUIRE(listed == unused, "the free and released slots are not the unused ones");
    for (uint32_t i = 0; i < lasting->pairs.count; i++) {
        const StcPair *pair = &lasting->pairs.items[i];
        entries -= pair->flags & STC_PAIR_ENTERED ? print_of(pair->a) + print_of(pair->b) : 0;
    }
    REQUIRE(entries == 0, "a slot miscounts its entered pairs");
    REQUIRE(stc_minu(world->derived.stale.capacity, world->derived.broken.capacity) >= lasting->slots.count,
            "a list of marks has no room for every slot");
    return NULL;
}

static const char *find_mark_fault(const StcWorld *world) {
    uint64_t stale = 0, broken = 0, travelled = 0;
    for (uint32_t i = 0; i < world->lasting.slots.count; i++) {
        const StcSlot *slot = stc_slot(world, i);
        stale += (slot->body ? slot->body->flags & STC_BODY_STALE : slot->marks & STC_SLOT_STALE) ? print_of(i) : 0;
        broken += slot->marks & STC_SLOT_BROKEN ? print_of(i) : 0;
        travelled += slot->marks & STC_SLOT_TRAVELLED ? print_of(i) : 0;
        REQUIRE(!(slot->marks & STC_SLOT_LONG_PATH) || (slot->marks & STC_SLOT_TRAVELLED),
                "a long path is untravelled");
    }
    REQUIRE(stale == print_of_list(&world->derived.stale), "the stale list disagrees with the marks");
    REQUIRE(broken == print_of_list(&world->derived.broken), "the broken list disagrees with the marks");
    REQUIRE(travelled == print_of_list(&world->derived.travellers), "the travellers disagree with the marks");
    REQUIRE(world->scratch.long_paths.population + world->scratch.vacated.population == 0, "a path is left over");
    return NULL;
}

static const char *find_flag_fault(const StcWorld *world, const StcBody *body) {
    unsigned flags = body->flags;
    bool takes_part = !(flags & STC_BODY_DISABLED) && body->part_count > 0;
    REQUIRE(!takes_part || !(flags & (STC_BODY_MOVED | STC_BODY_RESHAPED)) || (flags & STC_BODY_STALE),
            "a changed body is not stale");
    REQUIRE(stc_has_block(body) || (body->part_count <= 1 && !(flags & STC_BODY_SCRIPTED)), "a body lacks its block");
    REQUIRE(!(flags & (STC_BODY_SCRIPTED | STC_BODY_CONTINUOUS) & ~world->derived.body_flags),
            "the world does not know a body's flags");
    if (!(flags & STC_BODY_DIRECT)) return NULL;
    REQUIRE(stc_may_be_direct(body) && !(flags & STC_BODY_STALE), "a direct body is stale or unusual");
    REQUIRE(glms_vec3_eqv(body->only.world.anchor, body->transform.position), "a direct body has left its shape");
    return NULL;
}

static const char *find_box_fault(const StcWorld *world, uint32_t index) {
    const StcSlot *slot = stc_slot(world, index);
    const StcBody *body = slot->body;
    StcBox box;
    uint32_t group = 0;
    bool has_box = stc_broad_get_box(&world->derived.broad, index, &box, &group);
    if (!body || (body->flags & STC_BODY_DISABLED)) return has_box ? "a removed or disabled body has a box" : NULL;
    REQUIRE(!has_box || group == stc_group_of(world, slot), "a box is in the wrong group");
    if (body->flags & STC_BODY_STALE) return NULL;
    REQUIRE(has_box == (body->part_count > 0), "a body's box is missing or left over");
    StcBox bounds = stc_body_bounds(body);
    REQUIRE(!has_box || stc_box_holds(&box, &bounds), "a box does not hold its body");
    REQUIRE(slot->plain_shape == (stc_is_plain(body) ? body->only.world.type : 0), "a slot has the wrong plain shape");
    if (stc_root_of(body)->world != world) return NULL; /* its family is leaving, root first */
    REQUIRE(!has_box || !stc_has_path(body) || (slot->marks & STC_SLOT_TRAVELLED), "a path has no traveller");
    return NULL;
}

static const char *find_family_fault(const StcBody *body) {
    REQUIRE(!(body->flags & STC_BODY_PARENT) == !(body->extra && body->extra->kin.first_child),
            "a parent has no children");
    const StcBody *parent = stc_parent_of(body);
    if (!parent) return NULL;
    const StcKin *kin = &body->extra->kin, *above = &parent->extra->kin;
    REQUIRE((kin->previous ? kin->previous->extra->kin.next : above->first_child) == body &&
                (kin->next ? kin->next->extra->kin.previous : above->last_child) == body,
            "a parent's list of children is linked wrongly");
    REQUIRE(kin->root == stc_root_of(parent), "a child has the wrong root");
    REQUIRE(!(body->flags & STC_BODY_DISABLED) == !(kin->switched_off || (parent->flags & STC_BODY_DISABLED)),
            "a child is hidden or shown wrongly");
    REQUIRE(!(parent->flags & ~body->flags & STC_BODY_IGNORES), "a child does not know that its parent ignores others");
    return NULL;
}

static const char *find_body_fault(const StcWorld *world) {
    const char *fault = NULL;
    for (uint32_t i = 0; i < world->lasting.slots.count && !fault; i++) {
        if (stc_slot(world, i)->body) fault = find_flag_fault(world, stc_slot(world, i)->body);
        if (!fault && stc_slot(world, i)->body) fault = find_family_fault(stc_slot(world, i)->body);
        if (!fault) fault = find_box_fault(world, i);
    }
    return fault ? fault : stc_broad_find_fault(&world->derived.broad);
}

static const char *find_kind_fault(const StcWorld *world) {
    const StcRuleTable *table = &world->rules;
    uint32_t bodies = 0;
    for (uint32_t id = 0; id < table->kinds.count; id++) {
        if (!stc_list_exists(&table->kind_lists, id)) continue;
        const StcKind *kind = &table->kinds.items[id];
        REQUIRE(follow_slots(world, kind->first_slot, &(uint64_t){0}) == kind->population,
                "a kind miscounts its bodies");
        for (uint32_t i = kind->first_slot, previous = STC_NONE; i != STC_NONE; i = stc_slot(world, i)->next) {
            const StcSlot *slot = stc_slot(world, i);
            REQUIRE(slot->body && slot->kind == id && slot->previous == previous, "a kind's list is linked wrongly");
            previous = i;
        }
        bodies += kind->population;
        StcIdSpan names = stc_names_of_kind(table, id);
        for (uint32_t i = 0; i < names.count; i++) {
            const StcName *name = &table->names.items[names.items[i]];
            REQUIRE(name->exists && name->is_tag == (i > 0) && (i < 2 || names.items[i - 1] < names.items[i]),
                    "a kind is not a type and its tags");
        }
    }
    REQUIRE(bodies == world->lasting.body_count, "a body is in no kind's list");
    return NULL;
}

static const char *find_rule_fault(const StcWorld *world) {
    const StcRuleTable *table = &world->rules;
    uint64_t callbacks = 0;
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const StcRule *rule = &table->rules.items[i];
        if (!stc_rule_exists(rule)) continue;
        REQUIRE(stc_rules_find(table, rule->low, rule->high) == i && stc_list_exists(&table->selectors, rule->low) &&
                    stc_list_exists(&table->selectors, rule->high),
                "a rule cannot be found");
        for (uint32_t id = rule->first_callback; id != STC_NONE; id = table->callbacks.items[id].next) {
            const StcCallback *callback = &table->callbacks.items[id];
            REQUIRE(callback->rule == i &&
                        (callback->of_listener || (callback->shelf == 0) == (rule->own[callback->kind] == id)),
                    "a callback denies its rule");
            callbacks += print_of(id);
        }
    }
    for (uint32_t id = 0; id < table->callbacks.count; id++)
        callbacks -= table->callbacks.items[id].rule != STC_NONE ? print_of(id) : 0;
    REQUIRE(callbacks == 0, "a callback is in no rule's list");
    return NULL;
}

static const char *find_live_pair_fault(const StcWorld *world, const StcPair *pair) {
    const StcSlot *a = stc_slot(world, pair->a), *b = stc_slot(world, pair->b);
    REQUIRE(a->body && b->body, "an unbroken pair lacks a body");
    REQUIRE(a->order < b->order && pair->key == stc_pair_key(a->order, b->order), "a pair has the wrong key");
    const uint32_t *kinds = stc_kinds_of_pairing(&world->rules, pair->pairing);
    REQUIRE(world->lasting.retagged || (kinds[0] == a->kind && kinds[1] == b->kind), "a pair has the wrong kinds");
    return NULL;
}

static const char *find_pair_fault(const StcWorld *world) {
    const StcLasting *lasting = &world->lasting;
    for (uint32_t i = 0; i < lasting->pairs.count; i++) {
        const StcPair *pair = &lasting->pairs.items[i];
        unsigned flags = pair->flags, impact = flags >> STC_PAIR_IMPACT_SHIFT;
        REQUIRE(i == 0 || pair[-1].key < pair->key || (pair[-1].key == pair->key && (pair[-1].flags & STC_PAIR_BROKEN)),
                "the pairs are out of order");
        REQUIRE(!(flags & STC_PAIR_JUST_ENTERED) || (flags & STC_PAIR_ENTERED), "a pair has just entered, but has not");
        REQUIRE(!(flags & STC_PAIR_ON_PATH) || (flags & STC_PAIR_IMPACT), "a pair on a path has no impact");
        REQUIRE(!(flags & STC_PAIR_IMPACT) ||
                    (impact < lasting->impacts.count && lasting->impacts.items[impact].pair == i),
                "an impact denies its pair");
        REQUIRE(!(flags & STC_PAIR_IMPACT) || (impact < lasting->path_impacts) == ((flags & STC_PAIR_ON_PATH) != 0),
                "the impacts of paths do not come first");
        if (!(flags & (STC_PAIR_TOUCHING | STC_PAIR_ENTERED))) continue;
        REQUIRE(stc_list_exists(&world->rules.pairing_lists, pair->pairing), "a pair has lost its pairing");
        if (stc_pair_is_broken(world, pair)) continue;
        const char *fault = find_live_pair_fault(world, pair);
        if (fault) return fault;
    }
    REQUIRE(world->derived.meeting_of.count == lasting->meetings.count, "the meetings and their index disagree");
    for (uint32_t i = 0; i < lasting->meetings.count; i++) {
        const StcImpact *meeting = &lasting->meetings.items[i];
        REQUIRE(stc_map_get(&world->derived.meeting_of, stc_unordered_key(meeting->a, meeting->b)) == i,
                "a meeting cannot be found");
    }
    return NULL;
}

static const char *find_walker_fault(const StcWorld *world) {
    const StcLasting *lasting = &world->lasting;
    for (uint32_t i = 0; i < lasting->walkers.records.count; i++) {
        const StcWalker *walker = &lasting->walkers.records.items[i];
        REQUIRE(stc_table_find(&lasting->walkers, walker->slot) == walker && stc_slot(world, walker->slot)->body,
                "a walker cannot be found, or has left");
        for (uint32_t k = 1; k < walker->bends.count; k++) {
            REQUIRE(walker->bends.items[k - 1].way <= walker->bends.items[k].way, "a path goes back in time");
        }
    }
    for (uint32_t i = 0; i < lasting->runs.records.count; i++) {
        const StcRun *run = &lasting->runs.records.items[i];
        const StcBody *body = stc_slot(world, run->slot)->body;
        REQUIRE(stc_table_find(&lasting->runs, run->slot) == run && body &&
                    (body->flags & (STC_BODY_CONTINUOUS | STC_BODY_DISABLED)) == STC_BODY_CONTINUOUS,
                "a run is not that of a continuous body");
    }
    for (uint32_t i = 0; i < lasting->impacts.count; i++) {
        const StcImpact *impact = &lasting->impacts.items[i];
        REQUIRE((size_t)impact->met + impact->met_count <= lasting->met.count,
                "an impact names shapes that are not there");
    }
    return NULL;
}

static bool agrees_with_base(const StcSlot *slot, const StcSlotRecord *record) {
    const StcBody *body = slot->body;
    if (!body) return record->kind == STC_NONE && record->breaks == slot->breaks;
    return record->kind == slot->kind && record->make->body == body && record->order == slot->order &&
           record->breaks == slot->breaks && record->departure == body->departure &&
           record->make->shape_version == stc_body_shape_version(body) && record->make->parent == stc_parent_of(body) &&
           glms_vec3_eqv(record->transform.position, body->transform.position) &&
           stc_same_rotation(record->transform.orientation, body->transform.orientation) &&
           !((record->flags ^ body->flags) & (STC_BODY_DISABLED | STC_BODY_CONTINUOUS | STC_BODY_ADRIFT));
}

/* Right after a detection, which has gathered what changed. */
static const char *find_history_fault(const StcWorld *world) {
    const StcHistory *history = world->history;
    if (!history) return NULL;
    REQUIRE(history->newest && history->base.count >= world->lasting.slots.count,
            "a history has no state, or too small a base");
    uint64_t dirty = 0;
    for (uint32_t i = 0; i < history->base.count; i++) {
        const StcBase *base = &history->base.items[i];
        dirty += base->is_dirty ? print_of(i) : 0;
        REQUIRE(base->is_dirty || i >= world->lasting.slots.count ||
                    agrees_with_base(stc_slot(world, i), &base->record),
                "a change has escaped the saved states");
    }
    REQUIRE(dirty == print_of_list(&history->dirty), "the dirty list disagrees with the marks");
    return NULL;
}

const char *stc_world_find_fault(const StcWorld *world) {
    static const char *(*const finders[])(const StcWorld *) = {find_slot_fault,   find_mark_fault,      find_kind_fault,
                                                               find_rule_fault,   find_body_fault,      find_pair_fault,
                                                               find_walker_fault, stc_find_motion_fault};
    const char *fault = NULL;
    for (size_t i = 0; i < STC_COUNT_OF(finders) && !fault; i++) fault = finders[i](world);
    return fault;
}

/* The crossings are sorted. */
static bool are_crossed(const StcWorld *world, uint32_t group_a, uint32_t group_b) {
    const StcIdPair *crossings = world->derived.broad.crossings.items;
    uint64_t key = stc_unordered_key(group_a, group_b);
    uint32_t count = world->derived.broad.crossings.count;
    for (uint32_t half; (half = count / 2) > 0; count -= half) {
        crossings += stc_unordered_key(crossings[half].a, crossings[half].b) <= key ? half : 0;
    }
    return count > 0 && stc_unordered_key(crossings->a, crossings->b) == key;
}

static bool has_bodies_matching(const StcRuleTable *table, uint32_t kind, uint32_t selector) {
    return table->kinds.items[kind].population > 0 &&
           stc_selector_matches(stc_list_of(&table->selectors, selector), stc_names_of_kind(table, kind));
}

/* By trying every rule on every two kinds, where there are few. */
static const char *find_crossing_fault(const StcWorld *world) {
    enum { MOST_TRIALS = 20000 };
    const StcRuleTable *table = &world->rules;
    if ((double)table->kinds.count * table->kinds.count * table->rules.count > MOST_TRIALS) return NULL;
    for (uint32_t i = 0; i < table->rules.count; i++) {
        const StcRule *rule = &table->rules.items[i];
        for (uint32_t a = 0; stc_rule_exists(rule) && a < table->kinds.count; a++) {
            if (!has_bodies_matching(table, a, rule->low)) continue;
            for (uint32_t b = 0; b < table->kinds.count; b++) {
                REQUIRE(!has_bodies_matching(table, b, rule->high) ||
                            are_crossed(world, table->kinds.items[a].group, table->kinds.items[b].group),
                        "the groups of a rule are not crossed");
            }
        }
    }
    return NULL;
}

const char *stc_world_find_fault_after_detection(const StcWorld *world) {
    const char *fault = stc_world_find_fault(world);
    if (fault) return fault;
    const StcDerived *derived = &world->derived;
    REQUIRE(derived->stale.count + derived->broken.count + derived->travellers.count + world->lasting.meetings.count ==
                0,
            "the detection has left work undone");
    uint64_t exits = 0;
    for (uint32_t i = 0; i < world->lasting.pairs.count; i++) {
        unsigned flags = world->lasting.pairs.items[i].flags;
        bool has_parted = (flags & (STC_PAIR_ENTERED | STC_PAIR_TOUCHING)) == STC_PAIR_ENTERED;
        exits += has_parted || (flags & STC_PAIR_RETAGGED) ? print_of(i) : 0;
    }
    REQUIRE(exits == print_of_list(&world->scratch.exits), "the exits are not those of the pairs that have parted");
    for (uint32_t i = 0; i < world->lasting.slots.count; i++) {
        const StcBody *body = stc_slot(world, i)->body;
        REQUIRE(!body || stc_root_of(body)->world == world, "a family is in two worlds");
    }
    fault = find_history_fault(world);
    return fault ? fault : find_crossing_fault(world);
}

static void abort_on(const char *fault) {
    if (!fault) return;
    fprintf(stderr, "stc: broken invariant: %s\n", fault);
    abort();
}

void stc_validate(const StcWorld *world) {
    if (world && !world->scratch.is_restoring && world->lasting.slots.count <= MOST_SLOTS_IN_SMALL_WORLD)
        abort_on(stc_world_find_fault(world));
}

void stc_validate_detection(const StcWorld *world) { abort_on(stc_world_find_fault_after_detection(world)); }

#endif
