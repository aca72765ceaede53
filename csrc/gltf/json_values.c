#include "gltf/json.h"

#include "obj/text.h"

#include <string.h>

enum { LONGEST_JSON_WORD = 32, UNICODE_ESCAPE_LENGTH = 6, REPLACEMENT_CHARACTER = 0xFFFD };

int stc_hex_digit(char c) {
    if (c >= '0' && c <= '9') return c - '0';
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'f' ? (c | 0x20) - 'a' + 10 : -1;
}

/* Of the \uXXXX at `at`, whose digits jsmn has checked. */
static uint32_t escaped_unit(const char *at) {
    uint32_t unit = 0;
    for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++) unit = unit << 4 | (uint32_t)stc_hex_digit(at[i]);
    return unit;
}

static uint32_t take_escaped_character(const char **at) {
    uint32_t code = escaped_unit(*at);
    *at += UNICODE_ESCAPE_LENGTH;
    if ((code & 0xF800) != 0xD800) return code;
    uint32_t next = (*at)[0] == '\\' && (*at)[1] == 'u' ? escaped_unit(*at) : 0;
    if (!stc_join_surrogates(&code, next)) return REPLACEMENT_CHARACTER;
    *at += UNICODE_ESCAPE_LENGTH;
    return code;
}

uint32_t stc_json_unescape(const StcJson *string, char *out) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    uint32_t length = 0;
    for (const char *at = string->text, *end = at + string->length; at < end;) {
        if (*at != '\\') {
            out[length++] = *at++;
        } else if (at[1] == 'u') {
            length += stc_write_utf8(take_escaped_character(&at), out + length);
        } else {
            out[length++] = meanings[strchr(letters, at[1]) - letters];
            at += 2;
        }
    }
    return length;
}

bool stc_json_is(const StcJson *value, const char *word) {
    char plain[LONGEST_JSON_WORD * UNICODE_ESCAPE_LENGTH];
    if (!value || value->kind != STC_JSON_STRING || value->length > sizeof plain) return false;
    if (value->text[0] != word[0] && value->text[0] != '\\') return false;
    uint32_t length = stc_json_unescape(value, plain);
    return length == strlen(word) && memcmp(plain, word, length) == 0;
}

const StcJson *stc_json_member(const StcJson *object, const char *key) {
    if (!object || object->kind != STC_JSON_OBJECT) return NULL;
    const StcJson *found = NULL;
    for (const StcJson *name = object + 1; name < stc_json_next(object); name = stc_json_next(name + 1)) {
        if (stc_json_is(name, key)) found = name + 1;
    }
    return found && found->kind != STC_JSON_NULL ? found : NULL;
}

double stc_json_number(const StcJson *number) {
    double value = 0;
    (void)stc_obj_read_number((StcObjWord){number->text, number->text + number->length}, &value);
    return value;
}
