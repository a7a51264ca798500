/* What a level's owner should know about how it was read. */
#ifndef TOOL_ADVICE_H
#define TOOL_ADVICE_H

#include <stdio.h>

#include "levels/level.h"

typedef struct level_survey {
    amble_vec3 facing_area; /* m^2 of triangles that face each axis within 30 degrees */
    double typical_size;    /* m; the geometric mean of the triangles' longest edges */
    uint32_t without_area;  /* triangles */
    bool looks_like_centimetres, looks_z_up;
} level_survey;

level_survey level_take_survey(const level *mesh);

/* Hints at the scale and up axis, and says what was left out; a line each, after `name`. */
void level_print_advice(FILE *out, const char *name, const level *mesh);

#endif
