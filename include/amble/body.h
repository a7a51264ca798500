/* A body is a shape placed in the world. Any body can move, carry characters and push them. */
#ifndef AMBLE_BODY_H
#define AMBLE_BODY_H

#include "amble/base.h"

typedef uint32_t amble_body_kind;
enum {
    /* Moves only when the game moves it; its velocity then comes from its poses. */
    AMBLE_BODY_STATIC = 0,
    /* The same, but each world step also advances it by the velocity that it was given. */
    AMBLE_BODY_KINEMATIC = 1,
    /* Simulated by the game, which reports its pose and velocity. Characters meet it by mass. */
    AMBLE_BODY_DYNAMIC = 2
};

/* What a body is filled with. Any but the first makes it a sensor. See mode.h. */
typedef uint32_t amble_volume;
enum {
    AMBLE_VOLUME_NONE = 0,
    AMBLE_VOLUME_WATER = 1, /* its surface_velocity is the current */
    AMBLE_VOLUME_LADDER = 2 /* it stands before the wall that is climbed */
};

typedef struct amble_body_motion {
    amble_vec3 position; /* m; of the shape's origin */
    amble_quat rotation;
    amble_vec3 linear_velocity;  /* m/s; of the centre of mass */
    amble_vec3 angular_velocity; /* rad/s; world axes */
} amble_body_motion;

/* What one character did to a body in one tick: a push, an impact or its weight. */
typedef struct amble_impulse {
    amble_vec3 impulse; /* N s; world axes */
    amble_vec3 point;   /* m; world */
    /* m; add it to the body's position. The game's solver does not know the character, so this
     * takes back the part of the body's last move that went into it. Usually zero. */
    amble_vec3 shift;
    amble_body_id body;
    amble_character_id character;
    uint64_t body_user_data;
} amble_impulse;

/* Fills in the motion of the game's own object; it arrives holding the previous values. A motion
 * that amble_body_set_motion would refuse is ignored. */
typedef void (*amble_read_motion_fn)(void *context, amble_body_id body, amble_body_motion *motion);

/* Called as a step ends, in an order that does not depend on threads. May only read the world. */
typedef void (*amble_take_impulse_fn)(void *context, const amble_impulse *impulse);

typedef struct amble_body_def {
    uint32_t struct_size;
    amble_body_kind kind; /* default AMBLE_BODY_STATIC */
    amble_shape_id shape; /* required */

    amble_vec3 position;         /* m; default zero */
    amble_quat rotation;         /* default none */
    amble_vec3 linear_velocity;  /* m/s; default zero; not for a static body */
    amble_vec3 angular_velocity; /* rad/s in world axes; default zero; not for a static body */
    amble_vec3 surface_velocity; /* m/s in the body's axes; a conveyor; default zero */

    /* m, in the body's frame; the point that it turns about; default zero. */
    amble_vec3 center_of_mass;
    /* kg, for a dynamic body; default 0: no impulse moves its centre, as on a hinge. */
    double mass;
    /* 1/(kg m^2), for a dynamic body: a symmetric 3 by 3 matrix in the body's axes, about its
     * centre of mass; default zero: no impulse turns it. */
    double inverse_inertia[9];

    uint64_t layers;    /* met by those whose mask shares a bit with it; default 1 */
    uint64_t user_data; /* default 0 */
    uint32_t material;  /* default 0 */
    amble_bool sensor;  /* reports characters and does not block them; default false */

    /* Optional; default null. The last two make the game's own object a mover. */
    void *context;
    amble_filter_fn filter;
    amble_read_motion_fn read_motion;   /* asked as each world step begins */
    amble_take_impulse_fn take_impulse; /* for a body of any kind */

    /* Default 0: none. The game's own name for it, by which a saved state finds it (state.h). */
    uint64_t key;
    amble_volume volume; /* default AMBLE_VOLUME_NONE */
    /* Default false. One platform, which blocks a character only from above. Queries still meet it.
     */
    amble_bool one_way;
} amble_body_def;

AMBLE_API void amble_body_def_init(amble_body_def *def, size_t size);
AMBLE_API amble_result amble_body_create(amble_world *world, const amble_body_def *def,
                                         amble_body_id *body);
AMBLE_API amble_result amble_body_destroy(amble_world *world, amble_body_id body);

/* Read the def, change fields and set it again. The pose and velocities are current when read and
 * ignored when set. The shape's handle may be stale if it is left unchanged. */
AMBLE_API amble_result amble_body_get_def(const amble_world *world, amble_body_id body,
                                          amble_body_def *def, size_t size);
AMBLE_API amble_result amble_body_set_def(amble_world *world, amble_body_id body,
                                          const amble_body_def *def);

/* Says where the body has travelled to. The next step carries and pushes characters on the way. */
AMBLE_API amble_result amble_body_move(amble_world *world, amble_body_id body, amble_vec3 position,
                                       amble_quat rotation);

/* Puts the body there without travelling: riders are left behind, and nothing is flung. */
AMBLE_API amble_result amble_body_teleport(amble_world *world, amble_body_id body,
                                           amble_vec3 position, amble_quat rotation);

/* For a kinematic or dynamic body; in m/s and rad/s. It holds until changed. */
AMBLE_API amble_result amble_body_set_velocity(amble_world *world, amble_body_id body,
                                               amble_vec3 linear, amble_vec3 angular);

/* Reports a move and the velocity at its end, as an adapter does for each awake body. Only a
 * dynamic body takes the velocity from here; the others derive it from their poses. */
AMBLE_API amble_result amble_body_set_motion(amble_world *world, amble_body_id body,
                                             const amble_body_motion *motion);

/* The pose now, and the velocity that characters met in the latest step or that was set since. */
AMBLE_API amble_result amble_body_get_motion(const amble_world *world, amble_body_id body,
                                             amble_body_motion *motion);

#endif
