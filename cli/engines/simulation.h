/* Rigid bodies in any of the engines, joined to an Amble world by that engine's adapter. */
#ifndef TOOL_ENGINES_SIMULATION_H
#define TOOL_ENGINES_SIMULATION_H

#include "engines/solver.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct simulated_body {
    const scene_body *def; /* null once it is removed */
    solid shape;
    amble_host_object object;
    amble_body_motion stepped; /* as the engine's latest step left it, in the engine's terms */
    bool held; /* that step undid most of what characters had done to its velocity */
    amble_vec3 pushed_velocity, push; /* m/s; before that step, and the characters' part of it */
    amble_vec3 linear_share, angular_share; /* of a change of velocity, for each substep */
} simulated_body;

typedef struct simulation_def {
    const solver_type *type;
    uint32_t body_capacity, character_capacity;
    scene_gravity gravity;
    amble_vec3 origin; /* m; near the bodies, because Bullet and Jolt work in floats */
    bool dynamic_only; /* Amble has its own copies of the other bodies */
    bool single_step;  /* never divide a tick */
} simulation_def;

typedef struct simulation {
    simulation_def def;
    void *solver;
    amble_host *host;
    simulated_body *bodies; /* numbered in the order added */
    uint32_t body_count;
} simulation;

/* It must not be moved. A failure leaves nothing to destroy. */
bool simulation_create(const simulation_def *def, amble_world *world, simulation *result,
                       problem *error);
void simulation_destroy(simulation *physics);

/* The body must outlive the simulation. */
bool simulation_add(simulation *physics, const scene_body *body, problem *error);
void simulation_remove(simulation *physics, uint32_t body);

/* Both are of the shape's origin, in the Amble world. A static body cannot be set. */
amble_body_motion simulation_get_motion(const simulation *physics, uint32_t body);
void simulation_set_motion(simulation *physics, uint32_t body, const amble_body_motion *motion);

/* The same, without a push that the next step will undo. The weight of a character gives a light
 * crate a speed of metres a second, which the floor takes away before it has moved. */
amble_body_motion simulation_get_shown_motion(const simulation *physics, uint32_t body);

/* Advances the engine alone. Fails if a body has gone where the engine cannot follow. */
bool simulation_step(simulation *physics, double dt, problem *error);

#ifdef __cplusplus
}
#endif

#endif
