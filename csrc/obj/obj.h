/* Wavefront OBJ text in, triangles out. */
#pragma once

#include "base/array.h"
#include "base/maths.h"

/* lua/stc/obj.lua holds the first too, to refuse a file without reading it. */
#define STC_OBJ_MAX_MIB 512
#define STC_OBJ_MAX_TRIANGLES 32000000

typedef STC_ARRAY(char) StcObjNames;

typedef struct {
    uint32_t name_start, name_length; /* in StcObj.names */
    uint32_t first, end;              /* in StcObj.indices; never empty */
} StcObjGroup;

/* A usemtl statement. */
typedef struct {
    uint32_t name_start, name_length; /* in StcObj.material_names; without a name, it ends the one before */
    uint32_t triangle_count;
} StcObjMaterial;

typedef struct {
    STC_ARRAY(StcDvec) vertices;
    StcIds indices; /* from 0, three a triangle */
    STC_ARRAY(StcObjGroup) groups;
    StcObjNames names, material_names;
    STC_ARRAY(StcObjMaterial) materials; /* in the order of the triangles; the first, without a name, is implied */
} StcObj;

typedef struct {
    bool out_of_memory; /* if so, the rest is unset */
    uint32_t line;      /* from 1 */
    char cause[256];
} StcObjError;

/* `text` needs no terminator. On failure *obj is empty and *error says why. */
bool stc_obj_parse(StcAllocator *allocator, const char *text, size_t length, StcObj *obj, StcObjError *error);

void stc_obj_free(StcAllocator *allocator, StcObj *obj);
