/* A character: its settings, the state that it carries from tick to tick, and its caches. */
#ifndef AMBLE_CHARACTER_CHARACTER_H
#define AMBLE_CHARACTER_CHARACTER_H

#include "amble/walker.h"
#include "motor/motor.h"

/* A body or character that may since have been destroyed. */
typedef struct collider_id {
    uint32_t collider; /* as in search.h */
    uint32_t generation;
} collider_id;

#define NO_COLLIDER_ID ((collider_id){NO_COLLIDER, 0})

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
    STATE_RODE = 1 << 7,             /* a move has followed the latest world step */
    STATE_FORCES_PENDING = 1 << 8,   /* one of the pending vectors may not be zero */
    STATE_CONTACTS_CHECKED = 1 << 9, /* every contact was found where it stands now */
    STATE_UNSETTLED = 1 << 10,       /* it was carried, turned or resized since it saw its ground */
    STATE_SQUEEZED = 1 << 11, /* its skin may be worn, so the next tick starts with recovery */
    STATE_KNOWN_FLAGS = (1 << 12) - 1
};

/* All that affects the next tick. It holds no pointers. */
typedef struct character_state {
    stance stance;
    uint32_t flags;
    uint32_t touched;
    amble_ground_state reported_ground; /* as the latest tick ended */
    amble_ground_state previous_ground; /* as the one before ended */
    collider_id frame_body;             /* the ground, or in the air the last one */
    uint32_t jumps_used;
    uint32_t contact_count, sensor_count;

    vec3 velocity;       /* relative to the frame */
    vec3 frame_velocity; /* the ground's; kept as it was while in the air */
    vec3 facing;
    vec3 gravity;
    double control;
    double air_time;   /* s since it was stable */
    double slide_time; /* s on steep ground */
    double jump_age;   /* s that a jump has been waiting */
    double push_debt;  /* N s of impact that its legs have yet to make up for */
    double sink_speed; /* m/s; its own fall, as a dynamic ground feels it */
    double jam_time;   /* s that a crowd has been holding it up */
    amble_command command;

    /* For drawing. */
    vec3 previous_foot, previous_up, previous_facing;
    double step_offset, previous_step_offset, step_rise;

    gravity_source own_gravity;
    vec3 own_up;
    vec3 pending_impulse; /* m/s; may be a knock-back */
    vec3 pending_shove;   /* m/s; never one */
    vec3 pending_acceleration;
    collider_id contacts[MAX_TOUCHED_COLLIDERS], sensors[MAX_TOUCHED_COLLIDERS];
} character_state;

enum { MAX_PUSHERS = 8 };

/* A mover that reached the character in the first phase. */
typedef struct pusher {
    vec3 point, normal;
    uint32_t collider, piece, material;
    bool pinned; /* the character could not give way */
} pusher;

/* What one phase of a tick leaves for the next. */
typedef struct tick_memo {
    uint64_t checked_revision; /* the world's, when it last made sure of its place; a cache */
    double dt;
    uint32_t flags; /* AMBLE_TICK_ */
    bool begun;
    bool carried;   /* the ground's motion for this tick has been applied */
    bool disturbed; /* something near it may have changed */
    bool jumped, was_crushed;
    uint32_t pusher_count, shift_count;
    double knock_speed;         /* m/s of a knock-back by a force, or 0 */
    double last_travel_squared; /* m^2; of the tick before */
    vec3 displacement;          /* that its velocity asks for */
    vec3 owed;        /* from where the first phase left it to where it should have been */
    vec3 filter_foot; /* where filters are told that it is */
    body_shift shifts[MAX_PUSHERS];
    pusher pushers[MAX_PUSHERS];
} tick_memo;

/* Values that follow from the settings and the tick's length. */
typedef struct tick_rates {
    double dt;
    double ground_ease;
    double step_decay;
    double turn_cosine, turn_sine;
} tick_rates;

typedef struct character {
    amble_character_def def;
    motor_settings settings;
    tick_rates rates;
    bool has_early_hooks; /* any of the first phase */
    bool ticking;         /* a hook of its own may be running */
    bool in_world_step;   /* it ticks with the rest in the step under way */
    character_state state;
    tick_memo memo;
    local_cache cache;
    uint64_t begun_revision; /* the world's, as a tick of its own began */
} character;

/* Takes over a state, which must be sound, and keeps the caches. */
void amble_character_adopt_state(amble_world *world, uint32_t index, const character_state *state);

/* Whether a state from outside is safe to tick. */
bool amble_character_state_is_sound(const character_state *state);

#endif
