/* A scene that uses every feature of the core. It calls no maths library and draws its random
 * numbers one statement at a time, so any difference between two builds is the library's. */
#ifndef DETERMINISM_SCENE_H
#define DETERMINISM_SCENE_H

#include "amble/amble.h"

#include <stdbool.h>

enum { CROWD_SIZE = 144, CRATE_COUNT = 6, SCENE_TICKS = 240 };

/* A dynamic body, run by the simplest host there can be. */
typedef struct crate {
    amble_body_motion motion;
    double mass;
    uint32_t impulses_taken;
} crate;

typedef struct scene {
    amble_world *world;
    uint64_t dice;
    uint64_t digest;      /* of everything that the world has reported so far */
    uint32_t event_types; /* a bit for each type seen */
    uint32_t modes;       /* a bit for each built-in mode that was entered */

    amble_shape_id cube, voxels;
    uint32_t missing_voxel;
    amble_body_id lift, door, trapdoor;
    crate crates[CRATE_COUNT];
    amble_character_id crowd[CROWD_SIZE];
    amble_character_id astronaut, climber, mover, ticked;
} scene;

/* Ends the program if a call failed. */
#define MUST(call) must_succeed(call, #call)
void must_succeed(amble_result result, const char *call);

/* The scene lies 1,000 km from the origin, where rounding shows soonest. */
static inline amble_vec3 place(double x, double y, double z) {
    return (amble_vec3){x + 1e6, y, z - 2e5};
}

static inline uint32_t roll(scene *stage, uint32_t sides) {
    stage->dice = stage->dice * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(stage->dice >> 33U) % sides;
}

/* Each part is from -reach to reach. */
static inline amble_vec3 roll_vector(scene *stage, double reach) {
    double parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = reach * (roll(stage, 2001) / 1000.0 - 1);
    return (amble_vec3){parts[0], parts[1], parts[2]};
}

void scene_add_bodies(scene *stage);
void scene_move_bodies(scene *stage, uint32_t tick, double dt);
void scene_add_characters(scene *stage);
void scene_add_abilities(scene *stage);
void scene_use_an_ability(scene *stage, amble_character_id character);
void scene_steer_characters(scene *stage, uint32_t tick);
void scene_run_manual_characters(scene *stage, double dt);

/* Adds the state, the events and the answers to some queries to the digest. */
void scene_observe(scene *stage);

#endif
