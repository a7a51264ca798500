/* The options that say how to read a level, which `info` and `roam` share. */
#ifndef TOOL_LEVEL_OPTIONS_H
#define TOOL_LEVEL_OPTIONS_H

#include "levels/advice.h"
#include "options.h"

enum { UP_NOT_GIVEN = -1 };

typedef struct level_options {
    double scale; /* start it at 0, which leaves it to the file */
    int up;       /* 0 for Y, 1 for Z; start it at UP_NOT_GIVEN */
} level_options;

static inline option scale_option(level_options *reading) {
    return (option){"--scale",
                    "S",
                    "metres in one of the file's units (an FBX's own, or 1)",
                    .number = &reading->scale,
                    .min = 1e-6,
                    .max = 1e6};
}

static inline option up_option(level_options *reading) {
    return (option){"--up", "y|z", "the file's up axis (an FBX's own, or y)",
                    .choice = &reading->up};
}

/* Also prints any advice about the level on standard error. */
static inline bool load_level_with_advice(const char *path, const level_options *reading,
                                          level *mesh, problem *error) {
    level_units units = {reading->scale, LEVEL_UP_DECLARED};
    if (reading->up != UP_NOT_GIVEN) {
        units.up = reading->up == 1 ? LEVEL_UP_Z : LEVEL_UP_Y;
    }
    if (!level_load(path, &units, mesh, error)) {
        return false;
    }
    level_print_advice(stderr, path, mesh);
    return true;
}

#endif
