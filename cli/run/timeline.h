/* What happened in a scene, in words, with repeats folded together. */
#ifndef TOOL_TIMELINE_H
#define TOOL_TIMELINE_H

#include <stdio.h>

#include "scene/stage.h"

enum { TIMELINE_MAX_LINES = 400 };

typedef struct timeline_line {
    uint32_t character;
    uint32_t tick, last_tick; /* of the first and the latest repeat */
    uint32_t repeats;
    const char *verb;
    const char *other; /* null if nothing else was involved */
    double amount;
    const char *unit; /* null if there is no amount */
    amble_vec3 position;
    bool striking; /* worth a label in the picture */
} timeline_line;

typedef struct footing {
    const char *name;
    amble_ground_state ground;
} footing;

typedef struct impact {
    double speed; /* m/s lost; 0 if there was none */
    uint32_t tick;
} impact;

typedef struct timeline {
    timeline_line *lines;
    uint32_t count;
    uint64_t left_out;
    footing *footings;       /* what each character was last on */
    impact *hardest_impacts; /* of each character */
} timeline;

/* It needs freeing even after a failure. */
bool timeline_create(timeline *story, const scene *script, problem *error);
void timeline_free(timeline *story);

/* Call it at the start and after each tick. */
void timeline_record(timeline *story, const stage *live);

/* The lines, and then where everything ended. */
void timeline_print(const timeline *story, const stage *live, FILE *out);

#endif
