/* The options that say how to read a level, which `info` and `roam` share. */
#ifndef TOOL_LEVEL_OPTIONS_H
#define TOOL_LEVEL_OPTIONS_H

#include "levels/advice.h"
#include "options.h"

typedef struct level_options {
    double scale; /* start it at 1 */
    int up;       /* 0 for Y, 1 for Z */
} level_options;

static inline option scale_option(level_options *reading) {
    return (option){
        "--scale",   "S",       "metres in one of the file's units (1)", .number = &reading->scale,
        .min = 1e-6, .max = 1e6};
}

static inline option up_option(level_options *reading) {
    return (option){"--up", "y|z", "the file's up axis (y)", .choice = &reading->up};
}

/* Also prints any advice about the level on standard error. */
static inline bool load_level_with_advice(const char *path, const level_options *reading,
                                          level *mesh, problem *error) {
    const level_units units = {reading->scale, reading->up == 1};
    if (!level_load(path, &units, mesh, error)) {
        return false;
    }
    level_print_advice(stderr, path, mesh);
    return true;
}

#endif
