/* A host joins an Amble world to a physics engine's world that the game owns.
 *
 *   1. Create it with your engine's adapter: ode.h, bullet.h, jolt.h, or your own (adapter.h).
 *   2. Create characters as usual, and add each to the host.
 *   3. Each tick, step the engine, then call amble_host_step in place of amble_world_step.
 *
 * The host mirrors the engine's objects near its characters as Amble bodies, hands impulses and
 * weight back, and keeps a stand-in for each character in the engine, for its rays and sensors.
 *
 * Materials: get_traits gives one to a whole object, and an adapter's get_material to each
 * triangle. That returns an id, or anything above AMBLE_MAX_MATERIAL for the object's. It may run
 * on a job system's thread, though never twice at once, and its answers are kept until
 * amble_host_forget.
 *
 * Threads: no call on a host may overlap another, a step of the engine, or a change to it. A query
 * on the world may search the engine, so see mirror_whole_reach before you let one overlap. */
#ifndef AMBLE_HOST_H
#define AMBLE_HOST_H

#include "amble/base.h"
#include "amble/body.h"
#include "amble/shape.h"

typedef struct amble_host amble_host;

/* One of the engine's objects: a dGeomID, a btCollisionObject pointer, or the number of a
 * JPH::BodyID. Convert a pointer through uintptr_t. */
typedef uint64_t amble_host_object;

/* What an engine does not know about its objects. The fields are as in amble_body_def. */
typedef struct amble_host_traits {
    amble_vec3 surface_velocity; /* m/s in the body's axes; default zero */
    uint64_t layers;             /* default 1 */
    uint64_t user_data;          /* default: the amble_host_object */
    uint32_t material;           /* default 0 */
    amble_bool sensor;           /* default: whether the engine treats it as one */
    amble_bool ignored;          /* Amble does not see it at all; default false */
    uint32_t reserved;
    uint64_t key;        /* default 0: none. A saved state finds the object by it. */
    amble_volume volume; /* default AMBLE_VOLUME_NONE */
    amble_bool one_way;  /* default false */
} amble_host_traits;

/* Asked in each tick for each object near a character, and when a query brings one. `traits`
 * arrives holding the defaults. It may read the engine, and must not call the host or query. */
typedef void (*amble_host_traits_fn)(void *context, amble_host_object object,
                                     amble_host_traits *traits);

typedef struct amble_host_def {
    uint32_t struct_size;
    uint32_t reserved;
    /* m; default zero. Where the engine's origin lies in the Amble world, so that an engine in
     * single precision can hold a place that is far from Amble's. */
    amble_vec3 origin;
    /* m; default 1. Amble's queries see objects this far beyond what a character can reach in one
     * tick at its max_speed. More costs time in a cluttered place. */
    double reach;
    /* m/s; default 50. An object that outruns its own velocity by more than this was teleported,
     * and does not carry or push. Less mistakes a fast wall that is moved by hand for one. */
    double teleport_speed;
    amble_host_traits_fn get_traits; /* default null */
    void *context;                   /* default null */

    /* Default false. The game calls amble_host_announce or amble_host_forget for every change but
     * the motion of objects that are awake, and ticks then need not look for changes. */
    amble_bool announces_changes;
    /* Default false: a tick mirrors what is close, and a query the rest of what is within reach.
     * Set it if queries overlap one another or a step of the engine: each tick then mirrors it all.
     */
    amble_bool mirror_whole_reach;
} amble_host_def;

AMBLE_API void amble_host_def_init(amble_host_def *def, size_t size);

/* Takes its bodies out of the Amble world and its stand-ins out of the engine, so call it before
 * destroying either. Null is allowed. Refused from a callback. */
AMBLE_API amble_result amble_host_destroy(amble_host *host);

/* ---- Characters ---- */

/* Gives the character a stand-in and mirrors what is round it. From then on it collides with what
 * the engine's filters would let its stand-in collide with. Adding it again does nothing. */
AMBLE_API amble_result amble_host_add_character(amble_host *host, amble_character_id character);

/* A character that is destroyed is also removed, in the next tick. */
AMBLE_API amble_result amble_host_remove_character(amble_host *host, amble_character_id character);

/* What stands for it in the engine, with its shape. Change its filter or user data as you like. On
 * ODE a change of shape replaces the object, so ask again after that tick. */
AMBLE_API amble_result amble_host_get_stand_in(const amble_host *host, amble_character_id character,
                                               amble_host_object *stand_in);

/* The character whose stand-in an engine's ray or sensor met; else the null handle. */
AMBLE_API amble_character_id amble_host_find_character(const amble_host *host,
                                                       amble_host_object object);

/* ---- Stepping ---- */

/* amble_host_begin_tick, amble_world_step and amble_host_finish_tick. `dt` is the time in seconds
 * by which the engine has just advanced.
 *
 * If an object near a character cannot be mirrored, the step still completes without it and
 * returns an error, in every such tick: AMBLE_ERROR_UNSUPPORTED for a kind of shape. */
AMBLE_API amble_result amble_host_step(amble_host *host, double dt);

/* For a game that steps the world in halves or moves characters itself. The first reads the
 * engine; the second moves the stand-ins. Impulses reach the engine as Amble gives them. */
AMBLE_API amble_result amble_host_begin_tick(amble_host *host, double dt);
AMBLE_API amble_result amble_host_finish_tick(amble_host *host);

/* What the latest failed call objected to: an argument, or the name of a shape; else "". `object`
 * may be null, and is set to the object at fault, or to 0 if it was an argument. */
AMBLE_API const char *amble_host_last_error(const amble_host *host, amble_host_object *object);

/* amble_character_restore or, with the null handle, amble_world_restore. Restore the engine first:
 * the poses of its objects come from it, and the state's references to them go by their keys. A
 * world's state needs the same characters, and restores those of Amble's own bodies that match. */
AMBLE_API amble_result amble_host_restore(amble_host *host, amble_character_id character,
                                          const void *data, size_t size);

/* ---- Mirrored bodies ---- */

/* Also mirrors what lies in `bounds`, until the next tick begins: call it before a query or a
 * teleport that goes beyond reach. `character` gives the filter, and may be the null handle. */
AMBLE_API amble_result amble_host_include(amble_host *host, amble_character_id character,
                                          const amble_bounds *bounds);

/* Drops the object's mirror; the next tick makes a new one if it is still there. Call it after
 * editing a mesh or height field in place, and before freeing one if Amble may be queried before
 * the next tick. Other changes are noticed without it. */
AMBLE_API amble_result amble_host_forget(amble_host *host, amble_host_object object);

/* Under announces_changes: within `bounds`, an object has come, gone, been moved by hand or been
 * changed, in its filter or traits too. Give bounds that hold it both before and after, in the
 * Amble world, or null for anywhere. The next tick looks there. */
AMBLE_API amble_result amble_host_announce(amble_host *host, const amble_bounds *bounds);

/* The object that a body of a hit or event mirrors, or lately did if that is still within reach;
 * else AMBLE_ERROR_STALE_HANDLE. */
AMBLE_API amble_result amble_host_get_object(const amble_host *host, amble_body_id body,
                                             amble_host_object *object);

/* The body that mirrors the object now; else the null handle. Asking for one that is not close to a
 * character mirrors all that is within reach. */
AMBLE_API amble_body_id amble_host_find_body(const amble_host *host, amble_host_object object);

/* Counts of work, which unlike times are the same in every run. */
typedef struct amble_host_counters {
    uint64_t objects_visited; /* so far; each time that the engine offered one */
    uint64_t shapes_built;    /* so far */
    uint64_t bodies;          /* mirrored now */
} amble_host_counters;

AMBLE_API amble_result amble_host_get_counters(const amble_host *host,
                                               amble_host_counters *counters, size_t size);

#endif
