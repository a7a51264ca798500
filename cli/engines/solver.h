/* The least that the tool needs of a rigid-body engine. A game would have its own world instead. */
#ifndef TOOL_ENGINES_SOLVER_H
#define TOOL_ENGINES_SOLVER_H

#include "amble/host.h"
#include "engines/solid.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Bodies have no damping and no bounce, and fall asleep when slower than this in m/s or rad/s. */
#define SOLVER_SLEEP_SPEED 0.01

typedef struct solver_body {
    const solid *shape; /* outlives the body */
    amble_body_kind kind;
    amble_body_motion motion;
    double mass;       /* kg */
    double friction;   /* between two bodies the lower applies */
    uint32_t number;   /* given back by get_number */
    scene_hinge hinge; /* its point is in the engine's frame */
} solver_body;

typedef struct solver_type {
    const char *name;

    /* For at most `capacity` bodies and characters together. Null if memory ran out. */
    void *(*create)(uint32_t capacity, amble_vec3 gravity);
    /* Its bodies must have been removed. */
    void (*destroy)(void *solver);
    amble_result (*create_host)(void *solver, amble_world *world, const amble_host_def *def,
                                amble_host **host);

    bool (*add)(void *solver, const solver_body *body, amble_host_object *object, problem *error);
    void (*remove)(void *solver, amble_host_object object);
    uint32_t (*get_number)(void *solver, amble_host_object object);

    amble_body_motion (*get_motion)(void *solver, amble_host_object object);
    /* Not for static bodies. Both wake the body. */
    void (*set_velocity)(void *solver, amble_host_object object, amble_vec3 linear,
                         amble_vec3 angular);
    void (*set_pose)(void *solver, amble_host_object object, const amble_pose *pose);

    /* Kinematic bodies also move, by their velocities. */
    void (*step)(void *solver, double dt);

    /* The engine's own world: a dSpaceID, btDiscreteDynamicsWorld or JPH::PhysicsSystem. */
    void *(*get_world)(void *solver);
} solver_type;

/* Each exists only if its engine was found. */
extern const solver_type ode_solver, bullet_solver, jolt_solver;

/* A null name means the default. For an engine that was not built, says how to get it. */
bool solver_find(const char *name, const solver_type **type, problem *error);

#ifdef __cplusplus
}
#endif

#endif
