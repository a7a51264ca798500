/* The way that something went, kept for a picture. */
#ifndef TOOL_TRACK_H
#define TOOL_TRACK_H

#include "amble/character.h"
#include "support/array.h"
#include "support/problem.h"

typedef struct track_point {
    amble_pose pose;
    double height; /* m; a character's */
    amble_ground_state ground;
    bool teleported; /* so no line leads here */
} track_point;

/* All zeros is an empty track. Its owner frees the points. */
typedef struct track {
    track_point *points;
    size_t count, capacity;
    bool teleported; /* set it to break the line before the next point */
} track;

static inline bool track_add(track *way, track_point point, problem *error) {
    track_point *points =
        array_reserve(way->points, &way->capacity, way->count + 1, sizeof *points);
    if (!points) {
        return OUT_OF_MEMORY(error);
    }
    way->points = points;
    point.teleported = way->teleported || way->count == 0;
    points[way->count++] = point;
    way->teleported = false;
    return true;
}

static inline bool track_add_character(track *way, const amble_character_state *state,
                                       problem *error) {
    const amble_pose pose = {state->position, state->rotation};
    return track_add(way, (track_point){pose, state->height, state->ground, false}, error);
}

#endif
