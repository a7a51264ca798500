/* Random places to stand in a level, chosen by area. */
#ifndef TOOL_STARTS_H
#define TOOL_STARTS_H

#include "levels/checker.h"
#include "support/random.h"

typedef struct start_picker {
    const level *mesh;
    const checker *check;
    figure body;        /* with Y up, facing +Z */
    double *area_sums;  /* m^2 of walkable triangles, up to and including each */
    bool trust_winding; /* keep off the tops of ceilings and out of closed solids */
    amble_vec3 known_start;
} start_picker;

/* Fails if there is no ground with room for the figure. It needs freeing either way. */
bool start_picker_create(start_picker *picker, const level *mesh, const checker *check,
                         const figure *body, problem *error);
void start_picker_free(start_picker *picker);

/* The foot of a figure that is clear of everything. */
amble_vec3 start_picker_pick(const start_picker *picker, random_stream *stream);

#endif
