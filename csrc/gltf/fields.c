/* Reading the fields of a model's JSON, and saying what is wrong with them. */
#include "gltf/reader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_GLTF_QUOTE = 200 };

static const char *const gltf_list_names[] = {"scenes",    "nodes",       "meshes", "materials",
                                              "accessors", "bufferViews", "buffers"};

bool stc_gltf_fail(StcGltfReader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->gltf->cause, sizeof reader->gltf->cause, format, arguments);
    va_end(arguments);
    return false;
}

bool stc_gltf_fail_for_memory(StcGltfReader *reader) {
    reader->gltf->out_of_memory = true;
    return false;
}

bool stc_gltf_fail_at(StcGltfReader *reader, const StcGltfObject *object, const char *key, const char *rest) {
    return stc_gltf_fail(reader, "%s%s%s %s", object->path, object->path[0] ? "." : "", key, rest);
}

void *stc_gltf_allocate(StcGltfReader *reader, size_t count, size_t item_size) {
    void *block = stc_allocate(reader->ledger, count, item_size);
    if (block) return memset(block, 0, count * item_size);
    stc_gltf_fail_for_memory(reader);
    return NULL;
}

int stc_gltf_shown(const char *text, uint32_t length) {
    uint32_t shown = stc_minu(length, LONGEST_GLTF_QUOTE);
    while (shown > 0 && shown < length && (text[shown] & 0xC0) == 0x80) shown--;
    return (int)shown;
}

bool stc_gltf_index_lists(StcGltfReader *reader) {
    for (StcGltfList list = 0; list < STC_GLTF_LISTS; list++) {
        const StcJson *array = NULL;
        if (!stc_gltf_get(reader, &reader->root, gltf_list_names[list], STC_JSON_ARRAY, &array)) return false;
        if (!array) continue;
        const StcJson **items = stc_gltf_allocate(reader, array->count, sizeof(const StcJson *));
        if (!items) return false;
        for (uint32_t i = 0; i < array->count; i++) {
            items[i] = i == 0 ? array + 1 : stc_json_next(items[i - 1]);
            if (items[i]->kind != STC_JSON_OBJECT)
                return stc_gltf_fail(reader, "%s[%u] must be an object", gltf_list_names[list], i);
        }
        reader->lists[list].items = items;
        reader->lists[list].count = array->count;
    }
    return true;
}

StcGltfObject stc_gltf_item(const StcGltfReader *reader, StcGltfList list, uint32_t number) {
    StcGltfObject item = {.json = reader->lists[list].items[number]};
    snprintf(item.path, sizeof item.path, "%s[%u]", gltf_list_names[list], number);
    return item;
}

bool stc_gltf_require(StcGltfReader *reader, const StcGltfObject *object, const char *key) {
    return stc_json_member(object->json, key) || stc_gltf_fail_at(reader, object, key, "is missing");
}

bool stc_gltf_get(StcGltfReader *reader, const StcGltfObject *object, const char *key, StcJsonKind kind,
                  const StcJson **out) {
    static const char *const demands[] = {[STC_JSON_BOOLEAN] = "must be true or false",
                                          [STC_JSON_STRING] = "must be a string",
                                          [STC_JSON_ARRAY] = "must be an array",
                                          [STC_JSON_OBJECT] = "must be an object"};
    const StcJson *value = stc_json_member(object->json, key);
    if (value && value->kind != kind) return stc_gltf_fail_at(reader, object, key, demands[kind]);
    if (value) *out = value;
    return true;
}

bool stc_gltf_get_object(StcGltfReader *reader, const StcGltfObject *object, const char *key, StcGltfObject *out) {
    *out = (StcGltfObject){0};
    if (!stc_gltf_get(reader, object, key, STC_JSON_OBJECT, &out->json)) return false;
    snprintf(out->path, sizeof out->path, "%.90s%s%.32s", object->path, object->path[0] ? "." : "", key);
    return true;
}

/* glTF lets 100 be written as 100.0 or 1e2. */
static bool read_gltf_whole(StcGltfReader *reader, const StcGltfObject *object, const char *key, const StcJson *value,
                            uint32_t *out) {
    double number = value->kind == STC_JSON_NUMBER ? stc_json_number(value) : -1;
    if (number < 0 || number != floor(number))
        return stc_gltf_fail_at(reader, object, key, "must be a whole number, 0 or more");
    if (number >= STC_NONE) return stc_gltf_fail_at(reader, object, key, "is past the limit of 4294967294");
    *out = (uint32_t)number;
    return true;
}

bool stc_gltf_get_whole(StcGltfReader *reader, const StcGltfObject *object, const char *key, uint32_t *out) {
    const StcJson *value = stc_json_member(object->json, key);
    return !value || read_gltf_whole(reader, object, key, value, out);
}

bool stc_gltf_require_whole(StcGltfReader *reader, const StcGltfObject *object, const char *key, uint32_t *out) {
    return stc_gltf_require(reader, object, key) && stc_gltf_get_whole(reader, object, key, out);
}

bool stc_gltf_get_numbers(StcGltfReader *reader, const StcGltfObject *object, const char *key, uint32_t count,
                          double *out) {
    const StcJson *array = stc_json_member(object->json, key);
    if (!array) return true;
    bool ok = array->kind == STC_JSON_ARRAY && array->count == count;
    for (uint32_t i = 0; ok && i < count; i++) {
        out[i] = array[1 + i].kind == STC_JSON_NUMBER ? stc_json_number(&array[1 + i]) : INFINITY;
        ok = fabs(out[i]) <= FLT_MAX;
    }
    return ok || stc_gltf_fail(reader, "%s.%s must be %u finite numbers", object->path, key, count);
}

bool stc_gltf_read_reference(StcGltfReader *reader, const StcGltfObject *object, const char *key, const StcJson *value,
                             StcGltfList list, uint32_t *out) {
    if (!read_gltf_whole(reader, object, key, value, out)) return false;
    if (*out < reader->lists[list].count) return true;
    char rest[96];
    snprintf(rest, sizeof rest, "is out of range: there is no %s[%u]", gltf_list_names[list], *out);
    return stc_gltf_fail_at(reader, object, key, rest);
}

bool stc_gltf_get_reference(StcGltfReader *reader, const StcGltfObject *object, const char *key, StcGltfList list,
                            uint32_t *out) {
    const StcJson *value = stc_json_member(object->json, key);
    *out = STC_NONE;
    return !value || stc_gltf_read_reference(reader, object, key, value, list, out);
}

bool stc_gltf_check_extension(StcGltfReader *reader, const StcJson *name) {
    if (stc_json_is(name, "KHR_draco_mesh_compression"))
        return stc_gltf_fail(reader, "the model is compressed with Draco; export it without compression");
    if (stc_json_is(name, "EXT_meshopt_compression") || stc_json_is(name, "KHR_meshopt_compression"))
        return stc_gltf_fail(reader, "the model is compressed with meshopt; export it without compression");
    if (stc_json_is(name, "CESIUM_RTC"))
        return stc_gltf_fail(reader, "the model is placed by the extension CESIUM_RTC, which is not supported");
    return true;
}

bool stc_gltf_check_no_extension(StcGltfReader *reader, const StcGltfObject *object) {
    const StcJson *extensions = stc_json_member(object->json, "extensions");
    if (!extensions || extensions->kind != STC_JSON_OBJECT || extensions->count == 0) return true;
    const StcJson *first = extensions + 1;
    for (const StcJson *name = first; name < stc_json_next(extensions); name = stc_json_next(name + 1)) {
        if (!stc_gltf_check_extension(reader, name)) return false;
    }
    return stc_gltf_fail(reader, "%s has its data in the extension '%.*s', which is not supported", object->path,
                         stc_gltf_shown(first->text, first->length), first->text);
}
