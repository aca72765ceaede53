#include "binding/scratch.h"

#include "binding/arguments.h"

/* Comes before each block. */
typedef struct Link {
    struct Link *previous, *next;
    uint64_t size;
} Link;

typedef struct {
    StcAllocator allocator; /* first, so that the rest can be found from it */
    lua_Alloc allocate;
    void *context;
    Link ring;
} Scratch;

static void *resize(void *context, void *block, size_t old_size, size_t new_size) {
    Scratch *scratch = context;
    Link *old = block ? (Link *)block - 1 : NULL;
    Link place = old ? *old : (Link){&scratch->ring, scratch->ring.next, 0};
    Link *link = scratch->allocate(scratch->context, old, old ? sizeof(Link) + old_size : 0,
                                   new_size ? sizeof(Link) + new_size : 0);
    if (new_size == 0) {
        place.previous->next = place.next;
        place.next->previous = place.previous;
    }
    if (new_size == 0 || !link) return NULL;
    *link = (Link){place.previous, place.next, new_size};
    link->previous->next = link->next->previous = link;
    return link + 1;
}

StcAllocator *stc_push_scratch(lua_State *L) {
    Scratch *scratch = stc_new_userdata(L, sizeof *scratch, 0);
    *scratch = (Scratch){.allocator = {resize, scratch, 0}, .ring = {&scratch->ring, &scratch->ring, 0}};
    scratch->allocate = lua_getallocf(L, &scratch->context);
    stc_push_shared(L, STC_SHARED_SCRATCH_META);
    lua_setmetatable(L, -2);
    return &scratch->allocator;
}

void stc_clear_scratch(StcAllocator *scratch) {
    Link *ring = &((Scratch *)scratch)->ring;
    while (ring->next != ring) resize(scratch, ring->next + 1, (size_t)ring->next->size, 0);
    scratch->bytes = 0;
}

void *stc_allocate_or_raise(lua_State *L, StcAllocator *scratch, size_t count, size_t item_size) {
    void *block = stc_allocate(scratch, count, item_size);
    if (block) return block;
    stc_clear_scratch(scratch);
    stc_raise_out_of_memory(L);
}

/* No script can reach this metatable, so the argument needs no check. */
static int l_collect(lua_State *L) {
    stc_clear_scratch(lua_touserdata(L, 1));
    return 0;
}

void stc_open_scratch(lua_State *L) {
    lua_newtable(L);
    lua_pushcfunction(L, l_collect);
    lua_setfield(L, -2, "__gc");
    lua_rawseti(L, STC_UP_SHARED, STC_SHARED_SCRATCH_META);
}
