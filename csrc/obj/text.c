#include "obj/text.h"

#include "base/compiler.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_OBJ_QUOTE = 24, END_OF_DOS_FILE = 0x1A };

/* A C string's, and padding to a word. A longer run is what a crash leaves in place of the rest of a file. */
enum { MOST_FINAL_ZEROS = 4 };

bool stc_obj_fail(StcObjError *error, uint32_t line, const char *cause) {
    error->line = line;
    snprintf(error->cause, sizeof error->cause, "%s", cause);
    return false;
}

bool stc_obj_fail_at_word(StcObjError *error, uint32_t line, StcObjWord word, const char *rest) {
    char quote[4 * LONGEST_OBJ_QUOTE + 1] = "";
    size_t used = 0;
    const char *at = word.start;
    for (; at < word.end && at - word.start < LONGEST_OBJ_QUOTE; at++) {
        unsigned byte = (unsigned char)*at;
        used += (size_t)snprintf(quote + used, sizeof quote - used, byte < 0x7F ? "%c" : "\\x%02X", byte);
    }
    error->line = line;
    snprintf(error->cause, sizeof error->cause, "'%s%s' %s", quote, at < word.end ? "..." : "", rest);
    return false;
}

bool stc_obj_fail_for_memory(StcObjError *error) {
    error->out_of_memory = true;
    return false;
}

static bool starts_with(const StcObjText *text, const char *prefix, size_t length) {
    return (size_t)(text->end - text->at) >= length && memcmp(text->at, prefix, length) == 0;
}

static bool is_line_end(char c) { return c == '\n' || c == '\r'; }

static void pass_line_end(StcObjText *text) {
    if (text->at == text->end) return;
    text->at += starts_with(text, "\r\n", 2) ? 2 : 1;
    text->line++;
}

uint32_t stc_write_utf8(uint32_t code, char *out) {
    static const uint32_t lead[] = {0, 0xC0, 0xE0, 0xF0};
    uint32_t more = (uint32_t)((code >= 0x80) + (code >= 0x800) + (code >= 0x10000));
    out[0] = (char)(lead[more] | code >> 6 * more);
    for (uint32_t i = 1; i <= more; i++) out[i] = (char)(0x80 | (code >> 6 * (more - i) & 0x3F));
    return 1 + more;
}

bool stc_join_surrogates(uint32_t *code, uint32_t next) {
    if ((*code & 0xFC00) != 0xD800 || (next & 0xFC00) != 0xDC00) return false;
    *code = 0x10000 + ((*code & 0x3FF) << 10 | (next & 0x3FF));
    return true;
}

static uint32_t utf16_unit(const char *at, bool big_endian) {
    return (uint32_t)(unsigned char)at[!big_endian] << 8 | (unsigned char)at[big_endian];
}

static bool convert_utf16(StcAllocator *allocator, StcObjText *text, bool big_endian, StcObjError *error) {
    if ((text->end - text->at) % 2) return stc_obj_fail(error, 1, "not a text file, or UTF-16 that was cut short");
    for (const char *at = text->at; at < text->end; at += 2) {
        uint32_t code = utf16_unit(at, big_endian);
        uint32_t next = text->end - at >= 4 ? utf16_unit(at + 2, big_endian) : 0;
        if (stc_join_surrogates(&code, next)) at += 2;
        if (!stc_array_make_room(allocator, &text->converted, 4)) return stc_obj_fail_for_memory(error);
        text->converted.count += stc_write_utf8(code, text->converted.items + text->converted.count);
    }
    text->at = text->converted.items;
    text->end = text->at + text->converted.count;
    return true;
}

static bool check_is_text(StcObjText text, StcObjError *error) {
    while (text.at < text.end) {
        unsigned char byte = (unsigned char)*text.at;
        if (byte >= ' ' || byte == '\t' || byte == '\v' || byte == '\f') {
            text.at++;
        } else if (is_line_end(*text.at)) {
            pass_line_end(&text);
        } else {
            char cause[80];
            snprintf(cause, sizeof cause, "not a text file: it holds binary data (the byte 0x%02X)", byte);
            return stc_obj_fail(error, text.line, cause);
        }
    }
    return true;
}

bool stc_obj_open_text(StcAllocator *allocator, StcObjText *text, const char *bytes, size_t length,
                       StcObjError *error) {
    *text = (StcObjText){.at = bytes, .end = bytes + length, .line = 1};
    if (starts_with(text, "\xFF\xFE\0\0", 4) || starts_with(text, "\0\0\xFE\xFF", 4))
        return stc_obj_fail(error, 1, "the text is UTF-32; save it as UTF-8");

    /* With no byte order mark, UTF-16 shows in the zero halves of its first two characters. */
    bool little = starts_with(text, "\xFF\xFE", 2) || (length >= 4 && bytes[0] && !bytes[1] && bytes[2] && !bytes[3]);
    bool big = starts_with(text, "\xFE\xFF", 2) || (length >= 4 && !bytes[0] && bytes[1] && !bytes[2] && bytes[3]);
    if ((little || big) && !convert_utf16(allocator, text, big, error)) return false;

    while (starts_with(text, "\xEF\xBB\xBF", 3)) text->at += 3;
    for (int i = 0; i < MOST_FINAL_ZEROS && text->at < text->end && text->end[-1] == 0; i++) text->end--;
    if (text->at < text->end && text->end[-1] == END_OF_DOS_FILE) text->end--;
    return check_is_text(*text, error);
}

/* The length of the blank at `at`, or 0. Text copied from a web page has no-break spaces. */
static int blank_length(const char *at, const char *end) {
    if ((unsigned char)*at <= ' ') return !is_line_end(*at);
    return *at == '\xC2' && end - at >= 2 && at[1] == '\xA0' ? 2 : 0;
}

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && blank_length(at, end)) at += blank_length(at, end);
    return at;
}

static bool continues_line(const char *at, const char *end) {
    if (*at != '\\') return false;
    at = skip_blanks(at + 1, end);
    return at == end || is_line_end(*at);
}

static bool starts_statement(const char *at, const char *end) {
    static const char *const keywords[] = {"v", "vt", "vn", "f", "fo", "o", "g", "s", "usemtl", "mtllib"};
    for (size_t i = 0; i < STC_COUNT_OF(keywords); i++) {
        size_t length = strlen(keywords[i]);
        if ((size_t)(end - at) > length && memcmp(at, keywords[i], length) == 0 && blank_length(at + length, end))
            return true;
    }
    return false;
}

/* A backslash tight against a word may belong to it: as the second byte of a character in Shift-JIS, Big5 or GBK, or as
 * the end of a Windows path. */
static bool continues_after_word(const char *at, const char *end) {
    if (!continues_line(at, end) || (unsigned char)at[-1] >= 0x80) return false;
    StcObjText next = {.at = skip_blanks(at + 1, end), .end = end};
    pass_line_end(&next);
    return !starts_statement(skip_blanks(next.at, end), end);
}

/* Which words that begin with # are no comment. */
typedef enum { HASH_NEVER, HASH_AND_DIGIT, HASH_AND_ANY } HashWords;

static bool starts_comment(const char *at, const char *end, HashWords hash_words) {
    if (*at != '#') return false;
    if (hash_words == HASH_NEVER || end - at < 2) return true;
    return hash_words == HASH_AND_ANY ? (unsigned char)at[1] <= ' ' : at[1] < '0' || at[1] > '9';
}

static bool next_word(StcObjText *text, StcObjWord *word, HashWords hash_words) {
    const char *end = text->end;
    for (;;) {
        text->at = skip_blanks(text->at, end);
        if (text->at == end || is_line_end(*text->at) || starts_comment(text->at, end, hash_words)) return false;
        if (!continues_line(text->at, end)) break;
        text->at = skip_blanks(text->at + 1, end);
        pass_line_end(text);
    }
    const char *at = text->at + 1;
    while (at < end && !is_line_end(*at) && !blank_length(at, end) && !continues_after_word(at, end)) at++;
    *word = (StcObjWord){text->at, at};
    text->at = at;
    return true;
}

bool stc_obj_next_word(StcObjText *text, StcObjWord *word) { return next_word(text, word, HASH_NEVER); }
bool stc_obj_next_word_of_name(StcObjText *text, StcObjWord *word) { return next_word(text, word, HASH_AND_DIGIT); }
bool stc_obj_first_word_of_material(StcObjText *text, StcObjWord *word) { return next_word(text, word, HASH_AND_ANY); }

/* A comment does not continue: one that ends in a Windows path would swallow the next vertex. */
void stc_obj_next_statement(StcObjText *text) {
    StcObjWord unused;
    while (stc_obj_next_word(text, &unused)) continue;
    while (text->at < text->end && !is_line_end(*text->at)) text->at++;
    pass_line_end(text);
}
