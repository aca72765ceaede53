/* jsmn finds the tokens. It takes much that is not JSON, such as [1 2] or tru, so they are then held to the grammar. */
#include "gltf/json.h"

#include "base/array.h"
#include "obj/text.h"

#include <string.h>

#define JSMN_STATIC
#define JSMN_STRICT
#define JSMN_PARENT_LINKS
#include <jsmn.h>

enum { JSON_BATCH = 128 };

static const char json_too_deep[] = "is nested deeper than the limit of " STC_TEXT_OF(STC_JSON_MAX_DEPTH) " levels";
static const char json_too_long[] = "has more than the limit of " STC_TEXT_OF(STC_JSON_MAX_VALUES) " keys and values";

typedef struct {
    const char *text;
    uint32_t length, at;
    STC_ARRAY(jsmntok_t) tokens;
    StcJson *values;
    uint32_t taken;
    StcJsonError *error;
} JsonParser;

static bool refuse_json(JsonParser *parser, const char *cause) {
    *parser->error = (StcJsonError){cause, parser->at};
    return false;
}

/* jsmn links a value to its key, and that to its object. */
static bool has_too_many_links(const jsmntok_t *tokens, int token) {
    int links = 0;
    for (; token >= 0 && links <= 2 * STC_JSON_MAX_DEPTH; links++) token = tokens[token].parent;
    return token >= 0;
}

/* In batches, since each closing bracket costs jsmn as much as the nesting is deep. */
static bool find_json_tokens(StcAllocator *ledger, JsonParser *parser) {
    jsmn_parser jsmn;
    jsmn_init(&jsmn);
    int result = JSMN_ERROR_NOMEM;
    while (result == JSMN_ERROR_NOMEM) {
        if (!stc_array_make_room(ledger, &parser->tokens, JSON_BATCH)) return refuse_json(parser, NULL);
        result = jsmn_parse(&jsmn, parser->text, parser->length, parser->tokens.items, jsmn.toknext + JSON_BATCH);
        parser->tokens.count = jsmn.toknext;
        parser->at = jsmn.pos;
        if (has_too_many_links(parser->tokens.items, jsmn.toksuper)) return refuse_json(parser, json_too_deep);
        if (jsmn.toknext > STC_JSON_MAX_VALUES) return refuse_json(parser, json_too_long);
    }
    if (result == JSMN_ERROR_PART) return refuse_json(parser, "is cut short, or lacks a closing quote or bracket");
    return result >= 0 || refuse_json(parser, "has an unexpected character");
}

/* The next character that is not a space; 0 at the end. */
static char peek_json(JsonParser *parser) {
    while (parser->at < parser->length && stc_json_is_space(parser->text[parser->at])) parser->at++;
    return (char)(parser->at < parser->length ? parser->text[parser->at] : 0);
}

static bool take_json_mark(JsonParser *parser, char mark) {
    bool found = peek_json(parser) == mark;
    parser->at += found;
    return found;
}

/* Of the character of several bytes at `at`, or 0 if it is not UTF-8. The string's closing quote ends the search. */
static uint32_t utf8_length(const unsigned char *at) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*at < 0xC0 || *at >= 0xF8) return 0;
    uint32_t length = 2u + (*at >= 0xE0) + (*at >= 0xF0), code = *at & (0x7Fu >> length);
    for (uint32_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3Fu);
    }
    return code >= least[length] && code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF) ? length : 0;
}

static bool check_json_string(JsonParser *parser, const StcJson *string) {
    const unsigned char *bytes = (const unsigned char *)string->text;
    for (uint32_t i = 0, step = 0; i < string->length; i += step) {
        step = bytes[i] < 0x80 ? bytes[i] >= ' ' : utf8_length(bytes + i);
        if (step > 0) continue;
        parser->at += 1 + i;
        return refuse_json(parser, bytes[i] < ' ' ? "has a control character in a string" : "is not UTF-8");
    }
    parser->at += string->length + 2;
    return true;
}

static bool is_spelt(const StcJson *value, const char *word) {
    return value->length == strlen(word) && memcmp(value->text, word, value->length) == 0;
}

/* A digit after a leading zero is most likely a decimal point that was lost. */
static bool is_json_number(const StcJson *value) {
    const char *digits = value->text + (value->text[0] == '-');
    if (digits[0] == '0' && digits[1] >= '0' && digits[1] <= '9') return false;
    return stc_obj_read_number((StcObjWord){value->text, value->text + value->length}, &(double){0});
}

static bool check_json_word(JsonParser *parser, StcJson *value) {
    if (is_spelt(value, "null")) {
        value->kind = STC_JSON_NULL;
    } else if (is_spelt(value, "true") || is_spelt(value, "false")) {
        value->kind = STC_JSON_BOOLEAN;
    } else if (!is_json_number(value)) {
        return refuse_json(parser, "has a word that is not a number, true, false or null");
    }
    parser->at += value->length;
    return true;
}

static bool take_json_value(JsonParser *parser, uint32_t depth);

static bool take_json_contents(JsonParser *parser, StcJson *value, uint32_t depth) {
    if (depth > STC_JSON_MAX_DEPTH) return refuse_json(parser, json_too_deep);
    char closer = value->kind == STC_JSON_OBJECT ? '}' : ']';
    for (parser->at++; !take_json_mark(parser, closer); value->count++) {
        if (value->count > 0 && !take_json_mark(parser, ',')) return refuse_json(parser, "lacks a comma");
        if (value->kind == STC_JSON_OBJECT) {
            if (peek_json(parser) != '"') return refuse_json(parser, "lacks a key, or has a comma too many");
            if (!take_json_value(parser, depth)) return false;
            if (!take_json_mark(parser, ':')) return refuse_json(parser, "lacks a colon");
        }
        if (!take_json_value(parser, depth)) return false;
    }
    value->span = (uint32_t)(parser->values + parser->taken - value);
    return true;
}

static bool take_json_value(JsonParser *parser, uint32_t depth) {
    bool is_quoted = peek_json(parser) == '"';
    const jsmntok_t *token = parser->tokens.items + parser->taken;
    if (parser->taken == parser->tokens.count || (uint32_t)token->start != parser->at + is_quoted)
        return refuse_json(parser, "lacks a value, or has a comma too many");
    StcJson *value = &parser->values[parser->taken++];
    *value = (StcJson){parser->text + token->start, (uint32_t)(token->end - token->start), 0, 1, STC_JSON_NUMBER};
    if (token->type == JSMN_PRIMITIVE) return check_json_word(parser, value);
    value->kind = is_quoted ? STC_JSON_STRING : token->type == JSMN_ARRAY ? STC_JSON_ARRAY : STC_JSON_OBJECT;
    return is_quoted ? check_json_string(parser, value) : take_json_contents(parser, value, depth + 1);
}

static bool take_json_text(StcAllocator *ledger, JsonParser *parser) {
    parser->values = stc_allocate(ledger, parser->tokens.count, sizeof *parser->values);
    if (!parser->values) return refuse_json(parser, NULL);
    parser->at = 0;
    if (!take_json_value(parser, 0)) return false;
    (void)peek_json(parser);
    return parser->at == parser->length || refuse_json(parser, "goes on after its end");
}

const StcJson *stc_json_parse(StcAllocator *ledger, const char *text, uint32_t length, StcJsonError *error) {
    JsonParser parser = {.text = text, .length = length, .error = error};
    bool ok = find_json_tokens(ledger, &parser) && take_json_text(ledger, &parser);
    stc_array_free(ledger, &parser.tokens);
    return ok ? parser.values : NULL;
}
