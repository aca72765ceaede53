/* OBJ text as statements, words and numbers. Nothing here depends on the locale. */
#pragma once

#include "obj/obj.h"

#define STC_TEXT_OF_WORD(word) #word
#define STC_TEXT_OF(macro) STC_TEXT_OF_WORD(macro)

typedef struct {
    const char *start, *end;
} StcObjWord;

typedef struct {
    const char *at, *end;
    uint32_t line;
    STC_ARRAY(char) converted; /* what `at` points into, if the file was UTF-16 */
} StcObjText;

/* Each fills in *error and returns false. The second puts the word, quoted, before `rest`. */
bool stc_obj_fail(StcObjError *error, uint32_t line, const char *cause);
bool stc_obj_fail_at_word(StcObjError *error, uint32_t line, StcObjWord word, const char *rest);
bool stc_obj_fail_for_memory(StcObjError *error);

/* Works out the encoding and refuses what is not text. Free `converted` afterwards, even on failure. */
bool stc_obj_open_text(StcAllocator *allocator, StcObjText *text, const char *bytes, size_t length, StcObjError *error);

/* False at the end of the statement, which may span continued lines. */
bool stc_obj_next_word(StcObjText *text, StcObjWord *word);

/* The same, but "#2" is a word and no comment: modellers number their objects so. */
bool stc_obj_next_word_of_name(StcObjText *text, StcObjWord *word);

/* For the first word of a material's name, which may be a colour such as "#ff8800". */
bool stc_obj_first_word_of_material(StcObjText *text, StcObjWord *word);

/* Skips what is left of the statement, its comment and its line end. */
void stc_obj_next_statement(StcObjText *text);

/* Whether the whole word is a decimal number. One too large for a double gives an infinity. */
bool stc_obj_read_number(StcObjWord word, double *number);

/* Writes 1 to 4 bytes, and returns how many. */
uint32_t stc_write_utf8(uint32_t code, char *out);

/* Whether two units of UTF-16 are one character, which is then *code. */
bool stc_join_surrogates(uint32_t *code, uint32_t next);

/* Reads a sign and digits from the front of the word, which it shortens. Saturates at 12 digits. */
bool stc_obj_take_integer(StcObjWord *word, int64_t *integer);
