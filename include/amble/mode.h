/* A mode turns a character's input into its facing and its velocity. Five are built in:
 *
 *   walk    the walker (walker.h); it enters the others by itself, except for fly
 *   swim    in a water volume that reaches its chest; the command's move acts on all three axes
 *   climb   in a ladder volume; moving towards the wall climbs, and moving away descends
 *   fly     no gravity; the command's move acts on all three axes
 *   mantle  onto a ledge within its mantle_height
 *
 * A game adds its own in the same form. They keep what they remember in declared fields (fields.h).
 */
#ifndef AMBLE_MODE_H
#define AMBLE_MODE_H

#include "amble/base.h"
#include "amble/character.h"

#define AMBLE_MAX_MODES 256    /* of a game's own, in one world */
#define AMBLE_MAX_MODE_NAME 63 /* bytes */

/* What is done with the velocity that a mode sets. It never takes the character into the world. */
typedef uint32_t amble_motion;
enum {
    AMBLE_MOTION_ON_GROUND = 0, /* it lands, follows the ground, takes steps and slides */
    AMBLE_MOTION_FREE = 1,      /* it has no ground, and glides along whatever it meets */
    AMBLE_MOTION_EXACT = 2      /* the same, and neither gravity nor forces act */
};

typedef struct amble_mode_def {
    uint32_t struct_size;
    amble_motion motion;  /* default AMBLE_MOTION_ON_GROUND */
    double gravity_scale; /* default 1 */
    const char *name;     /* required; saved states and packets know the mode by it */

    /* These are hooks, and may do what hooks may. Null unless a default is given. */
    void *context;
    amble_hook_fn enter;
    amble_hook_fn turn;   /* sets the facing; default amble_walker_update_rotation */
    amble_hook_fn update; /* sets the velocity */
    amble_hook_fn leave;
} amble_mode_def;

AMBLE_API void amble_mode_def_init(amble_mode_def *def, size_t size);

/* A name that the world has already gives AMBLE_ERROR_DUPLICATE. */
AMBLE_API amble_result amble_world_add_mode(amble_world *world, const amble_mode_def *def,
                                            amble_mode *mode);

/* By name, such as "swim"; or AMBLE_ERROR_UNKNOWN_MODE. */
AMBLE_API amble_result amble_world_find_mode(const amble_world *world, const char *name,
                                             amble_mode *mode);

/* Null for an unknown mode. The text lasts as long as the world. */
AMBLE_API const char *amble_world_get_mode_name(const amble_world *world, amble_mode mode);

/* The change is made just before a mode next sets the velocity: the old mode's `leave`, the event,
 * and the new one's `enter`. If an `update` asks for it, the new one's runs in that tick too. A
 * restore calls neither `enter` nor `leave`. */
AMBLE_API amble_result amble_character_set_mode(amble_world *world, amble_character_id character,
                                                amble_mode mode);

/* Leaves the ground and rides a body that is within two of its heights, as a climber does a ship.
 * Its velocity in the world is kept, and ground_velocity becomes the body's. That ends when it
 * lands, changes mode or is given the null handle. */
AMBLE_API amble_result amble_character_hold_on(amble_world *world, amble_character_id character,
                                               amble_body_id body);

/* A top that a character could stand on, and reach by going up and then forward. */
typedef struct amble_ledge {
    amble_vec3 position;    /* m; the character's, once it stands there */
    amble_vec3 wall_normal; /* unit and level; towards the character */
    double height;          /* m above its foot */
    amble_body_id body;
    uint32_t material;
    uint32_t reserved;
} amble_ledge;

/* Looks up to `reach` metres from the capsule along the level part of `direction`, for a ledge at
 * most `max_height` metres above its foot. `ledge` may be null, and is written only if `found`. */
AMBLE_API amble_result amble_character_find_ledge(const amble_world *world,
                                                  amble_character_id character,
                                                  amble_vec3 direction, double reach,
                                                  double max_height, amble_ledge *ledge,
                                                  size_t size, amble_bool *found);

#endif
