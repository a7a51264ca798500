/* The ready-made hooks: walking, sliding, jumping, crouching and facing, from a small command. */
#ifndef AMBLE_WALKER_H
#define AMBLE_WALKER_H

#include "amble/base.h"
#include "amble/character.h"

/* All zeros stands still. */
typedef struct amble_command {
    /* These hold until the next command. */
    amble_vec3 move; /* m/s wanted, in world axes, relative to the ground */
    amble_vec3 look; /* the direction to face under AMBLE_FACE_LOOK; zero keeps the facing */
    double forward;  /* m/s wanted along its facing, added to move */
    double height;   /* m; less crouches, and it grows again when there is room; 0 is the def's */

    /* These act once, in the next tick, even if another command arrives before it. */
    amble_vec3 root_motion;     /* m to move in that tick, in world axes, in place of the input */
    amble_bool use_root_motion; /* whether root_motion counts */
    amble_bool jump;            /* the button went down */
    amble_bool release_jump;    /* the button went up, which cuts a rising jump short */
    uint32_t reserved;
} amble_command;

AMBLE_API amble_result amble_walker_set_command(amble_world *world, amble_character_id character,
                                                const amble_command *command, size_t size);

/* The command in force, with whatever has yet to act once. */
AMBLE_API amble_result amble_walker_get_command(const amble_world *world,
                                                amble_character_id character,
                                                amble_command *command, size_t size);

/* What the walker counts. A game resets these to grant a jump, as off a wall. */
typedef struct amble_walker_state {
    double grace_time; /* s for which it can still make its first jump; at most coyote_time */
    double control;    /* 0 at a knock-back, rising to 1 */
    /* Of max_jumps, since it last stood. It is at least 1 once the grace is over. */
    uint32_t jumps_used;
    uint32_t reserved;
} amble_walker_state;

AMBLE_API amble_result amble_walker_get_state(const amble_world *world,
                                              amble_character_id character,
                                              amble_walker_state *state, size_t size);
AMBLE_API amble_result amble_walker_set_state(amble_world *world, amble_character_id character,
                                              const amble_walker_state *state, size_t size);

/* Makes the velocity that the game has just set a jump: it leaves the ground, raises
 * AMBLE_EVENT_JUMPED, uses up a waiting press and its first jump, and can be cut short by a
 * release. */
AMBLE_API amble_result amble_walker_report_jump(amble_world *world, amble_character_id character);

/* The default hooks, which run the character's mode. Call them from your own to wrap them. From a
 * function of a mode they run the walker. They ignore the context. */
AMBLE_API void amble_walker_update_rotation(void *context, const amble_tick *tick);
AMBLE_API void amble_walker_update_velocity(void *context, const amble_tick *tick);

#endif
