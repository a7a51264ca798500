/* A character: its settings, its state and its cache. */
#ifndef AMBLE_CHARACTER_CHARACTER_H
#define AMBLE_CHARACTER_CHARACTER_H

#include "character/own_fields.h"
#include "character/state.h"
#include "collision/volumes.h"
#include "motor/push.h"

#define ENDLESS_HOLD 1e9 /* m/s */

/* What one phase of a tick leaves for the next. */
typedef struct tick_memo {
    uint64_t checked_revision; /* the world's, when it last made sure of its place; a cache */
    double dt;
    uint32_t flags; /* AMBLE_TICK_ */
    bool begun;
    bool rides;                 /* this tick follows the latest world step */
    bool disturbed;             /* something near it may have changed */
    bool only_shifted;          /* but all of that moved just as it did */
    bool ejected;               /* recovery has taken it over a radius */
    bool drops;                 /* through one-way bodies */
    bool in_mode;               /* a function of its mode is running */
    bool took_jump;             /* its mode has dealt with the jump button */
    double weight;              /* the share of gravity that acts */
    double knock_speed;         /* m/s of a knock-back by a force, or 0 */
    double last_travel_squared; /* m^2; of the tick before, in its frame */
    double ground_jolt;         /* m/s upwards that its ground gained in this step */
    vec3 displacement;          /* that its velocity asks for */
    vec3 owed;           /* from where it was pushed to where its frame alone would have left it */
    vec3 filter_foot;    /* where filters are told that it is */
    immersion immersion; /* measured only in a world that has had volumes */
    vec3 first_foot;     /* as the tick began */
    double most_kick;    /* m/s that its dynamic ground has shown that it may be given */
    vec3 unsteered_velocity; /* in world axes, before its mode ran */
    push_log pushes;
    float expected_carry[3]; /* of one that ticks alone: how far others took it to have come */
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
    struct tick_context *tick;  /* while a hook of its own may be running */
    uint64_t rest_stamp;        /* see world/rest.h; 0 while it is awake */
    own_block *own[FIELD_SETS]; /* null unless it has declared that set */
    uint64_t quiet_stamp;       /* the same, if its latest tick left it settled */
    bool in_world_step;         /* it ticks with the rest in the step under way */
    bool chosen;                /* for the next chosen step; see world/chosen_step.h */
    uint8_t chosen_flags;       /* AMBLE_TICK_, for that; otherwise 0 */
    bool only_walks;            /* it has the default hooks, and does not mantle */
    bool is_confined;           /* by ledges or a plane */
    bool is_networked;          /* so it stays manual, whatever def it is given */
    bool was_commanded;         /* since whoever wants to know cleared this */
    character_state state;
    tick_memo memo;
    uint64_t begun_revision; /* the world's, as a tick of its own began */
    local_cache cache;
} character;

/* For whatever changes a character from outside its own tick. */
ALWAYS_INLINE void wake(character *self) {
    self->rest_stamp = self->quiet_stamp = 0;
}

/* What its command asks for. It may have to wait for room. */
ALWAYS_INLINE double wanted_height(const character *self) {
    double asked = self->state.command.height;
    if (self->state.stance.form == STANCE_LYING) {
        return self->state.stance.height;
    }
    return max_of(asked > 0.0 ? asked : self->def.height, 2.0 * self->state.stance.radius);
}

/* Gives a stance the shape and size of a def, but for an upright one's height. */
static inline void take_shape_of(stance *at, const amble_character_def *def, double height) {
    at->form = def->length > 0.0 ? STANCE_LYING : def->shape;
    at->radius = def->radius;
    at->length = def->length;
    at->height = def->length > 0.0 ? 2.0 * def->radius : height;
}

static inline amble_character_shape public_shape(const stance *at) {
    return at->form == STANCE_LYING ? AMBLE_CHARACTER_CAPSULE : at->form;
}

void amble_character_apply_def(character *self, const amble_character_def *def);
void amble_character_update_rates(character *self, double dt);

/* Between the foot and the position that the game sees. */
ALWAYS_INLINE vec3 center_offset_of(const character *self, vec3 up, vec3 facing) {
    vec3 offset = self->def.center_offset;
    return vec3_is_zero(offset)
               ? VEC3_ZERO
               : vec3_add_scaled(vec3_add_scaled(vec3_scale(up, offset.y), facing, offset.z),
                                 vec3_cross(up, facing), offset.x);
}

ALWAYS_INLINE vec3 public_position(const character *self, const character_state *state) {
    return vec3_sub(state->stance.foot, center_offset_of(self, state->stance.up, state->facing));
}

#endif
