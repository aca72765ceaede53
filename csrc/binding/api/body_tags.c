/* The methods for a body's tags. */
#include "binding/api/methods.h"
#include "binding/object/body_object.h"
#include "binding/object/body_types.h"
#include "binding/runtime/arguments.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LISTED_TAGS = 1000000 };

void stc_add_listed_tags(lua_State *L, int body, int list) {
    if (lua_type(L, list) == LUA_TSTRING)
        stc_raise(L, "field 'tags' must be a list of strings, got one string (write { tag })");
    uint32_t count = stc_read_list(L, list, "field 'tags'", MOST_LISTED_TAGS);
    for (uint32_t i = 1; i <= count; i++) {
        (void)lua_rawgeti(L, list, i);
        stc_check_string(L, -1, "each item of field 'tags'");
        stc_set_body_tag(L, body, lua_gettop(L), true);
        lua_pop(L, 1);
    }
}

static int l_set_tag(lua_State *L) {
    stc_self_body_to_change(L);
    stc_check_string(L, 2, "argument 'tag'");
    stc_set_body_tag(L, 1, 2, stc_read_boolean(L, 3, "argument 'on'"));
    return stc_return_self(L);
}

static int l_has_tag(lua_State *L) {
    stc_self_body(L);
    stc_check_string(L, 2, "argument 'tag'");
    lua_pushboolean(L, stc_body_has_tag(L, 1, 2));
    return 1;
}

typedef struct {
    const char *text;
    size_t length;
    uint32_t place;
} SortedTag;

/* By bytes, so that no locale has a say. */
static int compare_tags(const void *first, const void *second) {
    const SortedTag *a = first, *b = second;
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order != 0 ? order : STC_COMPARE(a->length, b->length);
}

static int l_get_tags(lua_State *L) {
    stc_self_body(L);
    uint32_t count = stc_push_body_tags(L, 1);
    if (count < 2) return 1;
    int list = lua_gettop(L);
    SortedTag *tags = stc_new_userdata(L, count * sizeof *tags, 0);
    for (uint32_t i = 0; i < count; i++) {
        (void)lua_rawgeti(L, list, tags[i].place = i + 1);
        tags[i].text = lua_tolstring(L, -1, &tags[i].length);
        lua_pop(L, 1);
    }
    qsort(tags, count, sizeof *tags, compare_tags);
    lua_createtable(L, (int)count, 0);
    for (uint32_t i = 0; i < count; i++) {
        (void)lua_rawgeti(L, list, tags[i].place);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

const luaL_Reg stc_body_tag_methods[] = {
    {"set_tag", l_set_tag}, {"has_tag", l_has_tag}, {"get_tags", l_get_tags}, {NULL, NULL}};
