/* Accessors: typed lists within buffers. Elements are read one by one, since a primitive may use few of a long list. */
#include "gltf/bytes.h"
#include "gltf/reader.h"

#include <string.h>

/* 0 for a number that is no type. */
static uint32_t gltf_component_size(uint32_t component) {
    if (component == STC_GLTF_INT8 || component == STC_GLTF_UINT8) return 1;
    if (component == STC_GLTF_INT16 || component == STC_GLTF_UINT16) return 2;
    return component == STC_GLTF_UINT32 || component == STC_GLTF_FLOAT ? 4 : 0;
}

static bool is_gltf_index_type(StcGltfComponent component) {
    return component == STC_GLTF_UINT8 || component == STC_GLTF_UINT16 || component == STC_GLTF_UINT32;
}

static bool get_gltf_component(StcGltfReader *reader, const StcGltfObject *object, StcGltfSpan *span) {
    uint32_t component = 0;
    if (!stc_gltf_require_whole(reader, object, "componentType", &component)) return false;
    if (gltf_component_size(component) == 0)
        return stc_gltf_fail(reader, "%s.componentType is %u, which glTF 2.0 does not have", object->path, component);
    span->component = (StcGltfComponent)component;
    return true;
}

/* The span has its component already. */
static bool plan_gltf_span(StcGltfReader *reader, const StcGltfObject *object, uint32_t count, uint32_t width,
                           StcGltfSpan *span) {
    uint32_t number = 0, offset = 0, size = width * gltf_component_size(span->component);
    if (!stc_gltf_require(reader, object, "bufferView") ||
        !stc_gltf_get_reference(reader, object, "bufferView", STC_GLTF_VIEWS, &number) ||
        !stc_gltf_get_whole(reader, object, "byteOffset", &offset) || !stc_gltf_plan_view(reader, number))
        return false;
    const StcGltfView *view = &reader->views[number];
    span->stride = view->stride ? view->stride : size;
    if (span->stride < size)
        return stc_gltf_fail(reader, "bufferViews[%u].byteStride is less than an element of %s", number, object->path);
    if (offset + (count ? (uint64_t)(count - 1) * span->stride + size : 0) > view->length)
        return stc_gltf_fail(reader, "%s reaches past the end of bufferViews[%u]", object->path, number);
    span->buffer = view->buffer;
    span->offset = view->offset + offset;
    return true;
}

static bool plan_sparse(StcGltfReader *reader, const StcGltfObject *sparse, StcGltfAccessor *accessor) {
    StcGltfObject indices, values;
    accessor->sparse_values.component = accessor->elements.component;
    if (!stc_gltf_require_whole(reader, sparse, "count", &accessor->sparse_count) ||
        !stc_gltf_get_object(reader, sparse, "indices", &indices) ||
        !stc_gltf_get_object(reader, sparse, "values", &values) ||
        !get_gltf_component(reader, &indices, &accessor->sparse_indices) ||
        !plan_gltf_span(reader, &indices, accessor->sparse_count, 1, &accessor->sparse_indices) ||
        !plan_gltf_span(reader, &values, accessor->sparse_count, accessor->width, &accessor->sparse_values))
        return false;
    if (!is_gltf_index_type(accessor->sparse_indices.component))
        return stc_gltf_fail_at(reader, &indices, "componentType", "must be an unsigned integer");
    reader->sparse_count += accessor->sparse_count;
    return reader->sparse_count <= 3 * (uint64_t)reader->most_triangles ||
           stc_gltf_fail(reader, "the model has more than the limit of %u sparse elements", 3 * reader->most_triangles);
}

static bool plan_accessor(StcGltfReader *reader, uint32_t number) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    StcGltfAccessor *accessor = &reader->accessors[number];
    if (accessor->is_planned) return true;
    accessor->is_planned = true;
    StcGltfObject object = stc_gltf_item(reader, STC_GLTF_ACCESSORS, number), sparse;
    const StcJson *type = stc_json_member(object.json, "type"), *normalized = NULL;
    for (uint32_t i = 0; i < 4; i++) accessor->width = stc_json_is(type, types[i]) ? i + 1 : accessor->width;
    if (!stc_gltf_require_whole(reader, &object, "count", &accessor->count) ||
        !get_gltf_component(reader, &object, &accessor->elements) ||
        !stc_gltf_get(reader, &object, "normalized", STC_JSON_BOOLEAN, &normalized) ||
        !stc_gltf_get_object(reader, &object, "sparse", &sparse))
        return false;
    accessor->is_normalized = normalized && stc_json_is_true(normalized);
    accessor->elements.buffer = STC_NONE;
    bool ok = stc_json_member(object.json, "bufferView")
                  ? plan_gltf_span(reader, &object, accessor->count, accessor->width, &accessor->elements)
                  : stc_gltf_check_no_extension(reader, &object);
    return ok && (!sparse.json || plan_sparse(reader, &sparse, accessor));
}

bool stc_gltf_get_accessor(StcGltfReader *reader, const StcGltfObject *object, const char *key, uint32_t width,
                           uint32_t *out) {
    if (!stc_gltf_get_reference(reader, object, key, STC_GLTF_ACCESSORS, out)) return false;
    if (*out == STC_NONE) return true;
    if (!plan_accessor(reader, *out)) return false;
    const StcGltfAccessor *accessor = &reader->accessors[*out];
    StcGltfComponent component = accessor->elements.component;
    if (accessor->width == width && (width == 1 ? is_gltf_index_type(component) : component != STC_GLTF_UINT32))
        return true;
    if (width == 1)
        return stc_gltf_fail(reader, "accessors[%u] must be SCALAR, of unsigned integers, for %s.%s", *out,
                             object->path, key);
    return stc_gltf_fail(reader, "accessors[%u] must be VEC%u, of floats, bytes or shorts, for %s.%s", *out, width,
                         object->path, key);
}

static const uint8_t *gltf_span_at(const StcGltfReader *reader, const StcGltfSpan *span, uint32_t index) {
    static const uint8_t zeros[4 * sizeof(float)];
    if (span->buffer == STC_NONE) return zeros;
    return reader->buffers[span->buffer].bytes + span->offset + (size_t)index * span->stride;
}

static uint32_t load_gltf_index(const uint8_t *at, StcGltfComponent component) {
    return component == STC_GLTF_UINT32   ? stc_load_uint32(at)
           : component == STC_GLTF_UINT16 ? stc_load_uint16(at)
                                          : *at;
}

static uint32_t gltf_index_at(const StcGltfReader *reader, const StcGltfSpan *span, uint32_t index) {
    return load_gltf_index(gltf_span_at(reader, span, index), span->component);
}

bool stc_gltf_check_sparse_indices(StcGltfReader *reader) {
    for (uint32_t number = 0; number < reader->lists[STC_GLTF_ACCESSORS].count; number++) {
        const StcGltfAccessor *accessor = &reader->accessors[number];
        for (uint32_t i = 0, least = 0; i < accessor->sparse_count; i++) {
            uint32_t index = gltf_index_at(reader, &accessor->sparse_indices, i);
            if (index < least || index >= accessor->count)
                return stc_gltf_fail(reader, "accessors[%u].sparse has an index out of order or out of range", number);
            least = index + 1;
        }
    }
    return true;
}

void stc_gltf_read_indices(const StcGltfReader *reader, uint32_t number, uint32_t *out) {
    const StcGltfAccessor accessor = reader->accessors[number];
    const uint8_t *first = gltf_span_at(reader, &accessor.elements, 0);
    for (uint32_t i = 0; i < accessor.count; i++)
        out[i] = load_gltf_index(first + (size_t)i * accessor.elements.stride, accessor.elements.component);
    for (uint32_t i = 0; i < accessor.sparse_count; i++)
        out[gltf_index_at(reader, &accessor.sparse_indices, i)] = gltf_index_at(reader, &accessor.sparse_values, i);
}

static const uint8_t *find_gltf_element(const StcGltfReader *reader, const StcGltfAccessor *accessor, uint32_t index) {
    for (uint32_t low = 0, high = accessor->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2, found = gltf_index_at(reader, &accessor->sparse_indices, middle);
        if (found == index) return gltf_span_at(reader, &accessor->sparse_values, middle);
        if (found < index) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return gltf_span_at(reader, &accessor->elements, index);
}

static float load_gltf_component(const uint8_t *element, uint32_t k, const StcGltfAccessor *accessor) {
    StcGltfComponent component = accessor->elements.component;
    if (component == STC_GLTF_FLOAT) {
        uint32_t bits = stc_load_uint32(element + 4 * k);
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    bool is_short = gltf_component_size(component) == 2;
    int32_t value = (int32_t)(is_short ? stc_load_uint16(element + 2 * k) : element[k]), range = is_short ? 65536 : 256;
    int32_t most = (is_gltf_index_type(component) ? range : range / 2) - 1;
    if (value > most) value -= range;
    return accessor->is_normalized ? stc_maxf((float)value / (float)most, -1) : (float)value;
}

bool stc_gltf_read_element(StcGltfReader *reader, uint32_t number, uint32_t index, float *out) {
    const StcGltfAccessor *accessor = &reader->accessors[number];
    const uint8_t *element = find_gltf_element(reader, accessor, index);
    for (uint32_t k = 0; k < accessor->width; k++) {
        out[k] = load_gltf_component(element, k, accessor);
        if (!isfinite(out[k])) return stc_gltf_fail(reader, "element %u of accessors[%u] is not finite", index, number);
    }
    return true;
}
