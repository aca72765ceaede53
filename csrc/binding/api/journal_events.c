/* Enters, exits and other leaps, for the journals. */
#include "binding/api/journal_pages.h"
#include "body/body_pairs.h"

static bool has_room_for_event(StcQuill *quill) { return quill->journal->tally.events++ < STC_MOST_LOGGED_EVENTS; }

static void log_exit(lua_State *L, StcManager *manager, const StcPair *pair) {
    for (StcQuill quill = stc_open_journals(L, manager); stc_next_journal(&quill);) {
        if (!has_room_for_event(&quill)) continue;
        stc_write_number(&quill, STC_ENTRY_EXIT);
        for (int side = 0; side < 2; side++) {
            stc_push_slot_body(L, 1, side ? pair->b : pair->a);
            stc_write_body(&quill, NULL, false);
        }
    }
}

static void write_entrant(StcQuill *quill, const StcWorld *world, uint32_t slot, const StcImpact *impact) {
    const StcBody *body = stc_slot(world, slot)->body;
    bool is_at_impact = impact && impact->cause == STC_ON_PATH && (body->flags & STC_BODY_CONTINUOUS);
    StcDvec position = stc_widen(body->transform.position);
    if (is_at_impact) position = stc_widen(impact->a == slot ? impact->at_a : impact->at_b);
    stc_push_slot_body(quill->L, 1, slot);
    stc_write_body(quill, &position, is_at_impact);
}

/* There is none for script-defined shapes, or if an earlier callback has parted the two. */
static bool find_point_of_contact(const StcWorld *world, const StcPair *pair, StcDvec *point) {
    StcBody *a = stc_slot(world, pair->a)->body, *b = stc_slot(world, pair->b)->body;
    stc_body_refresh(a);
    stc_body_refresh(b);
    StcContact contact;
    if (!stc_bodies_contact(a, b, &contact, &(StcPartPair){0})) return false;
    *point = contact.point;
    return true;
}

static void log_enter(lua_State *L, StcManager *manager, const StcPair *pair) {
    const StcWorld *world = &manager->world;
    const StcImpact *impact =
        pair->flags & STC_PAIR_IMPACT ? &world->lasting.impacts.items[pair->flags >> STC_PAIR_IMPACT_SHIFT] : NULL;
    for (StcQuill quill = stc_open_journals(L, manager); stc_next_journal(&quill);) {
        if (!has_room_for_event(&quill)) continue;
        StcDvec point = impact ? impact->point : stc_dvec(0, 0, 0);
        bool has_point = impact || find_point_of_contact(world, pair, &point);
        stc_write_number(&quill, STC_ENTRY_ENTER);
        write_entrant(&quill, world, pair->a, impact);
        write_entrant(&quill, world, pair->b, impact);
        stc_write_number(&quill, has_point);
        if (has_point) stc_write_point(&quill, point);
    }
}

/* The pair at a place in the round of the paths, or else in that of the other touching pairs; if it has just entered.
 */
static const StcPair *new_pair_at(const StcLasting *lasting, bool on_path, uint32_t place) {
    if (place >= (on_path ? lasting->path_impacts : lasting->pairs.count)) return NULL;
    const StcPair *pair = &lasting->pairs.items[on_path ? lasting->impacts.items[place].pair : place];
    bool is_in_round = on_path || !(pair->flags & STC_PAIR_ON_PATH);
    return is_in_round && (pair->flags & STC_PAIR_JUST_ENTERED) ? pair : NULL;
}

/* A cursor stays on a pair from its enter to its collision. */
static uint32_t first_unlogged(const StcLasting *lasting, bool on_path, uint32_t cursor) {
    return cursor + (new_pair_at(lasting, on_path, cursor) != NULL);
}

static void log_enters(lua_State *L, StcManager *manager, bool on_path, uint32_t first, uint32_t last) {
    for (uint32_t place = first; place <= last; place++) {
        const StcPair *pair = new_pair_at(&manager->world.lasting, on_path, place);
        if (pair) log_enter(L, manager, pair);
    }
}

/* What happened is read off how far the core's cursors have gone, so the core itself pays nothing for a log. */
StcEventOutcome stc_log_next_event(lua_State *L, StcManager *manager, StcEvent *event) {
    StcWorld *world = &manager->world;
    const StcScratch *scratch = &world->scratch;
    uint32_t exit = scratch->delivered.exit, impact = first_unlogged(&world->lasting, true, scratch->delivered.impact),
             other = first_unlogged(&world->lasting, false, scratch->delivered.pair);
    StcEventOutcome outcome = stc_world_next_event(world, event);
    for (; exit < scratch->delivered.exit; exit++) {
        const StcPair *pair = &world->lasting.pairs.items[scratch->exits.items[exit]];
        /* One whose tags have changed leaves only some of its rules. */
        if (!(pair->flags & STC_PAIR_ENTERED)) log_exit(L, manager, pair);
    }
    log_enters(L, manager, true, impact, scratch->delivered.impact);
    log_enters(L, manager, false, other, scratch->delivered.pair);
    return outcome;
}

void stc_log_detection(lua_State *L, StcManager *manager) {
    for (StcQuill quill = stc_open_journals(L, manager); stc_next_journal(&quill);) {
        stc_write_restarts(&quill, &manager->world);
        quill.journal->tally.detections++;
    }
}

void stc_log_leap(lua_State *L, StcManager *manager, StcDvec shift) {
    for (StcQuill quill = stc_open_journals(L, manager); stc_next_journal(&quill);) {
        StcJournalTally *tally = &quill.journal->tally;
        tally->shift = stc_add(tally->shift, shift);
        if (tally->notes++ >= STC_MOST_LOGGED_EVENTS) continue;
        stc_write_number(&quill, STC_ENTRY_LEAP);
        lua_pushvalue(L, STC_UP_NAME);
        stc_write_top(&quill);
    }
}
