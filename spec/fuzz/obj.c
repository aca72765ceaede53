/* Fuzzes the OBJ reader: any text gives a sound mesh or a message, and the same with other line ends. */
#include "obj/obj.h"

#include "input.h"

static void check_mesh(const StcObj *obj) {
    REQUIRE(obj->indices.count % 3 == 0);
    for (uint32_t i = 0; i < obj->vertices.count; i++) {
        for (int k = 0; k < 3; k++) REQUIRE(isfinite(obj->vertices.items[i].raw[k]));
    }
    for (uint32_t i = 0; i < obj->indices.count; i++) REQUIRE(obj->indices.items[i] < obj->vertices.count);
    for (uint32_t i = 0; i < obj->groups.count; i++) {
        const StcObjGroup *group = &obj->groups.items[i];
        REQUIRE(group->first < group->end && group->end <= obj->indices.count && (group->end - group->first) % 3 == 0);
        REQUIRE(group->name_start + group->name_length <= obj->names.count);
    }
    uint32_t triangle_count = 0;
    for (uint32_t i = 0; i < obj->materials.count; i++) {
        const StcObjMaterial *material = &obj->materials.items[i];
        REQUIRE(material->name_start + material->name_length <= obj->material_names.count);
        triangle_count += material->triangle_count;
    }
    REQUIRE(3 * triangle_count == obj->indices.count);
}

static bool parse(StcAllocator *heap, const char *text, size_t size, StcObj *obj) {
    StcObjError error;
    if (stc_obj_parse(heap, text, size, obj, &error)) {
        check_mesh(obj);
        return true;
    }
    REQUIRE(!error.out_of_memory && error.line >= 1 && error.line <= size + 1);
    REQUIRE(error.cause[0] && memchr(error.cause, 0, sizeof error.cause));
    return false;
}

static void check_line_ends(StcAllocator *heap, const char *text, size_t size, const StcObj *expected) {
    if (size == 0 || memchr(text, '\r', size) || memchr(text, 0, size)) return;
    char *copy = malloc(size);
    REQUIRE(copy);
    for (size_t i = 0; i < size; i++) copy[i] = (char)(text[i] == '\n' ? '\r' : text[i]);
    StcObj obj;
    REQUIRE(parse(heap, copy, size, &obj));
    REQUIRE(obj.vertices.count == expected->vertices.count && obj.indices.count == expected->indices.count);
    for (uint32_t i = 0; i < obj.indices.count; i++) REQUIRE(obj.indices.items[i] == expected->indices.items[i]);
    stc_obj_free(heap, &obj);
    free(copy);
}

static void check_text(const char *text, size_t size) {
    StcAllocator heap = {.resize = resize_on_heap};
    StcObj obj;
    if (parse(&heap, text, size, &obj)) {
        check_line_ends(&heap, text, size, &obj);
        stc_obj_free(&heap, &obj);
    }
    REQUIRE(heap.bytes == 0);
}

/* Mutated text seldom holds a large face, so this writes one, whose outline may touch or cross itself. */
static void check_face(Input *input) {
    enum { MAX_CORNERS = 600, LINE = 64 };
    static char text[MAX_CORNERS * LINE];
    bool flat = take_byte(input) % 4 != 0;
    uint32_t rounds = take_byte(input) < 240 ? 1 : 16, count = 0;
    int size = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        for (Input again = *input; again.left > 0 && count < MAX_CORNERS; count++) {
            double x = take_number(&again) + 2.0 * round, y = take_number(&again), z = flat ? 0 : take_number(&again);
            size += snprintf(text + size, LINE, "v %.9g %.9g %.9g\n", x, y, z);
        }
    }
    text[size++] = 'f';
    for (uint32_t i = 1; i <= count; i++) size += snprintf(text + size, LINE, " %u", i);
    check_text(text, (size_t)size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (size > 0 && bytes[0] % 16 == 1) {
        check_face(&(Input){bytes + 1, size - 1});
    } else {
        check_text((const char *)bytes, size);
    }
    return 0;
}
