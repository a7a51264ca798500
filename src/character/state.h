/* What a character carries from tick to tick. */
#ifndef AMBLE_CHARACTER_STATE_H
#define AMBLE_CHARACTER_STATE_H

#include "amble/timed_move.h"
#include "amble/walker.h"
#include "base/fields.h"
#include "motor/motor.h"

enum { MAX_TOUCHED_COLLIDERS = 24 };

/* The numbers are part of the saved format. */
enum {
    STATE_LEAVING_GROUND = 1 << 0, /* the next move starts in the air */
    STATE_TELEPORTED = 1 << 1,     /* the event is still to be raised */
    STATE_PLACED = 1 << 2,         /* it has not ticked since it was put here */
    STATE_CRUSHED = 1 << 3,
    STATE_OWN_UP = 1 << 4,
    STATE_JUMP_WAITING = 1 << 5,
    STATE_JUMP_RISING = 1 << 6,
    STATE_RODE = 1 << 7,             /* it has followed the latest world step */
    STATE_FORCES_PENDING = 1 << 8,   /* one of the pending vectors may not be zero */
    STATE_CONTACTS_CHECKED = 1 << 9, /* every contact was found where it stands now */
    STATE_UNSETTLED = 1 << 10,       /* it was carried, turned or resized since it saw its ground */
    STATE_SQUEEZED = 1 << 11,    /* its skin may be worn, so the next tick starts with recovery */
    STATE_BEHIND = 1 << 12,      /* the latest world step skipped it, and it has yet to follow */
    STATE_LEANING = 1 << 13,     /* a character holds it up, and only its move sees those */
    STATE_WAS_CRUSHED = 1 << 14, /* the game has been told, so no new squeeze has begun */
    STATE_JUMPED = 1 << 15,      /* the event is still to be raised */
    STATE_FLOATS = 1 << 16,      /* its mode has no ground */
    STATE_HOLDS_ON = 1 << 17,    /* it rides its frame's body without standing on it */
    STATE_CLIP_PLAYS = 1 << 18,  /* root motion set its velocity in the latest tick */
    STATE_CLIP_HOLDS = 1 << 19,  /* and lifted it, so that level root motion keeps it up */
    STATE_LET_GO = 1 << 20,      /* of a ladder, just now */
    STATE_DROPS = 1 << 21,       /* through one-way bodies, in the next move */
    STATE_IMPACT_GOES_ON = 1 << 22, /* its ground may yet stop it further */
    STATE_TICKED = 1 << 23,         /* it is manual, and was ticked since the latest world step */
    STATE_WAS_TICKED = 1 << 24,     /* or since the one before */
    STATE_SURFACING = 1 << 25,      /* it fell into water, and has not been steered down since */
    STATE_OWES_FOOTING = 1 << 26,   /* the footing's debt or kick may not be zero */
    STATE_CARRIED = 1 << 27,        /* the character under it has taken it along already */
    STATE_KNOWN_FLAGS = (1 << 28) - 1
};

#define ENDLESS STREAM_LARGEST_NUMBER /* s */

typedef struct timed_move {
    vec3 vector;        /* a velocity; or the foot's goal, in the frame of `body` if it has one */
    double delay, left; /* s until it begins, and from then until it ends */
    double end_speed;
    double first_speed; /* m/s at which it set out for its goal; negative until then */
    collider_id body;
    uint32_t tag;
    uint32_t blend;
    uint32_t has_goal;
} timed_move;

/* All that affects the next tick. It holds no pointers. state.c lists each field for saving. */
typedef struct character_state {
    stance stance;
    uint32_t flags;
    uint32_t touched;
    amble_ground_state reported_ground; /* as the latest tick ended */
    amble_ground_state previous_ground; /* as the one before ended */
    collider_id frame_body;             /* the ground, or in the air the last one */
    uint32_t jumps_used;
    uint32_t contact_count, sensor_count, move_count;
    amble_mode mode, wanted_mode;

    vec3 velocity;       /* relative to the frame */
    vec3 frame_velocity; /* the ground's; kept as it was while in the air */
    vec3 facing;
    vec3 gravity;
    double control;
    double air_time;     /* s since it was stable */
    double slide_time;   /* s on steep ground */
    double jump_age;     /* s that a jump has been waiting */
    double push_debt;    /* N s of impact that its legs have yet to make up for */
    double sink_speed;   /* m/s; its own fall, as a dynamic ground feels it */
    double jam_time;     /* s that a crowd has been holding it up */
    double missed_time;  /* s of world steps that it was carried through in the air, unticked */
    double impact_speed; /* m/s lost to the latest collision so far */
    amble_command command;

    /* For drawing. */
    vec3 previous_foot, previous_up, previous_facing;
    double step_offset, previous_step_offset, step_rise;

    gravity_source own_gravity;
    vec3 own_up;
    vec3 pending_impulse; /* m/s; may be a knock-back */
    vec3 pending_shove;   /* m/s; never one */
    vec3 pending_acceleration;
    double mode_time, submersion;
    double plane_offset; /* m; of its foot along its plane's normal */
    vec3 unheld;         /* m/s that it would have on its ground, had it not held on */
    vec3 footing_debt;   /* m/s that it has gained, and that a dynamic ground has yet to pay for */
    vec3 footing_kick;   /* m/s that it gave such a ground in the latest tick */
    vec3 wall_normal;    /* of what it climbs */
    collider_id contacts[MAX_TOUCHED_COLLIDERS], sensors[MAX_TOUCHED_COLLIDERS];
    timed_move moves[AMBLE_MAX_TIMED_MOVES];
} character_state;

/* In m/s or m/s^2, on each axis. */
#define MAX_PENDING_FORCE 1e9

#define MAX_LOOK (2.0 * AMBLE_MAX_COORDINATE)
#define MAX_MISSED_TIME 0.25 /* s */

ALWAYS_INLINE bool is_grounded(const character_state *state) {
    return state->stance.ground.state != AMBLE_GROUND_AIR;
}

/* Nothing carries it. */
ALWAYS_INLINE bool is_flying(const character_state *state) {
    return !is_grounded(state) && !(state->flags & STATE_HOLDS_ON);
}

/* Stable, and not about to take off. */
ALWAYS_INLINE bool is_standing(const character_state *state) {
    return state->stance.ground.state == AMBLE_GROUND_STABLE &&
           !(state->flags & STATE_LEAVING_GROUND);
}

ALWAYS_INLINE void set_flags(character_state *state, uint32_t flags, bool on) {
    state->flags = on ? state->flags | flags : state->flags & ~flags;
}

/* For whatever else gives it speed: no release of jump, and no end of a clip, may take that away.
 */
ALWAYS_INLINE void disown_velocity(character_state *state) {
    set_flags(state, STATE_JUMP_RISING | STATE_CLIP_PLAYS | STATE_CLIP_HOLDS, false);
}

ALWAYS_INLINE vec3 world_velocity(const character_state *state) {
    return vec3_add(state->velocity, state->frame_velocity);
}

/* The character that it stands on, or NO_INDEX. */
ALWAYS_INLINE uint32_t carrier_of(const character_state *state) {
    uint32_t collider = state->stance.ground.collider;
    return collider_is_character(collider) ? collider_index(collider) : NO_INDEX;
}

ALWAYS_INLINE double ground_grip(const amble_world *world, const character_state *state) {
    uint32_t material = state->stance.ground.material;
    return material < world->slips.capacity ? 1.0 - world->slips.items[material] : 1.0;
}

/* Whether a state from outside is safe to tick. */
bool amble_character_state_is_sound(const character_state *state);

/* These also check what they read. */
void amble_stream_character(byte_stream *stream, character_state *state);
void amble_stream_gravity(byte_stream *stream, gravity_source *source);

#endif
