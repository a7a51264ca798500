/* A level that moves as one body, like a ship. It sails along +X, and turns about +Y and rolls
 * about its own X at its pivot. At time 0 its frame is the world's. */
#ifndef TOOL_VOYAGE_H
#define TOOL_VOYAGE_H

#include <stdbool.h>

#include "algebra/vector.h"

#define VOYAGE_ROLL_PERIOD 8.0 /* s */

typedef struct voyage {
    double sail;      /* m/s */
    double turn;      /* degrees/s */
    double roll;      /* degrees to each side */
    amble_vec3 pivot; /* m, in the level */
} voyage;

static inline bool voyage_moves(const voyage *course) {
    return course->sail != 0 || course->turn != 0 || course->roll != 0;
}

/* The turn without the roll. */
static inline amble_quat voyage_heading(const voyage *course, double time) {
    return rotation_about(vector_make(0, 1, 0), course->turn * time);
}

static inline amble_pose voyage_pose(const voyage *course, double time) {
    const amble_vec3 along = vector_make(1, 0, 0);
    const amble_quat phase = rotation_about(along, 360 * time / VOYAGE_ROLL_PERIOD);
    const double sine = 2 * phase.x * phase.w;
    const amble_quat rotation =
        rotation_multiply(voyage_heading(course, time), rotation_about(along, course->roll * sine));
    const amble_vec3 swing =
        vector_subtract(course->pivot, rotation_apply(rotation, course->pivot));
    const amble_pose pose = {vector_add_scaled(swing, along, course->sail * time), rotation};
    return pose;
}

static inline amble_vec3 voyage_to_world(const amble_pose *pose, amble_vec3 point) {
    return vector_add(pose->position, rotation_apply(pose->rotation, point));
}

static inline amble_vec3 voyage_to_level(const amble_pose *pose, amble_vec3 point) {
    return rotation_apply(rotation_inverse(pose->rotation), vector_subtract(point, pose->position));
}

#endif
