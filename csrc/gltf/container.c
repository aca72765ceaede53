/* The two forms of a model: JSON, or chunks of JSON and binary data. */
#include "gltf/bytes.h"
#include "gltf/reader.h"

#include <string.h>

enum { GLB_HEADER = 12, GLB_CHUNK_HEADER = 8 };

static bool is_gltf_padding(char c) { return c == 0 || stc_json_is_space(c); }

static bool fail_in_json(StcGltfReader *reader, const char *text, StcJsonError error) {
    if (!error.cause) return stc_gltf_fail_for_memory(reader);
    uint32_t line = 1, column = 1;
    for (uint32_t i = 0; i < error.offset; i++) {
        line += text[i] == '\n';
        column = text[i] == '\n' ? 1 : column + ((text[i] & 0xC0) != 0x80);
    }
    return stc_gltf_fail(reader, "the JSON %s (line %u, column %u)", error.cause, line, column);
}

static bool unpack_json(StcGltfReader *reader, const char *text, uint32_t length) {
    /* JSON lets a reader ignore a byte order mark. Some exporters pad with zeros. */
    if (length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0) text += 3, length -= 3;
    uint32_t first = 0;
    while (first < length && stc_json_is_space(text[first])) first++;
    if (first == length) return stc_gltf_fail(reader, "the file is empty");
    if (text[first] != '{') return stc_gltf_fail(reader, "not a glTF file, which is binary glTF or JSON in UTF-8");
    while (is_gltf_padding(text[length - 1])) length--;
    const char *zero = memchr(text, 0, length);
    StcJsonError error = {"has a zero byte, so is damaged or not UTF-8", zero ? (uint32_t)(zero - text) : 0};
    reader->root.json = zero ? NULL : stc_json_parse(reader->ledger, text, length, &error);
    return reader->root.json || fail_in_json(reader, text, error);
}

/* Bytes that were added in the middle, as by a change of line ends, would shift the numbers after them. */
static bool check_glb_length(StcGltfReader *reader, const char *bytes, uint32_t length, uint32_t stated) {
    if (length < stated)
        return stc_gltf_fail(reader, "the file is cut short: it has %u bytes, and its header says %u", length, stated);
    for (uint32_t i = stated; i < length; i++) {
        if (is_gltf_padding(bytes[i])) continue;
        return stc_gltf_fail(reader, "the file is damaged: it has %u bytes, and its header says %u", length, stated);
    }
    return true;
}

static bool unpack_glb(StcGltfReader *reader, const char *text, uint32_t length) {
    const uint8_t *bytes = (const uint8_t *)text;
    if (length < GLB_HEADER) return stc_gltf_fail(reader, "the file is cut short: it has only %u bytes", length);
    uint32_t version = stc_load_uint32(bytes + 4), end = stc_load_uint32(bytes + 8), json_length = 0;
    if (version != 2) return stc_gltf_fail(reader, "binary glTF version %u is not supported; export glTF 2.0", version);
    if (!check_glb_length(reader, text, length, end)) return false;

    for (uint32_t at = GLB_HEADER; at + GLB_CHUNK_HEADER <= end;) {
        uint32_t size = stc_load_uint32(bytes + at), start = at + GLB_CHUNK_HEADER;
        if (size > end - start) return stc_gltf_fail(reader, "the chunk at byte %u is cut short, or damaged", at);
        if (at == GLB_HEADER && memcmp(bytes + at + 4, "JSON", 4) == 0) json_length = size;
        if (!reader->binary_chunk && memcmp(bytes + at + 4, "BIN", 4) == 0) {
            reader->binary_chunk = bytes + start;
            reader->binary_length = size;
        }
        at = start + size;
    }
    if (json_length == 0) return stc_gltf_fail(reader, "the file is damaged: its first chunk is not JSON");
    return unpack_json(reader, text + GLB_HEADER + GLB_CHUNK_HEADER, json_length);
}

bool stc_gltf_unpack(StcGltfReader *reader, const char *bytes, size_t length) {
    if (length > (size_t)STC_GLTF_MAX_MIB << 20)
        return stc_gltf_fail(reader, "larger than the limit of %d MiB", STC_GLTF_MAX_MIB);
    bool is_binary = length >= 4 && memcmp(bytes, "glTF", 4) == 0;
    return (is_binary ? unpack_glb : unpack_json)(reader, bytes, (uint32_t)length);
}
