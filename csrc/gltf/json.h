/* JSON text as a flat list of values, which point into it. */
#pragma once

#include "base/allocator.h"

#define STC_JSON_MAX_DEPTH 200
#define STC_JSON_MAX_VALUES 32000000

typedef enum {
    STC_JSON_NULL,
    STC_JSON_BOOLEAN,
    STC_JSON_NUMBER,
    STC_JSON_STRING,
    STC_JSON_ARRAY,
    STC_JSON_OBJECT
} StcJsonKind;

/* An array's items follow it in the list, and so do an object's keys and values in turn. */
typedef struct {
    const char *text; /* a string's is without its quotes, and still escaped */
    uint32_t length;
    uint32_t count; /* of items or members */
    uint32_t span;  /* how many entries of the list it takes, with all that is in it */
    StcJsonKind kind;
} StcJson;

typedef struct {
    const char *cause; /* NULL when out of memory */
    uint32_t offset;
} StcJsonError;

/* The object that `text` holds, or NULL. `length` is below 2^31. Nothing is freed, so give it a ledger. */
const StcJson *stc_json_parse(StcAllocator *ledger, const char *text, uint32_t length, StcJsonError *error);

static inline bool stc_json_is_space(char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
static inline const StcJson *stc_json_next(const StcJson *value) { return value + value->span; }
static inline bool stc_json_is_true(const StcJson *value) { return value->text[0] == 't'; }

/* The last member of that name. NULL if that is null or missing, or if `object` is NULL or no object. */
const StcJson *stc_json_member(const StcJson *object, const char *key);

/* Whether the value is a string that says `word`, which is at most 32 bytes of ASCII. */
bool stc_json_is(const StcJson *value, const char *word);

/* One too large for a double gives an infinity. */
double stc_json_number(const StcJson *number);

/* Writes a string as UTF-8, which takes no more than its `length`, and returns how much it took. */
uint32_t stc_json_unescape(const StcJson *string, char *out);

/* The value of a hexadecimal digit, or -1. */
int stc_hex_digit(char c);
