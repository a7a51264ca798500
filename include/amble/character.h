/* A character is a shape with mass, by default an upright capsule. Its position is its foot, the
 * middle of its underside, which rests one skin above level ground. Where these headers say
 * "capsule", any of its shapes is meant. In its own frame +Y is up and +Z is forward.
 *
 * A tick runs in two phases, with the hooks in this order:
 *
 *   1. before_update, ride the ground and give way to movers, recover from overlap, check the
 *      ground, on_ground_hit, after_ground_update
 *   2. update_rotation, update_velocity, gravity, forces, speed clamp, move, exchange impulses,
 *      on_collide, after_update
 *
 * By default update_rotation and update_velocity are those of its mode (mode.h), which is the
 * walker (walker.h) unless that is changed. */
#ifndef AMBLE_CHARACTER_H
#define AMBLE_CHARACTER_H

#include "amble/base.h"

/* What a hook is called with. A hook steers through the functions of this header. Creating,
 * destroying, moving bodies, stepping and restoring are refused there with AMBLE_ERROR_BUSY. */
typedef struct amble_tick {
    double dt; /* s */
    amble_character_id character;
    amble_world *world;
    const amble_hit *hit; /* for on_ground_hit and on_collide; else null */
    amble_bool replay;    /* this tick has run before, so skip sounds and the like */
    uint32_t reserved;
} amble_tick;

typedef void (*amble_hook_fn)(void *context, const amble_tick *tick);

/* A way of moving; see mode.h. A game's own modes have numbers that follow from their names. */
typedef uint32_t amble_mode;
enum {
    AMBLE_MODE_WALK = 0,
    AMBLE_MODE_SWIM = 1,
    AMBLE_MODE_CLIMB = 2,
    AMBLE_MODE_FLY = 3,
    AMBLE_MODE_MANTLE = 4
};

typedef uint32_t amble_character_shape;
enum {
    AMBLE_CHARACTER_CAPSULE = 0,
    AMBLE_CHARACTER_CYLINDER =
        1,                  /* its flat base stays level at an edge, whatever ledge_overhang is */
    AMBLE_CHARACTER_BOX = 2 /* the same, two radii square, and it turns with its facing */
};

typedef uint32_t amble_resize_anchor;
enum { AMBLE_ANCHOR_FOOT = 0, AMBLE_ANCHOR_CENTER = 1, AMBLE_ANCHOR_HEAD = 2 };

typedef uint32_t amble_face_mode;
enum { AMBLE_FACE_MOTION = 0, AMBLE_FACE_LOOK = 1, AMBLE_FACE_NEITHER = 2 };

typedef struct amble_character_def {
    uint32_t struct_size;
    /* Default false. World steps skip a manual character: the game moves or ticks it itself. If it
     * does neither between two steps, the second begins by letting it ride the first. */
    amble_bool manual;

    /* Where it starts. */
    amble_vec3 position; /* m; default zero */
    amble_vec3 up;       /* default zero: against gravity there, or +Y without any */
    amble_vec3 facing;   /* default +Z */

    /* ---- Capsule ---- */

    /* m, in the character's frame; default zero. Shifts the capsule away from the position:
     * (0, -height / 2, 0) makes the position its centre. */
    amble_vec3 center_offset;
    double radius; /* m; default 0.3 */
    double height; /* m, caps included; default 1.8 */
    /* m; default 0.005. The gap kept from everything. Less catches on seams; more looks afloat. */
    double skin;

    /* ---- Ground ---- */

    double step_height;   /* m; default 0.35. 0 climbs no step; more climbs furniture. */
    double snap_distance; /* m; default 0.35. 0 flies off crests; more drops off walls at once. */
    double slope_limit;   /* degrees; default 50. It slides on anything steeper. */
    /* m; default 0.2. How far its axis may pass a high edge before it slides off. */
    double ledge_overhang;
    /* m above the foot; default 1. Higher contacts are never ground, nor are any above the lower
     * cap. Less also lowers the steps that it can climb. */
    double ground_contact_height;
    double slide_friction; /* coefficient on steep ground; default 0.1 */
    double step_smoothing; /* s for the drawn pose to close 63% of a step; default 0.08; 0 is off */

    /* ---- Mass ---- */

    double mass;       /* kg; default 70 */
    double push_force; /* N; default 500. The most that its legs put into a dynamic body. */
    /* m/s; default 3. A larger sudden change of velocity is a knock-back. */
    double knockback_speed;
    double knockback_lift;     /* m/s; default 2. The least at which one leaves the ground. */
    double knockback_recovery; /* s for control to return after one; default 1 */
    double restitution;        /* 0 to 1; default 0.2. The bounce in one. */
    double max_speed;          /* m/s; default 150 */
    double gravity_scale;      /* default 1 */
    double up_turn_rate;       /* degrees/s towards a new up; default 360; 0 never turns */

    /* ---- Walker ---- */

    /* s to close 63% of the gap to the wanted velocity; default 0.06. 0 is instant; more skates. */
    double ground_response;
    double air_acceleration;   /* m/s^2; default 12. 0 turns air control off. */
    double slide_control_time; /* s over which control fades on steep ground; default 0.5 */
    double jump_height;        /* m; default 1.25 */
    double jump_release_scale; /* share of upward speed kept by an early release; default 0.5 */
    double coyote_time;        /* s after leaving ground in which a jump works; default 0.1 */
    double jump_buffer;        /* s before landing in which a jump is remembered; default 0.1 */
    double face_turn_rate;     /* degrees/s; default 720; 0 is instant */
    uint32_t max_jumps;        /* before it must stand again; default 1 */
    amble_face_mode face_mode; /* default AMBLE_FACE_MOTION */

    /* ---- Switches ---- */

    amble_bool slide_uphill;     /* steep ground turns input and speed upwards; default false */
    amble_bool fixed_push_force; /* always push with all of push_force; default false */
    amble_bool gravity_enabled;  /* default true */
    amble_bool turn_with_ground; /* facing follows a turning body; default true */
    /* Default true. Otherwise it and other characters pass through one another, and no query
     * finds it. */
    amble_bool solid;
    uint32_t reserved;

    uint64_t layers;    /* default 1. Characters meet if each one's mask has the other's layer. */
    uint64_t mask;      /* the layers that it meets; default all */
    uint64_t user_data; /* default 0 */

    /* ---- Callbacks; null unless a default is given ---- */

    void *context;
    amble_filter_fn filter;
    amble_hook_fn before_update;
    amble_hook_fn on_ground_hit; /* in every tick that starts on ground, stable or sliding */
    amble_hook_fn after_ground_update;
    amble_hook_fn update_rotation; /* default amble_walker_update_rotation */
    amble_hook_fn update_velocity; /* default amble_walker_update_velocity */
    amble_hook_fn on_collide;      /* for each hit of the tick */
    amble_hook_fn after_update;
    void *reserved_pointer;

    /* Default 0: none. The game's own name for it, by which a saved state finds it (state.h). */
    uint64_t key;

    /* ---- Air and water ---- */

    double air_braking; /* m/s^2 towards rest in the air while there is no input; default 0 */
    /* m/s; default 0: never. Losing this much speed to a collision raises AMBLE_EVENT_IMPACT. */
    double impact_threshold;
    /* m; default 0: never. In the air, it climbs onto a ledge that is at most this far above its
     * foot. */
    double mantle_height;
    double mantle_speed;  /* m/s; default 3 */
    double swim_response; /* s to close 63% of the gap to the wanted velocity; default 0.2 */
    double float_depth;   /* share of its height that is under water as it floats; default 0.75 */
    double float_speed;   /* m/s at which an idle swimmer rises; default 1. 0 hangs still. */
    /* Default false. A landing keeps all the velocity that lies along the slope, so a hop downhill
     * gains speed. */
    amble_bool project_on_landing;

    /* ---- Shape and grip ---- */

    amble_character_shape shape; /* default AMBLE_CHARACTER_CAPSULE */
    /* m; default 0. Above 0 the capsule lies along its facing, this long in all and two radii high.
     */
    double length;
    /* What stays put when its height changes off stable ground; default AMBLE_ANCHOR_FOOT. */
    amble_resize_anchor resize_anchor;
    /* Default false. It does not walk off a drop of more than a step. It can still jump, dash or be
     * pushed off. */
    amble_bool guard_ledges;
    /* m/s of change in its ground's velocity, beyond what gravity and grip explain, that it
     * follows. Past that it is thrown. Default 1e9: no limit. */
    double ground_hold;
    double min_step_mass; /* kg; default 0. A lighter dynamic body is kicked, and never climbed. */
    /* Default zero: none. It stays in the plane with this normal through where it was created,
     * teleported or given the normal. The plane is fixed in the world. */
    amble_vec3 plane_normal;
} amble_character_def;

AMBLE_API void amble_character_def_init(amble_character_def *def, size_t size);

/* The character starts clear of the world, and on the ground if that is at its foot. */
AMBLE_API amble_result amble_character_create(amble_world *world, const amble_character_def *def,
                                              amble_character_id *character);
AMBLE_API amble_result amble_character_destroy(amble_world *world, amble_character_id character);

/* Read the def, change fields and set it again. Position, up and facing are current when read and
 * ignored when set. A new size or shape that does not fit gives AMBLE_ERROR_NO_ROOM. */
AMBLE_API amble_result amble_character_get_def(const amble_world *world,
                                               amble_character_id character,
                                               amble_character_def *def, size_t size);
AMBLE_API amble_result amble_character_set_def(amble_world *world, amble_character_id character,
                                               const amble_character_def *def);

/* The numbers and switches of amble_character_def by name, for editors and file formats. */
typedef uint32_t amble_setting_type;
enum { AMBLE_SETTING_DOUBLE = 0, AMBLE_SETTING_UINT32 = 1, AMBLE_SETTING_BOOL = 2 };

typedef struct amble_setting {
    double min, max; /* allowed, inclusive */
    double default_value;
    amble_setting_type type;
    uint32_t offset;  /* bytes into amble_character_def */
    const char *name; /* the field's */
    const char *unit; /* "" if it has none */
} amble_setting;

/* Counts from 0; null past the last that lies within a def of `size` bytes. */
AMBLE_API const amble_setting *amble_character_def_setting(uint32_t index, size_t size);

/* The same for the def of version 1.0, which ends with its callbacks. */
AMBLE_API const amble_setting *amble_character_setting(uint32_t index);

/* ---- Reading ---- */

typedef uint32_t amble_ground_state;
enum { AMBLE_GROUND_AIR = 0, AMBLE_GROUND_SLIDING = 1, AMBLE_GROUND_STABLE = 2 };

/* Where the capsule was touched. */
enum { AMBLE_TOUCHED_BELOW = 1, AMBLE_TOUCHED_SIDE = 2, AMBLE_TOUCHED_ABOVE = 4 };

typedef struct amble_character_state {
    amble_vec3 position; /* m */
    amble_quat rotation;
    amble_vec3 up, facing; /* unit */
    amble_vec3 velocity;   /* m/s in world axes, the ground's included */
    /* m/s; of the ground underfoot. In the air, of the ground that it left. */
    amble_vec3 ground_velocity;
    amble_vec3 gravity;    /* m/s^2 in the latest tick, scaled */
    double radius, height; /* m; now, so lower while it crouches */
    double control;        /* 0 at a knock-back, rising to 1 */
    double step_rise;      /* m gained on steps in the latest tick or move */
    amble_ground_state ground, previous_ground;
    uint32_t touched;   /* AMBLE_TOUCHED_ flags of the latest tick or move */
    amble_bool crushed; /* squeezed, with nowhere to go */
    /* m/s that it lost to a collision that ended in the latest tick, for fall damage; else 0. */
    double impact_speed;
    double submersion; /* share of its height that is in water, from 0 to 1 */
    double mode_time;  /* s since it entered its mode; 0 while it walks */
    amble_mode mode;
    uint32_t timed_move_count; /* that are under way or waiting */
    double length;             /* m; 0 unless it lies */
    amble_character_shape shape;
    uint32_t reserved;
} amble_character_state;

AMBLE_API amble_result amble_character_get_state(const amble_world *world,
                                                 amble_character_id character,
                                                 amble_character_state *state, size_t size);

/* In the air, all but the two states is zero. */
typedef struct amble_ground {
    amble_ground_state state, previous_state;
    amble_vec3 point;          /* m */
    amble_vec3 normal;         /* unit; of the surface that it stands on, also at an edge */
    amble_vec3 contact_normal; /* unit; from the point to the capsule */
    amble_body_id body;
    amble_character_id character; /* when it stands on one */
    uint32_t material;
    amble_bool on_ledge; /* its axis is past an edge, over a drop of more than a step */
} amble_ground;

AMBLE_API amble_result amble_character_get_ground(const amble_world *world,
                                                  amble_character_id character,
                                                  amble_ground *ground, size_t size);

/* The pose to draw, `alpha` (0 to 1) of the way through the latest tick, with steps smoothed. */
AMBLE_API amble_result amble_character_get_draw_pose(const amble_world *world,
                                                     amble_character_id character, double alpha,
                                                     amble_pose *pose);

/* `color` is 0xRRGGBB. */
typedef void (*amble_draw_line_fn)(void *context, amble_vec3 from, amble_vec3 to, uint32_t color);

enum {
    AMBLE_DRAW_CAPSULE = 1,
    AMBLE_DRAW_GROUND = 2,
    AMBLE_DRAW_VELOCITY = 4,
    AMBLE_DRAW_CONTACTS = 8,
    AMBLE_DRAW_ALL = 15
};

AMBLE_API amble_result amble_character_debug_draw(const amble_world *world,
                                                  amble_character_id character, uint32_t flags,
                                                  amble_draw_line_fn draw_line, void *context);

/* ---- Steering, from a hook or between ticks ---- */

/* Puts it at the nearest free place to `position`. Velocity is kept. */
AMBLE_API amble_result amble_character_teleport(amble_world *world, amble_character_id character,
                                                amble_vec3 position);

/* The same, or AMBLE_ERROR_NO_ROOM if that place is more than `distance` metres from `position`,
 * skins aside. */
AMBLE_API amble_result amble_character_teleport_within(amble_world *world,
                                                       amble_character_id character,
                                                       amble_vec3 position, double distance);

/* In m/s and world axes, the ground's included. On stable ground the next move lays it along the
 * ground: call amble_character_leave_ground as well to take off. Never a knock-back. */
AMBLE_API amble_result amble_character_set_velocity(amble_world *world,
                                                    amble_character_id character,
                                                    amble_vec3 velocity);

/* The next move starts in the air and does not snap down. */
AMBLE_API amble_result amble_character_leave_ground(amble_world *world,
                                                    amble_character_id character);

/* Takes off with this velocity, in m/s relative to its ground. It keeps control and spends its
 * first jump, and no press or release of jump can slow it. It lets go of a ladder or a ledge, and
 * stops timed moves. */
AMBLE_API amble_result amble_character_launch(amble_world *world, amble_character_id character,
                                              amble_vec3 velocity);

/* In the next move it falls through one-way bodies, the one that it stands on included. */
AMBLE_API amble_result amble_character_drop_through(amble_world *world,
                                                    amble_character_id character);

/* Turns it about its up at once; a box or a lying capsule, as far as there is room. */
AMBLE_API amble_result amble_character_set_facing(amble_world *world, amble_character_id character,
                                                  amble_vec3 facing);

/* Sets up apart from gravity, as magnetic boots do: it then keeps to its ground whichever way
 * gravity pulls. It turns at up_turn_rate in a tick and at once in a move, where there is room.
 * Zero makes up follow gravity again. */
AMBLE_API amble_result amble_character_set_up(amble_world *world, amble_character_id character,
                                              amble_vec3 up);

/* Changes the capsule now, about its resize_anchor, or gives AMBLE_ERROR_NO_ROOM. The def takes the
 * new size, but keeps its height while the command has one. Under the walker, use the command's
 * height, which waits for room. */
AMBLE_API amble_result amble_character_resize(amble_world *world, amble_character_id character,
                                              double radius, double height);

typedef uint32_t amble_force_mode;
enum {
    AMBLE_FORCE = 0,          /* N, over the next tick */
    AMBLE_ACCELERATION = 1,   /* m/s^2, over the next tick */
    AMBLE_IMPULSE = 2,        /* N s; a large one is a knock-back */
    AMBLE_VELOCITY_CHANGE = 3 /* m/s; a large one is a knock-back */
};

/* These add up, and act in the next second phase. */
AMBLE_API amble_result amble_character_add_force(amble_world *world, amble_character_id character,
                                                 amble_vec3 amount, amble_force_mode mode);

/* Its own gravity, in m/s^2, until it is told to use the world's again. */
AMBLE_API amble_result amble_character_set_gravity(amble_world *world, amble_character_id character,
                                                   amble_vec3 acceleration);
AMBLE_API amble_result amble_character_set_point_gravity(amble_world *world,
                                                         amble_character_id character,
                                                         amble_vec3 center, double strength);
AMBLE_API amble_result amble_character_use_world_gravity(amble_world *world,
                                                         amble_character_id character);

/* ---- Ticking one character ---- */

enum {
    /* Raises no event, and gives no impulse to a body or another character. */
    AMBLE_TICK_REPLAY = 1
};

/* One tick of a manual character, whole or in its two phases. Bodies count as having made the
 * moves of the latest world step, and other characters as standing where they are. */
AMBLE_API amble_result amble_character_tick(amble_world *world, amble_character_id character,
                                            double dt, uint32_t flags);
AMBLE_API amble_result amble_character_begin_tick(amble_world *world, amble_character_id character,
                                                  double dt, uint32_t flags);
AMBLE_API amble_result amble_character_finish_tick(amble_world *world,
                                                   amble_character_id character);

#endif
