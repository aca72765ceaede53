/* Writing in a journal. replay/journal.lua reads it, and describes the entries.
 *
 * Its pages are flat Lua lists, filled by raw writes, which run no finalizer. They hold no body but a sketch of it, so
 * that one which is collected before the capture can still be shown. */
#pragma once

#include "binding/api/journal.h"

enum { STC_MOST_LOGGED_EVENTS = 100000, STC_MOST_LOGGED_QUERIES = 1000 };

typedef enum { STC_ENTRY_ENTER = 1, STC_ENTRY_EXIT, STC_ENTRY_NOTE, STC_ENTRY_LEAP, STC_ENTRY_QUERY } StcEntryKind;

enum {
    STC_JOURNAL_ENTRIES = 1,
    STC_JOURNAL_SKETCHES,
    STC_JOURNAL_SKETCHED, /* body -> the place of its sketch; weak keys */
    STC_JOURNAL_TRACKS,   /* body -> what the recorder knows it by; likewise */
    STC_JOURNAL_RESTARTS, /* body -> a number that changes whenever its path begins anew; likewise */
    STC_JOURNAL_VALUES = STC_JOURNAL_RESTARTS
};

/* A lone shape as it was asked about. The entries hold its payload at `place` until it can be made a shape again. */
typedef struct {
    StcShape shape;
    lua_Integer place;
} StcLoggedShape;

/* All since the last capture. */
typedef struct {
    lua_Integer entries, sketches; /* the lengths of the lists, without any entry that an error cut short */
    uint64_t events, notes, queries;
    uint32_t detections, shape_count;
    StcDvec shift; /* points are written as they were before it */
} StcJournalTally;

typedef struct {
    StcJournalTally tally;
    bool takes_queries;
    StcLoggedShape shapes[]; /* one for each query that it can take */
} StcJournal;

/* The end of a list. */
typedef struct {
    lua_State *L;
    StcJournal *journal;
    int journal_index, list;
    lua_Integer length;
} StcQuill;

/* Goes through the journals of the manager, with a quill at the end of each one's entries. What has been written counts
 * from the next step on. A manager that has none left ceases to be watched. */
StcQuill stc_open_journals(lua_State *L, StcManager *manager);
bool stc_next_journal(StcQuill *quill);

void stc_write_top(StcQuill *quill); /* pops */
void stc_write_number(StcQuill *quill, double number);
void stc_write_vec(StcQuill *quill, StcDvec v);
void stc_write_point(StcQuill *quill, StcDvec point);
void stc_write_pose(StcQuill *quill, StcDvec position, const StcTransform *transform);

/* Notes the bodies whose paths have begun anew since the last detection. */
void stc_write_restarts(const StcQuill *quill, const StcWorld *world);

/* Pops a body, and writes the place of its sketch. With `position`, it is drawn there, turned and scaled as it is now;
 * without, an earlier sketch stays as it is. */
void stc_write_body(StcQuill *quill, const StcDvec *position, bool is_at_impact);
