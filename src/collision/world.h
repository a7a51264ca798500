/* The world's shapes and bodies. Of its characters, this layer knows the handles and capsules. */
#ifndef AMBLE_COLLISION_WORLD_H
#define AMBLE_COLLISION_WORLD_H

#include "amble/body.h"
#include "base/assert.h"
#include "base/input.h"
#include "base/key_map.h"
#include "base/slots.h"
#include "base/tolerances.h"
#include "collision/box_tree.h"
#include "collision/changes.h"
#include "collision/pair_grid.h"
#include "geometry/shape.h"

/* How a body moved in the latest world step. */
typedef struct body_travel {
    amble_pose start, end;
    vec3 linear_velocity; /* of the centre of mass */
    vec3 angular_velocity;
} body_travel;

typedef struct body_object {
    bounds box;      /* at its pose */
    amble_pose pose; /* now; travel.end unless the game has moved it since the step */
    shape *shape;
    uint64_t layers;
    amble_filter_fn filter;
    uint32_t material;
    amble_body_kind kind;
    bool sensor;
    bool is_filtered; /* it has a filter, or is one-way */
    bool turned;      /* its rotation is not the identity */
    bool large;       /* its shape reaches too far for floats that are not near the asker */
    bool has_moved;   /* ever; saved states leave out a body that has not */
    bool is_conveyor;
    bool travelled; /* travel.start differs from travel.end */
    bool in_motion; /* that, or its travel has a velocity */
    bool turned_in_step;
    uint32_t leaf;
    uint32_t mover_index; /* in the world's movers, or NO_INDEX */
    uint32_t quiet_steps;
    uint64_t user_data;

    rotation_matrix turn; /* of its pose */
    bounds swept_box;     /* holds it at its pose, and all the way through its travel */
    body_travel travel;
    quat turn_in_step;
    vec3 given_linear_velocity, given_angular_velocity;
    amble_pose first_pose;
    vec3 surface_velocity, center_of_mass;
    double mass;
    double inverse_inertia[9];
    void *context;
    amble_read_motion_fn read_motion;
    amble_take_impulse_fn take_impulse;
    uint64_t key;
    amble_volume volume;
    bool one_way, declared_sensor;

    /* Of those who stood on it as that step began, if it is dynamic. See character/footing.h. */
    uint64_t riders_step;
    double riders_mass; /* kg */
    vec3 riders_kick;   /* m/s that they gave it together in the tick before */
} body_object;

typedef enum gravity_kind {
    GRAVITY_UNSET,
    GRAVITY_UNIFORM,
    GRAVITY_POINT,
    GRAVITY_FIELD
} gravity_kind;

typedef struct gravity_source {
    vec3 vector; /* the acceleration, or the point */
    double strength;
    uint32_t kind;
} gravity_source;

typedef enum world_activity {
    WORLD_IDLE,
    WORLD_BETWEEN_PHASES,
    WORLD_TICKING,      /* hooks may steer any character */
    WORLD_THREADED,     /* hooks may steer only their own */
    WORLD_CALLING_MOVER /* nothing may change */
} world_activity;

struct search_scope;

struct amble_world {
    const kernels *lanes;
    body_object *bodies;
    slots body_slots;
    uint32_t body_capacity;

    /* Bodies that move have a tree of their own, so that they don't stale what is known of the
     * rest. One that has lain still for a while goes back. */
    box_forest forest;
    uint32_t fixed_root, mover_root;
    LIST_OF(uint32_t) movers;
    uint64_t revision;        /* counts changes to anything but the poses of movers */
    uint64_t mover_revision;  /* counts changes to the movers' tree */
    uint64_t source_revision; /* counts changes to what sources emit */
    change_log *changes;      /* where each revision was made */

    bool has_had_sensors, has_had_volumes, has_had_one_sided, has_had_dynamic_bodies;
    key_map body_keys, character_keys;
    /* Whether a one-way body blocks the asker. That takes a search, and knowledge of its tick. */
    bool (*is_held_up)(const struct search_scope *search, uint32_t body);

    slots character_slots;
    LIST_OF(uint64_t) character_user_data;
    pair_grid grid;
    struct population *population;
    struct crowd_state *crowd;

    world_activity activity;
    double dt;              /* of the latest step */
    uint64_t rule_revision; /* counts changes to gravity and to dt */
    gravity_source gravity;
    amble_gravity_fn gravity_field;
    void *gravity_context;
    LIST_OF(double) slips; /* one minus grip, by material */

    shape **shapes;
    slots shape_slots;
    uint32_t shape_capacity;
    uint64_t shape_serial;

    amble_parallel_for_fn parallel_for;
    void *parallel_for_context;
    amble_fetch_fn fetch;
    void *fetch_context;
    void *user_data;
    const char *last_error;

    /* What a read-only query may still write to lies behind a pointer. */
    struct world_services *services;
};

typedef struct world_services {
    allocator memory;
    volatile long source_lock, fetch_lock;
    uint32_t running_queries; /* counted only for a fetch callback, under its lock */
} world_services;

ALWAYS_INLINE allocator *world_memory(const amble_world *world) {
    return &world->services->memory;
}

static inline void world_note_change(amble_world *world, const bounds *box) {
    amble_change_log_write(world->changes, world->revision++, box);
}

static inline bool world_has_changed(const amble_world *world, uint64_t since, const bounds *box) {
    return amble_change_log_touches(world->changes, world->lanes, since, world->revision, box);
}

/* Notes which argument a failure was about. */
static inline amble_result world_blame(amble_world *world, amble_result result,
                                       const char *argument) {
    if (result != AMBLE_OK && world && world->activity != WORLD_THREADED) {
        world->last_error = argument;
    }
    return result;
}

#define CHECK_ARGUMENT(world, check, argument) RETURN_IF_FAILED(world_blame(world, check, argument))
#define CHECK_POINTER(world, pointer)                                                              \
    CHECK_ARGUMENT(world, (pointer) ? AMBLE_OK : AMBLE_ERROR_NULL_ARGUMENT, #pointer)

/* For calls that change what a step relies on. */
static inline amble_result world_check_idle(amble_world *world) {
    if (!world) {
        return AMBLE_ERROR_NULL_ARGUMENT;
    }
    return world_blame(world, world->activity == WORLD_IDLE ? AMBLE_OK : AMBLE_ERROR_BUSY, "world");
}

/* For a call in which filters and sources may run: they must not change the world meanwhile. */
static inline world_activity world_hold(amble_world *world) {
    world_activity activity = world->activity;
    if (activity != WORLD_THREADED) {
        world->activity = WORLD_CALLING_MOVER;
    }
    return activity;
}

static inline void world_release(amble_world *world, world_activity activity) {
    if (activity != WORLD_THREADED) {
        world->activity = activity;
    }
}

/* Null for a stale handle. */
static inline shape *world_find_shape(const amble_world *world, amble_shape_id id) {
    return slots_hold(&world->shape_slots, id.index, id.generation) ? world->shapes[id.index]
                                                                    : NULL;
}

ALWAYS_INLINE body_object *world_find_body(const amble_world *world, amble_body_id id) {
    return slots_hold(&world->body_slots, id.index, id.generation) ? &world->bodies[id.index]
                                                                   : NULL;
}

ALWAYS_INLINE amble_body_id world_body_id(const amble_world *world, uint32_t index) {
    return (amble_body_id){index, world->body_slots.all.items[index].generation};
}

ALWAYS_INLINE amble_character_id world_character_id(const amble_world *world, uint32_t index) {
    return (amble_character_id){index, world->character_slots.all.items[index].generation};
}

#endif
