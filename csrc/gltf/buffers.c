/* Buffers and their views. A buffer is the binary chunk, a data: URI or a file. */
#include "gltf/reader.h"

#include <string.h>

typedef struct {
    char *text;
    uint32_t length;
} GltfUri;

/* A % that starts no escape stays, since some exporters write names as they are. */
static void undo_percent_escapes(GltfUri *uri) {
    if (!memchr(uri->text, '%', uri->length)) return;
    uint32_t length = 0;
    for (uint32_t i = 0; i < uri->length; i++) {
        const char *at = uri->text + i;
        bool is_escape = *at == '%' && i + 2 < uri->length && stc_hex_digit(at[1]) >= 0 && stc_hex_digit(at[2]) >= 0;
        uri->text[length++] = (char)(is_escape ? 16 * stc_hex_digit(at[1]) + stc_hex_digit(at[2]) : *at);
        if (is_escape) i += 2;
    }
    uri->length = length;
}

static bool undo_base64(GltfUri *uri) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t values[256] = {0}; /* one more than a digit's */
    for (uint8_t i = 0; i < 64; i++) values[(uint8_t)digits[i]] = (uint8_t)(i + 1);
    while (uri->length > 0 && (uri->text[uri->length - 1] == '=' || stc_json_is_space(uri->text[uri->length - 1])))
        uri->length--;
    uint32_t length = 0, bits = 0, bit_count = 0;
    for (uint32_t i = 0; i < uri->length; i++) {
        uint32_t value = values[(uint8_t)uri->text[i]];
        if (value == 0 && stc_json_is_space(uri->text[i])) continue;
        if (value == 0) return false;
        bits = bits << 6 | (value - 1);
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        uri->text[length++] = (char)(bits >> bit_count & 0xFF);
    }
    uri->length = length;
    return true;
}

static int lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

static bool starts_in_any_case(const char *text, const char *lower) {
    while (*lower && lower_ascii(*text) == *lower) text++, lower++;
    return !*lower;
}

/* With its colon; 0 if there is none. */
static uint32_t uri_scheme_length(GltfUri uri) {
    for (uint32_t i = 0; i < uri.length; i++) {
        int c = lower_ascii(uri.text[i]);
        if (c == ':' && i > 0) return i + 1;
        bool may_follow = (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.';
        if ((c < 'a' || c > 'z') && (i == 0 || !may_follow)) break;
    }
    return 0;
}

static bool fill_gltf_buffer(StcGltfReader *reader, uint32_t number, const void *bytes, size_t length,
                             const char *source) {
    StcGltfBuffer *buffer = &reader->buffers[number];
    buffer->bytes = bytes;
    return length >= buffer->length ||
           stc_gltf_fail(reader, "%s is cut short: it has %u bytes, and buffers[%u] needs %u", source, (uint32_t)length,
                         number, buffer->length);
}

static bool plan_data_uri(StcGltfReader *reader, const StcGltfObject *object, uint32_t number, GltfUri uri) {
    static const char mark[] = ";base64";
    char *comma = memchr(uri.text, ',', uri.length);
    if (!comma) return stc_gltf_fail_at(reader, object, "uri", "is a data: URI with no comma");
    size_t head = (size_t)(comma - uri.text);
    bool is_base64 = head >= strlen(mark) && starts_in_any_case(comma - strlen(mark), mark);
    GltfUri data = {comma + 1, uri.length - (uint32_t)head - 1};
    undo_percent_escapes(&data);
    if (is_base64 && !undo_base64(&data)) return stc_gltf_fail_at(reader, object, "uri", "is damaged base64");
    /* Text whose mark was lost is a third longer than the bytes that it stands for, and must not pass for them. */
    if (!is_base64 && data.length > reader->buffers[number].length)
        return stc_gltf_fail_at(reader, object, "uri", "is not marked as base64, and has more than byteLength bytes");
    return fill_gltf_buffer(reader, number, data.text, data.length, "the data: URI");
}

static bool plan_gltf_file(StcGltfReader *reader, uint32_t number, GltfUri uri) {
    bool has_scheme = uri_scheme_length(uri) > 0;
    undo_percent_escapes(&uri);
    if (uri.length == 0 || memchr(uri.text, 0, uri.length))
        return stc_gltf_fail(reader, "buffers[%u].uri is empty, or has a zero byte", number);
    StcGltfFile file = {uri.text, uri.length, has_scheme, number, reader->buffers[number].length, NULL, 0};
    reader->file_bytes += file.needed;
    if (reader->file_bytes > (uint64_t)STC_GLTF_MAX_MIB << 20)
        return stc_gltf_fail(reader, "the model's buffers are larger than the limit of %d MiB", STC_GLTF_MAX_MIB);
    return stc_array_push(reader->ledger, &reader->gltf->files, file) || stc_gltf_fail_for_memory(reader);
}

static bool plan_gltf_buffer(StcGltfReader *reader, const StcGltfObject *view, uint32_t number) {
    StcGltfBuffer *buffer = &reader->buffers[number];
    if (buffer->is_planned) return true;
    buffer->is_planned = true;
    StcGltfObject object = stc_gltf_item(reader, STC_GLTF_BUFFERS, number);
    const StcJson *written = NULL;
    if (!stc_gltf_require_whole(reader, &object, "byteLength", &buffer->length) ||
        !stc_gltf_get(reader, &object, "uri", STC_JSON_STRING, &written))
        return false;
    if (!written && number == 0 && reader->binary_chunk)
        return fill_gltf_buffer(reader, number, reader->binary_chunk, reader->binary_length, "the binary chunk");
    if (!written) {
        return stc_gltf_check_no_extension(reader, view) && stc_gltf_check_no_extension(reader, &object) &&
               stc_gltf_fail(reader, "%s has neither a uri nor a binary chunk", object.path);
    }
    GltfUri uri = {stc_allocate(reader->ledger, written->length, 1), 0};
    if (!uri.text) return stc_gltf_fail_for_memory(reader);
    uri.length = stc_json_unescape(written, uri.text);
    bool is_data = uri_scheme_length(uri) == strlen("data:") && starts_in_any_case(uri.text, "data:");
    return is_data ? plan_data_uri(reader, &object, number, uri) : plan_gltf_file(reader, number, uri);
}

bool stc_gltf_plan_view(StcGltfReader *reader, uint32_t number) {
    StcGltfView *view = &reader->views[number];
    if (view->is_planned) return true;
    view->is_planned = true;
    StcGltfObject object = stc_gltf_item(reader, STC_GLTF_VIEWS, number);
    if (!stc_gltf_require(reader, &object, "buffer") ||
        !stc_gltf_get_reference(reader, &object, "buffer", STC_GLTF_BUFFERS, &view->buffer) ||
        !stc_gltf_get_whole(reader, &object, "byteOffset", &view->offset) ||
        !stc_gltf_require_whole(reader, &object, "byteLength", &view->length) ||
        !stc_gltf_get_whole(reader, &object, "byteStride", &view->stride) ||
        !plan_gltf_buffer(reader, &object, view->buffer))
        return false;
    return (uint64_t)view->offset + view->length <= reader->buffers[view->buffer].length ||
           stc_gltf_fail(reader, "%s reaches past the end of buffers[%u]", object.path, view->buffer);
}

bool stc_gltf_take_files(StcGltfReader *reader) {
    for (uint32_t i = 0; i < reader->gltf->files.count; i++) {
        const StcGltfFile *file = &reader->gltf->files.items[i];
        reader->buffers[file->buffer].bytes = file->bytes;
        if (file->length >= file->needed) continue;
        return stc_gltf_fail(reader, "'%.*s' is cut short: it has %u bytes, and buffers[%u] needs %u",
                             stc_gltf_shown(file->name, file->name_length), file->name, (uint32_t)file->length,
                             file->buffer, file->needed);
    }
    return true;
}
