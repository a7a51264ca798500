/* The character's weight on its ground.
 *
 * Handing a light body the whole of m g dt would fling it faster than anything falls. So the
 * character keeps a falling speed of its own, and in each tick meets the body in an inelastic
 * impact. On a body that holds still, that impulse settles at exactly m g dt. */
#include "character/tick.h"

/* m/s. On boarding, the falling speed starts at its settled value if that is below this. */
#define MOST_BOARDING_SPEED 0.5

void amble_press_on_ground(tick *now, bool boarded) {
    character_state *state = now->state;
    const footing *ground = &state->stance.ground;
    const body *thing = &now->world->bodies[ground->party];
    double mass = now->self->def.mass;
    vec3 down = vec3_normalize_or(state->gravity, vec3_negate(state->stance.up));
    double gain = vec3_length(state->gravity) * now->dt;
    double softness = amble_body_inverse_mass_at(thing, ground->point, down);
    double body_speed = vec3_dot(body_velocity_at(thing, ground->point), down);
    if (boarded || (state->flags & STATE_PLACED)) {
        double settled = min_of(gain * mass * softness, MOST_BOARDING_SPEED);
        bool fell = state->reported_ground == AMBLE_GROUND_AIR;
        state->sink_speed =
            fell ? vec3_dot(now->arrival_velocity, down) - gain : body_speed + settled;
    }
    double closing = state->sink_speed + gain - body_speed;
    double impulse = max_of(closing, 0.0) / (1.0 / mass + softness);
    state->sink_speed = closing > 0.0 ? state->sink_speed + gain - impulse / mass : body_speed;
    amble_give_impulse(now, ground->party, vec3_scale(down, impulse), ground->point, VEC3_ZERO);
}
