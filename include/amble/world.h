/* A world holds shapes, bodies and characters, and steps them together. */
#ifndef AMBLE_WORLD_H
#define AMBLE_WORLD_H

#include "amble/base.h"

/* Must return memory aligned as malloc's is, or null. Never called on two threads at once. */
typedef void *(*amble_allocate_fn)(void *context, size_t size);
typedef void (*amble_free_fn)(void *context, void *memory, size_t size);

typedef void (*amble_task_fn)(void *task_context, uint32_t index);

/* Runs task(task_context, i) for every i below count, in any order and on any threads, and returns
 * once all have finished. pool.h has a ready-made one. */
typedef void (*amble_parallel_for_fn)(void *context, uint32_t count, amble_task_fn task,
                                      void *task_context);

typedef struct amble_world_def {
    uint32_t struct_size;
    amble_simd simd;    /* default AMBLE_SIMD_BEST; one the processor lacks is refused */
    amble_vec3 gravity; /* m/s^2; default (0, -9.81, 0) */

    amble_allocate_fn allocate; /* default null: malloc. Set both or neither. */
    amble_free_fn deallocate;   /* default null: free */
    void *allocator_context;

    /* Default null: the step runs on the calling thread. When set, a character's hooks, filters,
     * the gravity field, geometry sources and the allocator run on the job system's threads, and a
     * hook may then read and change only its own character. Movers' callbacks always run on the
     * calling thread. Results are the same for any number of threads. */
    amble_parallel_for_fn parallel_for;
    void *parallel_for_context;
    void *user_data; /* the game's own; default null */
} amble_world_def;

AMBLE_API void amble_world_def_init(amble_world_def *def, size_t size);

/* A null def means the defaults. */
AMBLE_API amble_result amble_world_create(const amble_world_def *def, amble_world **world);

/* Frees everything in the world. Null is allowed. Refused from a callback. */
AMBLE_API amble_result amble_world_destroy(amble_world *world);

AMBLE_API void *amble_world_get_user_data(const amble_world *world);

/* The instruction set in use; never AMBLE_SIMD_BEST. */
AMBLE_API amble_simd amble_world_get_simd(const amble_world *world);

/* The argument or field that the latest failed call objected to, such as "step_height"; else "".
 * Calls that take a const world, and calls from a threaded step, do not set it. */
AMBLE_API const char *amble_world_last_error(const amble_world *world);

/* Frees what characters remember of their surroundings. It changes speed, never results. */
AMBLE_API amble_result amble_world_drop_caches(amble_world *world);

/* Work done for characters since the world was created. Queries are not counted. The numbers depend
 * on caches and change between versions, so use them to profile and not to steer a game. */
typedef struct amble_counters {
    uint64_t ticks;         /* of one character each, moves included; an idle one may be skipped */
    uint64_t sweeps;        /* of a capsule against triangles */
    uint64_t spared_sweeps; /* that were not run, since the space was known to be free */
    uint64_t overlap_tests;
    uint64_t cache_fills;
    uint64_t pairs; /* of characters that might have met */
} amble_counters;

AMBLE_API amble_result amble_world_get_counters(const amble_world *world, amble_counters *counters,
                                                size_t size);

/* ---- Fetching bodies on demand ---- */

/* Where a call is about to look: in `bounds`, and along the way as they move by `travel`. */
typedef struct amble_fetch {
    amble_bounds bounds; /* m */
    amble_vec3 travel;   /* m */
    /* Whether the callback may change shapes and bodies: no step or other query is under way. */
    amble_bool may_change;
    uint32_t reserved;
} amble_fetch;

/* Runs on the caller's thread, never twice at once. It must not query or touch a character. */
typedef void (*amble_fetch_fn)(void *context, const amble_fetch *fetch);

/* For a host (host.h), whose bodies copy another world's. `fetch` is called before each query;
 * before a character is created, teleported, resized, moved or ticked alone; and, with bounds that
 * hold everything, before a step in halves. Null removes it. A world has room for one, and a
 * second gives AMBLE_ERROR_LIMIT. */
AMBLE_API amble_result amble_world_set_fetch(amble_world *world, amble_fetch_fn fetch,
                                             void *context);

/* A character's capsule, and where its next step can look. A whole world step fetches nothing. */
typedef struct amble_outlook {
    amble_pose pose;       /* of the capsule's centre */
    double radius, height; /* m; now */
    double range;          /* m from the centre, at its max_speed */
    /* m, and m/s in world axes: as far and as fast as it goes if nothing pushes it. */
    amble_bounds bounds;
    double speed;
    /* Otherwise it has hooks, was just placed or does more than walk, and only `range` holds. */
    amble_bool foreseeable;
    amble_bool manual;
    double length;  /* m; 0 unless it lies */
    uint32_t shape; /* amble_character_shape */
    uint32_t reserved;
} amble_outlook;

AMBLE_API amble_result amble_character_get_outlook(const amble_world *world,
                                                   amble_character_id character, double dt,
                                                   amble_outlook *outlook, size_t size);

/* ---- Gravity and materials ---- */

/* Returns the acceleration in m/s^2 at a position. A result that is not finite counts as zero. */
typedef amble_vec3 (*amble_gravity_fn)(void *context, amble_character_id character,
                                       amble_vec3 position);

/* Each of these three replaces the others. Acceleration and strength are in m/s^2. */
AMBLE_API amble_result amble_world_set_gravity(amble_world *world, amble_vec3 acceleration);
AMBLE_API amble_result amble_world_set_point_gravity(amble_world *world, amble_vec3 center,
                                                     double strength);
AMBLE_API amble_result amble_world_set_gravity_field(amble_world *world, amble_gravity_fn field,
                                                     void *context);

/* How well feet hold on a material: from 0 (not at all) through 0.1 (ice) to 1, the default. */
AMBLE_API amble_result amble_world_set_material_grip(amble_world *world, uint32_t material,
                                                     double grip);

/* ---- Stepping ---- */

/* Advances the world by dt seconds. Call it after the game has moved its bodies for this tick. It
 * clears the events, advances kinematic bodies, ticks every character that is not `manual`, and
 * hands impulses to movers. A dt of zero moves nothing.
 *
 * If the list of events cannot grow, the step still completes and returns
 * AMBLE_ERROR_OUT_OF_MEMORY: some events and impulses were not delivered. */
AMBLE_API amble_result amble_world_step(amble_world *world, double dt);

/* The same step in halves. After the first, characters have found their ground and ridden it.
 * Between them the game may query, and steer characters. It may not change bodies, shapes or the
 * world's gravity. */
AMBLE_API amble_result amble_world_begin_step(amble_world *world, double dt);
AMBLE_API amble_result amble_world_finish_step(amble_world *world);

/* ---- Events ---- */

typedef uint32_t amble_event_type;
enum {
    AMBLE_EVENT_JUMPED = 0,
    AMBLE_EVENT_LEFT_GROUND = 1,   /* from stable or sliding to air */
    AMBLE_EVENT_LANDED = 2,        /* from air to stable or sliding */
    AMBLE_EVENT_STEPPED = 3,       /* once for each step climbed */
    AMBLE_EVENT_CONTACT_BEGAN = 4, /* with anything but the ground underfoot */
    AMBLE_EVENT_CONTACT_ENDED = 5,
    AMBLE_EVENT_KNOCKED_BACK = 6,
    AMBLE_EVENT_CRUSHED = 7, /* once as the squeeze begins; see amble_character_state.crushed */
    AMBLE_EVENT_TELEPORTED = 8,
    AMBLE_EVENT_SENSOR_ENTERED = 9,
    AMBLE_EVENT_SENSOR_EXITED = 10,
    /* No event is 11: programs built for 1.0 find the end of their events by its null name. */
    AMBLE_EVENT_MODE_CHANGED = 12,
    AMBLE_EVENT_IMPACT = 13 /* it lost at least its impact_threshold of speed */
};

/* "jumped", "left_ground" and so on; null for a number that is no event. */
AMBLE_API const char *amble_event_name(amble_event_type type);

typedef struct amble_event {
    amble_event_type type;
    uint32_t material;            /* of the other party */
    amble_character_id character; /* whom it happened to */

    /* The other party, if any. It may since have been destroyed. */
    amble_body_id other_body;
    amble_character_id other_character;

    amble_vec3 point;     /* m; the contact, or else the foot */
    amble_vec3 normal;    /* unit, towards the character; zero without a contact */
    double closing_speed; /* m/s along the normal; for a knock-back or an impact, the change of
                             speed */
    double height;        /* m; of the step, for AMBLE_EVENT_STEPPED */

    uint64_t character_user_data;
    uint64_t other_user_data; /* 0 if the other party was gone by then */

    uint32_t mode, previous_mode; /* amble_mode, for AMBLE_EVENT_MODE_CHANGED */
} amble_event;

/* Copies up to `capacity` of the events raised since the latest world step began, each
 * `event_size` bytes, and sets `count` to how many there are in all. Their order does not depend
 * on threads. `events` may be null to ask for the count alone. */
AMBLE_API amble_result amble_world_get_events(const amble_world *world, amble_event *events,
                                              size_t event_size, uint32_t capacity,
                                              uint32_t *count);

/* One of those events; AMBLE_ERROR_INDEX_OUT_OF_RANGE past the last. */
AMBLE_API amble_result amble_world_get_event(const amble_world *world, uint32_t index,
                                             amble_event *event, size_t event_size);

/* For a game that moves characters without stepping the world. If it never calls this, the list
 * is emptied whenever it reaches 65,536 events. */
AMBLE_API amble_result amble_world_clear_events(amble_world *world);

#endif
