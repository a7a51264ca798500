/* A timed move takes a character along a straight path over whatever mode it is in: a dash, a
 * lunge, a pull to a point. It covers the same way at any tick rate, unless something blocks it or
 * it would pass max_speed. On the ground it follows slopes and steps, and takes off if it leads up.
 */
#ifndef AMBLE_TIMED_MOVE_H
#define AMBLE_TIMED_MOVE_H

#include "amble/base.h"

#define AMBLE_MAX_TIMED_MOVES 4 /* of one character at once */

/* What `vector` is. It is in world axes. */
typedef uint32_t amble_timed_path;
enum {
    AMBLE_PATH_BY = 0,      /* m to travel, relative to the ground */
    AMBLE_PATH_TO = 1,      /* m; the position to reach */
    AMBLE_PATH_VELOCITY = 2 /* m/s, relative to the ground */
};

typedef uint32_t amble_timed_blend;
enum {
    /* Input, jumps, gravity and forces have no effect. As it begins, it stops earlier moves that
     * do not add. */
    AMBLE_BLEND_REPLACE = 0,
    AMBLE_BLEND_REPLACE_LEVEL = 1, /* the same, but the character still jumps and falls */
    AMBLE_BLEND_ADD = 2            /* on top of the character's velocity, which does not show it */
};

typedef struct amble_timed_move_def {
    uint32_t struct_size;
    amble_timed_path path;   /* default AMBLE_PATH_BY */
    amble_timed_blend blend; /* default AMBLE_BLEND_REPLACE */
    uint32_t tag;      /* default 0: none. The game's name for it; it replaces one with that tag. */
    amble_vec3 vector; /* default zero */
    /* s; required, except that a velocity with the default of 0 goes on until it is stopped. */
    double duration;
    double delay; /* s before it begins, to chain moves; default 0 */
    /* m/s along its way that it leaves the character with, or adds; default 0. */
    double end_speed;
    amble_body_id body; /* default null. The point of AMBLE_PATH_TO moves with it. */
} amble_timed_move_def;

AMBLE_API void amble_timed_move_def_init(amble_timed_move_def *def, size_t size);

/* It acts from the next time that a mode has set the velocity. A teleport stops all. */
AMBLE_API amble_result amble_timed_move_start(amble_world *world, amble_character_id character,
                                              const amble_timed_move_def *def);

/* Ends the move with that tag now, at its end_speed. A tag of 0 stands for all. */
AMBLE_API amble_result amble_timed_move_stop(amble_world *world, amble_character_id character,
                                             uint32_t tag);

/* Seconds until that move, or the last of all, ends; 0 if there is none, and 1e30 if it has no end.
 */
AMBLE_API amble_result amble_timed_move_get_time_left(const amble_world *world,
                                                      amble_character_id character, uint32_t tag,
                                                      double *seconds);

#endif
