/* Handing a light body the whole of m g dt would fling it faster than anything falls. So the
 * character keeps a falling speed of its own, and in each tick meets the body in an inelastic
 * impact. On a body that holds still, that impulse settles at exactly m g dt. */
#include "character/weight.h"

#include "character/events.h"
#include "character/frame.h"
#include "motor/ground.h"

/* m/s. On boarding, the falling speed starts at its settled value if that is below this. */
#define MOST_BOARDING_SPEED 0.5

/* m/s. A body whose fall changes by less than this in a step is held up by something. */
#define HELD_SPEED 0.05

/* s in which the load on such a body grows by its own size. A character that only crosses a small
 * thing is gone before it bears much. */
#define LOADING_TIME 0.04

/* A solver that misses one contact lets a loaded body go at the speed that the load gave it. So a
 * body bears at most this many times its own mass; and where the load could tip it or
 * squeeze it out, on a slope or an edge, the smaller number. */
#define MOST_LOAD 100.0
#define MOST_UNEVEN_LOAD 20.0
#define MOST_ROLLING_LOAD 2.0 /* on a light one that has begun to roll away */
#define LEVEL_COSINE 0.9999

typedef struct load {
    vec3 point;
    bool is_even;
} load;

/* A wide base touches at any point of its rim, but its weight acts along its axis. */
static load place_load(const tick_context *tick, vec3 down) {
    const stance *at = &tick->state->stance;
    bool is_level = -vec3_dot(at->ground.contact_normal, down) > LEVEL_COSINE;
    if (at->form == STANCE_CAPSULE) {
        return (load){at->ground.point, is_level};
    }
    return amble_motor_is_over_its_ground(&tick->motor) ? (load){at->foot, is_level}
                                                        : (load){at->ground.point, false};
}

static double most_mass_borne(const tick_context *tick, load placed, const body_object *body,
                              double softness) {
    if (amble_ground_is_loose(tick)) {
        return MOST_ROLLING_LOAD / max_of(softness, 1e-30);
    }
    return placed.is_even && body->mass > 0.0 ? MOST_LOAD * body->mass
                                              : MOST_UNEVEN_LOAD / max_of(softness, 1e-30);
}

void amble_press_on_ground(tick_context *tick, bool boarded) {
    character_state *state = tick->state;
    const ground_contact *ground = &state->stance.ground;
    const body_object *body = &tick->world->bodies[ground->collider];
    double mass = tick->self->def.mass;
    vec3 down = vec3_normalize_or(state->gravity, vec3_negate(state->stance.up));
    double gain = vec3_length(state->gravity) * tick->dt;
    load placed = place_load(tick, down);
    double softness = amble_body_inverse_mass_at(body, placed.point, down);
    double body_speed = vec3_dot(body_velocity_at(body, placed.point), down);
    bool arrived = boarded || (state->flags & STATE_PLACED);
    bool fell = arrived && state->reported_ground == AMBLE_GROUND_AIR;
    if (arrived) {
        double settled = min_of(gain * mass * softness, MOST_BOARDING_SPEED);
        state->sink_speed =
            fell ? vec3_dot(tick->arrival_velocity, down) - gain : body_speed + settled;
    }
    double closing = max_of(state->sink_speed + gain - body_speed, 0.0);
    double impulse = closing / (1.0 / mass + softness);
    /* Left alone, the impulse on a body of a kilogram would take seconds to settle. While the body
     * shows that it can bear the load, the load grows by leaps. */
    if (!arrived && fabs(tick->memo->ground_jolt) < HELD_SPEED) {
        impulse = min_of(impulse * (1.0 + tick->dt / LOADING_TIME), mass * gain);
    }
    if (!fell) {
        impulse = min_of(impulse, most_mass_borne(tick, placed, body, softness) * gain);
    }
    state->sink_speed = body_speed + impulse * softness;
    if (fell && (placed.is_even || body->mass > MOST_LOOSE_SHARE * mass)) {
        /* The two go on together, at least until whatever is under the body has answered. One that
         * tumbles away would never say. */
        state->frame_velocity = vec3_add_scaled(state->frame_velocity, down, impulse * softness);
    }
    amble_give_impulse(tick, ground->collider, vec3_scale(down, impulse), placed.point, VEC3_ZERO);
}
