/* The statements of an OBJ file. Faces are cut last, since one may name a vertex that comes after it. */
#include "obj/obj.h"

#include "base/compiler.h"
#include "obj/face.h"
#include "obj/text.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    uint32_t corner_count, line, group, material;
} Face;

typedef struct {
    StcAllocator *allocator;
    StcObj *obj;
    StcObjError *error;
    StcObjText text;
    StcIds corners;
    STC_ARRAY(Face) faces;
} Parser;

/* What has no bearing on the surface, but would not pass is_other_statement. */
static const char *const SKIPPED[] = {"vt", "vn", "s", "l", "p", "vp", "vc", "vw", "t", "mg", "sp", "curv2"};

static bool is(StcObjWord word, const char *text) {
    size_t length = strlen(text);
    return (size_t)(word.end - word.start) == length && memcmp(word.start, text, length) == 0;
}

static const char *find_in_word(StcObjWord word, char wanted) {
    return memchr(word.start, wanted, (size_t)(word.end - word.start));
}

static bool fail(Parser *parser, const char *cause) { return stc_obj_fail(parser->error, parser->text.line, cause); }

static bool fail_at(Parser *parser, StcObjWord word, const char *rest) {
    return stc_obj_fail_at_word(parser->error, parser->text.line, word, rest);
}

/* A comment may follow a number with no space. But "1.#INF" and "1.#QNAN" are how Windows prints what is no number. */
static bool next_numeric_word(Parser *parser, StcObjWord *word) {
    if (!stc_obj_next_word(&parser->text, word)) return false;
    const char *hash = find_in_word(*word, '#');
    if (hash && hash[-1] != '.') parser->text.at = word->end = hash;
    return true;
}

static bool read_vertex(Parser *parser) {
    StcDvec vertex = stc_dvec(0, 0, 0);
    uint32_t count = 0;
    for (StcObjWord word; next_numeric_word(parser, &word); count++) {
        double number = 0;
        if (!stc_obj_read_number(word, &number)) {
            const char *comma = "has a comma; numbers need a decimal point, and spaces between them";
            return fail_at(parser, word, find_in_word(word, ',') ? comma : "is not a finite number");
        }
        if (fabs(number) > FLT_MAX) return fail_at(parser, word, "is too large a number");
        if (count < 3) vertex.raw[count] = number;
    }
    if (count < 3 || count == 5 || count > 7) {
        char cause[128];
        snprintf(cause, sizeof cause, "a vertex needs 3 numbers (4 with a weight, 6 or 7 with a colour), got %u",
                 count);
        return fail(parser, cause);
    }
    return stc_array_push(parser->allocator, &parser->obj->vertices, vertex) || stc_obj_fail_for_memory(parser->error);
}

/* v, v/vt, v//vn or v/vt/vn */
static bool read_corner(StcObjWord word, int64_t *index) {
    if (!stc_obj_take_integer(&word, index)) return false;
    for (int slashes = 0; word.start < word.end; slashes++) {
        if (slashes == 2 || *word.start++ != '/') return false;
        int64_t unused = 0;
        if (word.start < word.end && *word.start != '/' && !stc_obj_take_integer(&word, &unused)) return false;
    }
    return true;
}

static bool read_face(Parser *parser) {
    Face face = {0, parser->text.line, parser->obj->groups.count - 1, parser->obj->materials.count - 1};
    for (StcObjWord word; next_numeric_word(parser, &word); face.corner_count++) {
        int64_t index = 0;
        if (!read_corner(word, &index)) return fail_at(parser, word, "is not an index (v, v/vt, v//vn or v/vt/vn)");
        if (index == 0) return fail_at(parser, word, "is an index out of range: vertices count from 1");
        index += index < 0 ? (int64_t)parser->obj->vertices.count : -1;
        if (index < 0) return fail_at(parser, word, "is an index out of range: it counts back past the first vertex");
        if (index >= INT32_MAX) return fail_at(parser, word, "is an index out of range");
        if (!stc_array_push(parser->allocator, &parser->corners, (uint32_t)index))
            return stc_obj_fail_for_memory(parser->error);
    }
    if (face.corner_count == 2) { /* a loose edge, as some exporters write it */
        parser->corners.count -= 2;
        return true;
    }
    if (face.corner_count < 3) return fail(parser, "a face needs at least 3 corners");
    if (parser->corners.count - 2 * (parser->faces.count + 1) > STC_OBJ_MAX_TRIANGLES)
        return fail(parser, "the model has more than the limit of " STC_TEXT_OF(STC_OBJ_MAX_TRIANGLES) " triangles");
    return stc_array_push(parser->allocator, &parser->faces, face) || stc_obj_fail_for_memory(parser->error);
}

static void drop_group_without_faces(Parser *parser) {
    StcObj *obj = parser->obj;
    if (obj->groups.count == 0) return;
    if (parser->faces.count > 0 && parser->faces.items[parser->faces.count - 1].group == obj->groups.count - 1) return;
    obj->names.count = obj->groups.items[--obj->groups.count].name_start;
}

static const char unnamed_group[] = "default";
#define UNNAMED_GROUP ((StcObjWord){unnamed_group, unnamed_group + sizeof unnamed_group - 1})

/* Appends `word`, and if `has_more` the words that follow. */
static bool append_name(Parser *parser, StcObjNames *names, StcObjWord word, bool has_more) {
    uint32_t start = names->count;
    do {
        if (!stc_array_make_room(parser->allocator, names, (size_t)(word.end - word.start) + 1))
            return stc_obj_fail_for_memory(parser->error);
        if (names->count > start) stc_array_put(names, ' ');
        while (word.start < word.end) stc_array_put(names, *word.start++);
    } while (has_more && stc_obj_next_word_of_name(&parser->text, &word));
    return true;
}

static bool begin_group(Parser *parser, StcObjWord word, bool named) {
    StcObj *obj = parser->obj;
    drop_group_without_faces(parser);
    uint32_t start = obj->names.count;
    if (!append_name(parser, &obj->names, word, named)) return false;
    StcObjGroup group = {start, obj->names.count - start, 0, 0};
    return stc_array_push(parser->allocator, &obj->groups, group) || stc_obj_fail_for_memory(parser->error);
}

/* Its name is what was appended since `start`. */
static bool begin_obj_material(Parser *parser, uint32_t start) {
    StcObj *obj = parser->obj;
    StcObjMaterial material = {start, obj->material_names.count - start, 0};
    return stc_array_push(parser->allocator, &obj->materials, material) || stc_obj_fail_for_memory(parser->error);
}

static bool read_usemtl(Parser *parser) {
    uint32_t start = parser->obj->material_names.count;
    StcObjWord word;
    bool named = stc_obj_first_word_of_material(&parser->text, &word);
    return (!named || append_name(parser, &parser->obj->material_names, word, true)) &&
           begin_obj_material(parser, start);
}

static bool read_group(Parser *parser) {
    StcObjWord word;
    bool named = stc_obj_next_word_of_name(&parser->text, &word);
    return begin_group(parser, named ? word : UNNAMED_GROUP, named);
}

static bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

/* Libraries, curves and what exporters make up. A short word, or one in v or f, may be a mistyped vertex or face. */
static bool is_other_statement(StcObjWord keyword) {
    if (keyword.end - keyword.start < 3 || strchr("vVfF", *keyword.start)) return false;
    while (keyword.start < keyword.end && is_letter(*keyword.start)) keyword.start++;
    return keyword.start == keyword.end;
}

static bool read_statement(Parser *parser, StcObjWord keyword) {
    if (is(keyword, "v")) return read_vertex(parser);
    if (is(keyword, "f") || is(keyword, "fo")) return read_face(parser);
    if (is(keyword, "o") || is(keyword, "g")) return read_group(parser);
    if (is(keyword, "usemtl")) return read_usemtl(parser);
    for (size_t i = 0; i < STC_COUNT_OF(SKIPPED); i++) {
        if (is(keyword, SKIPPED[i])) return true;
    }
    if (is(keyword, "surf")) return fail(parser, "a free-form surface cannot be read; export the model as polygons");
    if (is(keyword, "call") || is(keyword, "csh")) return fail_at(parser, keyword, "is not supported");
    return is_other_statement(keyword) || fail_at(parser, keyword, "is not an OBJ statement");
}

static bool read_statements(Parser *parser) {
    for (; parser->text.at < parser->text.end; stc_obj_next_statement(&parser->text)) {
        StcObjWord keyword;
        if (stc_obj_next_word(&parser->text, &keyword) && !read_statement(parser, keyword)) return false;
    }
    drop_group_without_faces(parser);
    return true;
}

static bool check_indices(Parser *parser, const StcFace *face, uint32_t line) {
    uint32_t count = parser->obj->vertices.count;
    for (uint32_t i = 0; i < face->count; i++) {
        if (face->corners[i] < count) continue;
        char cause[128];
        snprintf(cause, sizeof cause, "'%u' is an index out of range: the file has %u %s", face->corners[i] + 1, count,
                 count == 1 ? "vertex" : "vertices");
        return stc_obj_fail(parser->error, line, cause);
    }
    return true;
}

static bool cut_faces(Parser *parser) {
    StcObj *obj = parser->obj;
    const uint32_t *corners = parser->corners.items;
    for (uint32_t i = 0; i < parser->faces.count; i++) {
        Face read = parser->faces.items[i];
        StcFace face = {obj->vertices.items, corners, read.corner_count};
        corners += read.corner_count;
        if (!check_indices(parser, &face, read.line)) return false;

        uint32_t first = obj->indices.count;
        StcFaceResult result = stc_cut_face(parser->allocator, &face, &obj->indices);
        if (result == STC_FACE_OUT_OF_MEMORY) return stc_obj_fail_for_memory(parser->error);
        if (result == STC_FACE_CROSSES_ITSELF)
            return stc_obj_fail(parser->error, read.line, "the face's outline crosses itself; export it as triangles");

        StcObjGroup *group = &obj->groups.items[read.group];
        if (group->end == 0) group->first = first;
        group->end = obj->indices.count;
        obj->materials.items[read.material].triangle_count += (obj->indices.count - first) / 3;
    }
    return true;
}

bool stc_obj_parse(StcAllocator *allocator, const char *text, size_t length, StcObj *obj, StcObjError *error) {
    *obj = (StcObj){0};
    *error = (StcObjError){0};
    if (length > (size_t)STC_OBJ_MAX_MIB << 20)
        return stc_obj_fail(error, 1, "larger than the limit of " STC_TEXT_OF(STC_OBJ_MAX_MIB) " MiB");

    Parser parser = {.allocator = allocator, .obj = obj, .error = error};
    bool ok = stc_obj_open_text(allocator, &parser.text, text, length, error) &&
              begin_group(&parser, UNNAMED_GROUP, false) && begin_obj_material(&parser, 0) &&
              read_statements(&parser) && cut_faces(&parser);
    if (ok && obj->vertices.count == 0) ok = stc_obj_fail(error, 1, "the file is empty, or has no vertices");
    stc_array_free(allocator, &parser.text.converted);
    stc_array_free(allocator, &parser.corners);
    stc_array_free(allocator, &parser.faces);
    if (!ok) stc_obj_free(allocator, obj);
    return ok;
}

void stc_obj_free(StcAllocator *allocator, StcObj *obj) {
    stc_array_free(allocator, &obj->vertices);
    stc_array_free(allocator, &obj->indices);
    stc_array_free(allocator, &obj->groups);
    stc_array_free(allocator, &obj->names);
    stc_array_free(allocator, &obj->materials);
    stc_array_free(allocator, &obj->material_names);
}
