/* What a PLY file says that it holds. */
#ifndef TOOL_PLY_HEADER_H
#define TOOL_PLY_HEADER_H

#include "levels/text_span.h"
#include "support/problem.h"

typedef enum ply_format { PLY_TEXT, PLY_LITTLE_ENDIAN, PLY_BIG_ENDIAN } ply_format;
typedef enum ply_kind { PLY_SIGNED, PLY_UNSIGNED, PLY_REAL } ply_kind;
typedef enum ply_role { PLY_X, PLY_Y, PLY_Z, PLY_FACE, PLY_STRIPS, PLY_UNUSED } ply_role;

typedef struct ply_type {
    ply_kind kind;
    size_t size; /* bytes; 0 for a name that PLY does not have */
} ply_type;

typedef struct ply_property {
    ply_role role;
    bool is_list;
    ply_type count_type, type;
} ply_property;

typedef struct ply_element {
    text_span name;
    double count;
    size_t first_property, property_count;
} ply_element;

typedef struct ply_header {
    ply_format format;
    ply_element *elements;
    ply_property *properties;
    size_t element_count, element_capacity, property_count, property_capacity;
    text_span body;
} ply_header;

/* Refuses claims beyond the limits of a level. It needs freeing even after a failure. */
bool ply_header_read(text_span file, ply_header *header, problem *error);
void ply_header_free(ply_header *header);

#endif
